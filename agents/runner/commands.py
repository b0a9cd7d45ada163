"""What a person, or a program standing in for one, can tell the runner."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kibitz.saves.memory.text import Memory


@dataclass(frozen=True)
class Pause:
    """At once: a reply that is being written is dropped, and the game gets nothing of it."""


@dataclass(frozen=True)
class Resume:
    """Let the agent play. It also ends a takeover."""


@dataclass(frozen=True)
class Step:
    """Let the agent play one turn, then pause."""


@dataclass(frozen=True)
class Pace:
    seconds: float
    """The least time from one of the agent's turns to the next."""


@dataclass(frozen=True)
class TakeOver:
    pass


@dataclass(frozen=True)
class Play:
    """A person's turn."""

    text: str


@dataclass(frozen=True)
class Hint:
    text: str


@dataclass(frozen=True)
class Force:
    tactic: str


@dataclass(frozen=True)
class Configure:
    changes: Mapping[str, Any]
    """Fields of `Options`."""


@dataclass(frozen=True)
class EditMemory:
    text: str
    original: Memory | None
    """What the editor held before the edit, so that what the agent has written since is kept.

    With None, the text replaces the memory.
    """


@dataclass(frozen=True)
class Stop:
    pass


Command = (
    Pause | Resume | Step | Pace | TakeOver | Play | Hint | Force | Configure | EditMemory | Stop
)
