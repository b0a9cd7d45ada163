"""Choosing the model, how it is asked, and the agent's aids."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from textual import on, work
from textual.widgets import Button, Checkbox, Input, OptionList

from kibitz.agents.options import AIDS, AUTO, MODEL_LEADS, Options
from kibitz.agents.runner.commands import Configure
from kibitz.core.errors import BadInput
from kibitz.screens.dialogs.dialog import Dialog, buttons
from kibitz.screens.dialogs.form import FormDialog, checkbox, row, text_field, whole_number
from kibitz.screens.model_list import ModelList
from kibitz.screens.services import Services


class ModelDialog(Dialog[str]):
    keys = "enter chooses · esc closes"

    def __init__(self, services: Services, chosen: str = "") -> None:
        self._models = ModelList(services, chosen)
        super().__init__("Which model plays?", self._models)

    @on(OptionList.OptionSelected)
    @work
    async def _pick(self) -> None:
        if name := await self._models.highlighted_name():
            self.dismiss(name)


class OptionsDialog(Dialog[dict[str, Any]]):
    """Closes with fields of `Options`."""

    keys = "tab moves · enter applies · esc closes"

    def __init__(self, services: Services, options: Options, *, has_lead: bool) -> None:
        self._options, self._models = options, ModelList(services, options.model)
        self._temperature = Input(f"{options.temperature:g}", type="number", compact=True)
        self._context_size = Input(str(options.context), type="integer", compact=True)
        self._think = Checkbox(_thinking(options.think), options.think, compact=True)
        self._lead = Checkbox(
            _leading(options.lead == MODEL_LEADS), options.lead == MODEL_LEADS, compact=True
        )
        rows = (
            row("Temperature", self._temperature),
            row("Context", self._context_size),
            row("Thinking", self._think),
            *([row("Lead", self._lead)] if has_lead else ()),
        )
        super().__init__("Model and options", self._models, *rows, buttons("Apply", "Cancel"))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "apply":
            self._apply()
        else:
            self.dismiss(None)

    def on_checkbox_changed(self, event: Checkbox.Changed) -> None:
        event.checkbox.label = (_leading if event.checkbox is self._lead else _thinking)(
            event.value
        )

    def _changes(self) -> dict[str, Any]:
        try:
            changes: dict[str, Any] = {
                "temperature": float(self._temperature.value),
                "context": int(self._context_size.value),
                "think": self._think.value,
                "lead": MODEL_LEADS if self._lead.value else AUTO,
            }
        except ValueError:
            raise BadInput("Not a number", "Temperature and context are numbers.") from None
        replace(self._options, **changes)
        return changes

    @on(OptionList.OptionSelected)
    @on(Input.Submitted)
    @work(exclusive=True)
    async def _apply(self) -> None:
        try:
            changes = self._changes()
        except BadInput as problem:
            self.notify(problem.message, severity="error", markup=False)
            return
        name = await self._models.highlighted_name()
        if name and name != self._options.model:
            changes["model"] = await self._models.make_ready(name)
            if not changes["model"]:
                return
        self.dismiss(changes)


def _leading(is_the_model: bool) -> str:
    return "model: it is asked at every turn" if is_the_model else "auto: code plays, and asks it"


def _thinking(on: bool) -> str:
    return "on, for models that can think" if on else "off"


_GIVES = {
    "state": "Room numbers, inventory, and what changed",
    "rewind": "Going back to an earlier turn, on a new branch",
    "scout": "Trying commands on a copy of the game",
}
_BUDGET = "Scout steps"


def aids_dialog(options: Options, send: Callable[[Configure], None]) -> FormDialog:
    def switch(given: dict[str, str]) -> None:
        aids = tuple(sorted(aid for aid in AIDS if given[aid]))
        steps = whole_number(given[_BUDGET].replace(",", "") or "0")
        replace(options, scout_steps=steps)  # Refused here, it can be corrected.
        if (set(aids), steps) != (set(options.aids), options.scout_steps):
            send(Configure({"aids": aids, "scout_steps": steps}))

    explanation = (
        "Help that a player at a keyboard would not have; space switches one. An aid that was on "
        "for a turn is named with the score for good. The scout's steps are for the whole run."
    )
    budget = f"{options.scout_steps:,}" if options.scout_steps else ""
    fields = [checkbox(aid, _GIVES[aid], aid in options.aids) for aid in AIDS]
    fields.append(text_field(_BUDGET, budget, "0: no limit", limit=20))
    return FormDialog("Aids", explanation, fields, switch)
