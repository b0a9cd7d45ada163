"""Keeping the probes at work: two to a patch, three to a geyser, and one scout at a time."""

from sc2.position import Point2
from sc2.unit import Unit

from kibitz.games.starcraft.bot.ai import GATHER, MOVE, Bot, orders_of
from kibitz.games.starcraft.bot.placement import Placement
from kibitz.games.starcraft.report import MINUTE

_HARVESTING = (298, 299, 3666, 3667)
_TOO_MUCH_GAS, _ENOUGH_GAS = 450, 250
_LEAST_MINERS = 10
_BASE_RADIUS = 10
_LONGEST_TRIP, _THERE = 2 * MINUTE, 6


class Workers:
    def __init__(self, bot: Bot, placement: Placement) -> None:
        self._bot, self._placement = bot, placement
        self._gas_wanted = True
        self.away: set[int] = set()
        """The scout: an observer if there is one, else a probe."""
        self.stops: list[Point2] = []
        """Where the scout has yet to go."""
        self._began = 0

    def places(self) -> int:
        bot = self._bot
        return sum(each.ideal_harvesters for each in bot.own["nexus"] + bot.own["assimilator"])

    def _heading_for(self, tags: set[int]) -> list[Unit]:
        return [
            worker
            for worker in self._bot.own["probe"]
            for orders in [orders_of(worker)]
            if len(orders) == 1 and orders[0].ability_id in _HARVESTING
            if orders[0].target_unit_tag in tags and worker.tag not in self._bot.busy
        ]

    def _idle(self) -> list[Unit]:
        taken = self.away | self._bot.busy
        return [u for u in self._bot.own["probe"] if not orders_of(u) and u.tag not in taken]

    def free_worker(self, near: Point2) -> Unit | None:
        """One that carries nothing, and is not on gas, if there is such a one."""
        bot = self._bot
        others = {each.tag for each in bot.own["nexus"] + bot.own["assimilator"]}
        free = self._idle() + self._heading_for(bot.mineral_field.tags)
        free = free or self._heading_for(others)
        return min(free, key=lambda worker: worker.distance_to(near), default=None)

    def act(self) -> None:
        if self.stops:
            self._scout()
        self._harvest()

    def send_scout(self) -> None:
        bot, starts = self._bot, self._bot.enemy_starts
        natural, *others = sorted(self._placement.bases, key=starts[0].distance_to)[1:3] or starts
        front = self._placement.front_of(natural)
        self.stops, self._began = [front, *starts, natural, *others], bot.loop

    def _scout(self) -> None:
        bot, away = self._bot, self.away
        if not away:
            observers = bot.ready("observer")
            chosen = observers[0] if observers else self.free_worker(self.stops[0])
            away.update([chosen.tag] if chosen else [])
        scouts = [unit for unit in bot.units if unit.tag in away]
        if scouts and scouts[0].distance_to(self.stops[0]) < _THERE:
            self.stops.pop(0)
        if scouts and self.stops and bot.loop - self._began < _LONGEST_TRIP:
            bot.move(scouts, MOVE, self.stops[0])
        else:
            bot.move(scouts, MOVE, self._placement.rally)
            self.stops.clear()
            away.clear()

    def _harvest(self) -> None:
        bot = self._bot
        limit = _TOO_MUCH_GAS if self._gas_wanted else _ENOUGH_GAS
        self._gas_wanted = bot.vespene < max(limit, bot.minerals)
        homes = [nexus for nexus in bot.ready("nexus") if nexus.ideal_harvesters]
        miners = sum(nexus.assigned_harvesters for nexus in homes)
        spare, short = self._idle(), []
        for geyser in bot.ready("assimilator"):
            ideal = geyser.ideal_harvesters
            wanted = ideal if self._gas_wanted else min(1, ideal)
            if geyser.assigned_harvesters > wanted:
                spare += self._heading_for({geyser.tag})[:1]
            elif geyser.assigned_harvesters < wanted and (miners >= _LEAST_MINERS or not homes):
                short.append(geyser)
        for geyser in short:
            if worker := spare.pop() if spare else self.free_worker(geyser.position):
                bot.command([worker], GATHER, geyser, "gathering")
        surplus = {nexus: nexus.surplus_harvesters for nexus in homes}
        if not spare and min(surplus.values(), default=0) < 0 < max(surplus.values()):
            fullest = max(homes, key=surplus.__getitem__)
            patches = bot.mineral_field.closer_than(_BASE_RADIUS, fullest)
            spare = self._heading_for(patches.tags)[:1]
        for worker in spare if bot.mineral_field and bot.ready("nexus") else ():
            home = min(
                homes, key=lambda n: (max(surplus[n], -1), n.distance_to(worker)), default=None
            )
            patch = bot.mineral_field.closest_to(home or worker)
            bot.command([worker], GATHER, patch, "gathering")
            if home:
                surplus[home] += 1
