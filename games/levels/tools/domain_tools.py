"""What the automatic tools need to know of a domain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from kibitz.games.levels.domains.domain import SolverBudget
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.tools.canvas import Canvas
from kibitz.games.levels.tools.generators import Space

Changes = dict[int, str]


@dataclass(frozen=True)
class Hints:
    """What the local search knows of its level."""

    trail: Sequence[int]
    lacking: Mapping[str, int]
    """For each target that is missed, how much is to be added. Negative if there is too much."""
    targets: Mapping[str, int]


class DomainTools:
    pieces: ClassVar[str] = ""
    """Tiles that a generator builds around."""
    tries: ClassVar[int] = 6000
    """The most levels that one search measures."""
    effort: ClassVar[SolverBudget] = SolverBudget()
    """For each of them."""

    def protected_cells(self, grid: Grid) -> set[int]:
        """The cells that `connect` and the search leave alone."""
        return set()

    def carve(self, canvas: Canvas, space: Space) -> None:
        """Turn what a generator has carved into tiles."""
        domain, grid = canvas.domain, canvas.grid
        tiles = [domain.floor if is_open else domain.wall for is_open in space.flat]
        carved = zip(grid.cells_in(canvas.box), tiles, strict=True)
        canvas.put({cell: tile for cell, tile in carved if grid.tiles[cell] not in self.pieces})

    def platforms(self, canvas: Canvas) -> None:
        """A generator, for the domains that are seen from the side."""
        raise NotImplementedError

    def connect(self, canvas: Canvas) -> None:
        """Make the level valid with few changes, as far as the canvas allows."""
        raise NotImplementedError

    def mutate(self, canvas: Canvas, hints: Hints) -> Changes:
        """A small change worth trying. The search passes over one that it may not make."""
        raise NotImplementedError
