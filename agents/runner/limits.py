"""When a run has gone far enough. Each reason is given once, so that a person can play on."""

import math
import time

from kibitz.agents.runner.plan import Plan
from kibitz.saves.turn import Turn

_ENDINGS = {"victory": "the game is won", "defeat": "the game is lost", "tie": "the game is a tie"}


class Limits:
    def __init__(self, plan: Plan) -> None:
        self.turns_left = math.inf if plan.turns is None else plan.turns
        self._deadline = time.monotonic() + (math.inf if plan.seconds is None else plan.seconds)
        self._won = 0
        self._open_ended = plan.turns is None and plan.seconds is None

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def reached(
        self, head: Turn, *, more_commands: bool, spent: bool = False, over: bool = False
    ) -> str:
        """`spent` is said of the scout's steps, which end a run that has no other limit.

        A game that is `over` cannot be played on, so that reason is given every time.
        """
        if over:
            return _ENDINGS.get(head.outcome, "the game is over")
        if self.turns_left <= 0:
            self.turns_left = math.inf
            return "the turns are played"
        if self.seconds_left <= 0:
            self._deadline = math.inf
            return "the time is up"
        if head.done and head.outcome == "victory" and not more_commands and self._won != head.id:
            self._won = head.id
            return "the game is won"
        if spent and self._open_ended and not more_commands:
            self._open_ended = False
            return "the scout's steps are spent"
        return ""
