"""What the runner needs for each kind of game, listed by name and imported when it is played."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kibitz.agents.protocol import Agent, Seat

KINDS = {"adventure": "kibitz.agents.adventure.kind"}


@dataclass(frozen=True)
class Kind:
    agents: Mapping[str, Callable[["Seat"], "Agent"]]
    playbook: Path
    actions: tuple[str, ...]
    """The kinds of action that a playbook's `may` and `prefer` can name."""
    facts: Mapping[str, Any]
    """The names that guards can use, each with a value of its type."""
    lasting: tuple[str, ...] = ()
    """The keys of an agent's state that hold knowledge, which a rewind can keep."""
    momentary: tuple[str, ...] = ()
    """The keys that describe one moment of the game: all that the agent's own rewind takes back."""


def kind_named(name: str) -> Kind:
    kind: Kind = import_module(KINDS[name]).KIND
    return kind
