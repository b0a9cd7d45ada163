"""What every domain has."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar

import msgspec

from kibitz.games.errors import GameError
from kibitz.games.levels.grid import Grid

PLAYING, WON, LOST = "playing", "won", "lost"
MISSING = -1
"""The length of a path that is not there."""
BLANK_FLAW = 1000
"""The flaw of a blank level, so that any start is a gain."""

Metrics = dict[str, int | float | bool | None]


@dataclass(frozen=True)
class SolverBudget:
    """What a solver may spend. In states alone, the answer is the same on every machine."""

    states: int = 600_000
    seconds: float = 1e6


class Trouble(msgspec.Struct, frozen=True):
    text: str
    cells: list[int] = []


@dataclass(frozen=True)
class Verdict:
    valid: bool | None
    """None if the solver gave up."""
    metrics: Metrics
    moves: str = ""
    """The solution. If the level is not valid, they may be the best try."""
    flaw: float = 0
    """How far from valid it is."""
    states: int = 0
    troubles: tuple[Trouble, ...] = ()
    missed: bytes = b""
    """For each cell: 1 for gold out of reach, 2 for gold that costs the way to other gold."""


@dataclass
class Play:
    """A level being played, by a person or by a solver's moves. The rules are the same."""

    grid: Grid
    at: int
    status: str = PLAYING
    changes: dict[int, str] = field(default_factory=dict)
    """The tiles that are no longer as the level has them."""
    counts: dict[str, int] = field(default_factory=dict)
    trail: list[int] = field(default_factory=list)

    def tile(self, cell: int) -> str:
        return self.changes.get(cell) or self.grid.tiles[cell]

    def ahead(self, move: str) -> int | None:
        """Where a move leads. None if that is outside the level, or it is none of `lrud`."""
        return self.grid.beside(self.at, move) if move in "lrud" else None

    def move_to(self, cell: int) -> None:
        self.at = cell
        self.trail.append(cell)

    def step(self, move: str) -> bool:
        """Returns whether the move could be made."""
        raise NotImplementedError

    def picture(self) -> Grid:
        """The level as it stands now, less the player."""
        return self.grid.changed(self.changes)

    def follow(self, moves: str) -> bool:
        """Returns whether every move could be made."""
        return all(self.status == PLAYING and self.step(move) for move in moves)


class Domain:
    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    """The rules and what makes a level valid, for a model and for a person."""
    tiles: ClassVar[Mapping[str, str]]
    """Each tile's character, by its name."""
    targets: ClassVar[Mapping[str, str]]
    """The solver's metrics that can be asked for, each with its meaning. metrics.py has more."""
    things: ClassVar[Mapping[str, str]] = {}
    """What can be counted, or asked for in an area, each with its tiles."""
    pieces: ClassVar[str] = ""
    """The tiles that stand on the terrain. A generator builds around them."""
    needed: ClassVar[str] = ""
    """Those of them that every valid level has."""
    walls: ClassVar[str] = "#"
    size: ClassVar[tuple[int, int]] = (16, 16)
    largest: ClassVar[tuple[tuple[int, int], ...]] = ((64, 64),)
    wall: ClassVar[str] = "#"
    floor: ClassVar[str] = "."
    side_view: ClassVar[bool] = False
    single: ClassVar[str] = ""
    """Tiles of which a level has one. To place one is to move it."""

    def measure(self, grid: Grid, effort: SolverBudget) -> Verdict:
        """As quickly as can be: with no troubles, and perhaps no replay."""
        raise NotImplementedError

    def troubles(self, grid: Grid, verdict: Verdict) -> Iterator[Trouble]:
        """Why a level is not valid, and where."""
        raise NotImplementedError

    def play(self, grid: Grid) -> Play | None:
        """None if there is nowhere to start."""
        raise NotImplementedError

    def usual_targets(self, width: int, height: int) -> dict[str, int]:
        raise NotImplementedError

    def limits(self, metric: str, width: int, height: int) -> tuple[int, int]:
        """No level of this size has a value outside them. Not all inside can be had."""
        return 0, width * height - 2

    def evaluate(self, grid: Grid, effort: SolverBudget | None = None) -> Verdict:
        verdict = self.measure(grid, effort or SolverBudget())
        if not verdict.valid:
            troubles = [*self.troubles(grid, verdict)]
            if verdict.valid is None:
                gave_up = f"the solver gave up after {verdict.states:,} states"
                troubles.append(Trouble(f"Unknown: {gave_up}. It may well be solvable."))
            return replace(verdict, troubles=tuple(troubles))
        play = self.play(grid)
        if not (play and play.follow(verdict.moves) and play.status == WON):
            raise GameError(
                "The solver and the rules disagree",
                f"Its solution does not win this {self.name} level: {'/'.join(grid.rows)}",
            )
        return verdict

    def trail(self, grid: Grid, moves: str) -> list[int]:
        """The cells that the moves pass."""
        play = self.play(grid) if moves else None
        return play.trail if play and play.follow(moves) else []

    def terrain(self, grid: Grid) -> Grid:
        bare = str.maketrans(self.pieces, self.floor * len(self.pieces))
        return Grid(grid.tiles.translate(bare), grid.width)

    def blank(self, width: int, height: int) -> Grid:
        return Grid((self.floor if self.side_view else self.wall) * (width * height), width)

    def fits(self, width: int, height: int) -> bool:
        return any(width <= wide and height <= high for wide, high in self.largest)

    @property
    def size_limit(self) -> str:
        return ", or ".join(f"{width}x{height}" for width, height in self.largest)

    def check_count(self, grid: Grid, tiles: str, name: str, wanted: int = 1) -> Iterator[Trouble]:
        cells = grid.find(tiles)
        if len(cells) != wanted:
            have = f"{len(cells)}, at {grid.describe(cells)}" if cells else "none"
            yield Trouble(f"It needs {wanted} {name} and has {have}.", cells)
