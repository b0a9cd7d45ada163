"""The keys that matter now, as many as fit. Unlike Textual's Footer, it changes with no layout."""

from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget

from kibitz.screens.text import clickable, joined, key_hint


class KeyBar(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__(id="keys")
        self.auto_links = False
        self._keys: Sequence[Binding] = ()

    def show(self, keys: Sequence[Binding]) -> None:
        """The last one always shows."""
        if keys != self._keys:
            self._keys = keys
            self.refresh()

    def action_press(self, at: int) -> None:
        self.app.simulate_key(self._keys[at].key)

    def render(self) -> Content:
        parts = [
            clickable(key_hint(self.app.get_key_display(key), key.description), f"press({at})")
            for at, key in enumerate(self._keys)
        ]
        while len(parts) > 1 and sum(part.cell_length + 2 for part in parts) - 2 > self.size.width:
            del parts[-2]
        return joined(parts, "  ")
