"""What a runner is asked to open, and how much of it to play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kibitz.agents.options import Options
from kibitz.games.protocol import GameSpec


@dataclass(frozen=True)
class NewGame:
    spec: GameSpec
    saves: Path
    memories: Path | None
    """The folder of the games' memories; with None the save starts empty and shares nothing."""
    options: Options = field(default_factory=Options)
    name: str | None = None
    playbook: Path | None = None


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
    only_commands: bool = False
    """`turns` counts the commands alone. Other actors move between them, and after the last."""
