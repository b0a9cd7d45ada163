"""What the runner tells whoever is watching. A turn is stored before its event is sent."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from kibitz.agents.options import Options
from kibitz.core.errors import KibitzError
from kibitz.games.protocol import GameInfo, Observation
from kibitz.saves.turn import Call, Message, Remark, Transition, Turn

if TYPE_CHECKING:
    from kibitz.agents.playbook.format import Playbook
    from kibitz.agents.protocol import Search
    from kibitz.saves.branches import Branch
    from kibitz.saves.memory.text import Memory
    from kibitz.saves.memory.versions import Version


class Mode(StrEnum):
    PLAYING = "playing"
    PAUSED = "paused"
    HUMAN = "human"
    """A person has the controls."""


@dataclass(frozen=True)
class Opened:
    """Where the save stands: the first event, and again after each move to another branch."""

    save: Path
    kind: str
    game: GameInfo
    memory_file: Path
    memory: "Version"
    branch: "Branch"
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
    aids: tuple[str, ...]
    """Those that are on, and all that have helped the branch's score."""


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
class Scouting:
    search: "Search | None"
    """None when the scout has stopped."""


@dataclass(frozen=True)
class Played:
    turn: Turn


@dataclass(frozen=True)
class Moved:
    """The game has moved on its own. This is in no turn."""

    observation: Observation


@dataclass(frozen=True)
class Replaying:
    """A game that has no snapshots is being played up to a turn. It is there when the two agree."""

    number: int
    last: int


@dataclass(frozen=True)
class Diverged:
    words: str


@dataclass(frozen=True)
class FallingBack:
    """Rules are playing most of the model's turns."""

    words: str
    """The cause and what to do. Empty when it is no longer so."""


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

    problem: KibitzError


@dataclass(frozen=True)
class Refused:
    """A command or an outside edit could not be taken. Play goes on."""

    problem: KibitzError


@dataclass(frozen=True)
class Finished:
    """The run has reached its end, its limit or a breakpoint, and the agent has stopped."""

    why: str
    breakpoints: tuple[str, ...] = ()


@dataclass(frozen=True)
class AtPrompt:
    """The prompt is built, and waits to be sent."""

    number: int
    sections: tuple[Message, ...]
    tokens: int


@dataclass(frozen=True)
class AtAction:
    """The agent has chosen, and the game has not been told."""

    number: int
    action: str
    by: str
    reasoning: str


@dataclass(frozen=True)
class Released:
    """Nothing waits any longer."""


@dataclass(frozen=True)
class ApprovalSet:
    on: bool


@dataclass(frozen=True)
class BreakpointsSet:
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Relabelled:
    """A bookmark or a branch's name has changed."""


@dataclass(frozen=True)
class Tried:
    """One answer to a what-if."""

    at: int
    action: str
    by: str
    reasoning: str
    new_tactic: str


@dataclass(frozen=True)
class Weighed:
    number: int
    odds: dict[str, dict[str, float]]


@dataclass(frozen=True)
class SideEnded:
    """A what-if or a weighing is over."""

    problem: KibitzError | None


Event = (
    Opened
    | Configured
    | ModeChanged
    | Asking
    | Wrote
    | Answered
    | Scouting
    | Played
    | Moved
    | Replaying
    | Diverged
    | FallingBack
    | Remarked
    | Forced
    | MemoryChanged
    | Completions
    | Failed
    | Refused
    | Finished
    | AtPrompt
    | AtAction
    | Released
    | ApprovalSet
    | BreakpointsSet
    | Relabelled
    | Tried
    | Weighed
    | SideEnded
)
