"""A match on the screen: resources, minimap, forces, plots and the transcript."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import msgspec
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from kibitz.games.protocol import GameInfo, Observation
from kibitz.games.starcraft.report import Report
from kibitz.saves.turn import Turn
from kibitz.screens.feed import Block
from kibitz.screens.panes.game_view import (
    BRANCH_STARTS,
    Gauge,
    LoggedView,
    TurnLog,
    has_remark,
    unusual_player,
)
from kibitz.screens.starcraft.gauges import forces, plots, resources
from kibitz.screens.starcraft.minimap import Minimap
from kibitz.screens.text import BAD, GOOD, LIT, MUTED, WARN, joined, lines, styled

_ROOM_FOR_PLOTS = 30
_OUTCOMES = {"victory": ("★ Victory", GOOD), "defeat": ("✝ Defeat", BAD), "tie": ("= A tie", WARN)}
_WHERE = {True: "in the practice arena", False: "against StarCraft II's AI"}


class Transcript(TurnLog):
    """Each decision's orders, and what happened after them."""

    def show_live(self, state: Mapping[str, Any]) -> None:
        said = [*_events(state), *self.pending_hints]
        self.set_live(lines(said) if said else None)

    def blocks(self, turn: Turn, before: Turn | None) -> list[Block]:
        state, place = turn.observation["state"], turn.observation["place"]
        when = (turn.seen or {}).get("place") or (before or turn).observation["place"]
        if turn.number == 0:
            return [styled(f"A match at level {state['level']}, {_WHERE[state['arena']]}.", MUTED)]
        blocks: list[Block] = [*self.hints(turn.remarks)]
        if has_remark(turn, "rewind"):
            blocks.append(lambda width: styled(f"{BRANCH_STARTS} ".ljust(width, "┄"), WARN))
        orders = joined((_order(action, turn.by) for action in turn.actions), "; ")
        blocks.append(joined([styled(when, MUTED), unusual_player(turn), orders], " "))
        refusals = [
            each.text for each in turn.remarks if each.kind in ("refused", "invalid", "partial")
        ]
        blocks += [styled(f"  {note}", f"italic {WARN}") for note in (*refusals, *state["notes"])]
        if not turn.observation["refused"]:
            blocks += _events(state)
        if turn.outcome in _OUTCOMES:
            words, style = _OUTCOMES[turn.outcome]
            where = f"at {place}, {_WHERE[state['arena']]}, level {state['level']}"
            blocks.append(styled(f"{words} {where}", f"bold {style}"))
        return blocks


def _order(action: Mapping[str, Any], by: str) -> Content:
    """The model's own orders, and a brief's, stand out from the tree's."""
    if by == "human":
        return styled(action["text"] or "wait", f"bold {LIT}")
    if action["args"].get("by") == "order":
        return styled(action["text"], LIT)
    own = action["args"].get("by") == "model"
    return styled(action["text"], "bold" if own else MUTED if action["kind"] == "wait" else "")


def _events(state: Mapping[str, Any]) -> list[Content]:
    told = [event for event in state["events"] if not event.startswith("The match ends")]
    return [styled(f"  {each}", BAD if each in state["alarms"] else MUTED) for each in told]


class MatchView(LoggedView):
    DEFAULT_CSS = """
    MatchView { height: 1fr; }
    MatchView Gauge { text-wrap: nowrap; text-overflow: clip; }
    MatchView #resources { height: 1; }
    MatchView #minimap, MatchView #forces { width: 1fr; height: 100%; }
    """
    transcript: Transcript

    def __init__(self, game: GameInfo) -> None:
        super().__init__()
        self.transcript = Transcript()
        self._minimap = Minimap(game.scenery.get("terrain", []))
        self._resources, self._map = Gauge(id="resources"), Gauge(id="minimap")
        self._forces, self._plots = Gauge(id="forces"), Gauge(id="plots")

    def compose(self) -> ComposeResult:
        yield self._resources
        yield Horizontal(self._map, self._forces, id="field")
        yield self._plots
        yield self.transcript

    def on_resize(self) -> None:
        width, height = self.size
        rows = max(3, min(height * 9 // 20, width * 3 // 11, 28))
        columns, _ = self._minimap.fit(rows * 2, rows)
        self.query_one("#field").styles.height = rows
        self._map.styles.width = columns + 1
        self._plots.styles.height = height // 6 + 2 if height >= _ROOM_FOR_PLOTS else 2

    def _show(self, state: Mapping[str, Any]) -> None:
        report = msgspec.convert(state, Report)
        self._resources.show(partial(resources, report))
        self._map.show(partial(self._minimap.draw, report))
        self._forces.show(partial(forces, report))
        self._plots.show(partial(plots, report))

    def show_state_after(self, turn: Turn) -> None:
        self._show(turn.observation["state"])

    def show_live(self, observation: Observation) -> None:
        self._show(observation.state)
        self.transcript.show_live(observation.state)
