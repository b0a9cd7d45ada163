"""Help, made from the keys as they are bound now."""

from collections.abc import Iterable, Sequence

from textual.binding import Binding
from textual.widgets import Static

from kibitz.screens.dialogs.dialog import Dialog
from kibitz.screens.text import MUTED, key_hint, lines, styled


class HelpDialog(Dialog[None]):
    keys = "↑↓ scroll · esc closes"
    BINDINGS = [Binding("question_mark,q", "cancel", show=False)]

    def __init__(self, bindings: Iterable[Binding], notes: Sequence[str]) -> None:
        rows = {each.tooltip: self.app.get_key_display(each) for each in bindings}
        width = max(map(len, rows.values()))
        keys = lines(key_hint(f"{key:>{width}} ", meaning) for meaning, key in rows.items())
        below = (Static(styled(note, MUTED), classes="gap") for note in notes)
        super().__init__("Help", Static(keys), *below)
        self.box.can_focus = True
