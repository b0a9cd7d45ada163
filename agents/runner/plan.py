"""What a runner is asked to open, and how much of it to play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kibitz.agents.options import Options
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import GameSpec
from kibitz.saves.memory.text import Memory, added_lines


@dataclass(frozen=True)
class NewGame:
    spec: GameSpec
    saves: Path
    memories: Path | None
    """The folder of the games' memories; with None the save starts empty and shares nothing."""
    options: Options = field(default_factory=Options)
    name: str | None = None
    playbook: Path | None = None
    memory: Memory = field(default_factory=Memory)
    """To start with, if there are no `memories`."""
    learned: Sequence[str] = ()
    """Those of its lines that an agent wrote."""


@dataclass(frozen=True)
class OldGame:
    save: Path
    memories: Path | None
    changes: Mapping[str, Any] = field(default_factory=dict)
    """Fields of `Options` to change from here on."""
    playbook: Path | None = None
    branch: str | None = None
    source: str = ""
    """Where the game is now, if it has moved."""
    terms: Mapping[str, Any] = field(default_factory=dict)
    """The options of its spec, if they are not the stored ones."""


@dataclass(frozen=True)
class Plan:
    """What to play before stopping to ask. Limits count from now, a person's turns included."""

    commands: Sequence[str] = ()
    turns: int | None = None
    seconds: float | None = None
    paused: bool = False
    approve: bool = False
    breakpoints: Sequence[str] = ()
    """Added to those that the save has."""
    clear_breakpoints: bool = False
    brief: str = ""
    """A hint ahead of the first turn."""
    only_commands: bool = False
    """`turns` counts the commands alone. Other actors move between them, and after the last."""
    batched: bool = False
    """Quick turns may be stored together, and so be reported up to 50 ms late."""


@dataclass(frozen=True)
class Setup:
    """All that a person can change about how play goes on from a turn."""

    options: Options
    playbook: str
    memory: Memory
    learned: tuple[str, ...] = ()
    """The lines of the memory that an agent wrote. The others are notes."""
    hint: str = ""
    commands: tuple[str, ...] = ()

    def changes_from(self, old: "Setup") -> list[str]:
        """In words."""
        others = {
            "another playbook": self.playbook != old.playbook,
            _memory_change(old.memory, self.memory): self.memory != old.memory,
            f'the hint "{self.hint}"': self.hint,
            "your commands first": self.commands,
        }
        return [*self.options.changes_from(old.options), *(k for k, on in others.items() if on)]


def _memory_change(old: Memory, new: Memory) -> str:
    added, dropped = (added_lines(*pair) - {""} for pair in ((old, new), (new, old)))
    if len(added) + len(dropped) != 1:
        return "another memory"
    return f'the note "{one_line(min(added or dropped), 60)}"' + " taken out" * bool(dropped)


@dataclass(frozen=True)
class Continuation:
    """Play that goes on after a stored turn, in a copy of the save."""

    save: str
    branch: int
    turn: int
    setup: Setup
    name: str
    until: str = ""
    """It ends once a command or an answer matches this pattern."""
