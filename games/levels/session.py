"""A design in progress, and the designer's steps on it."""

import math
from collections.abc import Sequence
from copy import copy
from random import Random

import msgspec
from msgspec.structs import replace

from kibitz.games.levels.calls import Call
from kibitz.games.levels.conflicts import impossibility
from kibitz.games.levels.domains.domain import Verdict
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.metrics import metric_named
from kibitz.games.levels.readings import Reading, retargeted
from kibitz.games.levels.requirements import ANNEALING, Requirements
from kibitz.games.levels.state import BRIEFS_EDITION, KEPT, REJECTED, SET, DesignState, Draft
from kibitz.games.levels.targets import Targets
from kibitz.games.levels.tools.edit import Edit
from kibitz.games.levels.wording import (
    assessment,
    readings_in_words,
    sentences,
    status_in_words,
    tally_in_words,
    tiles_in_words,
)

_SCORES_KEPT, _UNDOS_KEPT = 120, 50
FIRST_TEMPERATURE, COOLING = 0.15, 0.9
"""At step n, annealing keeps a level whose loss is higher by d with a chance of
exp(-d / (FIRST_TEMPERATURE * COOLING ** n))."""


class Undo(msgspec.Struct, frozen=True):
    cells: list[int]
    tiles: str


class Session(msgspec.Struct):
    """The workshop's snapshot. Its lists are replaced and never changed, so copies share them."""

    origin: str
    """The tiles that the change budget counts from: the first level, with a person's edits."""
    design: DesignState = msgspec.field(name="sheet")
    turn: int = 0
    undos: list[Undo] = []

    @classmethod
    def start(cls, requirements: Requirements, grid: Grid) -> "Session":
        draft = Draft.of(grid, requirements.rules.evaluate(grid), []).measured(requirements)
        title = f"A {grid.width}x{grid.height} {requirements.domain} level"
        brief = f"The brief: {requirements.brief}" * bool(requirements.brief)
        says = sentences(f"{title}:", assessment(requirements, draft), brief)
        is_usual = requirements.targets == requirements.rules.usual_targets(grid.width, grid.height)
        given = [*requirements.targets] * (is_usual and not requirements.brief)
        session = cls(grid.tiles, DesignState(requirements, draft, says, given=given))
        session.record_score(draft)
        return session

    def next_turn(self) -> "Session":
        """A copy to work on, so that a refused turn changes nothing."""
        return Session(self.origin, copy(self.design), self.turn + 1, self.undos)

    def changes_in(self, grid: Grid) -> int:
        return sum(map(str.__ne__, grid.tiles, self.origin))

    def evaluate(self, grid: Grid, spared: set[int]) -> Draft:
        requirements = self.design.requirements
        draft = Draft.of(grid, requirements.rules.evaluate(grid), sorted(spared))
        return draft.measured(requirements)

    def record_score(self, tried: Draft) -> None:
        design = self.design
        latest = design.score_of(design.draft.verdict), design.score_of(tried.verdict)
        design.scores = [*design.scores, latest][-_SCORES_KEPT:]

    def keep(self, draft: Draft) -> None:
        design, old = self.design, self.design.draft.grid
        if cells := old.differences(draft.grid):
            undo = Undo(cells, "".join(old.tiles[cell] for cell in cells))
            self.undos = [*self.undos, undo][-_UNDOS_KEPT:]
        design.draft, design.fate, design.edited = draft, KEPT, cells
        design.changes = self.changes_in(draft.grid)

    def reopen(self) -> None:
        """A finished design is open again. An earlier, better level stands if it still fits."""
        design = self.design
        design.step = 0 if design.finished else design.step
        design.stalled, design.finished = 0, False
        if best := design.best:
            draft, loss = design.draft, design.requirements.loss
            is_better = loss(best.verdict) < loss(draft.verdict)
            keeps_locks = {*design.locked}.isdisjoint(best.grid.differences(draft.grid))
            spared = [cell for cell in best.spared if cell in draft.spared]
            design.best = replace(best, spared=spared) if is_better and keeps_locks else None

    def require(self, requirements: Requirements) -> None:
        design, grid = self.design, self.design.draft.grid
        design.requirements = requirements.checked(grid.width, grid.height)
        design.draft = design.draft.measured(requirements)
        design.best = design.best and design.best.measured(requirements)
        self.reopen()
        self.record_score(design.draft)

    def aim(self, readings: list[Reading]) -> None:
        """Takes in how the person's words are now read. It costs no step."""
        design, old = self.design, self.design.readings
        requirements, own, grid = design.requirements, design.own_targets, design.draft.grid

        def is_possible(targets: Targets) -> bool:
            known = all(metric_named(requirements.domain, name) for name in targets)
            return known and not impossibility(requirements.rules, targets, grid.width, grid.height)

        targets = retargeted(requirements.targets, own, (old, readings), is_possible)
        design.given = [name for name, target in targets.items() if own.get(name) != target]
        design.readings, design.fate, design.edited = readings, SET, []
        design.says = readings_in_words(old, readings)
        self.require(replace(requirements, targets=targets))

    def step(self, calls: Sequence[Call], rng: Random, *, for_brief: bool) -> None:
        """The designer's calls are one edit. After a finished design, a new round begins."""
        design, requirements = self.design, self.design.requirements
        design.step = 1 if design.finished else design.step + 1
        design.stalled = 1 if design.finished else design.stalled + 1
        design.finished, design.fate, design.edited = False, REJECTED, []
        finishing = any(call.tool == "finish" for call in calls)
        if edits := [call for call in calls if call.tool not in ("finish", "pass")]:
            self.record_score(self._try_edit(edits, rng, for_brief and bool(requirements.brief)))
        else:
            design.says = "" if finishing else "The level stands."
            self.record_score(design.draft)
        if finishing and not design.met:
            words = "Not finished: the level must be valid and within the tolerance of its targets."
            design.says = sentences(design.says, words)
        is_all_scored = design.is_brief_read and not design.to_draw
        is_exact = not requirements.loss(design.draft.verdict) and is_all_scored
        if is_exact or (finishing and design.met) or design.step >= requirements.steps:
            self.finish()

    def finish(self) -> None:
        design, back = self.design, ""
        how = "The targets are met" if design.met else "The targets are not met"
        if design.met and design.readings and not design.requirements.targets:
            how = "The level is valid, and has no targets"
        tally = tally_in_words(design) if design.requirements.edition >= BRIEFS_EDITION else ""
        if not tally and (design.best or design.fate != KEPT or not design.says):
            how += f": {status_in_words(design.requirements, design.result)}"
        if design.best:
            self.keep(design.best)
            back = ", back at the best level found"
        if not design.says:
            design.fate = KEPT
        design.best, design.finished = None, True
        design.says = sentences(design.says, f"Finished{back}. {how}.", tally)

    def _try_edit(self, calls: Sequence[Call], rng: Random, for_brief: bool) -> Draft:
        """Returns the level that it would give, kept or not."""
        design, requirements, old = self.design, self.design.requirements, self.design.draft
        budget, spared = requirements.changes, {*old.spared}

        def is_affordable(grid: Grid) -> bool:
            return budget is None or self.changes_in(grid) <= max(budget, design.changes)

        edit = Edit(requirements, old.grid, {*design.locked}, spared, rng, for_brief, is_affordable)
        edit.make(calls)
        cells = design.edited = old.grid.differences(edit.grid)
        if not cells:
            design.says = sentences("Rejected: it changes nothing.", *edit.notes)
            return old
        new = self.evaluate(edit.grid, spared | edit.targeted if for_brief else spared - {*cells})
        keep, why = _judge(design, new.verdict, rng, for_brief)
        if not is_affordable(edit.grid):
            changed = tiles_in_words(self.changes_in(edit.grid))
            keep, why = False, f"{changed} would be changed, and the budget is {budget}"
        verb = "Kept" if keep else "Rejected"
        now = f"{tiles_in_words(len(cells))} changed. Now" if keep else "It would be"
        words = f"{verb}: {why}. {now} {assessment(requirements, new, old)}"
        design.says = sentences(words, *edit.notes)
        if keep:
            gain = requirements.loss(design.result.verdict) - requirements.loss(new.verdict)
            # Work for the brief is not given up for the sake of a better figure.
            design.best = None if gain >= 0 or (for_brief and new.valid) else design.result
            design.stalled = 0 if gain > 0 else design.stalled
            self.keep(new)
        return new


