"""The panes. They follow the runner's events, or stand still at a moment of the past."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, cast

from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Label

from kibitz.agents.kinds import kind_named
from kibitz.agents.runner import events
from kibitz.saves.memory.text import Memory
from kibitz.saves.memory.versions import Version
from kibitz.saves.report import score_out_of
from kibitz.saves.state import State
from kibitz.saves.turn import Remark, Turn
from kibitz.screens.drawing import Titled
from kibitz.screens.feed import Feed
from kibitz.screens.panes.command_line import CommandLine
from kibitz.screens.panes.memory import MemoryPane
from kibitz.screens.panes.reasoning import ReasoningPane
from kibitz.screens.panes.status import Status, StatusBar
from kibitz.screens.panes.tabs import Tabs
from kibitz.screens.panes.tactic import TacticPane
from kibitz.screens.services import Send
from kibitz.screens.text import styled
from kibitz.screens.views import MIND, LiveView, View, make_state_panes, make_view

if TYPE_CHECKING:
    from kibitz.screens.save_reader import Moment


class _GamePane(Vertical, Titled):
    ALLOW_MAXIMIZE = True


class Panes(Container):
    def __init__(self, send: Send, read_state: Callable[[], State]) -> None:
        super().__init__(id="panes")
        self.status_bar = StatusBar()
        self.status = self.status_bar.present
        self.game = _GamePane(id="game", classes="pane")
        self.command = CommandLine()
        self.tactic = TacticPane()
        self.reasoning = ReasoningPane()
        self.memory = MemoryPane(send)
        self.tabs = Tabs(self.memory, read_state)
        self.opened: events.Opened | None = None
        self.takes_orders = False
        self.configured: events.Configured | None = None
        self.view: View
        self._memory: Version
        self._since_turn: list[events.Event] = []
        """What the save's turns do not hold yet, to show again on coming back to the present."""

    def compose(self) -> ComposeResult:
        with self.game:
            yield Horizontal(Label(">"), self.command, id="command-row")
        with Container(id="side"):
            yield Vertical(self.tactic, self.reasoning, id="mind")
            yield self.tabs

    async def open(self, opened: events.Opened, *, show: bool = True) -> None:
        if self.opened is None:
            view = make_view(opened.kind, opened.game)
            self.view = cast(View, view)
            await self.game.mount(view, before=0)
            await self.tabs.add(make_state_panes(opened.kind))
            self.screen.add_class(f"-{opened.kind}")
            if opened.kind == "village":
                self.tabs.bring_forward(MIND)
            self.query_one("#view").focus()
            self.command.remember(turn.action for turn in opened.turns if turn.by == "human")
        self.opened, self.configured, self._memory = opened, None, opened.memory
        self._since_turn = [events.Remarked(remark) for remark in opened.remarks]
        self.status.has_aids = bool(kind_named(opened.kind).aids)
        self.takes_orders = kind_named(opened.kind).takes_orders
        self.status.max_score = opened.game.max_score
        self.status.move_to(opened.turns[-1])
        if show:
            self.show_present(opened.turns)

    def show_present(self, turns: Sequence[Turn]) -> None:
        self.status_bar.past = None
        if self.configured:
            self.tactic.configure(self.configured)
        self._show_turns(turns, "")
        self.memory.move_to(self._memory, read_only=False)
        for event in self._since_turn:
            self._show(event)

    def show_moment(self, moment: "Moment") -> None:
        past = Status(max_score=self.status.max_score, has_aids=self.status.has_aids)
        past.follow(moment.configured)
        past.move_to(moment.turns[-1])
        past.points = moment.points
        self.status_bar.past, self.status_bar.bookmark = past, moment.bookmark
        self.tactic.configure(moment.configured)
        self._show_turns(moment.turns, moment.thoughts)
        self.memory.move_to(moment.memory, read_only=True)

    def _show_turns(self, turns: Sequence[Turn], thoughts: str) -> None:
        self._note_orders(remark for turn in turns for remark in turn.remarks)
        self.tabs.mark_stale()
        self.view.show_turns(turns)
        self.tactic.show_turns(turns)
        self.reasoning.show_turns(turns, thoughts)

    def finish_drawing(self) -> None:
        """What each pane would do in its own time, so that all of it is in the next frame."""
        self.tactic.draw()
        self.memory.load()
        self.tabs.catch_up_now()
        for feed in self.walk_children(Feed):
            feed.lay_out_now()

    def _note_orders(self, remarks: Iterable[Remark]) -> None:
        """Until there is a sign of a note, the memory pane needs no state to be read."""
        is_written = self._memory.memory != Memory()
        has_sign = is_written or any(remark.kind in ("hint", "order") for remark in remarks)
        self.tabs.has_orders |= self.takes_orders and has_sign

    def follow(self, event: events.Event) -> None:
        self.status.follow(event)
        match event:
            case events.Played():
                self._since_turn.clear()
            case events.MemoryChanged(_, version):
                self._memory = version
            case events.Moved() | events.Replaying() | events.Diverged():
                pass
            case events.Completions(actions, words):
                self.command.offer(actions, words)
            case _:
                self.configured = event if isinstance(event, events.Configured) else self.configured
                self._since_turn.append(event)
        if self.status_bar.past is None:
            self._show(event)

    def _show(self, event: events.Event) -> None:
        self.reasoning.follow(event)
        match event:
            case events.Played(turn):
                self.view.add_turn(turn)
                self.tactic.add_turn(turn)
                self.tabs.mark_stale()
            case events.Moved(observation) if isinstance(self.view, LiveView):
                self.view.show_live(observation)
            case events.Diverged(words):
                self.notify(words, severity="warning", timeout=15, markup=False)
            case events.Configured():
                self.tactic.configure(event)
            case events.Remarked(remark):
                self.view.add_remark(remark)
                self._note_orders([remark])
                self.tabs.mark_stale()
            case events.Forced(transition):
                self.tactic.forced(self.status.turn + 1, transition)
            case events.MemoryChanged():
                self.memory.changed(event)
                self._note_orders(())
                self.tabs.mark_stale()

    def update_labels(self) -> None:
        """Once after a batch of events."""
        self.status_bar.refresh()
        if self.opened is None:
            return
        self.tabs.catch_up()
        game, shown = self.opened.game, self.status_bar.past or self.status
        title = styled(" · ".join(filter(None, [game.title, shown.place])))
        subtitle = styled(f"{game.release} · {score_out_of(shown.score, game.max_score)}")
        self.game.set_titles(title, subtitle)
