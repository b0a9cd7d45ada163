"""Repairing and mutating the levels that are walked."""

import math
from collections.abc import Sequence

from kibitz.games.levels.regions import regions, tunnels
from kibitz.games.levels.tools.canvas import Canvas
from kibitz.games.levels.tools.domain_tools import Changes, DomainTools, Hints

_THROUGH_FLOOR, _THROUGH_BORDER = 0.01, 3


def join_regions(canvas: Canvas) -> None:
    """Digs from the largest to the others. Bare floor that no tunnel can reach is filled in."""
    floor = canvas.domain.floor
    if not canvas.grid.tiles.strip("#"):
        canvas.fill(canvas.choose(canvas.inner), floor)
    grid = canvas.grid
    main, *others = regions(grid) or [[]]
    if not others:
        return
    digging = {cell: _THROUGH_BORDER if grid.is_on_border(cell) else 1 for cell in canvas.cells}
    costs = [
        digging.get(cell, math.inf) if tile == "#" else _THROUGH_FLOOR
        for cell, tile in enumerate(grid.tiles)
    ]
    ways = tunnels(grid, costs, main, others)
    canvas.put({cell: floor for way in ways for cell in way if grid.tiles[cell] == "#"})
    for cells in regions(canvas.grid)[1:]:
        if canvas.can_edit(cells) and all(grid.tiles[cell] == floor for cell in cells):
            canvas.fill(cells, "#")


def keep_only(canvas: Canvas, tile: str, count: int) -> None:
    spare = max(0, canvas.grid.tiles.count(tile) - count)
    canvas.fill(canvas.find(tile)[:spare], canvas.domain.floor)


def _far_from(canvas: Canvas, others: Sequence[int], cells: Sequence[int]) -> list[int]:
    def apart(cell: int) -> float:
        spots = [divmod(each, canvas.grid.width) for each in (cell, *others)]
        return min((math.dist(spots[0], spot) for spot in spots[1:]), default=0)

    return sorted(canvas.rng.sample(cells, min(len(cells), 6)), key=apart)[-1:]


def mutate_walls(canvas: Canvas, hints: Hints, among: Sequence[int]) -> Changes:
    """Shuts a cell, opens one, or does both close together, which moves a wall."""
    floor, rng, grid = canvas.domain.floor, canvas.rng, canvas.grid
    roll = rng.random()

    def may_open(cell: int) -> bool:
        return among is canvas.cells or not grid.is_on_border(cell)

    if roll < 0.3:
        # In solid rock, only a wall beside the floor is any use. At the path's end it adds to it.
        ends = [*hints.trail[:1], *hints.trail[-1:]] if roll < 0.08 else hints.trail
        near = [c for end in canvas.choose(ends) for c in grid.around(end) if may_open(c)]
        return dict.fromkeys(canvas.pick("#", near) or canvas.pick("#", among), floor)
    changes = dict.fromkeys(canvas.pick(floor, hints.trail if rng.random() < 0.7 else among), "#")
    if changes and roll < 0.75:
        other = min(changes) + rng.randint(-1, 1) * grid.width + rng.randint(-1, 1)
        if other in canvas.free and grid.tiles[other] == "#" and may_open(other):
            changes[other] = floor
        else:
            changes |= dict.fromkeys(canvas.pick("#", among), floor)
    return changes


class BinaryTools(DomainTools):
    def connect(self, canvas: Canvas) -> None:
        join_regions(canvas)

    def mutate(self, canvas: Canvas, hints: Hints) -> Changes:
        return mutate_walls(canvas, hints, canvas.cells)


class DoorTools(DomainTools):
    pieces = "D"

    def connect(self, canvas: Canvas) -> None:
        join_regions(canvas)
        on_border = canvas.grid.is_on_border
        canvas.put({door: "." for door in canvas.find("D") if not on_border(door)})
        keep_only(canvas, "D", 2)
        for _ in range(2 - canvas.grid.tiles.count("D")):
            border = [cell for cell in canvas.find(".#") if on_border(cell)]
            canvas.fill(_far_from(canvas, canvas.grid.find("D"), border), "D")
        join_regions(canvas)

    def mutate(self, canvas: Canvas, hints: Hints) -> Changes:
        if canvas.rng.random() < 0.08:
            border = [cell for cell in canvas.cells if canvas.grid.is_on_border(cell)]
            for old in canvas.choose(canvas.find("D")):
                return {old: "."} | dict.fromkeys(canvas.pick(".#", border), "D")
        return mutate_walls(canvas, hints, canvas.cells)


class ZeldaTools(DomainTools):
    pieces = "PKDE"

    def connect(self, canvas: Canvas) -> None:
        join_regions(canvas)
        for piece in "PKD":
            keep_only(canvas, piece, 1)
            if piece not in canvas.grid.tiles:
                cells = canvas.find(".") or canvas.find("#E")
                canvas.fill(_far_from(canvas, canvas.grid.find("PKD"), cells), piece)
        join_regions(canvas)
        metrics = canvas.domain.measure(canvas.grid, self.effort).metrics
        if metrics["player_key"] == -1 and metrics["key_door"] != -1:  # The door is in the way.
            key, door = map(canvas.grid.tiles.find, "KD")
            if canvas.can_edit([key, door]):
                canvas.put({key: "D", door: "K"})

    def mutate(self, canvas: Canvas, hints: Hints) -> Changes:
        roll, enemies = canvas.rng.random(), hints.lacking.get("enemies", 0)
        if enemies and (roll < 0.3 or len(hints.lacking) == 1):
            was, new = (".", "E") if enemies > 0 else ("E", ".")
            if cells := canvas.pick(was):
                return dict.fromkeys(cells, new)
        if roll > 0.8:
            for old in canvas.choose(canvas.find("PKDE" if roll > 0.97 else "PKD")):
                among = canvas.grid.around(old) if canvas.rng.random() < 0.5 else None
                return {old: "."} | dict.fromkeys(canvas.pick(".", among), canvas.grid.tiles[old])
        return mutate_walls(canvas, hints, canvas.cells)
