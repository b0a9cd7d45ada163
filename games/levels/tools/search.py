"""The local search: many small changes toward the targets, inside a region, by annealing."""

import math
from collections.abc import Callable

from kibitz.games.levels.domains.domain import SolverBudget, Verdict
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.metrics import LENGTHS, PER_CENT, metric_named, subject_of, with_metrics
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.targets import ends, lack
from kibitz.games.levels.tools.canvas import Canvas, Changes, Hints
from kibitz.games.levels.tools.mirroring import make_symmetric, mirrored
from kibitz.games.levels.tools.steering import toward

_WORK = 6_000_000
"""A search also ends when its solvers' states and the tiles measured, in eights, come to this.
No clock bounds it, or it would give another level on another machine."""
_TEMPERATURE = 0.5
"""At the start, in units of the largest target, or of one thing too many."""
_DRIFT = 0.3
"""The chance that a change that gains nothing and loses nothing is taken."""
_MIRRORED_FROM = 90
"""From this much symmetry on, each change is made on both sides."""
_WEIGHTS = {"rooms": 4, "crates": 3, "min_pushes": 0.7, **dict.fromkeys(LENGTHS, 0.5)}


class _Search:
    def __init__(self, canvas: Canvas, requirements: Requirements) -> None:
        self.canvas, self.requirements, self.targets = canvas, requirements, requirements.targets
        own = canvas.domain.targets
        self.is_simple = all(n in own and isinstance(t, int) for n, t in self.targets.items())
        """Shares of the targets guide it well only toward bare numbers of the solver's."""
        self.axes = "".join(
            axis for axis in "xy" if ends(self.targets.get(f"symmetry_{axis}"))[0] >= _MIRRORED_FROM
        )
        self.hints, self._others = Hints((), {}, {}), dict[str, float]()

    def measure(self, grid: Grid, effort: SolverBudget) -> Verdict:
        domain = self.canvas.domain
        return with_metrics(domain, grid, domain.measure(grid, effort), self.targets)

    def measure_like(self, grid: Grid, similar: Verdict) -> Verdict:
        """With a budget that suits a similar level, and no more than an edit's evaluation gets."""
        states = min(self.canvas.effort.states + 2 * similar.states, SolverBudget.states)
        return self.measure(grid, SolverBudget(states))

    def _lacking(self, verdict: Verdict) -> dict[str, float]:
        values = {name: verdict.metrics[name] for name in self.targets}
        return {
            name: lack(self.targets[name], max(value or 0, 0))
            for name, value in values.items()
            if value is None or value < 0 or lack(self.targets[name], value)
        }

    def energy(self, verdict: Verdict) -> float:
        """Counted in things, the twentieth dead end too many weighs as much as the first."""
        if self.is_simple:
            return self.requirements.loss(verdict)
        total = 0 if verdict.valid else 1000 + 10 * verdict.flaw
        for name, short in self._lacking(verdict).items():
            subject = subject_of(name)
            weight = len(self.canvas.grid.tiles) / 150 if subject in PER_CENT else 2
            total += abs(short) * (_WEIGHTS.get(name, weight) if subject == name else 2 * weight)
        return total

    def stand_on(self, grid: Grid, verdict: Verdict) -> None:
        canvas, domain, lacking = self.canvas, self.canvas.domain, self._lacking(verdict)
        canvas.grid = grid
        self._others = {name: n for name, n in lacking.items() if name not in domain.targets}
        self.hints = Hints(
            domain.trail(grid, verdict.moves) or canvas.find(domain.floor),
            {name: int(n) for name, n in lacking.items() if name in domain.targets},
            {name: ends(target)[0] for name, target in self.targets.items()},
        )

    def next_change(self) -> Changes:
        canvas, changes = self.canvas, Changes()
        if self._others and canvas.rng.random() < (0.5 if self.hints.lacking else 0.8):
            name, short = canvas.rng.choice([*self._others.items()])
            metric = metric_named(canvas.domain.name, name)
            changes = toward(canvas, metric, short) if metric else {}
        elif not self.is_simple and self.hints.lacking.get("path", 0) < 0 < canvas.rng.randrange(2):
            tips = [*self.hints.trail[:1], *self.hints.trail[-1:]]
            changes = canvas.turn_one(canvas.domain.floor, canvas.domain.wall, tips)
        changes = mirrored(canvas, changes or canvas.mutate(self.hints), self.axes)
        return {cell: tile for cell, tile in changes.items() if canvas.grid.tiles[cell] != tile}

    def adds_a_region(self, new: Verdict, old: Verdict) -> bool:
        """A dungeon is valid with a sealed room, but nobody wants one who has not asked."""
        before, after = (each.metrics.get("regions") or 0 for each in (old, new))
        return bool(old.valid) and after > max(before, ends(self.targets.get("regions"))[0])

    def without_needless(self, first: Grid, best: Grid) -> Grid:
        """Takes back the changes that did not matter, so that the level keeps its look."""
        verdict = self.measure(best, SolverBudget())
        least, work = self.requirements.loss(verdict), 0
        cells = first.differences(best)
        for cell in self.canvas.rng.sample(cells, len(cells)) * 2:
            if best.tiles[cell] != first.tiles[cell] and work < _WORK // 3:
                self.canvas.grid = best
                changes = mirrored(self.canvas, {cell: first.tiles[cell]}, self.axes)
                grid = best.changed(changes if self.canvas.can_edit(changes) else {})
                found = self.measure_like(grid, verdict)
                work += found.states + len(grid.tiles) // 8
                loss = self.requirements.loss(found)
                if loss <= least and not self.adds_a_region(found, verdict):
                    best, least = grid, loss
        return best


