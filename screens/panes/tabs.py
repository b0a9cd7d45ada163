"""The memory, and the panes that a kind of game adds. They take turns in one place as tabs."""

import time
from collections.abc import Callable
from typing import cast

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from kibitz.saves.state import State
from kibitz.screens.dialogs.dialog import notifying_errors
from kibitz.screens.text import MUTED, clickable, joined, styled
from kibitz.screens.views import StatePane

MEMORY = "Memory"
_MIN_PAUSE = 0.1
_PAUSE_FACTOR = 8
"""After reading the state, pause this many times as long, so that keys never queue behind it."""


class Tabs(Vertical):
    def __init__(self, memory: Widget, read_state: Callable[[], State]) -> None:
        super().__init__(id="tabs")
        self.by_title = {MEMORY: memory}
        self.front = MEMORY
        self.has_orders = False
        """Whether the memory shows something of the state too."""
        self._read_state = read_state
        self._roomy = self._due = False
        self._stale: set[str] = set()
        self._next_read = 0.0

    def compose(self) -> ComposeResult:
        yield self.by_title[MEMORY]

    async def add(self, panes: dict[str, Widget]) -> None:
        self.by_title |= panes
        self._arrange()
        await self.mount_all(panes.values(), before=0)

    @property
    def _always_shown(self) -> str | None:
        """Given the room, a map is always shown."""
        return "Map" if self._roomy and "Map" in self.by_title else None

    def make_room(self, roomy: bool) -> None:
        if roomy != self._roomy:
            self._roomy = roomy
            focused = [name for name, pane in self.by_title.items() if pane.has_focus_within]
            self.bring_forward(focused[0] if focused else self.front)

    def bring_forward(self, name: str) -> None:
        if name != self._always_shown:
            self.front = name
        elif self.front == name:
            self.front = MEMORY
        self._arrange()

    def _arrange(self) -> None:
        shared = [name for name in self.by_title if name != self._always_shown]
        for name, pane in self.by_title.items():
            pane.display = name in (self.front, self._always_shown)
            pane.border_title = _tab_row(shared if name in shared else [name], name)
            pane.auto_links = False
        self.screen.set_class(self._always_shown is not None, "-with-map")
        self.set_class(self.front != MEMORY, "-turned")
        self.catch_up()

    def mark_stale(self) -> None:
        """The agent's state is another than the one shown. `catch_up` reads it."""
        self._stale = set(self.by_title) - (set() if self.has_orders else {MEMORY})

    def _stale_and_shown(self) -> list[str]:
        zoomed = self.screen.maximized
        shown = [n for n, pane in self.by_title.items() if pane.display and zoomed in (None, pane)]
        return [name for name in shown if name in self._stale]

    def catch_up(self) -> None:
        if not self._due and self._stale_and_shown():
            self._due = True
            self.set_timer(max(0.001, self._next_read - time.monotonic()), self._show_state)

    def catch_up_now(self) -> None:
        """Unless it has only just read the state, as when the timeline is dragged."""
        if time.monotonic() >= self._next_read:
            self._show_state()

    def _show_state(self) -> None:
        self._due, began = False, time.monotonic()
        if stale := self._stale_and_shown():
            self._stale -= set(stale)
            with notifying_errors(self):
                state = self._read_state()
                for name in stale:
                    cast(StatePane, self.by_title[name]).show_state(state)
            now = time.monotonic()
            self._next_read = now + max(_MIN_PAUSE, _PAUSE_FACTOR * (now - began))


def _tab_row(titles: list[str], front: str) -> Content:
    def tab(title: str) -> Content:
        text = styled(title, "" if title == front else f"not bold {MUTED}")
        text = text.stylize(Style(underline=title == front and len(titles) > 1))
        return clickable(text, f"screen.pane({title!r}, False)")

    return joined(map(tab, titles), " · ")
