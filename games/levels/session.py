"""A design in progress, and the designer's steps on it."""

from collections.abc import Sequence
from copy import copy
from random import Random

import msgspec

from kibitz.games.levels.acceptance import judge
from kibitz.games.levels.calls import Call
from kibitz.games.levels.commission import Commission
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.sheet import KEPT, REJECTED, Draft, Sheet
from kibitz.games.levels.tools.edit import Edit
from kibitz.games.levels.wording import sentences, standing, tiles_in_words, troubles_in_words

_SCORES_KEPT, _UNDOS_KEPT = 120, 50


class Undo(msgspec.Struct, frozen=True):
    cells: list[int]
    tiles: str


class Session(msgspec.Struct):
    """The workshop's snapshot. Its lists are replaced and never changed, so copies share them."""

    origin: str
    """The tiles that the change budget counts from: the first level, with a person's edits."""
    sheet: Sheet
    turn: int = 0
    undos: list[Undo] = []

    @classmethod
    def start(cls, commission: Commission, grid: Grid) -> "Session":
        draft = Draft.of(grid, commission.rules.evaluate(grid), [])
        title = f"A {grid.width}x{grid.height} {commission.domain} level"
        brief = f"The brief: {commission.brief}" * bool(commission.brief)
        now = f"{title}: {standing(commission, draft)}."
        sheet = Sheet(commission, draft, sentences(now, troubles_in_words(draft.troubles), brief))
        session = cls(grid.tiles, sheet)
        session.record_score(draft)
        return session

    def next_turn(self) -> "Session":
        """A copy to work on, so that a refused turn changes nothing."""
        return Session(self.origin, copy(self.sheet), self.turn + 1, self.undos)

    def changes_in(self, grid: Grid) -> int:
        return sum(map(str.__ne__, grid.tiles, self.origin))

    def evaluate(self, grid: Grid, spared: set[int]) -> Draft:
        return Draft.of(grid, self.sheet.commission.rules.evaluate(grid), sorted(spared))

    def record_score(self, tried: Draft) -> None:
        sheet = self.sheet
        latest = sheet.score_of(sheet.draft.verdict), sheet.score_of(tried.verdict)
        sheet.scores = [*sheet.scores, latest][-_SCORES_KEPT:]

    def keep(self, draft: Draft) -> None:
        sheet, old = self.sheet, self.sheet.draft.grid
        if cells := old.differences(draft.grid):
            undo = Undo(cells, "".join(old.tiles[cell] for cell in cells))
            self.undos = [*self.undos, undo][-_UNDOS_KEPT:]
        sheet.draft, sheet.fate, sheet.edited = draft, KEPT, cells
        sheet.changes = self.changes_in(draft.grid)

    def step(self, calls: Sequence[Call], rng: Random, *, for_brief: bool) -> None:
        """The designer's calls are one edit. After a finished design, a new round begins."""
        sheet, commission = self.sheet, self.sheet.commission
        sheet.step, sheet.stalled = (
            (1, 1) if sheet.finished else (sheet.step + 1, sheet.stalled + 1)
        )
        sheet.finished, sheet.fate, sheet.edited = False, REJECTED, []
        finishing = any(call.tool == "finish" for call in calls)
        if edits := [call for call in calls if call.tool not in ("finish", "pass")]:
            self.record_score(self._try_edit(edits, rng, for_brief and bool(commission.brief)))
        else:
            sheet.says = "" if finishing else "The level stands."
            self.record_score(sheet.draft)
        if finishing and not sheet.met:
            words = "Not finished: the level must be valid and within the tolerance of its targets."
            sheet.says = sentences(sheet.says, words)
        is_exact = not commission.loss(sheet.draft.verdict) and not commission.brief
        if is_exact or (finishing and sheet.met) or sheet.step >= commission.steps:
            self.finish()

    def finish(self) -> None:
        sheet, back = self.sheet, ""
        how = "The targets are met" if sheet.met else "The targets are not met"
        if sheet.best or sheet.fate != KEPT or not sheet.says:
            how += f": {standing(sheet.commission, sheet.result)}"
        if sheet.best:
            self.keep(sheet.best)
            back = ", back at the best level found"
        if not sheet.says:
            sheet.fate = KEPT
        sheet.best, sheet.finished = None, True
        sheet.says = sentences(sheet.says, f"Finished{back}. {how}.")

    def _try_edit(self, calls: Sequence[Call], rng: Random, for_brief: bool) -> Draft:
        """Returns the level that it would give, kept or not."""
        sheet, commission, old = self.sheet, self.sheet.commission, self.sheet.draft
        budget, spared = commission.changes, {*old.spared}

        def is_affordable(grid: Grid) -> bool:
            return budget is None or self.changes_in(grid) <= max(budget, sheet.changes)

        edit = Edit(commission, old.grid, {*sheet.locked}, spared, rng, for_brief, is_affordable)
        edit.make(calls)
        cells = sheet.edited = old.grid.differences(edit.grid)
        if not cells:
            sheet.says = sentences("Rejected: it changes nothing.", *edit.notes)
            return old
        new = self.evaluate(edit.grid, spared | edit.targeted if for_brief else spared - {*cells})
        keep, why = judge(
            commission, old.verdict, new.verdict, sheet.step, rng, for_brief=for_brief
        )
        if not is_affordable(edit.grid):
            changed = tiles_in_words(self.changes_in(edit.grid))
            keep, why = False, f"{changed} would be changed, and the budget is {budget}"
        verb = "Kept" if keep else "Rejected"
        now = f"{tiles_in_words(len(cells))} changed. Now" if keep else "It would be"
        words = f"{verb}: {why}. {now} {standing(commission, new, old)}."
        sheet.says = sentences(words, troubles_in_words(new.troubles), *edit.notes)
        if keep:
            gain = commission.loss(sheet.result.verdict) - commission.loss(new.verdict)
            # Work for the brief is not given up for the sake of a better figure.
            sheet.best = None if gain >= 0 or (for_brief and new.valid) else sheet.result
            sheet.stalled = 0 if gain > 0 else sheet.stalled
            self.keep(new)
        return new
