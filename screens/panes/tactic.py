"""The state machine with the present state lit, the variables, the tree, and each transition."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.events import Resize
from textual.widgets import Static

from kibitz.agents.playbook.outline import Edit
from kibitz.agents.protocol import DISAGREEMENT
from kibitz.agents.runner import events
from kibitz.saves.turn import Transition, Turn
from kibitz.screens.dialogs.briefs import edit_lines
from kibitz.screens.drawing import Titled, update_in_place
from kibitz.screens.feed import Block, Feed
from kibitz.screens.panes.behaviour_tree import cut, tree_lines
from kibitz.screens.panes.state_machine import state_diagram, state_rows
from kibitz.screens.text import MUTED, WARN, lines, spread, styled, who

if TYPE_CHECKING:
    from kibitz.agents.playbook.format import Playbook

_ROOM_BESIDE_STATE_ROWS, _ROOM_FOR_A_TREE = 8, 14


class TacticPane(Vertical, Titled):
    BORDER_TITLE = "Tactic"
    ALLOW_MAXIMIZE = True

    def __init__(self) -> None:
        super().__init__(id="tactic", classes="pane")
        self.playbook: Playbook | None = None
        self.tactic = ""
        self._agent = self._came_from = ""
        self._variables: Mapping[str, object] = {}
        self._machine = Static(id="machine", markup=False)
        self._machine.auto_links = False
        self._drawn: object = None
        self._fitted: object = None
        self._path: Mapping[str, str] = {}
        self.edits: Sequence[Edit] = ()
        self.edit_feed = Feed(id="edits")
        self.edit_feed.display = False
        self.tree_feed = Feed(id="tree")
        self.tree_feed.display = False
        self.log_feed = Feed(id="transitions")

    def compose(self) -> ComposeResult:
        yield from (self._machine, self.edit_feed, self.tree_feed, self.log_feed)

    def configure(self, configured: events.Configured) -> None:
        if configured.playbook and configured.playbook is not self.playbook:
            self._diagram = lru_cache(64)(partial(state_diagram, configured.playbook))
            self._rows = lru_cache(64)(partial(state_rows, configured.playbook))
        self.playbook, self._agent = configured.playbook, configured.options.agent
        self.set_titles(subtitle=styled(self.playbook.name if self.playbook else ""))
        if configured.edits != self.edits:
            self.edits, self.edit_feed.display = configured.edits, bool(configured.edits)
            self.edit_feed.replace(map(cut, chain(*map(edit_lines, self.edits[::-1]))), top=0)
        self._drawn = None
        self._set_tactic(configured.tactic, configured.variables)

    def show_turns(self, turns: Sequence[Turn]) -> None:
        taken = [(turn.number, each) for turn in turns for each in turn.transitions]
        self._came_from = taken[-1][1].source if taken else ""
        self.log_feed.replace(block for turn in turns for block in _logged(turn))
        self._path = turns[-1].path
        self._set_tactic(turns[-1].tactic, turns[-1].variables)

    def add_turn(self, turn: Turn) -> None:
        self.log_feed.set_live(None)
        for transition in turn.transitions:
            self._came_from = transition.source
        for block in _logged(turn):
            self.log_feed.add(block)
        self._path = turn.path
        self._set_tactic(turn.tactic, turn.variables)

    def forced(self, number: int, transition: Transition) -> None:
        self.log_feed.set_live(_transition(number, transition))
        self._set_tactic(transition.target, self._variables)

    def _set_tactic(self, tactic: str, variables: Mapping[str, object]) -> None:
        self.tactic, self._variables = tactic, variables
        self.call_later(self.draw)

    @on(Resize)
    def draw(self) -> None:
        now = (self.tactic, self._variables, self._path, self.size)
        if now == self._drawn or not self._agent:
            return
        self._drawn, playbook, (width, height) = now, self.playbook, self.size
        is_new, self._fitted = self._fitted != (playbook, self.size), (playbook, self.size)
        if playbook is None:
            self.tree_feed.display = False
            self._machine.update(styled(f"The {self._agent} agent follows no playbook.", MUTED))
            return
        tactic = self.tactic if self.tactic in playbook.states else playbook.start
        roomy = height >= _ROOM_FOR_A_TREE * (1 + bool(self.edits))
        tree = tree_lines(playbook, tactic, self._path, roomy=roomy)
        self.tree_feed.set_class(roomy, "-whole")
        shown = [*self._diagram(tactic, self._came_from, width, height // 4 * (height >= 9))]
        if height - len(shown) - len(playbook.states) >= _ROOM_BESIDE_STATE_ROWS + 10 * bool(
            tree or self.edits
        ):
            shown += self._rows(tactic, width)
        shown += [
            styled(f"{name} ", MUTED) + styled(value or "–")
            for name, value in self._variables.items()
        ]
        # Given the room, what lies below keeps still from turn to turn.
        update_in_place(self._machine, lines(shown), shrinks=is_new or not roomy)
        self.tree_feed.display = bool(tree)
        if tree:
            self.tree_feed.replace(tree, top=self.tree_feed.scroll_y)


def _logged(turn: Turn) -> Iterator[Block]:
    yield from (_transition(turn.number, each) for each in turn.transitions)
    for remark in (each for each in turn.remarks if each.kind == DISAGREEMENT):
        yield styled(f"{turn.number} ", MUTED) + styled(f"≠ {remark.text}", WARN)


def _transition(number: int, transition: Transition) -> Block:
    def block(width: int) -> Content:
        way, by = f"{transition.source} → {transition.target}", transition.by
        heading = spread(styled(f"{number} ", MUTED) + styled(way, "bold"), who(by), width)
        reason = transition.reason if transition.reason and by == "model" else transition.condition
        return lines([heading, None if by == "human" else styled(reason, MUTED)])

    return block
