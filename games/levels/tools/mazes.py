"""Repairing and mutating the levels that are walked."""

import math
from collections.abc import Sequence
from copy import copy

from kibitz.games.levels.regions import count_regions, regions, tunnels
from kibitz.games.levels.tools import shaping
from kibitz.games.levels.tools.canvas import Canvas, Changes, Hints

_THROUGH_FLOOR, _THROUGH_BORDER = 0.01, 3


class MazeCanvas(Canvas):
    def connect(self) -> None:
        self.join_regions()

    def mutate(self, hints: Hints) -> Changes:
        return self.mutate_walls(hints, self.cells)

    def more(self, subject: str, among: Sequence[int]) -> Changes:
        if shape := shaping.MORE.get(subject):
            return shape(self)
        tiles = self.domain.things.get(subject)
        return super().more(subject, among) or (
            self.turn_one("#", tiles[0], among) if tiles else {}
        )

    def fewer(self, subject: str, among: Sequence[int]) -> Changes:
        shape = shaping.FEWER.get(subject)
        return shape(self) if shape else super().fewer(subject, among)

    def mended(self, changes: Changes) -> Changes:
        grid = self.grid.changed(changes)
        if count_regions(grid) <= count_regions(self.grid):
            return changes
        trial = copy(self)
        trial.grid, trial.free = grid, self.free - changes.keys()
        trial.cells = [cell for cell in self.cells if cell in trial.free]
        trial.join_regions()
        return {cell: trial.grid.tiles[cell] for cell in self.grid.differences(trial.grid)}

    def join_regions(self) -> None:
        """Digs from the largest to the others. Bare floor that no tunnel can reach is filled in."""
        floor = self.domain.floor
        if not self.grid.tiles.strip("#"):
            self.fill(self.choose(self.inner), floor)
        grid = self.grid
        main, *others = regions(grid) or [[]]
        if not others:
            return
        digging = {cell: _THROUGH_BORDER if grid.is_on_border(cell) else 1 for cell in self.cells}
        costs = [
            digging.get(cell, math.inf) if tile == "#" else _THROUGH_FLOOR
            for cell, tile in enumerate(grid.tiles)
        ]
        ways = tunnels(grid, costs, main, others)
        self.put({cell: floor for way in ways for cell in way if grid.tiles[cell] == "#"})
        for cells in regions(self.grid)[1:]:
            if self.can_edit(cells) and all(grid.tiles[cell] == floor for cell in cells):
                self.fill(cells, "#")

    def _far_from(self, others: Sequence[int], cells: Sequence[int]) -> list[int]:
        def apart(cell: int) -> float:
            spots = [divmod(each, self.grid.width) for each in (cell, *others)]
            return min((math.dist(spots[0], spot) for spot in spots[1:]), default=0)

        return sorted(self.rng.sample(cells, min(len(cells), 6)), key=apart)[-1:]

    def mutate_walls(self, hints: Hints, among: Sequence[int]) -> Changes:
        """Shuts a cell, opens one, or does both close together, which moves a wall."""
        floor, rng, grid = self.domain.floor, self.rng, self.grid
        roll = rng.random()

        def may_open(cell: int) -> bool:
            return among is self.cells or not grid.is_on_border(cell)

        if roll < 0.3:
            # In solid rock only a wall beside the floor helps. At an end, it extends the path.
            ends = [*hints.trail[:1], *hints.trail[-1:]] if roll < 0.08 else hints.trail
            near = [c for end in self.choose(ends) for c in grid.around(end) if may_open(c)]
            return self.turn_one("#", floor, near) or self.turn_one("#", floor, among)
        changes = self.turn_one(floor, "#", hints.trail if rng.random() < 0.7 else among)
        if changes and roll < 0.75:
            other = min(changes) + rng.randint(-1, 1) * grid.width + rng.randint(-1, 1)
            if other in self.free and grid.tiles[other] == "#" and may_open(other):
                changes[other] = floor
            else:
                changes |= self.turn_one("#", floor, among)
        return changes


class DoorCanvas(MazeCanvas):
    def more(self, subject: str, among: Sequence[int]) -> Changes:
        if subject != "doors":
            return super().more(subject, among)
        return self.turn_one(".#", "D", [cell for cell in among if self.grid.is_on_border(cell)])

    def connect(self) -> None:
        self.join_regions()
        on_border = self.grid.is_on_border
        self.put({door: "." for door in self.find("D") if not on_border(door)})
        self.keep_only("D", 2)
        for _ in range(2 - self.grid.tiles.count("D")):
            border = [cell for cell in self.find(".#") if on_border(cell)]
            self.fill(self._far_from(self.grid.find("D"), border), "D")
        self.join_regions()

    def mutate(self, hints: Hints) -> Changes:
        if self.rng.random() < 0.08:
            border = [cell for cell in self.cells if self.grid.is_on_border(cell)]
            for old in self.choose(self.find("D")):
                return {old: "."} | self.turn_one(".#", "D", border)
        return self.mutate_walls(hints, self.cells)


class ZeldaCanvas(MazeCanvas):
    def connect(self) -> None:
        self.join_regions()
        for piece in "PKD":
            self.keep_only(piece, 1)
            if piece not in self.grid.tiles:
                cells = self.find(".") or self.find("#E")
                self.fill(self._far_from(self.grid.find("PKD"), cells), piece)
        self.join_regions()
        metrics = self.domain.measure(self.grid, self.effort).metrics
        if metrics["player_key"] == -1 and metrics["key_door"] != -1:  # The door is in the way.
            key, door = map(self.grid.tiles.find, "KD")
            if self.can_edit([key, door]):
                self.put({key: "D", door: "K"})

    def mutate(self, hints: Hints) -> Changes:
        roll, enemies = self.rng.random(), hints.lacking.get("enemies", 0)
        if enemies and (roll < 0.3 or len(hints.lacking) == 1):
            was, new = (".", "E") if enemies > 0 else ("E", ".")
            if changes := self.turn_one(was, new):
                return changes
        if roll > 0.8:
            for old in self.choose(self.find("PKDE" if roll > 0.97 else "PKD")):
                among = self.grid.around(old) if self.rng.random() < 0.5 else None
                return {old: "."} | self.turn_one(".", self.grid.tiles[old], among)
        return self.mutate_walls(hints, self.cells)
