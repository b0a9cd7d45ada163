"""The present moment. All of it is true of one life only, and goes back with a rewind."""

from typing import NamedTuple

import msgspec

from kibitz.agents.adventure.language.answers import Verdict
from kibitz.saves.state import Model


class Deed(NamedTuple):
    room: str
    command: str
    """Empty if it is enough to get there."""


class Arrival(NamedTuple):
    source: str
    command: str
    is_new: bool = False
    """That exit was not on the map."""


class Fight(NamedTuple):
    command: str
    rounds: int


class Step(NamedTuple):
    room: str
    command: str
    shape: int
    thing: str


class Loop(NamedTuple):
    kind: str
    """`cycle`, `deaf` or `fixation`."""
    why: str
    avoid: list[str]
    """The commands of a cycle, the room that is deaf, or the thing that is dwelt on."""


class Question(Model):
    """Of the parser's, or a dialog of the story's."""

    command: str = ""
    """That it asks about."""
    choices: list[str] = []
    dialog: str = ""
    """Names it, if it is one."""
    why: str = "The story has asked a question."
    turns: int = 0
    """In dialogs, in a row."""


class Macro(Model):
    """What one decision goes on to do over many turns: a walk, a skill, or a scout's route."""

    by: str
    why: str
    commands: list[str] | None = None
    """To play as they stand. With None, it has steps."""
    steps: list[Deed] = []
    to: str = ""
    skill: str = ""
    label: str = ""
    """As the menu has offered it."""
    at: int = 0
    turns: int = 0


class Scene(Model):
    room: str = ""
    score: int = 0
    began: int = 0
    """The turn at which this life began."""
    born: int = 0
    """The same by the story's clock."""
    came: Arrival | None = None
    came_back: bool = False
    seen: dict[str, int] = {}
    """The rooms that the story has described."""
    marks: dict[str, str] = {}
    """Rooms, each with the noun that was dropped there."""
    verbose: bool = False
    needs_a_look: bool = msgspec.field(default=False, name="lost")
    asked: Question | None = None
    demands: list[str] = []
    """What the story has just said to do first."""
    put_off: str = ""
    """The command that it has refused for that."""
    obeyed: dict[str, int] = {}
    """How often each of those was tried since anything was new."""
    verdict: Verdict = Verdict.NOTHING
    """On the last command."""
    text: str = ""
    """The answer to it, if that was a new one."""

    carried: list[str] = []
    unsure: bool = False
    """Of what is carried."""
    full: bool = False
    left: dict[str, str] = {}
    """Things that have moved, each with its room. That is empty if it is gone."""
    shed: dict[str, bool] = {}
    """What was dropped on purpose."""

    dark: bool = False
    lit: str = ""
    burnt_out: list[str] = []
    fight: Fight | None = None
    threat: str = ""
    needs: dict[str, bool] = {}
    died: bool = False
    overdue: bool = False
    """Time killed the player, and not the command."""
    revived: bool = False
    setback: bool = msgspec.field(default=False, name="lost_out")
    """The last turn lost points or a thing."""
    culprit: str = msgspec.field(default="", name="last")
    """The command that did so, or that killed."""
    avoid: str = msgspec.field(default="", name="shun")
    """It again, for one turn after going back."""

    done: dict[str, int] = {}
    """The deeds done in each room."""
    spent: dict[str, dict[str, int]] = {}
    """The commands given in each room since its last deed, with counts."""
    repeats: dict[str, int] = {}
    """How often each command was given again in a room since anything was new."""
    focus: list[str] = []
    """The nouns that the last few turns were about."""
    stale: int = 0
    """Turns with nothing new."""
    shape: int | None = None
    same: int = 0
    """Answers in a row with that shape."""
    recent: list[Step] = []
    loop: Loop | None = msgspec.field(default=None, name="rut")

    macro: Macro | None = msgspec.field(default=None, name="errand")
    walked_to: str = ""
    """Where the last turn was walking to."""
    failed_walks: dict[str, int] = msgspec.field(default_factory=dict, name="balked")
    deeds: list[Deed] = []
    """Since the last points."""
    played: dict[str, int] = {}
    """The skills that have been replayed."""
    outlook: dict[str, list[float]] = {}
    """A cache. For each other room: its visits, then the worths of its best few commands."""
    outlook_of: list[int] = []

    @property
    def choices(self) -> list[str]:
        return self.asked.choices if self.asked else []
