"""Repairing and mutating Sokoban levels. The border is left standing."""

from kibitz.games.levels.domains.domain import SolverBudget
from kibitz.games.levels.domains.sokoban import (
    BARE,
    CRATES,
    GOALS,
    PLAYERS,
    WITH_CRATE,
    WITH_GOAL,
    WITH_PLAYER,
    WITHOUT_GOAL,
    stuck_crates,
)
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.regions import regions
from kibitz.games.levels.tools.canvas import Canvas
from kibitz.games.levels.tools.domain_tools import Changes, DomainTools, Hints
from kibitz.games.levels.tools.generators import Space
from kibitz.games.levels.tools.mazes import join_regions, mutate_walls

_PIECES = (
    (CRATES, BARE, WITH_CRATE),
    (GOALS, WITHOUT_GOAL, WITH_GOAL),
    (PLAYERS, BARE, WITH_PLAYER),
)
_PAIRS_TRIED = 300


def _converted(canvas: Canvas, cells: list[int], into: dict[str, str]) -> Changes:
    return {cell: into[canvas.grid.tiles[cell]] for cell in cells}


def _new_pair(canvas: Canvas) -> Changes:
    """A crate that is one push from its goal, with the floor that the push needs."""
    grid, way = canvas.grid, canvas.rng.choice("lrud")
    for goal in canvas.pick("-", canvas.inner):
        crate = grid.beside(goal, way)
        behind = None if crate is None else grid.beside(crate, way)
        if crate is not None and behind is not None and grid.tiles[crate] in "-#":
            if grid.tiles[behind] != "#":
                return {goal: ".", crate: "$"}
            if behind in canvas.inner:
                return {goal: ".", crate: "$", behind: "-"}
    return {}


def _remove_pair(canvas: Canvas) -> Changes:
    changes = _converted(canvas, canvas.choose(canvas.find(CRATES)), BARE)
    for goal in canvas.choose(canvas.find(GOALS)):
        changes[goal] = WITHOUT_GOAL[changes.get(goal, canvas.grid.tiles[goal])]
    return changes


class SokobanTools(DomainTools):
    pieces, tries, effort = "@+$*.", 5000, SolverBudget(20_000)

    def protected_cells(self, grid: Grid) -> set[int]:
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

    def carve(self, canvas: Canvas, space: Space) -> None:
        cells = canvas.grid.cells_in(canvas.box)
        space.flat[[at for at, cell in enumerate(cells) if canvas.grid.is_on_border(cell)]] = False
        super().carve(canvas, space)

    def connect(self, canvas: Canvas) -> None:
        join_regions(canvas)
        spare = len(canvas.grid.find(PLAYERS)) - 1
        canvas.put(_converted(canvas, canvas.find(PLAYERS)[: max(spare, 0)], BARE))
        if spare < 0:
            canvas.fill(canvas.pick("-") or canvas.pick("#", canvas.inner), "@")
            join_regions(canvas)
        while not self._is_valid(canvas, {}) and (changes := self._simpler(canvas)):
            canvas.put(changes)
        for _ in range(0 if canvas.grid.find(CRATES) else _PAIRS_TRIED):
            if canvas.can_edit(pair := _new_pair(canvas)) and self._is_valid(canvas, pair):
                canvas.put(pair)
                return
            if canvas.rng.random() < 0.1:  # It may be too cramped for any push.
                near = [c for cell in canvas.grid.find("-@") for c in canvas.grid.around(cell)]
                canvas.fill(canvas.pick("#", [c for c in near if c in canvas.inner]), "-")

    def _is_valid(self, canvas: Canvas, changes: Changes) -> bool:
        return bool(canvas.domain.measure(canvas.grid.changed(changes), self.effort).valid)

    def _simpler(self, canvas: Canvas) -> Changes:
        """One crate or goal fewer. A crate that is stuck goes first."""
        if len(canvas.grid.find(GOALS)) > len(canvas.grid.find(CRATES)):
            return _converted(canvas, canvas.pick(".+") or canvas.pick("*"), WITHOUT_GOAL)
        stuck = canvas.pick(CRATES, stuck_crates(canvas.grid))
        return _converted(canvas, stuck or canvas.pick("$") or canvas.pick("*"), BARE)

    def mutate(self, canvas: Canvas, hints: Hints) -> Changes:
        rng, crates = canvas.rng, hints.lacking.get("crates", 0)
        if rng.random() < (0.4 if crates else 0.05 * ("crates" not in hints.targets)):
            more = crates > 0 if crates else rng.random() < 0.6
            return _new_pair(canvas) if more else _remove_pair(canvas)
        if rng.random() < 0.55:
            return mutate_walls(canvas, hints, canvas.inner)
        tiles, leave, enter = rng.choice(_PIECES)
        for old in canvas.choose(canvas.find(tiles)):
            among = canvas.grid.around(old) if rng.random() < 0.5 else canvas.inner
            new = canvas.pick("".join(enter), among)
            return _converted(canvas, [old], leave) | _converted(canvas, new, enter)
        return {}
