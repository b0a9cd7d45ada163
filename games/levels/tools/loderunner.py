"""Generating, repairing and mutating Lode Runner levels."""

import math
from collections.abc import Sequence
from copy import copy
from itertools import pairwise

from kibitz.games.levels.domains.domain import SolverBudget
from kibitz.games.levels.domains.loderunner import missed_gold
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.regions import tunnels
from kibitz.games.levels.tools.canvas import Canvas, Changes, Hints
from kibitz.games.levels.tools.generators import Space

_STOREY, _LONGEST_ROPE, _MOST_REPAIRS = 3, 8, 60
_COSTS = {"#": 0.1, "b": 3.0, "B": 6.0}


def _has_footing(grid: Grid, cell: int) -> bool:
    return grid.tiles[cell + grid.width : cell + grid.width + 1] in ("", "b", "B", "#")


def _is_between(grid: Grid, cell: int, tiles: str) -> bool:
    """Whether it has one of these, or the level's edge, to its left and to its right."""
    sides = (grid.beside(cell, way) for way in "lr")
    return all(side is None or grid.tiles[side] in tiles for side in sides)


class LodeRunnerCanvas(Canvas):
    tries, effort = 3000, SolverBudget(12_000)

    def carve(self, space: Space) -> None:
        """Shafts get ladders."""
        super().carve(space)
        grid = self.grid
        self.fill([cell for cell in self.find(".") if _is_between(grid, cell, "b")], "#")
        for rung in reversed(self.grid.find("#")):
            while (rung := rung + grid.width) in self.free and self.grid.tiles[rung] == ".":
                self.put({rung: "#"})

    def platforms(self) -> None:
        """Floors with gaps, and ladders between them."""
        grid, box, rng = self.grid, self.box, self.rng
        self.fill(self.find("bB#-"), ".")
        for y in range(box.bottom, box.top, -_STOREY):
            x = box.left + (rng.randint(0, 2) if y < box.bottom else 0)
            while x <= box.right:
                end = min(x + (rng.randint(4, 9) if y < box.bottom else box.width), box.right + 1)
                cells = [y * grid.width + column for column in range(x, end)]
                self.put(
                    {cell: "b" for cell in cells if grid.tiles[cell] not in self.domain.pieces}
                )
                rung = rng.choice(cells)
                while y < box.bottom and rung in self.free:
                    if self.grid.tiles[rung] not in (".b" if rung in cells else "."):
                        break
                    self.put({rung: "#"})
                    rung += grid.width
                x = end + rng.randint(2, 4)

    def connect(self) -> None:
        self.keep_only("M", 1)
        for piece in "MG":
            if piece not in self.grid.tiles:
                self.fill(self._pick_footing() or self.pick(".b#-"), piece)
        for _ in range(_MOST_REPAIRS):
            grid = self.grid
            if grid.tiles.count("M") != 1 or self.domain.measure(grid, self.effort).valid:
                return
            golds = missed_gold(grid, self.effort) or grid.find("G")
            for gold in self.choose(golds):
                self._build_path(gold)
                if self.grid == grid and len(grid.find("G")) > 1:
                    self.put({gold: "."})
                elif self.grid == grid and self.can_edit([gold]):
                    self.put({gold: "."} | dict.fromkeys(self._pick_footing(), "G"))

    def _build_path(self, gold: int) -> None:
        """Ladders and ropes, so that it can be walked both ways."""
        grid = self.grid
        costs = [
            math.inf
            if tile in "bB" and cell not in self.free
            else _COSTS.get(tile, 0.1 if tile == "-" or _has_footing(grid, cell) else 1.0)
            for cell, tile in enumerate(grid.tiles)
        ]
        for way in tunnels(grid, costs, grid.find("M"), [[gold]]):
            climbed = {max(pair) for pair in pairwise(way) if abs(pair[0] - pair[1]) > 1}
            for cell in sorted(way, reverse=True):
                if grid.tiles[cell] in ".bB-E":
                    walked = "." if _has_footing(self.grid, cell) else "-"
                    tile = "#" if cell in climbed else walked
                    self.put({} if tile == "." and grid.tiles[cell] in "-E" else {cell: tile})

    def mutate(self, hints: Hints) -> Changes:
        rng = self.rng
        name, lack = rng.choice([*hints.lacking.items(), ("", 0)])
        if name in ("gold", "enemies"):
            tile = name[0].upper()
            if lack < 0:
                return self.turn_one(tile, ".")
            among = hints.trail if rng.random() < 0.2 else None
            return dict.fromkeys(self._pick_footing(among) or self.pick(".b"), tile)
        most = rng.choice([1, abs(lack), abs(lack) + 2])
        if lack < 0:
            return self._remove_run("#" if name == "ladders" else "-", most)
        if lack > 0:
            return self._ladder(most) if name == "ladders" else self._rope(most)
        # Moving gold, or the player, can free a ladder that is needed now.
        for old in self.pick("GM"):
            return {old: "."} | dict.fromkeys(self._pick_footing(), self.grid.tiles[old])
        return {}

    def more(self, subject: str, among: Sequence[int]) -> Changes:
        tile = self.domain.things.get(subject, "")
        if tile in ("#", "-"):
            return self._ladder(_LONGEST_ROPE) if tile == "#" else self._rope(_LONGEST_ROPE)
        if tile in ("b", "B"):
            return self.turn_one("b" if tile == "B" else "B", tile, among) or super().more(
                subject, among
            )
        if not tile:
            return {}
        if self.rng.random() < 0.8 and (footing := self._pick_footing(among)):
            return dict.fromkeys(footing, tile)
        return super().more(subject, among)

    def fewer(self, subject: str, among: Sequence[int]) -> Changes:
        if subject.startswith("whole_"):
            return self._remove_run(self.domain.things[subject], self.grid.width)
        return (
            self.turn_one("B", "b", among) if subject == "solids" else super().fewer(subject, among)
        )

    def mended(self, changes: Changes) -> Changes:
        """A piece that has moved gets a way to it."""
        moved = [cell for cell, tile in changes.items() if tile in "MG"]
        trial = copy(self)
        trial.grid = self.grid.changed(changes)
        if not moved or trial.grid.tiles.count("M") != 1:
            return changes
        for gold in self.choose(missed_gold(trial.grid, self.effort)):
            trial._build_path(gold)
        return {cell: trial.grid.tiles[cell] for cell in self.grid.differences(trial.grid)}

    def _pick_footing(self, among: Sequence[int] | None = None) -> list[int]:
        cells = self.find(".") if among is None else among
        return self.pick(".", [cell for cell in cells if _has_footing(self.grid, cell)])

    def _ladder(self, most: int) -> Changes:
        """From a floor up through the next one, or one more rung on a ladder."""
        grid = self.grid
        for foot in self._pick_footing():
            changes = {}
            for cell in range(foot, grid.width - 1, -grid.width)[:most]:
                if grid.tiles[cell] not in ".b":
                    break
                changes[cell] = "#"
                if grid.tiles[cell] == "b":
                    return changes
            return changes if most == 1 or self.rng.random() < 0.05 else {}
        return {}

    def _rope(self, most: int) -> Changes:
        """Out over a drop, from where the player can be."""
        grid, way = self.grid, self.rng.choice("lr")
        changes: Changes = {}
        most = min(most, _LONGEST_ROPE)
        for start in self._pick_footing() if self.rng.random() < 0.6 else self.pick("#-"):
            cell = grid.beside(start, way)
            while cell is not None and len(changes) < most and grid.tiles[cell] == ".":
                if _has_footing(grid, cell) and (changes or self.rng.random() < 0.97):
                    break
                changes[cell], cell = "-", grid.beside(cell, way)
        return changes

    def _remove_run(self, tile: str, most: int) -> Changes:
        """A ladder or a rope is taken down from its end. A hole left in a floor is closed."""
        grid, (back, on) = self.grid, "ud" if tile == "#" else self.rng.choice(("lr", "rl"))
        changes: Changes = {}
        cell: int | None
        for cell in self.pick(tile):
            while (end := grid.beside(cell, back)) is not None and grid.tiles[end] == tile:
                cell = end
            while cell is not None and len(changes) < most and grid.tiles[cell] == tile:
                in_floor = tile == "#" and _is_between(grid, cell, "bB")
                changes[cell], cell = "b" if in_floor else ".", grid.beside(cell, on)
        return changes
