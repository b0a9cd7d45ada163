"""The work in hand, and the designer's steps on it. Each change gives a new desk."""

from collections.abc import Sequence
from random import Random

import msgspec
from msgspec.structs import replace

from kibitz.games.levels.acceptance import judge
from kibitz.games.levels.calls import Call
from kibitz.games.levels.commission import Commission
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.sheet import KEPT, REJECTED, Draft, Sheet
from kibitz.games.levels.tools.toolbox import Edit
from kibitz.games.levels.wording import sentences, standing, tiles_in_words, troubles_in_words

_SCORES_KEPT, _UNDOS_KEPT = 120, 50


class Undo(msgspec.Struct, frozen=True):
    cells: list[int]
    tiles: str


class Desk(msgspec.Struct, frozen=True):
    origin: str
    """The tiles that the change budget counts from: the first level, with a person's edits."""
    sheet: Sheet
    turn: int = 0
    undos: list[Undo] = []

    @classmethod
    def opened(cls, commission: Commission, grid: Grid) -> "Desk":
        draft = Draft.of(grid, commission.rules.evaluate(grid), [])
        title = f"A {grid.width}x{grid.height} {commission.domain} level"
        brief = f"The brief: {commission.brief}" * bool(commission.brief)
        now = f"{title}: {standing(commission, draft)}."
        sheet = Sheet(commission, draft, sentences(now, troubles_in_words(draft.troubles), brief))
        score = sheet.score_of(draft.verdict)
        return cls(grid.tiles, replace(sheet, scores=[(score, score)]))

    def noting(self, **changes: object) -> "Desk":
        return replace(self, sheet=replace(self.sheet, **changes))

    def changes_in(self, grid: Grid) -> int:
        return sum(map(str.__ne__, grid.tiles, self.origin))

    def drafted(self, grid: Grid, spared: set[int]) -> Draft:
        return Draft.of(grid, self.sheet.commission.rules.evaluate(grid), sorted(spared))

    def scored(self, tried: Draft) -> "Desk":
        sheet = self.sheet
        latest = sheet.score_of(sheet.draft.verdict), sheet.score_of(tried.verdict)
        return self.noting(scores=[*sheet.scores, latest][-_SCORES_KEPT:])

    def keeping(self, draft: Draft) -> "Desk":
        old = self.sheet.draft.grid
        cells = old.differences(draft.grid)
        undo = Undo(cells, "".join(old.tiles[cell] for cell in cells))
        desk = replace(self, undos=[*self.undos, *[undo] * bool(cells)][-_UNDOS_KEPT:])
        return desk.noting(
            draft=draft, fate=KEPT, edited=cells, changes=self.changes_in(draft.grid)
        )

    def step(self, calls: Sequence[Call], dice: Random, *, for_brief: bool) -> "Desk":
        """The designer's calls are one edit. After a finished design, a new round begins."""
        sheet = self.sheet
        step, stalled = (1, 1) if sheet.finished else (sheet.step + 1, sheet.stalled + 1)
        desk = self.noting(step=step, stalled=stalled, finished=False, fate=REJECTED, edited=[])
        tools = {call.tool for call in calls}
        if edits := [call for call in calls if call.tool not in ("finish", "pass")]:
            desk = desk._edit(edits, dice, for_brief and bool(sheet.commission.brief))
        else:
            desk = desk.noting(says="The level stands." * ("finish" not in tools)).scored(
                sheet.draft
            )
        sheet, commission = desk.sheet, sheet.commission
        if "finish" in tools and not sheet.met:
            words = "Not finished: the level must be valid and within the tolerance of its targets."
            desk = desk.noting(says=sentences(sheet.says, words))
        is_exact = not commission.loss(sheet.draft.verdict) and not commission.brief
        if is_exact or ("finish" in tools and sheet.met) or step >= commission.steps:
            return desk.finished()
        return desk

    def finished(self) -> "Desk":
        sheet = self.sheet
        desk = self.keeping(sheet.best) if sheet.best else self
        how = "The targets are met" if sheet.met else "The targets are not met"
        back = ", back at the best level found" * bool(sheet.best)
        figures = f": {standing(sheet.commission, sheet.result)}"
        is_news = bool(sheet.best) or sheet.fate != KEPT or not sheet.says
        words = f"Finished{back}. {how}{figures * is_news}."
        fate = desk.sheet.fate if sheet.says else KEPT
        return desk.noting(best=None, finished=True, fate=fate, says=sentences(sheet.says, words))

    def _edit(self, calls: Sequence[Call], dice: Random, for_brief: bool) -> "Desk":
        sheet, commission, old = self.sheet, self.sheet.commission, self.sheet.draft
        budget = commission.changes

        def is_affordable(grid: Grid) -> bool:
            return budget is None or self.changes_in(grid) <= max(budget, sheet.changes)

        edit = Edit(
            commission, old.grid, {*sheet.locked}, {*old.spared}, dice, for_brief, is_affordable
        )
        edit.make(calls)
        cells = old.grid.differences(edit.grid)
        if not cells:
            says = sentences("Rejected: it changes nothing.", *edit.notes)
            return self.noting(says=says).scored(old)
        spared = {*old.spared} | edit.aimed_at if for_brief else {*old.spared} - {*cells}
        new = self.drafted(edit.grid, spared)
        keep, why = judge(
            commission, old.verdict, new.verdict, sheet.step, dice, for_brief=for_brief
        )
        if not is_affordable(edit.grid):
            changed = tiles_in_words(self.changes_in(edit.grid))
            keep, why = False, f"{changed} would be changed, and the budget is {budget}"
        verb = "Kept" if keep else "Rejected"
        now = f"{tiles_in_words(len(cells))} changed. Now" if keep else "It would be"
        words = f"{verb}: {why}. {now} {standing(commission, new, old)}."
        desk = self.noting(
            says=sentences(words, troubles_in_words(new.troubles), *edit.notes), edited=cells
        )
        if keep:
            gain = commission.loss(sheet.result.verdict) - commission.loss(new.verdict)
            # Work for the brief is not given up for the sake of a better figure.
            is_best = gain >= 0 or (for_brief and bool(new.valid))
            best, stalled = None if is_best else sheet.result, 0 if gain > 0 else sheet.stalled
            desk = desk.keeping(new).noting(best=best, stalled=stalled)
        return desk.scored(new)
