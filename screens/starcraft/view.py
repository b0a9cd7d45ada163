"""A match on the screen: resources, minimap, forces, plots and the transcript."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import msgspec
from textual.app import ComposeResult
from textual.containers import Horizontal

from kibitz.games.protocol import GameInfo, Observation
from kibitz.games.starcraft.report import Report
from kibitz.saves.turn import Turn
from kibitz.screens.panes.gauge import Gauge
from kibitz.screens.panes.turn_log import LoggedView
from kibitz.screens.starcraft.gauges import forces, plots, resources
from kibitz.screens.starcraft.minimap import Minimap
from kibitz.screens.starcraft.transcript import Transcript

_ROOM_FOR_PLOTS = 30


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
