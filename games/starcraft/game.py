"""A match as a `Game`. A turn gives orders, and the match runs until the next decision is due."""

import base64
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import msgspec

from kibitz.games.errors import BadGame
from kibitz.games.protocol import Action, GameSpec, Legal, Observation
from kibitz.games.starcraft.process import MatchProcess
from kibitz.games.starcraft.report import OrderResults, Report, clock
from kibitz.games.starcraft.rules import ARENA, MatchRules
from kibitz.games.starcraft.summary import summary
from kibitz.games.starcraft.validation import OrderValidator

_UNSTORED = ("offers", "makers")


class StarCraft:
    recording_suffix = ".SC2Replay"

    def __init__(self, spec: GameSpec) -> None:
        self.rules = MatchRules.of(spec.options, spec.source)
        self.info = self.rules.describe(spec.source)
        if spec.fingerprint not in ("", self.info.fingerprint):
            rule = "A match goes on where it began: in the practice arena, or in StarCraft II."
            raise BadGame("That is another game", rule)
        self._spec, self._process = spec, MatchProcess(spec.source)
        self._start()

    def _start(self) -> None:
        spec = self._spec
        answer = self._ask("start", rules=asdict(self.rules), seed=spec.seed, edition=spec.edition)
        played = replace(self.rules, map=answer["map"])
        self.info = replace(played.describe(self._spec.source), scenery=answer["scenery"])
        self._running, self._at_start = False, True
        self._take(answer)

    def _ask(self, do: str, **arguments: Any) -> dict[str, Any]:
        self._at_start = False
        return self._process.ask(do, **arguments)

    def _take(self, answer: dict[str, Any]) -> Observation:
        report = self.report = msgspec.convert(answer["report"], Report)
        said = self.order_results = msgspec.convert(answer.get("said", {}), OrderResults)
        state = {key: value for key, value in answer["report"].items() if key not in _UNSTORED}
        state.update(notes=said.notes, arena=self._spec.source == ARENA, level=self.rules.level)
        refused = "said" in answer and not said.taken
        now = Observation(
            summary(report, () if refused else said.notes),
            score=report.destroyed,
            moves=report.loop,
            place=clock(report.loop),
            done=bool(report.result),
            outcome=report.result if answer.get("ends") else "",
            state=state,
        )
        if not refused or self.rules.realtime:
            self._now = now
        return replace(now, text="\n".join(said.notes), refused=True) if refused else now

    def observe(self) -> Observation:
        return self._take(self._ask("look")) if self._running else self._now

    def legal(self) -> Legal:
        orders = OrderValidator(self.report).possible()
        actions = tuple(Action(str(order), order.verb) for order in orders)
        return Legal(actions, open_ended=not self.report.result)

    def act(self, actions: Sequence[Action]) -> Observation:
        return self._take(self._ask("act", orders=[action.text for action in actions]))

    def let_run(self) -> bool:
        if self.rules.realtime and not self._running:
            self._ask("run")
            self._running = True
        return self._running

    def wants_a_turn(self) -> bool:
        return self.report.due

    def run_to(self, moves: int) -> None:
        if self.rules.realtime:
            self._take(self._ask("run_to", loop=moves))

    def recording(self) -> bytes:
        return base64.b64decode(self._ask("recording")["data"]) if self._process.is_alive else b""

    def snapshot(self) -> bytes:
        return b""

    def restore(self, snapshot: bytes) -> None:
        if not self._process.is_alive:
            self._process, self._at_start = MatchProcess(self._spec.source), False
        if not self._at_start:
            self._start()

    def close(self) -> None:
        self._process.end()
