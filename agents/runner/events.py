"""What the runner tells whoever is watching. A turn is stored before its event is sent."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from kibitz.agents.errors import Problem
from kibitz.agents.options import Options
from kibitz.games.protocol import GameInfo
from kibitz.saves.turn import Call, Remark, Transition, Turn

if TYPE_CHECKING:
    from kibitz.agents.playbook.format import Playbook
    from kibitz.saves.memory.text import Memory
    from kibitz.saves.memory.versions import Version


class Mode(StrEnum):
    PLAYING = "playing"
    PAUSED = "paused"
    HUMAN = "human"
    """A person has the controls."""


@dataclass(frozen=True)
class Opened:
    """The first event: where the save stands."""

    save: Path
    kind: str
    game: GameInfo
    memory_file: Path
    memory: "Version"
    turns: tuple[Turn, ...]
    """The last few, oldest first."""
    remarks: tuple[Remark, ...]
    """Those made since the last turn."""


@dataclass(frozen=True)
class Configured:
    options: Options
    playbook: "Playbook | None"
    """None for an agent that follows none."""
    tactic: str
    variables: dict[str, str]


@dataclass(frozen=True)
class ModeChanged:
    mode: Mode
    why: str = ""
    """Empty when the user asked for it."""


@dataclass(frozen=True)
class Asking:
    number: int
    purpose: str
    context: int


@dataclass(frozen=True)
class Wrote:
    channel: str
    text: str


@dataclass(frozen=True)
class Answered:
    call: Call
    cached: float
    """The share of its prompt that repeats the start of the request before it."""


@dataclass(frozen=True)
class Played:
    turn: Turn


@dataclass(frozen=True)
class Remarked:
    remark: Remark


@dataclass(frozen=True)
class Forced:
    transition: Transition


@dataclass(frozen=True)
class MemoryChanged:
    before: "Memory"
    version: "Version"


@dataclass(frozen=True)
class Completions:
    """For a person at the controls."""

    actions: tuple[str, ...]
    words: tuple[str, ...]


@dataclass(frozen=True)
class Failed:
    """The agent could not go on, and the runner has paused. Resuming tries again."""

    problem: Problem


@dataclass(frozen=True)
class Refused:
    """A command or an outside edit could not be taken. Play goes on."""

    problem: Problem


@dataclass(frozen=True)
class Finished:
    """The run has reached its end or its limit, and the runner has paused."""

    why: str


Event = (
    Opened
    | Configured
    | ModeChanged
    | Asking
    | Wrote
    | Answered
    | Played
    | Remarked
    | Forced
    | MemoryChanged
    | Completions
    | Failed
    | Refused
    | Finished
)
