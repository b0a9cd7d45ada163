"""The list of models to pick from, on the home screen and in dialogs."""

from dataclasses import dataclass

from textual import work
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList

from kibitz.screens.background import in_background
from kibitz.screens.dialogs.dialog import AskDialog
from kibitz.screens.services import ModelChoice, ModelChoices, Services
from kibitz.screens.text import GOOD, MUTED, styled


class ModelList(OptionList):
    @dataclass
    class Loaded(Message):
        status: str

    def __init__(self, services: Services, chosen: str = "") -> None:
        super().__init__(styled("Looking for models…", MUTED), id="models")
        self.chosen = chosen
        self.model_choices: ModelChoices | None = None
        self._services = services

    def on_mount(self) -> None:
        self.call_after_refresh(self.reload)

    @work(exclusive=True)
    async def reload(self) -> None:
        self.model_choices = await in_background(self._services.model_choices)
        self.choose(self.chosen or self.model_choices.chosen)
        self.post_message(self.Loaded(self.model_choices.status))

    @property
    def chosen_is_installed(self) -> bool:
        models = self.model_choices.models if self.model_choices else ()
        return any(model.installed and model.name == self.chosen for model in models)

    def choose(self, name: str) -> None:
        self.chosen = name
        models = self.model_choices.models if self.model_choices else ()
        pull = [styled("  Pull another by name…", MUTED)] * (
            not self.model_choices or self.model_choices.pulls
        )
        self.set_options([*map(self._line, models), *pull])
        self.highlighted = next((at for at, each in enumerate(models) if each.name == name), 0)

    def _line(self, model: ModelChoice) -> Content:
        mark = styled("● ", GOOD) if model.name == self.chosen else styled("  ")
        detail = model.detail if model.installed else f"↓ {model.detail}"
        return mark + styled(model.name) + styled(f"  {detail}", MUTED)

    async def highlighted_name(self) -> str:
        """For the last line, asks for a name; so call it from a worker. Empty if there is none."""
        if self.model_choices is None or self.highlighted is None:
            return ""
        if self.highlighted < len(self.model_choices.models):
            return self.model_choices.models[self.highlighted].name
        question = AskDialog("Pull a model", "Its name in Ollama's library, such as gemma3:4b.")
        return await self.app.push_screen_wait(question) or ""
