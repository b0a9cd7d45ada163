"""What playing and replaying share: moving along the timeline, and all that only reads the save."""

from functools import partial
from typing import TYPE_CHECKING, cast

from textual import work

from kibitz.agents.runner import events
from kibitz.games.outside.settings import WINDOW
from kibitz.games.protocol import Restores
from kibitz.saves.branches import Branch
from kibitz.saves.marks import Mark
from kibitz.saves.state import State
from kibitz.screens.dialogs.dialog import flash, notifying_errors
from kibitz.screens.dialogs.form import FormDialog, text_field, whole_number
from kibitz.screens.dialogs.help import HelpDialog
from kibitz.screens.layout import LayoutScreen
from kibitz.screens.panes.timeline import PROBLEM, SIGNS, TROUBLED, TimelineBar
from kibitz.screens.services import Send, Services

if TYPE_CHECKING:
    from kibitz.screens.levels.view import LevelView
    from kibitz.screens.save_reader import SaveReader


class GameScreen(LayoutScreen):
    """Closes with the problem, if the game could not be opened."""

    def __init__(self, services: Services, send: Send | None) -> None:
        """With no `send`, nothing can be changed."""
        super().__init__(send or (lambda command: None), self._read_state)
        self.services = services
        self.branch: Branch
        """The one that is shown."""
        self.live: Branch
        """The one that is played. They differ if the agent rewinds while the past is shown."""
        self._send = send
        self._past: SaveReader | None = None

    def on_unmount(self) -> None:
        if self._past is not None:
            self._past.save.close()

    @property
    def past(self) -> "SaveReader":
        assert self._past is not None
        return self._past

    @property
    def kind(self) -> str:
        assert self.panes.opened
        return self.panes.opened.kind

    @property
    def at(self) -> int:
        """The turn that the panes show."""
        return self.branch.head if self.timeline_bar.cursor is None else self.timeline_bar.cursor

    async def open(self, opened: events.Opened) -> None:
        from kibitz.screens.save_reader import SaveReader

        self._past = self._past or SaveReader(opened.save)
        self.live = opened.branch
        self.status.points = self.past.timeline.points_by(opened.turns[-1])
        if self._send is None:
            self.timeline_bar.cursor = None
        # The agent may start a branch at any time, and whoever is reading the past reads on.
        if self.timeline_bar.cursor is None or self.is_live(self.branch, self.timeline_bar.cursor):
            self._show_branch(self.live)
        await self.panes.open(opened, show=self.timeline_bar.cursor is None)

    def is_live(self, branch: Branch, number: int) -> bool:
        """Is that turn one of the branch being played?"""
        shared = self.past.timeline.branches.last_shared
        return branch.id == self.live.id or number <= shared(branch, self.live)

    def _show_branch(self, branch: Branch) -> None:
        self.branch = branch
        self.timeline_bar.show(self.past.timeline.marks, branch, afresh=True)

    def _read_state(self) -> State:
        timeline = self.past.timeline
        if self.timeline_bar.cursor is None:
            # Just after a rewind, what the agent has brought along is in no turn yet.
            return timeline.state(timeline.branches.get(self.live.id))
        return timeline.restore_points.state(timeline.turn(self.branch, self.at).id)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.panes.opened is not None or action in ("leave", "help")

    def go_to(self, number: int | None) -> None:
        """With None, or in a live game the last turn, to the present."""
        if number is None and self.branch.id != self.live.id:
            self._show_branch(self.live)
        head = self.branch.head
        number = head if number is None else min(max(number, 0), head)
        is_present = number == head and self._send and self.branch.id == self.live.id
        cursor = None if is_present else number
        if cursor != self.timeline_bar.cursor:
            self.panes.memory.action_save()
            self.timeline_bar.cursor = cursor
            self.show_moment()

    def show_moment(self) -> None:
        with notifying_errors(self):
            if self.timeline_bar.cursor is None:
                self.panes.show_present(self.past.timeline.turns_to(self.branch, self.at))
            else:
                self.panes.show_moment(self.past.moment(self.branch, self.at))
        self.panes.finish_drawing()
        self.timeline_bar.refresh()
        self.update_labels()

    def update_labels(self) -> None:
        if self.panes.opened:
            self.panes.status_bar.left = "" if self.branch.id == self.live.id else self.branch.name
        super().update_labels()

    def on_timeline_bar_picked(self, picked: TimelineBar.Picked) -> None:
        self.go_to(picked.number)

    def action_move(self, turns: int) -> None:
        self.go_to(self.at + turns)

    def action_present(self) -> None:
        self.go_to(None)

    def action_jump(self, name: str, step: int) -> None:
        mark = Mark[name.upper()]
        with notifying_errors(self):
            found = self.past.timeline.marks.next(self.branch, self.at, mark, step)
            if found is None:
                flash(self, f"No {'later' if step > 0 else 'earlier'} {SIGNS[mark][2]}.")
            else:
                self.go_to(found)

    def action_go_to(self) -> None:
        def go(given: dict[str, str]) -> None:
            self.go_to(self.past.timeline.turn(self.branch, whole_number(given["Turn"])).number)

        explanation = f"From 0 to {self.branch.head}."
        self.app.push_screen(FormDialog("Go to a turn", explanation, [text_field("Turn")], go))

    def go_if_given(self, branch: Branch, number: int | None) -> None:
        """The agent may have left the branch while a dialog was open."""
        if number is not None:
            if not self.is_live(branch, number):
                self._show_branch(self.past.timeline.branches.get(branch.id))
            self.go_to(number)

    def action_search(self) -> None:
        from kibitz.screens.dialogs.search import SearchDialog

        dialog = SearchDialog(self.services, self.past.save.path, self.branch)
        self.app.push_screen(dialog, partial(self.go_if_given, self.branch))

    def sender(self) -> Send | None:
        return self._send

    def action_inspect(self) -> None:
        from kibitz.screens.dialogs.inspector import InspectorDialog

        dialog = InspectorDialog(self.past, self.branch, self.at, self.sender())
        self.app.push_screen(dialog, partial(self.go_if_given, self.branch))

    @work
    async def action_branches(self, verb: str = "switch") -> None:
        from kibitz.screens.dialogs.branches import BranchesDialog

        with notifying_errors(self):
            dialog = BranchesDialog(self.past.save, self.branch, verb, self._send)
            match await self.app.push_screen_wait(dialog):
                case ("switch", name) if name != self.live.name:
                    await self.switch_to(name)
                case ("compare", name):
                    self._compare_with(name)

    async def switch_to(self, name: str) -> None:
        raise NotImplementedError

    def action_compare(self) -> None:
        with notifying_errors(self):
            others = [b for b in self.past.timeline.branches.all() if b.id != self.branch.id]
            if not others:
                self.notify("There is only one branch, and nothing to compare it with.")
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

        self.app.push_screen(export_dialog(self.past.save, self.branch, self.services.exports()))

    def level_view(self) -> "LevelView | None":
        if self.has_class("-levels"):
            return cast("LevelView", self.panes.view)
        self.notify("That key is for the level workshop.")
        return None

    def action_play_level(self) -> None:
        if view := self.level_view():
            view.play()

    def action_show_run(self) -> None:
        if view := self.level_view():
            view.show_run()

    def action_write_level(self) -> None:
        if view := self.level_view():
            view.ask_for_file(self.services.exports(), self.past.save.name)

    def help_notes(self) -> list[str]:
        legend = ", ".join(f"{sign} {words}" for sign, _, words in SIGNS.values())
        dotted = "Turns shared with the parent branch are dotted."
        return [f"On the timeline: {PROBLEM[0]}{TROUBLED[0]} problem, {legend}. {dotted}"]

    def idle_keys(self) -> set[str]:
        idle, opened = super().idle_keys(), self.panes.opened
        if opened and opened.game.restores == Restores.NEVER:
            idle.add("rewind")
        if opened and opened.kind == WINDOW:
            idle |= {"trial", "keep_case"}
        return idle

    def action_help(self) -> None:
        self.app.push_screen(HelpDialog(self.key_groups(), self.help_notes()))
