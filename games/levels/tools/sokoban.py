"""Mending and nudging Sokoban levels. The border is left standing."""

from kibitz.games.levels.domains.domain import Effort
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
from kibitz.games.levels.tools.caves import Space
from kibitz.games.levels.tools.craft import Changes, Craft, Leads
from kibitz.games.levels.tools.mazes import join_regions, reshape
from kibitz.games.levels.tools.sketch import Sketch

_PIECES = (
    (CRATES, BARE, WITH_CRATE),
    (GOALS, WITHOUT_GOAL, WITH_GOAL),
    (PLAYERS, BARE, WITH_PLAYER),
)
_PAIRS_TRIED = 300


def _turned(sketch: Sketch, cells: list[int], into: dict[str, str]) -> Changes:
    return {cell: into[sketch.grid.tiles[cell]] for cell in cells}


def _new_pair(sketch: Sketch) -> Changes:
    """A crate that is one push from its goal, with the floor that the push needs."""
    grid, way = sketch.grid, sketch.dice.choice("lrud")
    for goal in sketch.spot("-", sketch.inner):
        crate = grid.beside(goal, way)
        behind = None if crate is None else grid.beside(crate, way)
        if crate is not None and behind is not None and grid.tiles[crate] in "-#":
            if grid.tiles[behind] != "#":
                return {goal: ".", crate: "$"}
            if behind in sketch.inner:
                return {goal: ".", crate: "$", behind: "-"}
    return {}


def _without_a_pair(sketch: Sketch) -> Changes:
    changes = _turned(sketch, sketch.any_of(sketch.holding(CRATES)), BARE)
    for goal in sketch.any_of(sketch.holding(GOALS)):
        changes[goal] = WITHOUT_GOAL[changes.get(goal, sketch.grid.tiles[goal])]
    return changes


class SokobanCraft(Craft):
    pieces, tries, effort = "@+$*.", 5000, Effort(20_000)

    def spares(self, grid: Grid) -> set[int]:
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

    def furnish(self, sketch: Sketch, space: Space) -> None:
        cells = sketch.grid.cells_in(sketch.box)
        space.flat[[at for at, cell in enumerate(cells) if sketch.grid.is_on_border(cell)]] = False
        super().furnish(sketch, space)

    def connect(self, sketch: Sketch) -> None:
        join_regions(sketch)
        spare = len(sketch.grid.find(PLAYERS)) - 1
        sketch.put(_turned(sketch, sketch.holding(PLAYERS)[: max(spare, 0)], BARE))
        if spare < 0:
            sketch.fill(sketch.spot("-") or sketch.spot("#", sketch.inner), "@")
            join_regions(sketch)
        while not self._is_valid(sketch, {}) and (changes := self._simpler(sketch)):
            sketch.put(changes)
        for _ in range(0 if sketch.grid.find(CRATES) else _PAIRS_TRIED):
            if sketch.may(pair := _new_pair(sketch)) and self._is_valid(sketch, pair):
                sketch.put(pair)
                return
            if sketch.dice.random() < 0.1:  # It may be too cramped for any push.
                near = [c for cell in sketch.grid.find("-@") for c in sketch.grid.around(cell)]
                sketch.fill(sketch.spot("#", [c for c in near if c in sketch.inner]), "-")

    def _is_valid(self, sketch: Sketch, changes: Changes) -> bool:
        return bool(sketch.domain.measure(sketch.grid.changed(changes), self.effort).valid)

    def _simpler(self, sketch: Sketch) -> Changes:
        """One crate or goal fewer. A crate that is stuck goes first."""
        if len(sketch.grid.find(GOALS)) > len(sketch.grid.find(CRATES)):
            return _turned(sketch, sketch.spot(".+") or sketch.spot("*"), WITHOUT_GOAL)
        stuck = sketch.spot(CRATES, stuck_crates(sketch.grid))
        return _turned(sketch, stuck or sketch.spot("$") or sketch.spot("*"), BARE)

    def nudge(self, sketch: Sketch, leads: Leads) -> Changes:
        dice, crates = sketch.dice, leads.lacking.get("crates", 0)
        if dice.random() < (0.4 if crates else 0.05 * ("crates" not in leads.targets)):
            more = crates > 0 if crates else dice.random() < 0.6
            return _new_pair(sketch) if more else _without_a_pair(sketch)
        if dice.random() < 0.55:
            return reshape(sketch, leads, sketch.inner)
        tiles, leave, enter = dice.choice(_PIECES)
        for old in sketch.any_of(sketch.holding(tiles)):
            among = sketch.grid.around(old) if dice.random() < 0.5 else sketch.inner
            new = sketch.spot("".join(enter), among)
            return _turned(sketch, [old], leave) | _turned(sketch, new, enter)
        return {}
