"""The panes of the play screen, kept up to date from the runner's events."""

from collections.abc import Callable, Sequence
from typing import cast

from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Label

from kibitz.agents.runner import events
from kibitz.agents.runner.commands import Command
from kibitz.saves.report import score_out_of
from kibitz.saves.turn import Remark, Turn
from kibitz.screens.ink import ink
from kibitz.screens.panes.command_line import CommandLine
from kibitz.screens.panes.memory import MemoryPane
from kibitz.screens.panes.reasoning import ReasoningPane
from kibitz.screens.panes.status import StatusBar
from kibitz.screens.panes.tactic import TacticPane
from kibitz.screens.views import View, make_view


class _GamePane(Vertical):
    ALLOW_MAXIMIZE = True


class Board(Container):
    def __init__(self, status: StatusBar, send: Callable[[Command], None]) -> None:
        super().__init__(id="panes")
        self.status = status
        self.game = _GamePane(id="game", classes="pane")
        self.command = CommandLine()
        self.tactic = TacticPane()
        self.reasoning = ReasoningPane()
        self.memory = MemoryPane(send)
        self.opened: events.Opened | None = None
        self.view: View
        self._labels: tuple[object, object] = (None, None)
        self._place = ""

    def compose(self) -> ComposeResult:
        with self.game:
            yield Horizontal(Label(">"), self.command, id="command-row")
        with Container(id="side"):
            yield Vertical(self.tactic, self.reasoning, id="mind")
            yield self.memory

    async def open(self, opened: events.Opened) -> None:
        self.opened = opened
        view = make_view(opened.kind, opened.game)
        self.view = cast(View, view)
        await self.game.mount(view, before=0)
        view.focus()
        self.status.standing.max_score = opened.game.max_score
        self.command.remember(turn.action for turn in opened.turns if turn.by == "human")
        self.show_turns(opened.turns)
        self.memory.show(opened.memory)
        for remark in opened.remarks:
            self._remark(remark)

    def show_turns(self, turns: Sequence[Turn]) -> None:
        for pane in (self.view, self.reasoning, self.tactic):
            pane.show_turns(turns)
        self._stand_at(turns[-1])

    def _remark(self, remark: Remark) -> None:
        self.view.add_remark(remark)
        self.reasoning.add_remark(remark)

    def _stand_at(self, turn: Turn) -> None:
        standing = self.status.standing
        standing.turn, standing.score = turn.number, turn.score
        self._place = turn.observation["place"]

    def follow(self, event: events.Event) -> None:
        standing = self.status.standing
        match event:
            case events.Played(turn):
                for pane in (self.view, self.reasoning, self.tactic):
                    pane.add_turn(turn)
                self._stand_at(turn)
            case events.Wrote():
                self.reasoning.wrote(event)
            case events.Asking():
                standing.context = event.context
                self.reasoning.asking(event)
            case events.Answered(call, cached):
                self.reasoning.answered(event)
                if call.reply_seconds:
                    standing.tokens_a_second = call.reply_tokens / call.reply_seconds
                if call.prompt_tokens:
                    standing.tokens, standing.cached = (
                        call.prompt_tokens + call.reply_tokens,
                        cached,
                    )
            case events.Configured(options):
                if options.model != standing.options.model:
                    standing.tokens_a_second, standing.tokens, standing.cached = None, 0, None
                standing.options = options
                self.tactic.configure(event)
            case events.Remarked(remark):
                self._remark(remark)
            case events.Forced(transition):
                self.tactic.forced(standing.turn + 1, transition)
            case events.MemoryChanged():
                self.memory.changed(event)
                self.reasoning.memory_changed(event)
            case events.Completions(actions, words):
                self.command.offer(actions, words)

    def label(self) -> None:
        """Once after a batch of events."""
        self.status.refresh()
        if self.opened is None:
            return
        game, standing = self.opened.game, self.status.standing
        title = ink(" · ".join(filter(None, [game.title, self._place])))
        subtitle = ink(f"{game.release} · {score_out_of(standing.score, game.max_score)}")
        if (title, subtitle) != self._labels:
            self._labels = self.game.border_title, self.game.border_subtitle = title, subtitle
