"""The production queue. Orders wait here, paid for, until a building or a worker is free."""

from collections import Counter
from dataclasses import dataclass
from itertools import filterfalse

from sc2.unit import Unit

from kibitz.games.starcraft.bot.ai import CHRONO, Bot, orders_of, result_in_words
from kibitz.games.starcraft.bot.event_log import EventLog
from kibitz.games.starcraft.bot.placement import Placement
from kibitz.games.starcraft.bot.tech import TEMPLAR, Item, tech_tree
from kibitz.games.starcraft.bot.warp_gates import WarpGates
from kibitz.games.starcraft.bot.workers import Workers
from kibitz.games.starcraft.names import BUILDINGS
from kibitz.games.starcraft.report import MINUTE, Maker, Offer

STEP = 16
_QUEUE = 5
_BOOST_ENERGY, _BOOSTED = 50, 281
_GIVES_UP_AFTER = MINUTE
_UNPOWERED = ("nexus", "pylon", "assimilator")
_BOOST_ORDER = ("robotics facility", "stargate", "forge", "twilight council", "robotics bay")
_LAST_TO_BOOST = ("cybernetics core", "nexus", "gateway")


@dataclass(eq=False)
class Job:
    item: Item
    since: int
    """The loop at which it last had good reason to wait."""


