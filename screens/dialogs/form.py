"""A few fields and a function that takes them. If it refuses, nothing that was typed is lost."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Checkbox, Input, Label, Static

from kibitz.core.errors import BadInput, KibitzError
from kibitz.core.plaintext import one_line
from kibitz.screens.dialogs.dialog import Complaint, Dialog, buttons
from kibitz.screens.ink import MUTED, ink


@dataclass(frozen=True)
class Line:
    label: str
    value: str = ""
    placeholder: str = ""
    limit: int = 500


@dataclass(frozen=True)
class Tick:
    """Its value is `yes`, or empty."""

    label: str
    words: str
    on: bool = False


def whole_number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise BadInput("Not a number", f"{one_line(text, 20)!r} is not a whole number.") from None


class FormDialog(Dialog[None]):
    keys = "tab moves · enter confirms · esc closes"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "confirm", priority=True)]

    def __init__(
        self,
        title: str,
        explanation: str,
        fields: Sequence[Line | Tick],
        take: Callable[[dict[str, str]], Awaitable[None] | None],
    ) -> None:
        super().__init__(title)
        self._explanation, self._take = explanation, take
        self._fields = {
            each.label: Checkbox(each.words, each.on, compact=True)
            if isinstance(each, Tick)
            else Input(each.value, each.placeholder, max_length=each.limit, compact=True)
            for each in fields
        }
        self._complaint = Complaint(classes="gap")

    def contents(self) -> ComposeResult:
        if self._explanation:
            yield Static(ink(self._explanation, MUTED))
        for label, field in self._fields.items():
            yield Horizontal(Label(label), field, classes="row")
        yield self._complaint
        yield buttons("OK", "Cancel")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """In a line, Enter must queue behind the keys before it, and not overtake them."""
        return action != "confirm" or not isinstance(self.focused, Input)

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        await self.action_confirm()

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "ok":
            await self.action_confirm()
        else:
            self.action_cancel()

    async def action_confirm(self) -> None:
        given = {
            label: field.value.strip() if isinstance(field, Input) else "yes" * field.value
            for label, field in self._fields.items()
        }
        try:
            if (self.focused and self.focused.id) != "cancel" and (work := self._take(given)):
                await work
        except KibitzError as problem:
            self._complaint.say(problem)
        else:
            self.dismiss(None)
