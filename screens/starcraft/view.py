"""A match on the screen: resources, minimap, forces, plots and the transcript."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from kibitz.games.protocol import GameInfo, Observation
from kibitz.games.starcraft.report import Report
from kibitz.saves.turn import Remark, Turn
from kibitz.screens.starcraft.gauges import Gauge, forces, plots, resources
from kibitz.screens.starcraft.minimap import Minimap
from kibitz.screens.starcraft.transcript import Transcript

_ROOM_FOR_PLOTS = 30


class MatchView(Vertical):
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text(encoding="utf-8")
    SCOPED_CSS = False

    def __init__(self, game: GameInfo) -> None:
        super().__init__(id="match")
        self.transcript = Transcript()
        self._minimap = Minimap(game.scenery.get("terrain", []))
        self._resources = Gauge("resources", resources)
        self._map = Gauge("minimap", self._minimap.draw)
        self._forces = Gauge("forces", forces)
        self._plots = Gauge("plots", plots)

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
        for gauge in self.query(Gauge):
            gauge.show(report)

    def show_turns(self, turns: Sequence[Turn]) -> None:
        self.transcript.show_turns(turns)
        self._show(turns[-1].observation["state"])

    def add_turn(self, turn: Turn) -> None:
        self.transcript.add_turn(turn)
        self._show(turn.observation["state"])

    def add_remark(self, remark: Remark) -> None:
        self.transcript.add_remark(remark)

    def show_live(self, observation: Observation) -> None:
        self._show(observation.state)
        self.transcript.show_live(observation.state)
