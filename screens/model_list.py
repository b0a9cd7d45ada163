"""The list of models to pick from, on the home screen and in dialogs."""

from dataclasses import dataclass

from textual import work
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList

from kibitz.screens.background import in_background
from kibitz.screens.dialogs.dialog import AskDialog
from kibitz.screens.ink import GOOD, MUTED, ink
from kibitz.screens.services import ModelChoice, Services, Shelf


class ModelList(OptionList):
    @dataclass
    class Loaded(Message):
        status: str

    def __init__(self, services: Services, chosen: str = "") -> None:
        super().__init__(ink("Looking for models…", MUTED), id="models")
        self.chosen = chosen
        self.shelf: Shelf | None = None
        self._services = services

    def on_mount(self) -> None:
        self.call_after_refresh(self.reload)

    @work(exclusive=True)
    async def reload(self) -> None:
        self.shelf = await in_background(self._services.shelf)
        self.choose(self.chosen or self.shelf.chosen)
        self.post_message(self.Loaded(self.shelf.status))

    @property
    def chosen_is_installed(self) -> bool:
        models = self.shelf.models if self.shelf else ()
        return any(model.installed and model.name == self.chosen for model in models)

    def choose(self, name: str) -> None:
        self.chosen = name
        models = self.shelf.models if self.shelf else ()
        pull = [ink("  Pull another by name…", MUTED)] * (not self.shelf or self.shelf.pulls)
        self.set_options([*map(self._line, models), *pull])
        self.highlighted = next((at for at, each in enumerate(models) if each.name == name), 0)

    def _line(self, model: ModelChoice) -> Content:
        mark = ink("● ", GOOD) if model.name == self.chosen else ink("  ")
        detail = model.detail if model.installed else f"↓ {model.detail}"
        return mark + ink(model.name) + ink(f"  {detail}", MUTED)

    async def highlighted_name(self) -> str:
        """For the last line, asks for a name; so call it from a worker. Empty if there is none."""
        if self.shelf is None or self.highlighted is None:
            return ""
        if self.highlighted < len(self.shelf.models):
            return self.shelf.models[self.highlighted].name
        question = AskDialog("Pull a model", "Its name in Ollama's library, such as gemma3:4b.")
        return await self.app.push_screen_wait(question) or ""
