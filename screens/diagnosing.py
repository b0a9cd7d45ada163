"""From a symptom to a verdict: the problems of the branch that is shown, trials and cases."""

import time
from threading import Lock
from typing import TYPE_CHECKING

from textual import work

from kibitz.agents.problems import Finder, Problem
from kibitz.agents.runner.events import Opened
from kibitz.core.errors import KibitzError
from kibitz.saves.branches import Branch
from kibitz.saves.save import Save
from kibitz.screens.background import in_background
from kibitz.screens.dialogs.dialog import flash, notify_error, notifying_errors
from kibitz.screens.game import GameScreen
from kibitz.screens.services import Send, Services

if TYPE_CHECKING:
    from kibitz.screens.trial_draft import Draft

_LOOK_EVERY, _REST = 0.5, 10
"""After a look, it rests for so many times as long."""


class DiagnosingScreen(GameScreen):
    def __init__(self, services: Services, send: Send | None) -> None:
        super().__init__(services, send)
        self._finder, self._finding = Finder(), Lock()
        self._looked_at: tuple[int, int] | None = None
        self._look_again = 0.0
        self._visited: tuple[int, Problem] | None = None
        """The problem last gone to, with its branch. A trial starts there."""
        self._draft_trial: Draft | None = None

    async def open(self, opened: Opened) -> None:
        if self.panes.opened is None:
            self.set_interval(_LOOK_EVERY, self._keep_marks)
        await super().open(opened)

    def hold(self) -> None:
        """Stop the turns from going by."""
        raise NotImplementedError

    def _keep_marks(self) -> None:
        is_due = self.panes.opened and time.monotonic() > self._look_again
        if is_due and self._looked_at != (self.branch.id, self.branch.head):
            self._look_again = float("inf")
            self._mark()

    @work
    async def _mark(self) -> None:
        began = time.monotonic()
        await self._problems(self.branch, quietly=True)
        self._look_again = time.monotonic() + _REST * min(time.monotonic() - began, 0.5)

    async def _problems(self, branch: Branch, *, quietly: bool = False) -> list[Problem]:
        path = self.past.save.path

        def find() -> list[Problem]:
            with self._finding, Save.read(path) as save:
                return self._finder.problems(save, branch)

        try:
            found = await in_background(find)
        except KibitzError as problem:
            found = []
            if not quietly:
                notify_error(self, problem)
        if branch.id == self.branch.id:
            self._looked_at, self.timeline_bar.problems = (branch.id, branch.head), found
            self.timeline_bar.refresh()
        return found

    def _visit(self, branch: Branch, problem: Problem) -> None:
        self._visited = branch.id, problem
        self.go_if_given(branch, problem.turn)

    async def action_to_problem(self, step: int) -> None:
        branch, at = self.branch, self.at
        found = await self._problems(branch)
        if ahead := [each for each in found[::step] if (each.turn - at) * step > 0]:
            self._visit(branch, ahead[0])
            flash(self, ahead[0].text, 6)
        else:
            flash(self, f"No {'later' if step > 0 else 'earlier'} problem.")

    async def action_problems(self) -> None:
        from kibitz.screens.dialogs.problems import ProblemsDialog

        def go(chosen: tuple[Problem, bool] | None) -> None:
            if chosen:
                self._visit(branch, chosen[0])
                if chosen[1]:
                    self.action_trial()

        branch, at = self.branch, self.timeline_bar.cursor
        found = await self._problems(branch)
        self.app.push_screen(ProblemsDialog(self.past, branch, found, at, self.sender()), go)

    def _starting_point(self) -> tuple[int, Problem | None]:
        """Editing brings the present back, so the problem last gone to is remembered."""
        branch, problem = self._visited or (None, None)
        if (
            problem
            and branch == self.branch.id
            and self.timeline_bar.cursor in (None, problem.turn)
        ):
            return max(problem.turn - 1, 0), problem
        return self.at, None

    def action_trial(self) -> None:
        from kibitz.screens.dialogs.trial import TrialDialog
        from kibitz.screens.trial_draft import Draft

        self.hold()  # The runs need the model and the cores.
        self.panes.memory.action_save()
        with notifying_errors(self):
            draft = Draft(self.past, self.branch.id, *self._starting_point())
            if not (self._draft_trial and self._draft_trial.basis == draft.basis):
                self._draft_trial = draft
            self.app.push_screen(TrialDialog(self.services, self._draft_trial, self.sender()))

    def action_keep_case(self) -> None:
        from kibitz.screens.dialogs.cases import keep_case
        from kibitz.screens.results.cases import Case

        save, turn = self.past.save, self._starting_point()[0]
        self.hold()
        keep_case(self.app, self.services, Case("", str(save.path), self.branch.id, turn))

    def action_cases(self) -> None:
        from kibitz.screens.dialogs.cases import CasesDialog

        self.hold()
        self.app.push_screen(CasesDialog(self.services))
