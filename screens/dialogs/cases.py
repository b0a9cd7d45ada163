"""Keeping a moment as a case, and running the cases."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from textual import work
from textual.app import App
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from kibitz.core.errors import BadInput
from kibitz.screens.background import in_background
from kibitz.screens.dialogs.dialog import ChooseDialog
from kibitz.screens.dialogs.form import FormDialog, text_field, whole_number
from kibitz.screens.dialogs.running import RunningDialog
from kibitz.screens.results.cases import Case, Check
from kibitz.screens.services import Services
from kibitz.screens.text import BAD, GOOD, MUTED, lines, styled


def keep_case(app: App[Any], services: Services, case: Case, warning: str = "") -> None:
    """Asks for the rest of it, and then plays it once."""
    kept: list[Case] = []

    async def keep(given: dict[str, str]) -> None:
        turn, turns = (whole_number(given[label]) for label in ("After turn", "Within turns"))
        if turns < 1:
            raise BadInput("Too few turns", "A case needs at least one turn.")
        wanted = replace(
            case,
            name=given["Name"],
            turn=turn,
            turns=turns,
            expect=given["Expect"],
            never=given["Never"],
        )
        kept.append(await in_background(partial(services.cases().add, wanted)))

    def check(_: None) -> None:
        if kept:
            app.push_screen(CasesDialog(services, kept[0].name))

    fields = [
        text_field("Name", f"{Path(case.save).stem}-{case.turn}", limit=80),
        text_field("Expect", case.expect, "a pattern that a command or an answer must match"),
        text_field("Never", placeholder="one that none may match"),
        text_field("After turn", str(case.turn)),
        text_field("Within turns", str(case.turns)),
    ]
    explanation = f"It is played again with today's model, memory and playbook. {warning}"
    app.push_screen(FormDialog("Keep a case", explanation, fields, keep), check)


class CasesDialog(RunningDialog):
    keys = "r runs all · enter runs one · o opens a failure · x removes · esc"
    BINDINGS = [Binding("r", "run"), Binding("o", "open"), Binding("x", "remove")]

    def __init__(self, services: Services, first: str = "") -> None:
        """The case named `first` is run at once."""
        self._book, self._first = services.cases(), first
        self._cases: list[Case] = []
        self._checks: dict[str, Check] = {}
        self._list, self._about = OptionList(classes="fill"), Static(classes="gap")
        super().__init__(services, "Cases", below=Vertical(self._list, self._about, classes="fill"))

    def on_mount(self) -> None:
        self._load(self._first)
        if self._first:
            self.action_run(self._first)

    def _load(self, name: str) -> None:
        self._cases = self._book.all()
        names = [case.name for case in self._cases]
        width = max(map(len, names), default=0)
        self._list.set_options(_line(c, self._checks.get(c.name), width) for c in self._cases)
        self._list.highlighted = names.index(name) if name in names else 0 if names else None
        self.on_option_list_option_highlighted()

    @property
    def _marked(self) -> Case | None:
        return None if self._list.highlighted is None else self._cases[self._list.highlighted]

    def on_option_list_option_highlighted(self) -> None:
        if (case := self._marked) is None:
            self._about.update(styled("No cases yet. In a game, K keeps a moment as one.", MUTED))
        else:
            check = self._checks.get(case.name)
            outcome = styled(check.text) if check else None
            self._about.update(lines([styled(case.words, MUTED), outcome]))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_run(self._cases[event.option_index].name)

    @work
    async def action_run(self, name: str = "") -> None:
        cases = [case for case in self._cases if name in ("", case.name)]
        if (
            cases
            and not self.is_busy
            and (runs := await self.play(partial(self._book.start, cases)))
        ):
            with self.error.catching():
                checks = await in_background(partial(self._book.checks, cases, runs.bench))
                self._checks |= {check.case: check for check in checks}
                failed = (check.case for check in checks if not check.passed)
                self._load(next(failed, name))

    def action_open(self) -> None:
        check = self._checks.get(case.name) if (case := self._marked) else None
        if case and check and check.path:
            self.replay(Path(check.path), case.turn)
        else:
            self.notify("Only a run that has failed is kept.")

    def action_remove(self) -> None:
        def remove(chosen: int | None) -> None:
            if case and chosen:
                with self.error.catching():
                    self._book.remove(case.name)
                self._load("")

        if (case := self._marked) and not self.is_busy:
            choices = [styled("Keep it"), styled("Remove it, with its copy of the save")]
            self.app.push_screen(ChooseDialog(f"Remove {case.name}?", choices), remove)


def _line(case: Case, check: Check | None, width: int) -> Content:
    status = ("passed", GOOD) if check and check.passed else ("failed", BAD) if check else ("", "")
    name = styled(f"{case.name:<{width}}  ", "bold")
    return styled(f"{status[0]:<8}", status[1]) + name + styled(case.words, MUTED)
