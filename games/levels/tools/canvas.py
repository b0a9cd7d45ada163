"""The part of a level that one tool may edit. Tools write only through it, so locks hold."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from random import Random
from typing import ClassVar

import numpy as np

from kibitz.games.levels.domains.domain import Domain, SolverBudget
from kibitz.games.levels.grid import Box, Grid
from kibitz.games.levels.tools.generators import Space

Changes = dict[int, str]


@dataclass(frozen=True)
class Hints:
    """What the local search knows of its level."""

    trail: Sequence[int]
    lacking: Mapping[str, int]
    """For each of the solver's targets that is missed, how much is to be added, or taken away."""
    targets: Mapping[str, float]
    """The least of each."""


class Canvas:
    """Each domain has a subclass, with its own way to generate, repair and mutate a level."""

    tries: ClassVar[int] = 6000
    """The most levels that one search measures."""
    effort: ClassVar[SolverBudget] = SolverBudget()
    """For each of them."""
    ground: ClassVar[int] = 1
    """Its depth, seen from the side."""

    def __init__(self, domain: Domain, grid: Grid, box: Box, locked: Set[int], rng: Random) -> None:
        self.domain, self.grid, self.box, self.rng = domain, grid, box, rng
        self.cells = [cell for cell in grid.cells_in(box) if cell not in locked]
        self.free = set(self.cells)
        self.inner = [cell for cell in self.cells if not grid.is_on_border(cell)] or self.cells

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

    def turn_one(self, tiles: str, into: str, among: Sequence[int] | None = None) -> Changes:
        """The change that turns one of these tiles, picked at random, into another."""
        return dict.fromkeys(self.pick(tiles, among), into)

    def keep_only(self, tile: str, count: int) -> None:
        spare = max(0, self.grid.tiles.count(tile) - count)
        self.fill(self.find(tile)[:spare], self.domain.floor)

    @staticmethod
    def protected_cells(grid: Grid) -> set[int]:
        """The cells that `connect` and the search leave alone."""
        return set()

    def carve(self, space: Space) -> None:
        """Turn what a generator has carved into tiles."""
        domain, grid = self.domain, self.grid
        tiles = [domain.floor if is_open else domain.wall for is_open in space.flat]
        carved = zip(grid.cells_in(self.box), tiles, strict=True)
        self.put({cell: tile for cell, tile in carved if grid.tiles[cell] not in domain.pieces})

    def flat(self) -> None:
        """A generator of one open space, or of bare ground."""
        space = np.ones((self.box.height, self.box.width), bool)
        if self.domain.side_view:
            space[-min(self.ground, len(space) - 1) or len(space) :] = False
        self.carve(space)

    def platforms(self) -> None:
        """A generator, for the domains that are seen from the side."""
        raise NotImplementedError

    def connect(self) -> None:
        """Make the level valid with few changes, as far as the canvas allows."""
        raise NotImplementedError

    def mutate(self, hints: Hints) -> Changes:
        """A small change worth trying. The search passes over one that it may not make."""
        raise NotImplementedError

    def more(self, subject: str, among: Sequence[int]) -> Changes:
        """A change in these cells that may raise a metric. With none, the search tries any."""
        domain = self.domain
        tiles = domain.things.get(subject)
        return self.turn_one(domain.floor, tiles[0], among) if tiles else {}

    def fewer(self, subject: str, among: Sequence[int]) -> Changes:
        return self.turn_one(self.domain.things.get(subject, ""), self.domain.floor, among)

    def mended(self, changes: Changes) -> Changes:
        """With what it takes to keep the level in one piece."""
        return changes
