"""One line on the scout's search. It stays while the aid is on, so that the panes keep still."""

from typing import TYPE_CHECKING

from textual.content import Content
from textual.widget import Widget

from kibitz.agents.options import Options
from kibitz.screens.text import COOL, MUTED, clickable, fitted, key_hint, plural, styled

if TYPE_CHECKING:
    from kibitz.agents.protocol import Search


class ScoutBar(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__(id="scout")
        self.auto_links = self.display = False
        self.searching = False
        self.stop_key = ""
        self._search: Search | None = None
        self._budget = 0

    def configure(self, options: Options) -> None:
        self.display, self._budget = "scout" in options.aids, options.scout_steps
        self.refresh()

    def show(self, search: "Search | None") -> None:
        self.searching, self._search = search is not None, search or self._search
        self.refresh()

    def render(self) -> Content:
        search, on = self._search, self.searching
        label = styled("◎ scouting", f"bold {COOL}") if on else styled("◎ scout idle", MUTED)
        if search is None:
            return label
        style = "" if on else MUTED
        steps = _round(search.steps) + (f"/{_round(self._budget)}" if self._budget else "")
        stop = clickable(key_hint(self.stop_key, "stop"), "screen.stop_scout")
        parts = [
            (8, label + self._bar(search.steps)),
            (7, styled(f"{steps} steps", style)),
            (3, styled(f"{_round(search.steps_a_second)}/s", MUTED) if on else None),
            (2, styled(f"{_round(search.states)} states", MUTED)),
            (4, styled(plural(search.rooms, "room"), style)),
            (5, styled(f"best {search.best_score}", style)),
            (9, stop if on else None),
        ]
        return fitted(parts, self.size.width)

    def _bar(self, steps: int) -> Content:
        if not self._budget:
            return Content("")
        width = max(8, self.size.width // 8)
        full = min(width, steps * width // self._budget)
        return styled(" " + "━" * full, COOL) + styled("─" * (width - full), "$foreground 30%")


def _round(count: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if count >= size * 0.9995:
            return format(count / size, ".3g" if count < size * 999 else ".0f") + letter
    return f"{count:.0f}"
