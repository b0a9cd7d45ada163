"""One scout at a time: an observer if there is one, else a probe."""

from sc2.position import Point2

from kibitz.games.starcraft.bot.commands import MOVE
from kibitz.games.starcraft.bot.sites import Sites
from kibitz.games.starcraft.bot.view import View
from kibitz.games.starcraft.bot.workers import Workers
from kibitz.games.starcraft.report import MINUTE

_LONGEST_TRIP = 2 * MINUTE
_THERE = 6


class Scouting:
    def __init__(self, view: View, sites: Sites, workers: Workers) -> None:
        self._view, self._sites, self._workers = view, sites, workers
        self._stops: list[Point2] = []
        self._began = 0

    @property
    def is_out(self) -> bool:
        return bool(self._stops)

    def order(self) -> None:
        view, starts = self._view, self._view.enemy_starts
        natural, *others = sorted(self._sites.bases, key=starts[0].distance_to)[1:3] or starts
        front = natural.towards(view.middle, 8)
        self._stops, self._began = [front, *starts, natural, *others], view.loop

    def work(self) -> None:
        view, away = self._view, self._workers.away
        if not self._stops:
            return
        if not away:
            observers = view.ready("observer")
            chosen = observers[0] if observers else self._workers.spare_one(self._stops[0])
            away.update([chosen.tag] if chosen else [])
        scouts = [unit for unit in view.units if unit.tag in away]
        if scouts and scouts[0].distance_to(self._stops[0]) < _THERE:
            self._stops.pop(0)
        if scouts and self._stops and view.loop - self._began < _LONGEST_TRIP:
            view.commands.move(scouts, MOVE, self._stops[0])
        else:
            view.commands.move(scouts, MOVE, self._sites.rally)
            self._stops.clear()
            away.clear()
