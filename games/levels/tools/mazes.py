"""Mending and nudging the levels that are walked."""

import math
from collections.abc import Sequence

from kibitz.games.levels.regions import regions, tunnels
from kibitz.games.levels.tools.craft import Changes, Craft, Leads
from kibitz.games.levels.tools.sketch import Sketch

_THROUGH_FLOOR, _THROUGH_BORDER = 0.01, 3


def join_regions(sketch: Sketch) -> None:
    """Digs from the largest to the others. Bare floor that no tunnel can reach is filled in."""
    floor = sketch.domain.floor
    if not sketch.grid.tiles.strip("#"):
        sketch.fill(sketch.any_of(sketch.inner), floor)
    grid = sketch.grid
    main, *others = regions(grid) or [[]]
    if not others:
        return
    digging = {cell: _THROUGH_BORDER if grid.is_on_border(cell) else 1 for cell in sketch.cells}
    costs = [
        digging.get(cell, math.inf) if tile == "#" else _THROUGH_FLOOR
        for cell, tile in enumerate(grid.tiles)
    ]
    ways = tunnels(grid, costs, main, others)
    sketch.put({cell: floor for way in ways for cell in way if grid.tiles[cell] == "#"})
    for cells in regions(sketch.grid)[1:]:
        if sketch.may(cells) and all(grid.tiles[cell] == floor for cell in cells):
            sketch.fill(cells, "#")


def keep_only(sketch: Sketch, tile: str, count: int) -> None:
    spare = max(0, sketch.grid.tiles.count(tile) - count)
    sketch.fill(sketch.holding(tile)[:spare], sketch.domain.floor)


def _far_from(sketch: Sketch, others: Sequence[int], cells: Sequence[int]) -> list[int]:
    def apart(cell: int) -> float:
        spots = [divmod(each, sketch.grid.width) for each in (cell, *others)]
        return min((math.dist(spots[0], spot) for spot in spots[1:]), default=0)

    return sorted(sketch.dice.sample(cells, min(len(cells), 6)), key=apart)[-1:]


def reshape(sketch: Sketch, leads: Leads, among: Sequence[int]) -> Changes:
    """Shuts a cell, opens one, or does both close together, which moves a wall."""
    floor, dice, grid = sketch.domain.floor, sketch.dice, sketch.grid
    roll = dice.random()

    def may_open(cell: int) -> bool:
        return among is sketch.cells or not grid.is_on_border(cell)

    if roll < 0.3:
        # In solid rock, only a wall beside the floor is any use. At the path's end it adds to it.
        ends = [*leads.trail[:1], *leads.trail[-1:]] if roll < 0.08 else leads.trail
        near = [c for end in sketch.any_of(ends) for c in grid.around(end) if may_open(c)]
        return dict.fromkeys(sketch.spot("#", near) or sketch.spot("#", among), floor)
    changes = dict.fromkeys(sketch.spot(floor, leads.trail if dice.random() < 0.7 else among), "#")
    if changes and roll < 0.75:
        other = min(changes) + dice.randint(-1, 1) * grid.width + dice.randint(-1, 1)
        if other in sketch.free and grid.tiles[other] == "#" and may_open(other):
            changes[other] = floor
        else:
            changes |= dict.fromkeys(sketch.spot("#", among), floor)
    return changes


class BinaryCraft(Craft):
    def connect(self, sketch: Sketch) -> None:
        join_regions(sketch)

    def nudge(self, sketch: Sketch, leads: Leads) -> Changes:
        return reshape(sketch, leads, sketch.cells)


class DoorCraft(Craft):
    pieces = "D"

    def connect(self, sketch: Sketch) -> None:
        join_regions(sketch)
        on_border = sketch.grid.is_on_border
        sketch.put({door: "." for door in sketch.holding("D") if not on_border(door)})
        keep_only(sketch, "D", 2)
        for _ in range(2 - sketch.grid.tiles.count("D")):
            border = [cell for cell in sketch.holding(".#") if on_border(cell)]
            sketch.fill(_far_from(sketch, sketch.grid.find("D"), border), "D")
        join_regions(sketch)

    def nudge(self, sketch: Sketch, leads: Leads) -> Changes:
        if sketch.dice.random() < 0.08:
            border = [cell for cell in sketch.cells if sketch.grid.is_on_border(cell)]
            for old in sketch.any_of(sketch.holding("D")):
                return {old: "."} | dict.fromkeys(sketch.spot(".#", border), "D")
        return reshape(sketch, leads, sketch.cells)


class ZeldaCraft(Craft):
    pieces = "PKDE"

    def connect(self, sketch: Sketch) -> None:
        join_regions(sketch)
        for piece in "PKD":
            keep_only(sketch, piece, 1)
            if piece not in sketch.grid.tiles:
                cells = sketch.holding(".") or sketch.holding("#E")
                sketch.fill(_far_from(sketch, sketch.grid.find("PKD"), cells), piece)
        join_regions(sketch)
        metrics = sketch.domain.measure(sketch.grid, self.effort).metrics
        if metrics["player_key"] == -1 and metrics["key_door"] != -1:  # The door is in the way.
            key, door = map(sketch.grid.tiles.find, "KD")
            if sketch.may([key, door]):
                sketch.put({key: "D", door: "K"})

    def nudge(self, sketch: Sketch, leads: Leads) -> Changes:
        roll, enemies = sketch.dice.random(), leads.lacking.get("enemies", 0)
        if enemies and (roll < 0.3 or len(leads.lacking) == 1):
            was, new = (".", "E") if enemies > 0 else ("E", ".")
            if cells := sketch.spot(was):
                return dict.fromkeys(cells, new)
        if roll > 0.8:
            for old in sketch.any_of(sketch.holding("PKDE" if roll > 0.97 else "PKD")):
                among = sketch.grid.around(old) if sketch.dice.random() < 0.5 else None
                return {old: "."} | dict.fromkeys(sketch.spot(".", among), sketch.grid.tiles[old])
        return reshape(sketch, leads, sketch.cells)
