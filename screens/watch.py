"""What playing and replaying share: the panes, the timeline, and all that only reads the save."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from kibitz.agents.errors import Problem
from kibitz.agents.runner import events
from kibitz.agents.runner.commands import Command
from kibitz.saves.marks import Mark
from kibitz.screens.board import Board
from kibitz.screens.dialogs.dialog import reporting
from kibitz.screens.dialogs.form import FormDialog, Line, whole_number
from kibitz.screens.dialogs.help import HelpDialog
from kibitz.screens.keys import as_bound, keys_of
from kibitz.screens.panes.key_bar import KeyBar
from kibitz.screens.panes.status import StatusBar
from kibitz.screens.panes.timeline import SIGNS, TimelineBar
from kibitz.screens.services import Services

if TYPE_CHECKING:
    from kibitz.saves.branches import Branch
    from kibitz.screens.past import Past


class WatchScreen(Screen[Problem | None]):
    """Closes with the problem, if the game could not be opened."""

    CSS_PATH = "watch.tcss"
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-medium"), (150, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    ALLOW_IN_MAXIMIZED_VIEW = "#waiting-bar, #timeline, #status, #keys"

    def __init__(self, services: Services, send: Callable[[Command], None] | None) -> None:
        """With no `send`, nothing can be changed."""
        super().__init__()
        self.services = services
        self.board = Board(StatusBar(), send or (lambda command: None))
        self.standing = self.board.status.standing
        self.track = TimelineBar()
        self.waiting_bar = Static(id="waiting-bar", markup=False)
        self.key_bar = KeyBar()
        self.branch: Branch
        self._send = send
        self._past: Past | None = None

    def compose(self) -> ComposeResult:
        yield from (self.board, self.waiting_bar, self.track, self.board.status, self.key_bar)

    def on_unmount(self) -> None:
        if self._past is not None:
            self._past.save.close()

    @property
    def past(self) -> "Past":
        assert self._past is not None
        return self._past

    @property
    def at(self) -> int:
        """The turn that the panes show."""
        return self.branch.head if self.track.cursor is None else self.track.cursor

    async def open(self, opened: events.Opened) -> None:
        from kibitz.screens.past import Past

        self._past = self._past or Past(opened.save)
        self.branch, self.track.cursor = opened.branch, None
        self.track.show(self.past.timeline.marks, self.branch, afresh=True)
        await self.board.open(opened)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.board.opened is not None or action in ("leave", "help")

    def go_to(self, number: int | None) -> None:
        """With None, or in a live game the last turn, to the present."""
        head = self.branch.head
        number = head if number is None else min(max(number, 0), head)
        cursor = None if number == head and self._send else number
        if cursor != self.track.cursor:
            self.board.memory.action_save()
            self.track.cursor = cursor
            self.show_moment()

    def show_moment(self) -> None:
        with reporting(self):
            if self.track.cursor is None:
                self.board.show_present(self.past.timeline.turns_to(self.branch, self.at))
            else:
                moment = self.past.moment(self.branch, self.at)
                self.board.show_moment(moment)
                self.board.status.bookmark = moment.bookmark
        self.track.refresh()
        self.label()

    def label(self) -> None:
        self.board.label()
        focused = self.focused.ancestors_with_self if self.focused else []
        if self.board.command in focused:
            self.key_bar.show(self._own_keys(self.board.command))
        elif self.board.memory in focused and not self.board.memory.editor.read_only:
            self.key_bar.show(self._own_keys(self.board.memory))
        else:
            self.key_bar.show([self._bound[name] for name in self.keys_now().split()])

    def _own_keys(self, pane: object) -> list[Binding]:
        return as_bound(self.app, (key for key in getattr(pane, "BINDINGS", ()) if key.show))

    @cached_property
    def _bound(self) -> dict[str | None, Binding]:
        return {key.id: key for key in keys_of(self)}

    def keys_now(self) -> str:
        """The ids of the keys to show, the most needed first."""
        raise NotImplementedError

    def on_descendant_focus(self) -> None:
        self.label()

    def on_timeline_bar_picked(self, picked: TimelineBar.Picked) -> None:
        self.go_to(picked.number)

    def action_move(self, turns: int) -> None:
        self.go_to(self.at + turns)

    def action_present(self) -> None:
        self.go_to(None)

    def action_jump(self, name: str, step: int) -> None:
        mark = Mark[name.upper()]
        with reporting(self):
            found = self.past.timeline.marks.next(self.branch, self.at, mark, step)
            if found is None:
                self.app.clear_notifications()
                self.notify(f"No {'later' if step > 0 else 'earlier'} {SIGNS[mark][2]}.", timeout=2)
            else:
                self.go_to(found)

    def action_go_to(self) -> None:
        def go(given: dict[str, str]) -> None:
            self.go_to(self.past.timeline.turn(self.branch, whole_number(given["Turn"])).number)

        explanation = f"From 0 to {self.branch.head}."
        self.app.push_screen(FormDialog("Go to a turn", explanation, [Line("Turn")], go))

    def _go_if_given(self, number: int | None) -> None:
        if number is not None:
            self.go_to(number)

    def action_search(self) -> None:
        from kibitz.screens.dialogs.search import SearchDialog

        self.app.push_screen(SearchDialog(self.past.timeline, self.branch), self._go_if_given)

    def action_inspect(self) -> None:
        from kibitz.screens.dialogs.inspector import InspectorDialog

        dialog = InspectorDialog(self.past.timeline, self.branch, self.at, self._send)
        self.app.push_screen(dialog, self._go_if_given)

    @work
    async def action_branches(self, verb: str = "switch") -> None:
        from kibitz.screens.dialogs.branches import BranchesDialog

        with reporting(self):
            dialog = BranchesDialog(self.past.save, self.branch, verb, self._send)
            match await self.app.push_screen_wait(dialog):
                case ("switch", name) if name != self.branch.name:
                    await self.switch_to(name)
                case ("compare", name):
                    self._compare_with(name)

    async def switch_to(self, name: str) -> None:
        raise NotImplementedError

    def action_compare(self) -> None:
        with reporting(self):
            others = [b for b in self.past.timeline.branches.all() if b.id != self.branch.id]
            if not others:
                self.notify("There is only one branch. Rewinding makes another.")
            elif len(others) == 1:
                self._compare_with(others[0].name)
            else:
                self.action_branches("compare")

    def _compare_with(self, name: str) -> None:
        from kibitz.screens.dialogs.compare import CompareDialog

        branches = self.past.timeline.branches
        pair = branches.named(name), branches.get(self.branch.id)
        self.app.push_screen(CompareDialog(self.past.save, *pair))

    def action_export(self) -> None:
        from kibitz.screens.dialogs.export import export_dialog

        self.app.push_screen(export_dialog(self.app, self.past.save, self.branch, self.services))

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            around = self.focused.ancestors_with_self
            self.maximize(next(p for p in self.query(".pane") if p in around), container=False)

    def help_notes(self) -> list[str]:
        legend = ", ".join(f"{sign} {words}" for sign, _, words in SIGNS.values())
        return [f"On the timeline: {legend}. Turns shared with the parent branch are dotted."]

    def action_help(self) -> None:
        self.app.push_screen(HelpDialog(keys_of(self), self.help_notes()))
