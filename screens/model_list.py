"""The list of models to pick from, on the home screen and in dialogs."""

from dataclasses import dataclass
from functools import partial

from textual import work
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList

from kibitz.screens.background import in_background
from kibitz.screens.dialogs.dialog import AskDialog
from kibitz.screens.dialogs.download import attempt
from kibitz.screens.services import ModelChoice, ModelChoices, Services
from kibitz.screens.text import GOOD, MUTED, styled


class ModelList(OptionList):
    @dataclass
    class Loaded(Message):
        status: str

    def __init__(self, services: Services, chosen: str = "") -> None:
        super().__init__(styled("Looking for models…", MUTED), id="models")
        self.chosen = chosen
        self._choices: ModelChoices | None = None
        self._services = services

    def on_mount(self) -> None:
        self.call_after_refresh(self.reload)

    @work(exclusive=True)
    async def reload(self) -> None:
        self._choices = choices = await in_background(self._services.model_choices)
        self.choose(self.chosen or choices.chosen)
        self.post_message(self.Loaded(choices.status))

    @property
    def chosen_is_installed(self) -> bool:
        models = self._choices.models if self._choices else ()
        return any(model.installed and model.name == self.chosen for model in models)

    def choose(self, name: str) -> None:
        assert self._choices
        self.chosen, models = name, self._choices.models
        pull = [styled("  Pull another by name…", MUTED)] * self._choices.pulls
        self.set_options([*map(self._line, models), *pull])
        self.highlighted = next((at for at, each in enumerate(models) if each.name == name), 0)

    async def make_ready(self, name: str) -> str | None:
        """Download it if need be, and play with it from now on. None if that fails."""
        if ready := await attempt(self.app, partial(self._services.ready_model, name)):
            self._services.remember("model", ready)
        return ready

    def _line(self, model: ModelChoice) -> Content:
        mark = styled("● ", GOOD) if model.name == self.chosen else styled("  ")
        detail = model.detail if model.installed else f"↓ {model.detail}"
        return mark + styled(model.name) + styled(f"  {detail}", MUTED)

    async def highlighted_name(self) -> str:
        """For the last line, asks for a name; so call it from a worker. Empty if there is none."""
        if self._choices is None or self.highlighted is None:
            return ""
        if self.highlighted < len(self._choices.models):
            return self._choices.models[self.highlighted].name
        question = AskDialog("Pull a model", "Its name in Ollama's library, such as gemma3:4b.")
        return await self.app.push_screen_wait(question) or ""
