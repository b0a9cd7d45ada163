"""The playbook's states with the current one lit, its variables, and each transition."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.style import Style
from textual.widgets import Static

from kibitz.agents.runner import events
from kibitz.saves.turn import Transition, Turn
from kibitz.screens.feed import Block, Feed
from kibitz.screens.ink import LIT, MUTED, ink, joined, lines, spread, who

if TYPE_CHECKING:
    from kibitz.agents.playbook.format import Playbook

_ROOMY = 16
"""Rows from which each state gets a line of its own."""


class TacticPane(Vertical):
    BORDER_TITLE = "Tactic"
    ALLOW_MAXIMIZE = True

    def __init__(self) -> None:
        super().__init__(id="tactic", classes="pane")
        self.playbook: Playbook | None = None
        self.tactic = ""
        self._agent = ""
        self._variables: Mapping[str, object] = {}
        self._machine = Static(id="machine", markup=False)
        self._machine.auto_links = False
        self._drawn: object = None
        self.log_feed = Feed(id="transitions")

    def compose(self) -> ComposeResult:
        yield self._machine
        yield self.log_feed

    def configure(self, configured: events.Configured) -> None:
        self.playbook, self._agent = configured.playbook, configured.options.agent
        self.border_subtitle = ink(self.playbook.name if self.playbook else "")
        self._drawn = None
        self._stand(configured.tactic, configured.variables)

    def show_turns(self, turns: Sequence[Turn]) -> None:
        self.log_feed.replace(
            _transition(turn.number, each) for turn in turns for each in turn.transitions
        )
        self._stand(turns[-1].tactic, turns[-1].variables)

    def add_turn(self, turn: Turn) -> None:
        self.log_feed.set_live(None)
        for transition in turn.transitions:
            self.log_feed.add(_transition(turn.number, transition))
        self._stand(turn.tactic, turn.variables)

    def forced(self, number: int, transition: Transition) -> None:
        self.log_feed.set_live(_transition(number, transition))
        self._stand(transition.target, self._variables)

    def _stand(self, tactic: str, variables: Mapping[str, object]) -> None:
        self.tactic, self._variables = tactic, variables
        self.call_later(self._draw)

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        now = (self.tactic, self._variables, self.size)
        if now == self._drawn or not self._agent:
            return
        self._drawn = now
        if self.playbook is None:
            self._machine.update(ink(f"The {self._agent} agent follows no playbook.", MUTED))
            return
        variables = [
            ink(f"{name} ", MUTED) + ink(value or "–") for name, value in self._variables.items()
        ]
        self._machine.update(lines([*self._states(self.playbook), *variables]))

    def _states(self, playbook: "Playbook") -> list[Content]:
        reachable = {way.to for way in playbook.transitions if way.leaves(self.tactic)}
        roomy = self.size.height >= _ROOMY + len(playbook.states) - 5
        widest = max(map(len, playbook.states))
        chips = []
        for at, (name, tactic) in enumerate(playbook.states.items()):
            now = name == self.tactic
            style = f"bold reverse {LIT}" if now else "" if name in reachable else "$foreground 40%"
            if roomy:
                mark = "▶" if now else "→" if name in reachable else " "
                chip = ink(f"{mark} {name:<{widest}} ", style)
                chip += ink(f" {tactic.do}", "" if now else MUTED)
                chip = chip.truncate(self.size.width, ellipsis=True)
            else:
                chip = ink(name, style)
            chips.append(chip.stylize(Style.from_meta({"@click": f"screen.force_tactic({at})"})))
        return [*chips, Content("")] if roomy else [joined(chips, " ")]


def _transition(number: int, transition: Transition) -> Block:
    def block(width: int) -> Content:
        move = ink(f"{number} ", MUTED) + ink(f"{transition.source} → {transition.target}", "bold")
        reason = transition.condition if transition.by == "guard" else transition.reason
        because = ink(reason or transition.condition, MUTED) if transition.by != "human" else None
        return lines([spread(move, who(transition.by), width), because])

    return block
