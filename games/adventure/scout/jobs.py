"""What the scout asks of its workers, and what they answer."""

from dataclasses import dataclass, field
from typing import NamedTuple

from kibitz.games.adventure.scout.findings import Probe
from kibitz.games.adventure.scout.lore import Fact, Lore, Move
from kibitz.games.adventure.scout.stepper import Position

Line = tuple[Move, ...]


class State(NamedTuple):
    """A position, packed, and the way to it from the opening."""

    position: Position
    line: Line
    score: int
    room: int


@dataclass(frozen=True)
class Job:
    steps: int
    seed: int
    onward: bool
    """It starts at or after the end of the caller's line, and stays there."""


@dataclass(frozen=True)
class Explore(Job):
    """Try what has not been tried at a state, and wander from it."""

    start: State
    thoroughness: float
    """Chores that cost more than this are left for later."""
    ideas: tuple[str, ...] = ()
    """Tried wherever their nouns are at hand."""


@dataclass(frozen=True)
class Suggest(Job):
    """Try the caller's ideas, each alone and all in order."""

    start: State
    ideas: tuple[str, ...]


@dataclass(frozen=True)
class Splice(Job):
    """Go on from a state by doing what other lines have done."""

    start: State
    others: tuple[Line, ...]


@dataclass(frozen=True)
class Revise(Job):
    """Play a line again with parts left out, or with part of another line put in."""

    line: Line
    other: Line = ()


@dataclass(frozen=True)
class Replay(Job):
    """Play commands as the game itself would."""

    snapshot: bytes
    """Compressed; empty for the opening."""
    line: Line
    commands: tuple[str, ...]


@dataclass(frozen=True)
class Try(Job):
    """Find which commands do something at a snapshot."""

    snapshot: bytes
    commands: tuple[str, ...]


class Find(NamedTuple):
    """A state that has set records. Its line is the first `kept` moves of the job's, then more."""

    state: State
    kept: int
    records: dict[Fact, int]


class Played(NamedTuple):
    """One command of a `Replay`."""

    snapshot: bytes
    position: Position
    move: Move
    score: int
    place: str
    done: bool = False
    won: bool = False


@dataclass
class Report:
    steps: int
    lesson: Lore = field(default_factory=Lore)
    finds: list[Find] = field(default_factory=list)
    swept: int = 0
    """The steps that went on chores."""
    played: list[Played] = field(default_factory=list)
    opening: Played | None = None
    """From a `Replay` of no commands."""
    refused: bool = False
    """The `Replay` ended at a command that the game would not take."""
    probe: Probe | None = None
    halted: bool = False
    """Frotz may be damaged, so the worker must be replaced."""
