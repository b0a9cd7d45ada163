"""Choosing the model, and how it is asked."""

from dataclasses import replace
from typing import Any

from textual import on, work
from textual.app import ComposeResult
from textual.widgets import Button, Checkbox, Input, OptionList

from kibitz.agents.options import Options
from kibitz.core.errors import BadInput
from kibitz.screens.dialogs.dialog import Dialog, buttons
from kibitz.screens.dialogs.download import attempt
from kibitz.screens.dialogs.form import row
from kibitz.screens.model_list import ModelList
from kibitz.screens.services import Services


class ModelDialog(Dialog[str]):
    keys = "enter chooses · esc closes"

    def __init__(self, services: Services, chosen: str = "") -> None:
        super().__init__("Which model plays?")
        self._models = ModelList(services, chosen)

    def contents(self) -> ComposeResult:
        yield self._models

    @on(OptionList.OptionSelected)
    @work
    async def _pick(self) -> None:
        if name := await self._models.highlighted_name():
            self.dismiss(name)


class OptionsDialog(Dialog[dict[str, Any]]):
    """Closes with fields of `Options`."""

    keys = "tab moves · enter applies · esc closes"

    def __init__(self, services: Services, options: Options) -> None:
        super().__init__("Model and options")
        self._services = services
        self._options = options
        self._models = ModelList(services, options.model)
        self._temperature = Input(f"{options.temperature:g}", type="number", compact=True)
        self._context_size = Input(str(options.context), type="integer", compact=True)
        self._think = Checkbox(_thinking(options.think), options.think, compact=True)

    def contents(self) -> ComposeResult:
        yield self._models
        yield row("Temperature", self._temperature)
        yield row("Context", self._context_size)
        yield row("Thinking", self._think)
        yield buttons("Apply", "Cancel")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "apply":
            self._apply()
        else:
            self.dismiss(None)

    def on_checkbox_changed(self, event: Checkbox.Changed) -> None:
        event.checkbox.label = _thinking(event.value)

    def _changes(self) -> dict[str, Any]:
        try:
            changes: dict[str, Any] = {
                "temperature": float(self._temperature.value),
                "context": int(self._context_size.value),
                "think": self._think.value,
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
            ready = await attempt(self.app, lambda agree: self._services.ready_model(name, agree))
            if ready is None:
                return
            self._services.remember("model", ready)
            changes["model"] = ready
        self.dismiss(changes)


def _thinking(on: bool) -> str:
    return "on, for models that can think" if on else "off"
