"""What the runner tells whoever is watching. A turn is stored before its event is sent."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from kibitz.agents.options import Options
from kibitz.core.errors import KibitzError
from kibitz.games.protocol import GameInfo, Observation
from kibitz.saves.turn import Call, Message, Remark, Transition, Turn

if TYPE_CHECKING:
    from kibitz.agents.playbook.format import Playbook
    from kibitz.agents.playbook.outline import Edit
    from kibitz.agents.protocol import Search
    from kibitz.saves.branches import Branch
    from kibitz.saves.memory.text import Memory
    from kibitz.saves.memory.versions import Version


class Mode(StrEnum):
    PLAYING = "playing"
    PAUSED = "paused"
    HUMAN = "human"
    """A person has the controls."""


class Event(msgspec.Struct):
    pass


class Opened(Event):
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


class Configured(Event):
    options: Options
    playbook: "Playbook | None"
    """None for an agent that follows none."""
    tactic: str
    variables: dict[str, str]
    aids: tuple[str, ...]
    """Those that are on, and all that have helped the branch's score."""
    edits: "tuple[Edit, ...]" = ()
    """What briefs have done to the playbook."""


class ModeChanged(Event):
    mode: Mode
    why: str = ""
    """Empty when the user asked for it."""


class Asking(Event):
    number: int
    purpose: str
    context: int


class Wrote(Event):
    channel: str
    text: str


class Answered(Event):
    call: Call
    cached: float
    """The share of its prompt that repeats the start of the request before it."""


class Scouting(Event):
    search: "Search | None"
    """None when the scout has stopped."""


class Played(Event):
    turn: Turn


class Moved(Event):
    """The game has moved on its own. This is in no turn."""

    observation: Observation


class Replaying(Event):
    """A game that has no snapshots is being played up to a turn. It is there when the two agree."""

    number: int
    last: int


class Diverged(Event):
    words: str


class FallingBack(Event):
    """Rules are playing most of the model's turns."""

    words: str
    """The cause and what to do. Empty when it is no longer so."""


class Remarked(Event):
    remark: Remark


class Forced(Event):
    transition: Transition


class MemoryChanged(Event):
    before: "Memory"
    version: "Version"


class Completions(Event):
    """For a person at the controls."""

    actions: tuple[str, ...]
    words: tuple[str, ...]


class Failed(Event):
    """The agent could not go on, and the runner has paused. Resuming tries again."""

    problem: KibitzError


class Refused(Event):
    """A command or an outside edit could not be taken. Play goes on."""

    problem: KibitzError


class Finished(Event):
    """The run has reached its end, its limit or a breakpoint, and the agent has stopped."""

    why: str
    breakpoints: tuple[str, ...] = ()


class AtPrompt(Event):
    """The prompt is built, and waits to be sent."""

    number: int
    sections: tuple[Message, ...]
    tokens: int


class AtAction(Event):
    """The agent has chosen, and the game has not been told."""

    number: int
    action: str
    by: str
    reasoning: str
    chosen_by: str


class Released(Event):
    """Nothing waits any longer."""


class ApprovalSet(Event):
    on: bool


class BreakpointsSet(Event):
    texts: tuple[str, ...]


class Relabelled(Event):
    """A bookmark or a branch's name has changed."""


class Tried(Event):
    """One answer to a what-if."""

    at: int
    action: str
    by: str
    reasoning: str
    chosen_by: str
    new_tactic: str


class Weighed(Event):
    number: int
    odds: dict[str, dict[str, float]]


class SideEnded(Event):
    """A what-if or a weighing is over."""

    problem: KibitzError | None
