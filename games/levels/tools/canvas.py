"""The part of a level that one tool may edit. Tools write only through it, so locks hold."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.grid import Box, Grid


@dataclass
class Canvas:
    domain: Domain
    grid: Grid
    box: Box
    """Where the tool may work."""
    protected: Collection[int]
    rng: Random

    def __post_init__(self) -> None:
        self.cells = [cell for cell in self.grid.cells_in(self.box) if cell not in self.protected]
        self.free = set(self.cells)
        self.inner = [cell for cell in self.cells if not self.grid.is_on_border(cell)] or self.cells

    def put(self, changes: Mapping[int, str]) -> None:
        """As many of them as it may."""
        self.grid = self.grid.changed({c: tile for c, tile in changes.items() if c in self.free})

    def fill(self, cells: Iterable[int], tile: str) -> None:
        self.put(dict.fromkeys(cells, tile))

    def can_edit(self, cells: Iterable[int]) -> bool:
        return self.free.issuperset(cells)

    def find(self, tiles: str) -> list[int]:
        return [cell for cell in self.grid.find(tiles) if cell in self.free]

    def choose(self, cells: Sequence[int]) -> list[int]:
        """One of them at random, or none if there are none."""
        return [self.rng.choice(cells)] if cells else []

    def pick(self, tiles: str, among: Sequence[int] | None = None) -> list[int]:
        """As `choose`, for a free cell that has one of these tiles."""
        among, level = self.cells if among is None else among, self.grid.tiles
        for _ in range(8 if among else 0):
            if level[cell := self.rng.choice(among)] in tiles and cell in self.free:
                return [cell]
        return self.choose([cell for cell in among if level[cell] in tiles and cell in self.free])
