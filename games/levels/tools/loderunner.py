"""Generating, repairing and mutating Lode Runner levels."""

import math
from collections.abc import Sequence
from itertools import pairwise

from kibitz.games.levels.domains.domain import SolverBudget
from kibitz.games.levels.domains.loderunner import missed_gold
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.regions import tunnels
from kibitz.games.levels.tools.canvas import Canvas
from kibitz.games.levels.tools.domain_tools import Changes, DomainTools, Hints
from kibitz.games.levels.tools.generators import Space
from kibitz.games.levels.tools.mazes import keep_only

_STOREY, _LONGEST_ROPE, _MOST_REPAIRS = 3, 8, 60
_COSTS = {"#": 0.1, "b": 3.0, "B": 6.0}


def _has_footing(grid: Grid, cell: int) -> bool:
    return grid.tiles[cell + grid.width : cell + grid.width + 1] in ("", "b", "B", "#")


def _is_between(grid: Grid, cell: int, tiles: str) -> bool:
    """Whether it has one of these, or the level's edge, to its left and to its right."""
    sides = (grid.beside(cell, way) for way in "lr")
    return all(side is None or grid.tiles[side] in tiles for side in sides)


def _pick_footing(canvas: Canvas, among: Sequence[int] | None = None) -> list[int]:
    cells = canvas.find(".") if among is None else among
    return canvas.pick(".", [cell for cell in cells if _has_footing(canvas.grid, cell)])


def _ladder(canvas: Canvas, most: int) -> Changes:
    """From a floor up through the next one, or one more rung on a ladder."""
    grid = canvas.grid
    for foot in _pick_footing(canvas):
        changes = {}
        for cell in range(foot, grid.width - 1, -grid.width)[:most]:
            if grid.tiles[cell] not in ".b":
                break
            changes[cell] = "#"
            if grid.tiles[cell] == "b":
                return changes
        return changes if most == 1 or canvas.rng.random() < 0.05 else {}
    return {}


def _rope(canvas: Canvas, most: int) -> Changes:
    """Out over a drop, from where the player can be."""
    grid, way = canvas.grid, canvas.rng.choice("lr")
    changes: Changes = {}
    most = min(most, _LONGEST_ROPE)
    for start in _pick_footing(canvas) if canvas.rng.random() < 0.6 else canvas.pick("#-"):
        cell = grid.beside(start, way)
        while cell is not None and len(changes) < most and grid.tiles[cell] == ".":
            if _has_footing(grid, cell) and (changes or canvas.rng.random() < 0.97):
                break
            changes[cell], cell = "-", grid.beside(cell, way)
    return changes


def _remove_run(canvas: Canvas, tile: str, most: int) -> Changes:
    """A ladder or a rope is taken down from its end. Where it went through a floor, that closes."""
    grid, (back, on) = canvas.grid, "ud" if tile == "#" else canvas.rng.choice(("lr", "rl"))
    changes: Changes = {}
    cell: int | None
    for cell in canvas.pick(tile):
        while (end := grid.beside(cell, back)) is not None and grid.tiles[end] == tile:
            cell = end
        while cell is not None and len(changes) < most and grid.tiles[cell] == tile:
            in_floor = tile == "#" and _is_between(grid, cell, "bB")
            changes[cell], cell = "b" if in_floor else ".", grid.beside(cell, on)
    return changes


class LodeRunnerTools(DomainTools):
    pieces, tries, effort = "MGE", 3000, SolverBudget(12_000)

    def carve(self, canvas: Canvas, space: Space) -> None:
        """Shafts get ladders."""
        super().carve(canvas, space)
        grid = canvas.grid
        canvas.fill([cell for cell in canvas.find(".") if _is_between(grid, cell, "b")], "#")
        for rung in reversed(canvas.grid.find("#")):
            while (rung := rung + grid.width) in canvas.free and canvas.grid.tiles[rung] == ".":
                canvas.put({rung: "#"})

    def platforms(self, canvas: Canvas) -> None:
        """Floors with gaps, and ladders between them."""
        grid, box, rng = canvas.grid, canvas.box, canvas.rng
        canvas.fill(canvas.find("bB#-"), ".")
        for y in range(box.bottom, box.top, -_STOREY):
            x = box.left + (rng.randint(0, 2) if y < box.bottom else 0)
            while x <= box.right:
                end = min(x + (rng.randint(4, 9) if y < box.bottom else box.width), box.right + 1)
                cells = [y * grid.width + column for column in range(x, end)]
                canvas.put({cell: "b" for cell in cells if grid.tiles[cell] not in self.pieces})
                rung = rng.choice(cells)
                while y < box.bottom and rung in canvas.free:
                    if canvas.grid.tiles[rung] not in (".b" if rung in cells else "."):
                        break
                    canvas.put({rung: "#"})
                    rung += grid.width
                x = end + rng.randint(2, 4)

    def connect(self, canvas: Canvas) -> None:
        keep_only(canvas, "M", 1)
        for piece in "MG":
            if piece not in canvas.grid.tiles:
                canvas.fill(_pick_footing(canvas) or canvas.pick(".b#-"), piece)
        for _ in range(_MOST_REPAIRS):
            grid = canvas.grid
            if grid.tiles.count("M") != 1 or canvas.domain.measure(grid, self.effort).valid:
                return
            golds = missed_gold(grid, self.effort) or grid.find("G")
            for gold in canvas.choose(golds):
                self._build_path(canvas, gold)
                if canvas.grid == grid and len(grid.find("G")) > 1:
                    canvas.put({gold: "."})
                elif canvas.grid == grid and canvas.can_edit([gold]):
                    canvas.put({gold: "."} | dict.fromkeys(_pick_footing(canvas), "G"))

    def _build_path(self, canvas: Canvas, gold: int) -> None:
        """Ladders and ropes, so that it can be walked both ways."""
        grid = canvas.grid
        costs = [
            math.inf
            if tile in "bB" and cell not in canvas.free
            else _COSTS.get(tile, 0.1 if tile == "-" or _has_footing(grid, cell) else 1.0)
            for cell, tile in enumerate(grid.tiles)
        ]
        for way in tunnels(grid, costs, grid.find("M"), [[gold]]):
            climbed = {max(pair) for pair in pairwise(way) if abs(pair[0] - pair[1]) > 1}
            for cell in sorted(way, reverse=True):
                if grid.tiles[cell] in ".bB-E":
                    walked = "." if _has_footing(canvas.grid, cell) else "-"
                    tile = "#" if cell in climbed else walked
                    canvas.put({} if tile == "." and grid.tiles[cell] in "-E" else {cell: tile})

    def mutate(self, canvas: Canvas, hints: Hints) -> Changes:
        rng = canvas.rng
        name, lack = rng.choice([*hints.lacking.items(), ("", 0)])
        if name in ("gold", "enemies"):
            tile = name[0].upper()
            if lack < 0:
                return dict.fromkeys(canvas.pick(tile), ".")
            among = hints.trail if rng.random() < 0.2 else None
            return dict.fromkeys(_pick_footing(canvas, among) or canvas.pick(".b"), tile)
        most = rng.choice([1, abs(lack), abs(lack) + 2])
        if lack < 0:
            return _remove_run(canvas, "#" if name == "ladders" else "-", most)
        if lack > 0:
            return (_ladder if name == "ladders" else _rope)(canvas, most)
        # Moving gold, or the player, can free a ladder that is needed now.
        for old in canvas.pick("GM"):
            return {old: "."} | dict.fromkeys(_pick_footing(canvas), canvas.grid.tiles[old])
        return {}
