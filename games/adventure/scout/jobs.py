"""What the scout asks of its workers, and what they answer."""

from msgspec import Struct, field

from kibitz.games.adventure.interpreter import MOST_PAUSES, RESTART_ANSWERS
from kibitz.games.adventure.scout.findings import Probe
from kibitz.games.adventure.scout.knowledge import Fact, Knowledge, Move

MOST_STEPS_A_TURN = (MOST_PAUSES + 1) * (len(RESTART_ANSWERS) + 2) + 4
"""The interpreter takes further steps to see whether the story is over, or to ask for the score."""

ANYWHERE = 0
ONWARD = -1
"""The scope of a job that starts at or after the end of the caller's line, and stays there."""

Line = tuple[Move, ...]


def facts_of(line: Line) -> set[Fact]:
    return {move.fact for move in line} | {move.points for move in line}


class Start(Struct, frozen=True, array_like=True, gc=False):
    """As much of a `State` as it takes to go on from there."""

    position: bytes
    score: int
    length: int


class State(Struct, frozen=True, gc=False):
    """A position, packed, and the way to it from the opening."""

    position: bytes
    line: Line
    score: int
    room: int
    won: bool = False

    @property
    def merit(self) -> tuple[int, bool, int]:
        """As for a `Route`."""
        return self.score, self.won, -len(self.line)

    @property
    def start(self) -> Start:
        return Start(self.position, self.score, len(self.line))


class Job(Struct, frozen=True, tag=True):
    steps: int
    seed: int
    scope: int
    """`ANYWHERE`, `ONWARD`, or the number of the side ladder whose lines it goes on with."""


class FromState(Job, frozen=True):
    start: Start


class Explore(FromState, frozen=True):
    """Try what has not been tried at a state, and roam from it."""

    thoroughness: float
    """Batches that cost more than this are left for later."""
    ideas: tuple[str, ...] = ()
    """Tried wherever their nouns are at hand."""
    seen: tuple[int, ...] = ()
    """If it goes onward: the rooms on the way to its start."""


class Suggest(FromState, frozen=True):
    """Try the caller's ideas, each alone and all in order."""

    ideas: tuple[str, ...]


class Splice(FromState, frozen=True):
    """Go on from a state by doing what other lines have done."""

    done: tuple[Fact, ...]
    """What the line to its start has brought about."""
    others: tuple[Line, ...]


class Gather(FromState, frozen=True):
    """Go on from a state by winning the points that other lines have won."""

    done: tuple[Fact, ...]


class Revise(Job, frozen=True):
    """Play a line again with parts left out, or with part of another line put in."""

    line: Line
    score: int
    other: Line = ()
    last_points_only: bool = False
    """Only the points of its last move matter."""
    kept: int = 0
    """So many of its first moves stay as they are."""


class Replay(Job, frozen=True):
    """Play commands as the game itself would. With none, it reports the opening as played."""

    length: int
    snapshot: bytes
    """Compressed; empty for the opening."""
    commands: tuple[str, ...]


class Try(Job, frozen=True):
    """Find which commands do something at a snapshot."""

    snapshot: bytes
    commands: tuple[str, ...]


Order = tuple[bytes, list[bytes], Explore | Suggest | Splice | Gather | Revise | Replay | Try]
"""What a worker is sent: a summary of all knowledge or none, the updates since, and a job."""


class Find(Struct, frozen=True, array_like=True, gc=False):
    """A state that has set records."""

    position: bytes
    score: int
    room: int
    won: bool
    after: int
    """The index of the earlier find that its moves follow, or -1 if they follow the job's start."""
    moves: Line
    records: list[tuple[Fact, int]]


class PlayedTurn(Struct, frozen=True, array_like=True, gc=False):
    """One command of a `Replay`."""

    snapshot: bytes
    position: bytes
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
