"""The panes and bars of playing and replaying: which is shown, which has the focus, which keys."""

from collections.abc import Callable
from functools import cached_property
from operator import ge
from typing import TYPE_CHECKING, cast

from textual.app import ComposeResult
from textual.binding import Binding
from textual.events import Resize
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from kibitz.agents.runner.commands import Command
from kibitz.core.errors import KibitzError
from kibitz.saves.state import State
from kibitz.screens.keys import as_bound, keys_of
from kibitz.screens.panes.container import Panes
from kibitz.screens.panes.key_bar import KeyBar
from kibitz.screens.panes.scout import ScoutBar
from kibitz.screens.panes.status import StatusBar
from kibitz.screens.panes.tabs import MEMORY
from kibitz.screens.panes.timeline import TimelineBar
from kibitz.screens.views import MIND, EditableView

if TYPE_CHECKING:
    from kibitz.screens.mind.pane import MindPane

_ROOM_FOR_MAP = (150, 32)


class LayoutScreen(Screen[KibitzError | None]):
    CSS_PATH = "layout.tcss"
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-medium"), (150, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]
    ALLOW_IN_MAXIMIZED_VIEW = "#warning, #waiting-bar, #scout, #timeline, #status, #keys"

    def __init__(self, send: Callable[[Command], None], read_state: Callable[[], State]) -> None:
        super().__init__()
        self.panes = Panes(StatusBar(), send, read_state)
        self.status = self.panes.status_bar.present
        self.timeline_bar = TimelineBar()
        self.waiting_bar = Static(id="waiting-bar", markup=False)
        self.warning_bar = Static(id="warning", markup=False)
        self.key_bar = KeyBar()
        self.scout_bar = ScoutBar()

    def compose(self) -> ComposeResult:
        yield from (self.panes, self.warning_bar, self.waiting_bar, self.scout_bar)
        yield from (self.timeline_bar, self.panes.status_bar, self.key_bar)

    def on_resize(self, resize: Resize) -> None:
        self.panes.tabs.make_room(all(map(ge, resize.size, _ROOM_FOR_MAP)))

    def update_labels(self) -> None:
        self.panes.update_labels()
        focused = self.focused.ancestors_with_self if self.focused else []
        own = (self.panes.tabs.by_title.get(title) for title in ("Map", MIND))
        pane = next((each for each in own if each in focused), None)
        if self.panes.command in focused:
            self.key_bar.show(self._own_keys(self.panes.command))
        elif self.panes.memory in focused and not self.panes.memory.editor.read_only:
            self.key_bar.show(self._own_keys(self.panes.memory))
        elif self.has_class("-human") and self.focused and self.focused is self.input_widget:
            self.key_bar.show(self._own_keys(self.focused))
        elif pane:
            self.key_bar.show([self._bound["zoom"], *self._own_keys(pane)])
        else:
            titles = {title.lower() for title in self.panes.tabs.by_title}
            absent = {"map", "plan"} - titles
            if not self.status.has_aids:
                absent.add("aids")
            if not self.has_class("-levels"):
                absent |= {"terms", "play_level", "show_run"}
            names = [name for name in self.keys_now().split() if name not in absent]
            self.key_bar.show([self._bound[name] for name in names])

    @property
    def input_widget(self) -> Widget:
        """Where a person who has the controls works."""
        direct = self.panes.opened and isinstance(self.panes.view, EditableView)
        return self.query_one("#view") if direct else self.panes.command

    def _own_keys(self, pane: object) -> list[Binding]:
        return as_bound(self.app, (key for key in getattr(pane, "BINDINGS", ()) if key.show))

    @cached_property
    def _bound(self) -> dict[str | None, Binding]:
        return {key.id: key for key in keys_of(self)}

    def keys_now(self) -> str:
        """The ids of the keys to show, the most needed first."""
        raise NotImplementedError

    def on_descendant_focus(self) -> None:
        self.update_labels()

    def action_pane(self, title: str, toggle: bool = True) -> None:
        """Its key a second time brings the memory back."""
        tabs = self.panes.tabs
        if (pane := tabs.by_title.get(title)) is None:
            self.notify(f"This game has no {title.lower()}.")
            return
        zoomed = self.maximized is not None
        if toggle and pane.has_focus_within:
            tabs.bring_forward(MEMORY)
            self.action_leave_pane()
            return
        self.minimize()
        tabs.bring_forward(title)
        if title == MEMORY and not zoomed:
            self.action_leave_pane()  # In its editor, the next key would be typed.
            return
        self.set_focus(
            next(each for each in pane.walk_children(Widget, with_self=True) if each.can_focus)
        )
        if zoomed:
            self.maximize(pane, container=False)
        self.update_labels()

    def _mind_pane(self) -> "MindPane":
        self.action_pane(MIND, toggle=False)
        return cast("MindPane", self.panes.tabs.by_title[MIND])

    def action_mind(self, whose: str) -> None:
        self._mind_pane().look_into(whose)

    def action_mind_part(self, part: str) -> None:
        self._mind_pane().show_part(part)

    def action_leave_pane(self) -> None:
        self.minimize()
        self.set_focus(self.input_widget if self.has_class("-human") else self.query_one("#view"))

    def minimize(self) -> None:
        super().minimize()
        self.panes.tabs.catch_up()

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            around = self.focused.ancestors_with_self
            self.maximize(next(p for p in self.query(".pane") if p in around), container=False)
