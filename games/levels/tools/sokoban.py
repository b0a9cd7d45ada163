"""Repairing and mutating Sokoban levels. The border is left standing."""

from collections.abc import Sequence

from kibitz.games.levels.domains.domain import SolverBudget
from kibitz.games.levels.domains.sokoban import (
    BARE,
    CRATES,
    GOALS,
    PLAYERS,
    WITH_CRATE,
    stuck_crates,
)
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.regions import regions
from kibitz.games.levels.tools.canvas import Changes, Hints
from kibitz.games.levels.tools.generators import Space
from kibitz.games.levels.tools.mazes import MazeCanvas

WITH_PLAYER = {"-": "@", ".": "+"}
WITH_GOAL = {"-": ".", "$": "*", "@": "+"}
WITHOUT_GOAL = {tile: bare for bare, tile in WITH_GOAL.items()}
_PIECES = {
    "crates": (CRATES, BARE, WITH_CRATE),
    "goals": (GOALS, WITHOUT_GOAL, WITH_GOAL),
    "player": (PLAYERS, BARE, WITH_PLAYER),
}
_PAIRS_TRIED = 300


class SokobanCanvas(MazeCanvas):
    tries, effort = 5000, SolverBudget(20_000)

    @staticmethod
    def protected_cells(grid: Grid) -> set[int]:
        """The floor outside a ragged level, and the walls that keep it out."""
        if not grid.find(PLAYERS):
            return set()
        outside = [
            cell
            for cells in regions(grid)
            if all(grid.tiles[each] == "-" for each in cells) and any(map(grid.is_on_border, cells))
            for cell in cells
        ]
        return {*outside, *(each for cell in outside for each in grid.around(cell))}

    def carve(self, space: Space) -> None:
        cells = self.grid.cells_in(self.box)
        space.flat[[at for at, cell in enumerate(cells) if self.grid.is_on_border(cell)]] = False
        super().carve(space)

    def connect(self) -> None:
        self.join_regions()
        spare = len(self.grid.find(PLAYERS)) - 1
        self.put(self._converted(self.find(PLAYERS)[: max(spare, 0)], BARE))
        if spare < 0:
            self.fill(self.pick("-") or self.pick("#", self.inner), "@")
            self.join_regions()
        while not self._is_valid({}) and (changes := self._simpler()):
            self.put(changes)
        for _ in range(0 if self.grid.find(CRATES) else _PAIRS_TRIED):
            if self.can_edit(pair := self._new_pair()) and self._is_valid(pair):
                self.put(pair)
                return
            if self.rng.random() < 0.1:  # It may be too cramped for any push.
                near = [c for cell in self.grid.find("-@") for c in self.grid.around(cell)]
                self.fill(self.pick("#", [c for c in near if c in self.inner]), "-")

    def _is_valid(self, changes: Changes) -> bool:
        return bool(self.domain.measure(self.grid.changed(changes), self.effort).valid)

    def _simpler(self) -> Changes:
        """One crate or goal fewer. A crate that is stuck goes first."""
        if len(self.grid.find(GOALS)) > len(self.grid.find(CRATES)):
            return self._converted(self.pick(".+") or self.pick("*"), WITHOUT_GOAL)
        stuck = self.pick(CRATES, stuck_crates(self.grid))
        return self._converted(stuck or self.pick("$") or self.pick("*"), BARE)

    def mutate(self, hints: Hints) -> Changes:
        rng, crates = self.rng, hints.lacking.get("crates", 0)
        if rng.random() < (0.4 if crates else 0.05 * ("crates" not in hints.targets)):
            more = crates > 0 if crates else rng.random() < 0.6
            return self._new_pair() if more else self._remove_pair()
        if rng.random() < 0.55:
            return self.mutate_walls(hints, self.inner)
        tiles, leave, enter = rng.choice([*_PIECES.values()])
        for old in self.choose(self.find(tiles)):
            among = self.grid.around(old) if rng.random() < 0.5 else self.inner
            new = self.pick("".join(enter), among)
            return self._converted([old], leave) | self._converted(new, enter)
        return {}

    def more(self, subject: str, among: Sequence[int]) -> Changes:
        if subject not in (*_PIECES, "crates_on_goals"):
            return self._inside(super().more(subject, among))
        inner = [cell for cell in among if not self.grid.is_on_border(cell)]
        enter = {"-": "*"} if subject == "crates_on_goals" else _PIECES[subject][2]
        if free := self.pick("".join(enter), inner):
            return self._converted(free, enter)
        return self.turn_one("#", enter["-"], inner)

    def fewer(self, subject: str, among: Sequence[int]) -> Changes:
        if subject == "crates_on_goals":
            return self.turn_one("*", ".", among) | self.turn_one("-", "$", self.inner)
        if subject not in _PIECES:
            return self._inside(super().fewer(subject, among))
        tiles, leave, _ = _PIECES[subject]
        return self._converted(self.pick(tiles, among), leave)

    def _inside(self, changes: Changes) -> Changes:
        return {cell: tile for cell, tile in changes.items() if not self.grid.is_on_border(cell)}

    def mended(self, changes: Changes) -> Changes:
        return self._inside(super().mended(self._inside(changes)))

    def _converted(self, cells: list[int], into: dict[str, str]) -> Changes:
        return {cell: into[self.grid.tiles[cell]] for cell in cells}

    def _new_pair(self) -> Changes:
        """A crate that is one push from its goal, with the floor that the push needs."""
        grid, way = self.grid, self.rng.choice("lrud")
        for goal in self.pick("-", self.inner):
            crate = grid.beside(goal, way)
            behind = None if crate is None else grid.beside(crate, way)
            if crate is not None and behind is not None and grid.tiles[crate] in "-#":
                if grid.tiles[behind] != "#":
                    return {goal: ".", crate: "$"}
                if behind in self.inner:
                    return {goal: ".", crate: "$", behind: "-"}
        return {}

    def _remove_pair(self) -> Changes:
        changes = self._converted(self.choose(self.find(CRATES)), BARE)
        for goal in self.choose(self.find(GOALS)):
            changes[goal] = WITHOUT_GOAL[changes.get(goal, self.grid.tiles[goal])]
        return changes
