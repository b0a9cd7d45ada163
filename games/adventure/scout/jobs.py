"""What the scout asks of its workers, and what they answer."""

from typing import NamedTuple

from msgspec import Struct, field

from kibitz.games.adventure.scout.findings import Probe
from kibitz.games.adventure.scout.knowledge import Fact, Knowledge, Move
from kibitz.games.adventure.scout.stepper import Position

Line = tuple[Move, ...]


class State(NamedTuple):
    """A position, packed, and the way to it from the opening."""

    position: Position
    line: Line
    score: int
    room: int
    won: bool = False

    @property
    def merit(self) -> tuple[int, bool, int]:
        """As for a `Route`."""
        return self.score, self.won, -len(self.line)


class Job(Struct, frozen=True, tag=True):
    steps: int
    seed: int
    onward: bool
    """It starts at or after the end of the caller's line, and stays there."""


class FromState(Job, frozen=True):
    start: State


class Explore(FromState, frozen=True):
    """Try what has not been tried at a state, and roam from it."""

    thoroughness: float
    """Batches that cost more than this are left for later."""
    ideas: tuple[str, ...] = ()
    """Tried wherever their nouns are at hand."""


class Suggest(FromState, frozen=True):
    """Try the caller's ideas, each alone and all in order."""

    ideas: tuple[str, ...]


class Splice(FromState, frozen=True):
    """Go on from a state by doing what other lines have done."""

    others: tuple[Line, ...]


class Revise(Job, frozen=True):
    """Play a line again with parts left out, or with part of another line put in."""

    line: Line
    score: int
    other: Line = ()
    last_points_only: bool = False
    """Only the points of its last move matter."""


class Replay(Job, frozen=True):
    """Play commands as the game itself would. With none, it reports the opening as played."""

    line: Line
    snapshot: bytes
    """Compressed; empty for the opening."""
    commands: tuple[str, ...]


class Try(Job, frozen=True):
    """Find which commands do something at a snapshot."""

    snapshot: bytes
    commands: tuple[str, ...]


def line_of(job: Job) -> Line:
    """The line that its finds branch from."""
    if isinstance(job, FromState):
        return job.start.line
    return job.line if isinstance(job, Revise | Replay) else ()


Order = tuple[bytes, list[bytes], Explore | Suggest | Splice | Revise | Replay | Try]
"""What a worker is sent: a summary of all knowledge or none, the updates since, and a job."""


class Find(NamedTuple):
    """A state that has set records. Its line is the first `kept` moves of the job's, then more."""

    state: State
    kept: int
    records: dict[Fact, int]


class PlayedTurn(NamedTuple):
    """One command of a `Replay`."""

    snapshot: bytes
    position: Position
    move: Move
    score: int
    place: str
    done: bool = False
    won: bool = False


class Report(Struct):
    steps: int
    learned: Knowledge = field(default_factory=Knowledge)
    finds: list[Find] = []
    swept: int = 0
    """The steps that went on batches."""
    played: list[PlayedTurn] = []
    refused: bool = False
    """The `Replay` ended at a command that the game would not take."""
    probe: Probe | None = None
    halted: bool = False
    """Frotz may be damaged, so the worker must be replaced."""