class Production:
    def __init__(self, bot: Bot, placement: Placement, workers: Workers, log: EventLog) -> None:
        self._bot, self._placement, self._workers, self._log = bot, placement, workers, log
        self._tree = tech_tree(bot.rules)
        self._by_ability = {item.ability: item for items in self._tree.values() for item in items}
        self._warped = [item for item in self._by_ability.values() if item.warp_ability]
        self._gates = WarpGates(bot)
        self.upgrades: Counter[str] = Counter()
        self.jobs: list[Job] = []
        self.needs_power = False

    def update(self) -> None:
        bot = self._bot
        for error in bot.state.action_errors:
            item = self._by_ability.get(error.ability_id)
            what, why = item.name if item else "moving", result_in_words(error.result)
            self._log.add(f"A command failed ({what}): {why}.")
        if len(bot.researched) != self.upgrades.total():
            items = (item for levels in self._tree.values() for item in levels)
            upgrades = Counter(item.name for item in items if self._is_researched(item))
            for name in upgrades - self.upgrades:
                self._log.add(f"Researched {name}.")
            self.upgrades = upgrades

    def _is_researched(self, item: Item) -> bool:
        return bool(item.upgrade) and item.upgrade in self._bot.researched

    def next_of(self, name: str) -> Item | None:
        return next(filterfalse(self._is_researched, self._tree.get(name, ())), None)

    def add(self, name: str, count: int = 1) -> None:
        item = self.next_of(name)
        assert item is not None
        self.jobs += [Job(item, self._bot.loop) for _ in range(count)]

    def spare(self) -> tuple[int, int, int]:
        """Minerals, gas and supply that no waiting order claims."""
        bot, items = self._bot, [job.item for job in self.jobs]
        return (
            bot.minerals - sum(item.minerals for item in items),
            bot.vespene - sum(item.gas for item in items),
            int(bot.supply_left) - sum(item.supply for item in items),
        )

    def making(self) -> Counter[str]:
        bot, made = self._bot, self._by_ability
        found = Counter(job.item.name for job in self.jobs)
        for name, units in bot.own.items():
            if name in BUILDINGS or name == "probe":
                abilities = (order.ability_id for unit in units for order in orders_of(unit))
                found.update(made[each].name for each in abilities if each in made)
            found[name] += sum(unit.build_progress < 1 for unit in units)
        return +found

    def makers(self, name: str) -> list[Unit]:
        bot = self._bot
        if name == TEMPLAR:
            return bot.ready("high templar") + bot.ready("dark templar")
        return [u for u in bot.ready(name) if name in (*_UNPOWERED, "probe") or u.is_powered]

    def lacks(self, item: Item) -> str:
        if item.needs and not self._bot.ready(item.needs):
            return f"it needs a finished {item.needs}"
        if len(self.makers(item.maker)) < 1 + (item.maker == TEMPLAR):
            if item.maker != TEMPLAR and self._bot.ready(item.maker):
                return f"your {item.maker} has no power"
            return f"it needs a finished {item.maker}"
        if item.name in BUILDINGS and item.name not in _UNPOWERED and not self._bot.ready("pylon"):
            return "it needs a finished pylon"
        return ""

    def offers(self) -> dict[str, Offer]:
        making, waiting = self.making(), Counter(job.item.name for job in self.jobs)
        room = {
            "nexus": len(self._placement.free_bases()) - waiting["nexus"],
            "assimilator": len(self._placement.free_geysers()) - waiting["assimilator"],
            "archon": len(self.makers(TEMPLAR)) // 2 - waiting["archon"],
            "mothership": 1 - making["mothership"] - len(self._bot.own["mothership"]),
        }
        offers = {}
        for name, levels in self._tree.items():
            item = self.next_of(name) or levels[-1]
            price = item.minerals, item.gas, item.supply
            offer = offers[name] = Offer(*price, item.maker, item.needs, self.lacks(item))
            offer.most = 1 if item.upgrade else room.get(name, offer.most)
            if item.upgrade and making[name]:
                offer.lacks = "it is being researched"
            elif self._is_researched(item):
                offer.lacks = "it is researched already"
        return offers

    def _loops_left(self, unit: Unit) -> float:
        made = self._by_ability
        return sum(
            (made[order.ability_id].loops if order.ability_id in made else 10 * STEP)
            * (1 - order.progress)
            for order in orders_of(unit)
        )

    async def _free(self, maker: str, within: float) -> list[Unit]:
        """Those that are done with their work in so many loops."""
        bot = self._bot
        units = [unit for unit in self.makers(maker) if self._loops_left(unit) <= within]
        if gates := [unit for unit in units if bot.name_of(unit) == "warp gate"]:
            cooling = await self._gates.cooling(gates, list(filterfalse(self.lacks, self._warped)))
            units = [unit for unit in units if unit.tag not in cooling]
        return units

    async def capacity(self, interval: int) -> dict[str, Maker]:
        waiting = Counter(job.item.maker for job in self.jobs)
        found = {}
        for maker in dict.fromkeys(items[0].maker for items in self._tree.values()):
            if maker in BUILDINGS and (units := self.makers(maker)):
                room = sum(_QUEUE - len(orders_of(unit)) for unit in units)
                idle = len(await self._free(maker, interval))
                found[maker] = Maker(room - waiting[maker], idle - waiting[maker])
        return found

    async def is_free_for(self, item: Item) -> bool:
        waiting = sum(job.item.maker == item.maker for job in self.jobs)
        return not self.lacks(item) and (
            (item.maker == TEMPLAR and not waiting)
            or len(await self._free(item.maker, STEP)) > waiting
        )

    async def act(self) -> None:
        bot = self._bot
        minerals, gas, supply = bot.minerals, bot.vespene, bot.supply_left
        self._placement.claimed.clear()
        self.needs_power = False
        paid = await self._gates.transform(*self.spare()[:2])
        minerals, gas = minerals - paid[0], gas - paid[1]
        for job in self.jobs.copy():
            item, why = job.item, self.lacks(job.item)
            if not why and not item.fits(minerals, gas, supply):
                why = "it can no longer be afforded"
            why = why or await self._begin(job)
            if not why:
                self.jobs.remove(job)
                minerals -= item.minerals
                gas -= item.gas
                supply -= item.supply
            elif bot.loop - job.since > _GIVES_UP_AFTER:
                self.jobs.remove(job)
                self._log.add(f"Gave up on the {item.name}: {why}.")

    async def _begin(self, job: Job) -> str:
        """Says why, if it cannot."""
        item, bot = job.item, self._bot
        if item.maker == TEMPLAR:
            pair = [unit for unit in self.makers(TEMPLAR) if unit.tag not in bot.busy][:2]
            bot.command(pair * (len(pair) == 2), item.ability, None, item.name)
            return "" if len(pair) == 2 else "it needs two templar"
        if item.maker == "probe":
            site = await self._placement.find(item.name, item.ability)
            if site is None and item.name not in _UNPOWERED:
                self.needs_power |= self._placement.a_pylon_would_make_room()
            builder = site and self._workers.free_worker(site.position)
            bot.command([builder] if builder else [], item.ability, site, item.name)
            return "" if builder else "no worker is free" if site else "there is no place for it"
        # A gateway that always has a queue would never turn into a warp gate.
        turning = item.maker == "gateway" and "WarpGateResearch" in bot.researched
        idle = await self._free(item.maker, 0 if turning else STEP)
        free = [unit for unit in idle if unit.tag not in bot.busy]
        if not free:
            job.since = bot.loop
            return f"every {item.maker} is busy"
        if bot.name_of(free[-1]) != "warp gate":
            bot.command(free[-1:], item.ability, None, item.name)
        elif place := await self._placement.warp_site(item.warp_ability):
            bot.command(free[-1:], item.warp_ability, place, item.name)
        else:
            return "there is no place to warp it in"
        return ""

    def boosts(self) -> list[Unit]:
        """Each Nexus, once for each boost that it has the energy for."""
        return [n for n in self._bot.ready("nexus") for _ in range(int(n.energy // _BOOST_ENERGY))]

    def boostable(self) -> list[Unit]:
        """The most worthwhile first."""
        # The real client also shows orders on cannons, batteries and, since a patch, assimilators.
        makers = {item.maker for item in self._by_ability.values()}
        others = [n for n in BUILDINGS if n in makers and n not in (*_BOOST_ORDER, *_LAST_TO_BOOST)]
        return [
            unit
            for name in (*_BOOST_ORDER, *others, *_LAST_TO_BOOST)
            for unit in self.makers(name)
            if orders_of(unit) and _BOOSTED not in unit._proto.buff_ids
        ]

    def boost(self, names: list[str]) -> None:
        bot, targets = self._bot, self.boostable()
        for name, nexus in zip(names, self.boosts(), strict=False):
            if target := next((u for u in targets if name in ("", bot.name_of(u))), None):
                targets.remove(target)
                bot.command([nexus], CHRONO, target, "chrono boost")
