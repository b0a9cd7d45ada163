"""All that a package needs in order to add an agent. docs/plugins.md is the manual."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from kibitz.games.protocol import Observation

__all__ = ["Agent", "Choice", "Situation"]


@dataclass(frozen=True)
class Choice:
    command: str
    """As a person would type it."""
    reasoning: str = ""


@dataclass(frozen=True)
class Situation:
    turn: int
    seen: Observation
    menu: Sequence[str]
    """Commands that Kibitz's own agent would consider, the likeliest first."""
    memory: str
    """memory.md."""
    hints: Sequence[str]
    """What the person watching has said since the agent's last turn."""
    notes: dict[str, Any]
    """The agent's own, as JSON. They are saved, and rewind with the game. Keep nothing else."""
    dice: Random
    has_model: bool
    ask: Callable[[str, Sequence[str]], Awaitable[Choice]]
    """With a prompt and commands, the model picks one. With no commands, it writes its own."""


class Agent(Protocol):
    """A class that is made with no arguments, at any time."""

    async def choose(self, now: Situation) -> Choice | str:
        """A pause cancels it at any `await`, and its changes to the notes are then dropped."""
