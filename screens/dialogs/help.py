"""Help, made from the keys as they are bound now."""

from collections.abc import Iterable, Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from kibitz.screens.dialogs.dialog import Dialog
from kibitz.screens.text import MUTED, key_hint, lines, styled


class HelpDialog(Dialog[None]):
    keys = "↑↓ scroll · esc closes"
    BINDINGS = [Binding("question_mark,q", "cancel", show=False)]

    def __init__(self, bindings: Iterable[Binding], notes: Sequence[str]) -> None:
        super().__init__("Help")
        self._described = list(bindings)
        self._notes = notes

    def contents(self) -> ComposeResult:
        rows = {each.tooltip: self.app.get_key_display(each) for each in self._described}
        width = max(map(len, rows.values()))
        yield Static(lines(key_hint(f"{key:>{width}} ", meaning) for meaning, key in rows.items()))
        for note in self._notes:
            yield Static(styled(note, MUTED), classes="gap")

    def on_mount(self) -> None:
        box = self.query_one(".box")
        box.can_focus = True
        box.focus()
