"""The panes and bars of playing and replaying: which is shown, which has the focus, which keys."""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import ge
from typing import TYPE_CHECKING, cast

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.events import Resize
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from kibitz.core.errors import KibitzError
from kibitz.saves.state import State
from kibitz.screens.keys import as_bound, by_job, keys_of
from kibitz.screens.panes.container import Panes
from kibitz.screens.panes.scout import ScoutBar
from kibitz.screens.panes.tabs import MEMORY
from kibitz.screens.panes.timeline import TimelineBar
from kibitz.screens.services import Send
from kibitz.screens.text import clickable, joined, key_hint
from kibitz.screens.views import MIND, EditableView

if TYPE_CHECKING:
    from kibitz.screens.mind.pane import MindPane

_ROOM_FOR_MAP = (150, 32)


class KeyBar(Widget):
    """The keys that matter now, as many as fit. Unlike Footer, it changes with no layout."""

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


class LayoutScreen(Screen[KibitzError | None]):
    CSS_PATH = "layout.tcss"
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-medium"), (150, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]
    ALLOW_IN_MAXIMIZED_VIEW = "#warning, #waiting-bar, #scout, #timeline, #status, #keys"

    def __init__(self, send: Send, read_state: Callable[[], State]) -> None:
        super().__init__()
        self.panes = Panes(send, read_state)
        self.status = self.panes.status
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
        self.key_bar.show(self._keys_to_show())

    def _keys_to_show(self) -> list[Binding]:
        panes, tabs = self.panes, self.panes.tabs.by_title
        focused = self.focused.ancestors_with_self if self.focused else []
        if panes.command in focused:
            return self._own_keys(panes.command)
        if panes.memory.editor in focused and not panes.memory.editor.read_only:
            return self._own_keys(panes.memory)
        if self.has_class("-human") and self.focused and self.focused is self.input_widget:
            return self._own_keys(self.focused)
        for pane in (tabs.get("Map"), tabs.get(MIND)):
            if pane in focused:
                return [self._bound["zoom"], *self._own_keys(pane)]
        absent = self.idle_keys()
        return [self._bound[name] for name in self.keys_now().split() if name not in absent]

    def idle_keys(self) -> set[str]:
        """The ids of those that do nothing in this game, with this agent, at this moment."""
        idle = {"map", "plan", "mind"} - {title.lower() for title in self.panes.tabs.by_title}
        if not self.status.has_aids:
            idle.add("aids")
        if "scout" not in self.status.options.aids:
            idle.add("stop_scout")
        if not self.has_class("-levels"):
            idle |= {"terms", "play_level", "show_run", "write_level"}
        if not self.panes.takes_orders:  # Only in a text game can the player die.
            idle |= {"last_death", "next_death"}
        if self.panes.tactic.playbook is None:
            idle |= {"playbook", "force_tactic", "last_transition", "next_transition"}
        if not self.panes.tactic.edits:
            idle.add("undo")
        if self.timeline_bar.cursor is None:
            idle.add("present")
        return idle

    def key_groups(self) -> dict[str, list[Binding]]:
        """For the help. The keys of a pane that is in use come first."""
        idle, panes = self.idle_keys(), self.panes
        focused = self.focused.ancestors_with_self if self.focused else []
        own = {
            f"In the {title.lower()}": self._own_keys(pane)
            for title, pane in panes.tabs.by_title.items()
            if pane in focused and title != MEMORY
        }
        if self.has_class("-human"):
            own["With the controls"] = self._own_keys(self.input_widget)
        groups = own | by_job(key for key in keys_of(self) if key.id not in idle)
        return {job: group for job, group in groups.items() if group}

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
        inside = pane.walk_children(Widget, with_self=True)
        self.set_focus(next(each for each in inside if each.can_focus and each.display))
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
