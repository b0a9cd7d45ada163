"""The local search: many small changes toward the targets, inside a region, by annealing."""

import math
from collections.abc import Callable

from kibitz.games.levels.commission import Commission
from kibitz.games.levels.domains.domain import Effort, Verdict
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.tools.craft import Craft, Leads
from kibitz.games.levels.tools.sketch import Sketch

_WORK = 6_000_000
"""A search also ends when its solvers' states and the tiles measured, in eights, come to this.
No clock bounds it, or it would give another level on another machine."""
_HEAT = 0.5
"""At the start, in units of the largest target."""
_DRIFT = 0.3
"""The chance that a change that gains nothing and loses nothing is taken."""


def _leads(sketch: Sketch, commission: Commission, verdict: Verdict) -> Leads:
    lacking = {
        name: target - max(verdict.metrics[name] or 0, 0)
        for name, target in commission.targets.items()
        if verdict.metrics[name] != target
    }
    trail = sketch.domain.trail(sketch.grid, verdict.moves) or sketch.holding(sketch.domain.floor)
    return Leads(trail, lacking, commission.targets)


def _allowance(craft: Craft, verdict: Verdict) -> Effort:
    """For a level that is much like the one measured. No more than an edit's evaluation gets."""
    return Effort(min(craft.effort.states + 2 * verdict.states, Effort.states))


def _cuts_off(new: Verdict, old: Verdict) -> bool:
    """A dungeon is valid with a sealed room, but nobody wants one."""
    return bool(old.valid) and (new.metrics.get("regions") or 0) > (old.metrics.get("regions") or 0)


def _tidied(sketch: Sketch, craft: Craft, commission: Commission, first: Grid, best: Grid) -> Grid:
    """Takes back the changes that turned out not to matter, so that the level keeps its look."""
    verdict = sketch.domain.measure(best, Effort())
    least, work = commission.loss(verdict), 0
    cells = first.differences(best)
    for cell in sketch.dice.sample(cells, len(cells)) * 2:
        if best.tiles[cell] != first.tiles[cell] and work < _WORK // 3:
            grid = best.changed({cell: first.tiles[cell]})
            found = sketch.domain.measure(grid, _allowance(craft, verdict))
            work += found.states + len(grid.tiles) // 8
            if commission.loss(found) <= least and not _cuts_off(found, verdict):
                best, least = grid, commission.loss(found)
    return best


def search(
    sketch: Sketch, craft: Craft, commission: Commission, is_affordable: Callable[[Grid], bool]
) -> None:
    """Leaves the best level that it has seen in the sketch."""
    domain, dice, targets = sketch.domain, sketch.dice, commission.targets
    verdict = domain.measure(best := sketch.grid, Effort())
    first, least = best, commission.loss(verdict)
    loss = least
    if not verdict.valid:
        craft.connect(sketch)
        sketch.grid = sketch.grid if is_affordable(sketch.grid) else best
        verdict = domain.measure(sketch.grid, craft.effort)
        if (loss := commission.loss(verdict)) < least:
            best, least = sketch.grid, loss
    leads, work = _leads(sketch, commission, verdict), 0
    unit = 1 / max([1, *targets.values()]) / (len(targets) or 1)
    for attempt in range(craft.tries if sketch.cells else 0):
        if not least or (done := max(attempt / craft.tries, work / _WORK)) >= 1:
            break
        level = sketch.grid.tiles
        changes = {c: tile for c, tile in craft.nudge(sketch, leads).items() if level[c] != tile}
        if not changes or not sketch.may(changes):
            continue
        if not is_affordable(grid := sketch.grid.changed(changes)):
            continue
        found = domain.measure(grid, _allowance(craft, verdict))
        work += found.states + len(level) // 8
        if _cuts_off(found, verdict):
            continue
        rise = commission.loss(found) - loss
        bearable = -_HEAT * unit * (1 - done) * math.log(1 - dice.random())
        if rise < 0 or (rise <= bearable and (rise or dice.random() < _DRIFT)):
            sketch.grid, verdict, loss = grid, found, commission.loss(found)
            leads = _leads(sketch, commission, verdict)
            if loss < least:
                best, least = grid, loss
    sketch.grid = best if domain.side_view else _tidied(sketch, craft, commission, first, best)
