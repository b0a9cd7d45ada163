"""What the automatic tools need to know of a domain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from kibitz.games.levels.domains.domain import Effort
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.tools.caves import Space
from kibitz.games.levels.tools.sketch import Sketch

Changes = dict[int, str]


@dataclass(frozen=True)
class Leads:
    """What the local search knows of its level."""

    trail: Sequence[int]
    lacking: Mapping[str, int]
    """For each target that is missed, how much is to be added. Negative if there is too much."""
    targets: Mapping[str, int]


class Craft:
    pieces: ClassVar[str] = ""
    """Tiles that a generator builds around."""
    tries: ClassVar[int] = 6000
    """The most levels that one search measures."""
    effort: ClassVar[Effort] = Effort()
    """For each of them."""

    def spares(self, grid: Grid) -> set[int]:
        """The cells that `connect` and the search leave alone."""
        return set()

    def furnish(self, sketch: Sketch, space: Space) -> None:
        """Turn what a generator has carved into tiles."""
        domain, grid = sketch.domain, sketch.grid
        tiles = [domain.floor if is_open else domain.wall for is_open in space.flat]
        carved = zip(grid.cells_in(sketch.box), tiles, strict=True)
        sketch.put({cell: tile for cell, tile in carved if grid.tiles[cell] not in self.pieces})

    def platforms(self, sketch: Sketch) -> None:
        """A generator, for the domains that are seen from the side."""
        raise NotImplementedError

    def connect(self, sketch: Sketch) -> None:
        """Make the level valid with few changes, as far as the sketch allows."""
        raise NotImplementedError

    def nudge(self, sketch: Sketch, leads: Leads) -> Changes:
        """A small change worth trying. The search passes over one that it may not make."""
        raise NotImplementedError
