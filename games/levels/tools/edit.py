"""Carrying out the calls of one edit."""

from collections.abc import Callable, Collection, Sequence, Set
from dataclasses import dataclass, field
from random import Random

from kibitz.games.levels.calls import AUTOMATIC, MIRRORS, Call, tile_named
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.domains.sokoban import BARE, PLAYERS
from kibitz.games.levels.grid import Grid, line_between
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.tools import loderunner, mario, mazes, sokoban
from kibitz.games.levels.tools.canvas import Canvas
from kibitz.games.levels.tools.generators import CARVERS
from kibitz.games.levels.tools.mirroring import mirror
from kibitz.games.levels.tools.search import search

CANVASES: dict[str, type[Canvas]] = {
    "binary": mazes.MazeCanvas,
    "door": mazes.DoorCanvas,
    "zelda": mazes.ZeldaCanvas,
    "sokoban": sokoban.SokobanCanvas,
    "loderunner": loderunner.LodeRunnerCanvas,
    "mario": mario.MarioCanvas,
}


def requested_tiles(call: Call, domain: Domain, grid: Grid) -> dict[int, str]:
    """The tiles that a checked call asks for."""
    if call.tool == "paste":
        left, top = call.points[0]
        return {
            (top + y) * grid.width + left + x: tile
            for y, row in enumerate(call.rows)
            for x, tile in enumerate(row)
        }
    if call.tool == "fill":
        cells = grid.cells_in(call.box(grid))
    else:
        points = line_between(*call.points) if call.tool == "line" else call.points
        cells = [y * grid.width + x for x, y in points]
    return dict.fromkeys(cells, tile_named(call.tile, domain))


def apply_call(call: Call, domain: Domain, grid: Grid, locked: Collection[int]) -> Grid:
    """To place the player, or anything else that a level has one of, is to move it."""
    asked = requested_tiles(call, domain, grid)
    changes = {cell: tile for cell, tile in asked.items() if cell not in locked}
    if call.tool in ("place", "paint") and changes:
        cell, tile = [*changes.items()][-1]
        if tile in domain.single:
            others = grid.find(PLAYERS if domain.name == "sokoban" else tile)
            changes = {c: BARE.get(grid.tiles[c], domain.floor) for c in others if c not in locked}
            changes[cell] = tile
    return grid.changed(changes)


@dataclass
class Edit:
    requirements: Requirements
    grid: Grid
    locked: Set[int]
    spared: Set[int]
    """Made for the brief. Only the manual tools change these."""
    rng: Random
    for_brief: bool = False
    is_affordable: Callable[[Grid], bool] = lambda grid: True
    targeted: set[int] = field(default_factory=set)
    """The cells that its calls named or generated, changed or not."""
    notes: list[str] = field(default_factory=list)

    def make(self, calls: Sequence[Call]) -> None:
        for call in calls:
            if call.tool in AUTOMATIC:
                self._run_automatic(call)
            else:
                self._run_manual(call)

    def _run_manual(self, call: Call) -> None:
        domain = self.requirements.rules
        asked = requested_tiles(call, domain, self.grid)
        if held := [c for c in asked if c in self.locked and self.grid.tiles[c] != asked[c]]:
            self.notes.append(f"Locked, and so left alone: {self.grid.describe(held)}.")
        self.targeted |= asked.keys() - self.locked
        self.grid = apply_call(call, domain, self.grid, self.locked)

    def _run_automatic(self, call: Call) -> None:
        domain, grid, box = self.requirements.rules, self.grid, call.box(self.grid)
        canvas_class, protected = CANVASES[domain.name], self.locked | self.spared
        if tunes := call.tool in ("connect", "search"):
            protected |= canvas_class.protected_cells(grid)
            protected |= self.targeted if self.for_brief else set()
        canvas = canvas_class(domain, grid, box, protected, self.rng)
        if not canvas.cells:
            self.notes.append(f"Every tile in {box} is locked, or was made for the brief.")
        elif call.tool == "search":
            search(canvas, self.requirements, self.is_affordable)
            if canvas.grid == grid:
                self.notes.append(f"The search found nothing better in {box}.")
        elif call.tool == "connect":
            if not (domain.measure(grid, canvas.effort).valid or domain.evaluate(grid).valid):
                canvas.connect()
        elif call.tool == "platforms":
            canvas.platforms()
        elif call.tool == "flat":
            canvas.flat()
        elif call.tool in MIRRORS:
            mirror(canvas, call.tool[-1])
        else:
            canvas.carve(CARVERS[call.tool](box.width, box.height, self.rng))
        if not tunes:
            self.targeted |= canvas.free
        self.grid = canvas.grid
