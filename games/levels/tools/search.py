"""The local search: many small changes toward the targets, inside a region, by annealing."""

import math
from collections.abc import Callable

from kibitz.games.levels.domains.domain import SolverBudget, Verdict
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.tools.canvas import Canvas, Hints

_WORK = 6_000_000
"""A search also ends when its solvers' states and the tiles measured, in eights, come to this.
No clock bounds it, or it would give another level on another machine."""
_TEMPERATURE = 0.5
"""At the start, in units of the largest target."""
_DRIFT = 0.3
"""The chance that a change that gains nothing and loses nothing is taken."""


def _hints(canvas: Canvas, requirements: Requirements, verdict: Verdict) -> Hints:
    lacking = {
        name: target - max(verdict.metrics[name] or 0, 0)
        for name, target in requirements.targets.items()
        if verdict.metrics[name] != target
    }
    trail = canvas.domain.trail(canvas.grid, verdict.moves) or canvas.find(canvas.domain.floor)
    return Hints(trail, lacking, requirements.targets)


def _measure(canvas: Canvas, grid: Grid, similar: Verdict) -> Verdict:
    """With a budget that suits a similar level, and no more than an edit's evaluation gets."""
    states = min(canvas.effort.states + 2 * similar.states, SolverBudget.states)
    return canvas.domain.measure(grid, SolverBudget(states))


def _adds_a_region(new: Verdict, old: Verdict) -> bool:
    """A dungeon is valid with a sealed room, but nobody wants one."""
    return bool(old.valid) and (new.metrics.get("regions") or 0) > (old.metrics.get("regions") or 0)


def _revert_needless(canvas: Canvas, requirements: Requirements, first: Grid, best: Grid) -> Grid:
    """Takes back the changes that turned out not to matter, so that the level keeps its look."""
    verdict = canvas.domain.measure(best, SolverBudget())
    least, work = requirements.loss(verdict), 0
    cells = first.differences(best)
    for cell in canvas.rng.sample(cells, len(cells)) * 2:
        if best.tiles[cell] != first.tiles[cell] and work < _WORK // 3:
            grid = best.changed({cell: first.tiles[cell]})
            found = _measure(canvas, grid, verdict)
            work += found.states + len(grid.tiles) // 8
            if requirements.loss(found) <= least and not _adds_a_region(found, verdict):
                best, least = grid, requirements.loss(found)
    return best


def search(
    canvas: Canvas, requirements: Requirements, is_affordable: Callable[[Grid], bool]
) -> None:
    """Leaves the best level that it has seen on the canvas."""
    domain, rng, targets = canvas.domain, canvas.rng, requirements.targets
    verdict = domain.measure(best := canvas.grid, SolverBudget())
    first, least = best, requirements.loss(verdict)
    loss = least
    if not verdict.valid:
        canvas.connect()
        canvas.grid = canvas.grid if is_affordable(canvas.grid) else best
        verdict = domain.measure(canvas.grid, canvas.effort)
        if (loss := requirements.loss(verdict)) < least:
            best, least = canvas.grid, loss
    hints, work = _hints(canvas, requirements, verdict), 0
    unit = 1 / max([1, *targets.values()]) / (len(targets) or 1)
    for attempt in range(canvas.tries):
        if not least or (done := max(attempt / canvas.tries, work / _WORK)) >= 1:
            break
        level = canvas.grid.tiles
        changes = {c: tile for c, tile in canvas.mutate(hints).items() if level[c] != tile}
        if not changes or not canvas.can_edit(changes):
            continue
        if not is_affordable(grid := canvas.grid.changed(changes)):
            continue
        found = _measure(canvas, grid, verdict)
        work += found.states + len(level) // 8
        if _adds_a_region(found, verdict):
            continue
        rise = requirements.loss(found) - loss
        allowed = -_TEMPERATURE * unit * (1 - done) * math.log(1 - rng.random())
        if rise < 0 or (rise <= allowed and (rise or rng.random() < _DRIFT)):
            canvas.grid, verdict, loss = grid, found, requirements.loss(found)
            hints = _hints(canvas, requirements, verdict)
            if loss < least:
                best, least = grid, loss
    canvas.grid = best if domain.side_view else _revert_needless(canvas, requirements, first, best)
