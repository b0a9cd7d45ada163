"""One scout at a time: an observer if there is one, else a probe."""

from sc2.position import Point2

from kibitz.games.starcraft.bot.ai import Bot
from kibitz.games.starcraft.bot.commands import MOVE
from kibitz.games.starcraft.bot.placement import Placement
from kibitz.games.starcraft.bot.workers import Workers
from kibitz.games.starcraft.report import MINUTE

_LONGEST_TRIP = 2 * MINUTE
_THERE = 6


class Scouting:
    def __init__(self, bot: Bot, placement: Placement, workers: Workers) -> None:
        self._bot, self._placement, self._workers = bot, placement, workers
        self._stops: list[Point2] = []
        self._began = 0

    @property
    def is_out(self) -> bool:
        return bool(self._stops)

    def order(self) -> None:
        bot, starts = self._bot, self._bot.enemy_starts
        natural, *others = sorted(self._placement.bases, key=starts[0].distance_to)[1:3] or starts
        front = natural.towards(bot.map_center, 8)
        self._stops, self._began = [front, *starts, natural, *others], bot.loop

    def act(self) -> None:
        bot, away = self._bot, self._workers.away
        if not self._stops:
            return
        if not away:
            observers = bot.ready("observer")
            chosen = observers[0] if observers else self._workers.free_worker(self._stops[0])
            away.update([chosen.tag] if chosen else [])
        scouts = [unit for unit in bot.units if unit.tag in away]
        if scouts and scouts[0].distance_to(self._stops[0]) < _THERE:
            self._stops.pop(0)
        if scouts and self._stops and bot.loop - self._began < _LONGEST_TRIP:
            bot.commands.move(scouts, MOVE, self._stops[0])
        else:
            bot.commands.move(scouts, MOVE, self._placement.rally)
            self._stops.clear()
            away.clear()