def search(
    canvas: Canvas, requirements: Requirements, is_affordable: Callable[[Grid], bool]
) -> None:
    """Leaves the best level that it has seen on the canvas."""
    run, rng, targets = _Search(canvas, requirements), canvas.rng, requirements.targets
    verdict = run.measure(best := canvas.grid, SolverBudget())
    first, least = best, requirements.loss(verdict)
    is_lopsided = any(f"symmetry_{a}" in requirements.missed(verdict.metrics) for a in run.axes)
    if not verdict.valid or is_lopsided:
        if is_lopsided:
            make_symmetric(canvas, run.axes)
        else:
            canvas.connect()
        canvas.grid = canvas.grid if is_affordable(canvas.grid) else best
        first = canvas.grid if is_lopsided else first
        verdict = run.measure(canvas.grid, canvas.effort)
        if requirements.loss(verdict) < least:
            best, least = canvas.grid, requirements.loss(verdict)
    run.stand_on(canvas.grid, verdict)
    energy, work, tries, unit = run.energy(verdict), 0, 2 * canvas.tries, 1.0
    if run.is_simple:
        tries, unit = canvas.tries, 1 / max([1, *run.hints.targets.values()]) / (len(targets) or 1)
    for attempt in range(tries):
        if not least or (done := max(attempt / tries, work / _WORK)) >= 1:
            break
        changes = run.next_change()
        if not changes or not canvas.can_edit(changes):
            continue
        if not is_affordable(grid := canvas.grid.changed(changes)):
            continue
        found = run.measure_like(grid, verdict)
        work += found.states + len(grid.tiles) // 8
        if run.adds_a_region(found, verdict):
            continue
        rise = run.energy(found) - energy
        allowed = -_TEMPERATURE * unit * (1 - done) * math.log(1 - rng.random())
        if rise < 0 or (rise <= allowed and (rise or rng.random() < _DRIFT)):
            verdict, energy = found, run.energy(found)
            run.stand_on(grid, found)
            if (loss := requirements.loss(found)) < least:
                best, least = grid, loss
    canvas.grid = best if canvas.domain.side_view else run.without_needless(first, best)
