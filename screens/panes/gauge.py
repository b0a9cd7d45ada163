"""A widget whose text is drawn anew for the room that it has."""

from collections.abc import Callable

from textual.content import Content
from textual.widget import Widget


class Gauge(Widget):
    ALLOW_SELECT = False
    _draw: Callable[[int, int], Content] | None = None

    def show(self, draw: Callable[[int, int], Content]) -> None:
        """`draw` gets the width and the height."""
        self._draw = draw
        self.refresh()

    def render(self) -> Content:
        return self._draw(*self.size) if self._draw and self.size.area else Content("")