def _judge(design: DesignState, new: Verdict, rng: Random, for_brief: bool) -> tuple[bool, str]:
    """Whether a designer's edit is kept, and why."""
    requirements, old = design.requirements, design.draft.verdict
    if for_brief and old.valid:
        if not new.valid:
            return False, "an edit for the brief must leave the level valid"
        before = requirements.errors(old.metrics)
        for name, error in requirements.errors(new.metrics).items():
            if error > before[name] and not requirements.tolerates(name, error):
                if not isinstance(requirements.targets[name], int):
                    return False, f"it takes {name} outside its target"
                limit = f"{requirements.tolerance:g}%"
                return False, f"it takes {name} more than {limit} from its target"
        return True, "it is for the brief"
    rise = requirements.loss(new) - requirements.loss(old)
    if rise < 0:
        nearer = "it is nearer the targets" if old.valid else "it makes the level valid"
        return True, nearer if new.valid else "it is nearer to valid"
    if rise == 0:
        return True, "it does no harm"
    temperature = FIRST_TEMPERATURE * COOLING ** min(design.step, 1000)
    if requirements.acceptance == ANNEALING and rng.random() < math.exp(-rise / temperature):
        return True, "annealing takes a chance on it, though it is worse"
    if new.valid:
        return False, "it is further from the targets"
    if new.valid is None:
        return False, "the solver cannot tell if the level would be valid"
    return False, "it breaks the level" if old.valid else "it is further from valid"
