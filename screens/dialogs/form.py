"""A few fields and a function that takes them. If it refuses, nothing that was typed is lost."""

from collections.abc import Awaitable, Callable, Sequence

from textual.binding import Binding
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Button, Checkbox, Input, Label, Static

from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line
from kibitz.screens.dialogs.dialog import Dialog, ErrorLine, buttons
from kibitz.screens.text import MUTED, styled

Field = tuple[str, Input | Checkbox]
"""With its label."""


def text_field(label: str, value: str = "", placeholder: str = "", limit: int = 500) -> Field:
    return label, Input(value, placeholder, max_length=limit, compact=True)


def checkbox(label: str, words: str, on: bool = False) -> Field:
    """Its value is `yes`, or empty."""
    return label, Checkbox(words, on, compact=True)


def row(label: str, widget: Widget) -> Horizontal:
    return Horizontal(Label(label), widget, classes="row")


def whole_number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise BadInput("Not a number", f"{one_line(text, 20)!r} is not a whole number.") from None


class FormDialog(Dialog[None]):
    keys = "tab moves · enter confirms · esc closes"
    BINDINGS = [Binding("enter", "confirm", priority=True)]

    def __init__(
        self,
        title: str,
        explanation: str,
        fields: Sequence[Field],
        take: Callable[[dict[str, str]], Awaitable[None] | None],
    ) -> None:
        self._fields, self._take, self._error = dict(fields), take, ErrorLine(classes="gap")
        above = [Static(styled(explanation, MUTED))] if explanation else []
        rows = (row(*field) for field in fields)
        super().__init__(title, *above, *rows, self._error, buttons("OK", "Cancel"))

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
        with self._error.catching():
            if (self.focused and self.focused.id) != "cancel" and (work := self._take(given)):
                await work
            self.dismiss(None)
