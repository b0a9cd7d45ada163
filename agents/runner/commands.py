"""What a person, or a program standing in for one, can tell the runner."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from kibitz.agents.memory.amendment import Amendment
from kibitz.saves.memory.text import Memory
from kibitz.saves.turn import Message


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
    in_passing: bool = False
    """It does not take the controls: an agent that was playing plays on."""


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
class Amend:
    change: Amendment


@dataclass(frozen=True)
class EditPlaybook:
    text: str


@dataclass(frozen=True)
class StepInside:
    """Go on to the next of: the built prompt, the chosen action, the end of the turn."""


@dataclass(frozen=True)
class SetApproval:
    on: bool


@dataclass(frozen=True)
class Approve:
    """Let the prompt or the action that waits go ahead."""


@dataclass(frozen=True)
class SendPrompt:
    sections: tuple[Message, ...] | None
    """In place of the prompt that waits, for this turn only."""


@dataclass(frozen=True)
class Reject:
    """Stop the action that waits. The agent hears why, and chooses again unless `instead` says."""

    reason: str
    instead: str | None = None


@dataclass(frozen=True)
class SetBreakpoints:
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Bookmark:
    number: int
    note: str | None
    """None removes the bookmark."""


@dataclass(frozen=True)
class Rewind:
    """Start a branch after this turn. The old future stays as it is."""

    number: int
    name: str = ""
    keep_learned: bool = False
    keep_options: bool = False


@dataclass(frozen=True)
class Switch:
    branch: str


@dataclass(frozen=True)
class Rename:
    old: str
    new: str


@dataclass(frozen=True)
class WhatIf:
    number: int
    tries: int
    changes: Mapping[str, Any] = field(default_factory=dict)
    playbook: str | None = None
    memory: str | None = None


@dataclass(frozen=True)
class Adopt:
    """Start a branch on which one of the last what-if's tries is played."""

    at: int
    name: str = ""


@dataclass(frozen=True)
class Weigh:
    """Ask for the model's odds at a stored turn."""

    number: int


@dataclass(frozen=True)
class StopScout:
    """End the search that is under way. What it has found is used, and the scout rests a while."""


@dataclass(frozen=True)
class Stop:
    pass


Travel = Rewind | Switch | WhatIf | Adopt | Weigh
"""These pause the game."""
Interrupting = (
    Travel | Pause | TakeOver | Play | Hint | Force | Configure | EditPlaybook | Amend | Stop
)
"""These drop the decision being made."""
Command = (
    Interrupting
    | Resume
    | Step
    | StepInside
    | Pace
    | StopScout
    | EditMemory
    | SetApproval
    | Approve
    | SendPrompt
    | Reject
    | SetBreakpoints
    | Bookmark
    | Rename
)
