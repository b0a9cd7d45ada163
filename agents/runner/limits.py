"""When a run has gone far enough. Each reason is given once, so that a person can play on."""

import math
import time

from kibitz.agents.runner.plan import Plan
from kibitz.saves.turn import Turn


class Limits:
    def __init__(self, plan: Plan) -> None:
        self.turns_left = math.inf if plan.turns is None else plan.turns
        self._deadline = time.monotonic() + (math.inf if plan.seconds is None else plan.seconds)
        self._won = 0

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def reached(self, head: Turn, *, more_commands: bool) -> str:
        if self.turns_left <= 0:
            self.turns_left = math.inf
            return "the turns are played"
        if self.seconds_left <= 0:
            self._deadline = math.inf
            return "the time is up"
        if head.done and head.outcome == "victory" and not more_commands and self._won != head.id:
            self._won = head.id
            return "the game is won"
        return ""
