"""Generating, mending and nudging Lode Runner levels."""

import math
from collections.abc import Sequence
from itertools import pairwise

from kibitz.games.levels.domains.domain import Effort
from kibitz.games.levels.domains.loderunner import missed_gold
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.regions import tunnels
from kibitz.games.levels.tools.caves import Space
from kibitz.games.levels.tools.craft import Changes, Craft, Leads
from kibitz.games.levels.tools.mazes import keep_only
from kibitz.games.levels.tools.sketch import Sketch

_STOREY, _LONGEST_ROPE, _MOST_MENDS = 3, 8, 60
_COSTS = {"#": 0.1, "b": 3.0, "B": 6.0}


def _has_footing(grid: Grid, cell: int) -> bool:
    return grid.tiles[cell + grid.width : cell + grid.width + 1] in ("", "b", "B", "#")


def _is_between(grid: Grid, cell: int, tiles: str) -> bool:
    """Whether it has one of these, or the level's edge, to its left and to its right."""
    sides = (grid.beside(cell, way) for way in "lr")
    return all(side is None or grid.tiles[side] in tiles for side in sides)


def _standing_room(sketch: Sketch, among: Sequence[int] | None = None) -> list[int]:
    cells = sketch.holding(".") if among is None else among
    return sketch.spot(".", [cell for cell in cells if _has_footing(sketch.grid, cell)])


def _ladder(sketch: Sketch, most: int) -> Changes:
    """From a floor up through the next one, or one more rung on a ladder."""
    grid = sketch.grid
    for foot in _standing_room(sketch):
        changes = {}
        for cell in range(foot, grid.width - 1, -grid.width)[:most]:
            if grid.tiles[cell] not in ".b":
                break
            changes[cell] = "#"
            if grid.tiles[cell] == "b":
                return changes
        return changes if most == 1 or sketch.dice.random() < 0.05 else {}
    return {}


def _rope(sketch: Sketch, most: int) -> Changes:
    """Out over a drop, from where the player can be."""
    grid, way = sketch.grid, sketch.dice.choice("lr")
    changes: Changes = {}
    most = min(most, _LONGEST_ROPE)
    for start in _standing_room(sketch) if sketch.dice.random() < 0.6 else sketch.spot("#-"):
        cell = grid.beside(start, way)
        while cell is not None and len(changes) < most and grid.tiles[cell] == ".":
            if _has_footing(grid, cell) and (changes or sketch.dice.random() < 0.97):
                break
            changes[cell], cell = "-", grid.beside(cell, way)
    return changes


def _without_a_run(sketch: Sketch, tile: str, most: int) -> Changes:
    """A ladder or a rope is taken down from its end. Where it went through a floor, that closes."""
    grid, (back, on) = sketch.grid, "ud" if tile == "#" else sketch.dice.choice(("lr", "rl"))
    changes: Changes = {}
    cell: int | None
    for cell in sketch.spot(tile):
        while (end := grid.beside(cell, back)) is not None and grid.tiles[end] == tile:
            cell = end
        while cell is not None and len(changes) < most and grid.tiles[cell] == tile:
            in_floor = tile == "#" and _is_between(grid, cell, "bB")
            changes[cell], cell = "b" if in_floor else ".", grid.beside(cell, on)
    return changes


class LodeRunnerCraft(Craft):
    pieces, tries, effort = "MGE", 3000, Effort(12_000)

    def furnish(self, sketch: Sketch, space: Space) -> None:
        """Shafts get ladders."""
        super().furnish(sketch, space)
        grid = sketch.grid
        sketch.fill([cell for cell in sketch.holding(".") if _is_between(grid, cell, "b")], "#")
        for rung in reversed(sketch.grid.find("#")):
            while (rung := rung + grid.width) in sketch.free and sketch.grid.tiles[rung] == ".":
                sketch.put({rung: "#"})

    def platforms(self, sketch: Sketch) -> None:
        """Floors with gaps, and ladders between them."""
        grid, box, dice = sketch.grid, sketch.box, sketch.dice
        sketch.fill(sketch.holding("bB#-"), ".")
        for y in range(box.bottom, box.top, -_STOREY):
            x = box.left + (dice.randint(0, 2) if y < box.bottom else 0)
            while x <= box.right:
                end = min(x + (dice.randint(4, 9) if y < box.bottom else box.width), box.right + 1)
                cells = [y * grid.width + column for column in range(x, end)]
                sketch.put({cell: "b" for cell in cells if grid.tiles[cell] not in self.pieces})
                rung = dice.choice(cells)
                while y < box.bottom and rung in sketch.free:
                    if sketch.grid.tiles[rung] not in (".b" if rung in cells else "."):
                        break
                    sketch.put({rung: "#"})
                    rung += grid.width
                x = end + dice.randint(2, 4)

    def connect(self, sketch: Sketch) -> None:
        keep_only(sketch, "M", 1)
        for piece in "MG":
            if piece not in sketch.grid.tiles:
                sketch.fill(_standing_room(sketch) or sketch.spot(".b#-"), piece)
        for _ in range(_MOST_MENDS):
            grid = sketch.grid
            if grid.tiles.count("M") != 1 or sketch.domain.measure(grid, self.effort).valid:
                return
            golds = missed_gold(grid, self.effort) or grid.find("G")
            for gold in sketch.any_of(golds):
                self._build_a_way(sketch, gold)
                if sketch.grid == grid and len(grid.find("G")) > 1:
                    sketch.put({gold: "."})
                elif sketch.grid == grid and sketch.may([gold]):
                    sketch.put({gold: "."} | dict.fromkeys(_standing_room(sketch), "G"))

    def _build_a_way(self, sketch: Sketch, gold: int) -> None:
        """Ladders and ropes, so that it can be walked both ways."""
        grid = sketch.grid
        costs = [
            math.inf
            if tile in "bB" and cell not in sketch.free
            else _COSTS.get(tile, 0.1 if tile == "-" or _has_footing(grid, cell) else 1.0)
            for cell, tile in enumerate(grid.tiles)
        ]
        for way in tunnels(grid, costs, grid.find("M"), [[gold]]):
            climbed = {max(pair) for pair in pairwise(way) if abs(pair[0] - pair[1]) > 1}
            for cell in sorted(way, reverse=True):
                if grid.tiles[cell] in ".bB-E":
                    walked = "." if _has_footing(sketch.grid, cell) else "-"
                    tile = "#" if cell in climbed else walked
                    sketch.put({} if tile == "." and grid.tiles[cell] in "-E" else {cell: tile})

    def nudge(self, sketch: Sketch, leads: Leads) -> Changes:
        dice = sketch.dice
        name, lack = dice.choice([*leads.lacking.items(), ("", 0)])
        if name in ("gold", "enemies"):
            tile = name[0].upper()
            if lack < 0:
                return dict.fromkeys(sketch.spot(tile), ".")
            among = leads.trail if dice.random() < 0.2 else None
            return dict.fromkeys(_standing_room(sketch, among) or sketch.spot(".b"), tile)
        most = dice.choice([1, abs(lack), abs(lack) + 2])
        if lack < 0:
            return _without_a_run(sketch, "#" if name == "ladders" else "-", most)
        if lack > 0:
            return (_ladder if name == "ladders" else _rope)(sketch, most)
        # Moving gold, or the player, can free a ladder that is needed now.
        for old in sketch.spot("GM"):
            return {old: "."} | dict.fromkeys(_standing_room(sketch), sketch.grid.tiles[old])
        return {}
