"""Carries out orders, and does unasked what needs no decision."""

from collections import Counter

from sc2.unit import Unit

from kibitz.games.starcraft.bot.ai import Bot
from kibitz.games.starcraft.bot.army import Army
from kibitz.games.starcraft.bot.event_log import EventLog
from kibitz.games.starcraft.bot.intel import Intel
from kibitz.games.starcraft.bot.micro import Micro
from kibitz.games.starcraft.bot.minimap import Minimap
from kibitz.games.starcraft.bot.placement import Placement
from kibitz.games.starcraft.bot.production import Production
from kibitz.games.starcraft.bot.tech import Item
from kibitz.games.starcraft.bot.workers import Workers
from kibitz.games.starcraft.micro.spells import NOVA_UNIT
from kibitz.games.starcraft.names import BUILDINGS, UNITS
from kibitz.games.starcraft.orders import NOTHING, Order
from kibitz.games.starcraft.report import SAMPLE_LOOPS, Report
from kibitz.games.starcraft.rules import MICRO_EDITION

_USUAL_WORKER_LIMIT = 66
_MOST_SUPPLY = 200
_PYLON_SUPPLY = 8
_BASE_WORKERS = 16
_PRODUCERS = ("gateway", "robotics facility", "stargate")


class Executor:
    def __init__(self, bot: Bot, edition: int) -> None:
        self._bot = bot
        self.log = EventLog(bot)
        self.minimap = Minimap(bot)
        self.placement = Placement(bot)
        self._workers = Workers(bot, self.placement)
        self._production = Production(bot, self.placement, self._workers, self.log)
        self._intel = Intel(bot, self.log)
        self._army = Army(bot, self.placement, self._intel, self.log)
        self._micro, self._uses_micro = Micro(bot), edition >= MICRO_EDITION
        self._priority, self._worker_limit = "", _USUAL_WORKER_LIMIT
        self._boosts: list[str] = []
        self._series: list[tuple[int, int, int, int]] = []

    def update(self) -> None:
        """After each observation."""
        bot, score = self._bot, self._bot.state.score
        self.log.update()
        self._army.update()
        self._intel.update(self._army.centre)
        self._production.update()
        if bot.loop >= len(self._series) * SAMPLE_LOOPS:
            rates = round(score.collection_rate_minerals), round(score.collection_rate_vespene)
            self._series.append((self._army.supply, self._intel.supply, *rates))

    def execute(self, order: Order) -> None:
        """It has been checked."""
        if order.product:
            self._production.add(order.product, order.count)
        elif order.verb in ("attack", "defend", "retreat"):
            self._army.order(order.verb, order.what)
        elif order.verb == "chrono":
            self._boosts.append(order.what)
        elif order.verb == "scout":
            self._workers.send_scout()
        elif order.verb == "prioritize":
            self._priority = "" if order.what == NOTHING else order.what
        elif order.verb == "workers":
            self._worker_limit = order.count

    async def act(self) -> None:
        """Before each step."""
        bot, production = self._bot, self._production
        for item in await self._automatic_orders(production.making()):
            if not item.fits(*production.spare()):
                break
            production.add(item.name)
        await production.act()
        if self._boosts:
            production.boost(self._boosts)
            self._boosts = []
        self._workers.act()
        if self._uses_micro:
            await self._micro.act(self._army.fighters, retreating=self._army.stance == "retreat")
        self._army.act(self._workers.away)
        for what, why in await bot.send_commands():
            self.log.reject(what, why)
            self._micro.count_refused(what)

    async def _automatic_orders(self, making: Counter[str]) -> list[Item]:
        """A pylon ahead of the need, a probe while there is work for one, and the priority unit."""
        bot, production = self._bot, self._production
        pylon, probe = production.next_of("pylon"), production.next_of("probe")
        items = []
        if pylon and not production.lacks(pylon) and self._wants_pylon(making["pylon"]):
            items.append(pylon)
        coming = _BASE_WORKERS * making["nexus"] + 3 * making["assimilator"]
        wanted = min(self._workers.places() + coming + 2, self._worker_limit)
        wants_probe = bot.supply_workers + making["probe"] < wanted
        if probe and wants_probe and await production.is_free_for(probe):
            items.append(probe)
        if priority := await self._priority_unit(making):
            items.append(priority)
        return items

    def _wants_pylon(self, coming: int) -> bool:
        bot = self._bot
        producers = sum(len(bot.ready(each)) for each in _PRODUCERS)
        ahead = 1 + len(bot.ready("nexus")) + 2.5 * producers
        cap = bot.supply_cap + _PYLON_SUPPLY * coming
        short = cap < _MOST_SUPPLY and self._production.spare()[2] + _PYLON_SUPPLY * coming < ahead
        return short or (self._production.needs_power and not coming)

    async def _priority_unit(self, making: Counter[str]) -> Item | None:
        """The priority unit, if none is being made and only money is in the way."""
        bot, item = self._bot, self._production.next_of(self._priority)
        if item is None or making[item.name] or item.supply > self._production.spare()[2]:
            return None
        if item.name == "mothership" and bot.own[item.name]:
            return None
        gas_comes = item.gas <= bot.vespene or bot.state.score.collection_rate_vespene
        return item if gas_comes and await self._production.is_free_for(item) else None

    async def report(self, interval: int) -> Report:
        bot, production, log, score = self._bot, self._production, self.log, self._bot.state.score
        (minerals, gas, supply), making = production.spare(), production.making()
        mining = [n for n in bot.ready("nexus") if bot.mineral_field.closer_than(10, n)]
        army = [u for u in bot.units.tags_not_in(bot.workers.tags) if bot.supply_of([u])]
        army = [unit for unit in army if bot.name_of(unit) != NOVA_UNIT]
        return Report(
            loop=bot.loop,
            minerals=max(minerals, 0),
            gas=max(gas, 0),
            mineral_rate=round(score.collection_rate_minerals),
            gas_rate=round(score.collection_rate_vespene),
            supply_used=int(bot.supply_cap) - supply,
            supply_cap=int(bot.supply_cap),
            workers=int(bot.supply_workers),
            worker_places=self._workers.places() or sum(t.ideal_harvesters for t in bot.townhalls),
            worker_limit=self._worker_limit,
            bases=making["nexus"] + len(mining),
            buildings=self._counts(bot.structures),
            making=dict(making),
            upgrades=dict(production.upgrades),
            army=self._counts(army),
            army_supply=self._army.supply,
            stance=self._army.stance,
            target=self._army.target,
            priority=self._priority,
            saving=await self._priority_unit(making) is not None,
            boosts=len(production.boosts()) - len(self._boosts),
            boostable=list(dict.fromkeys(map(bot.name_of, production.boostable()))),
            scouting=bool(self._workers.stops),
            enemy=self._intel.enemy(),
            events=log.events,
            alarms=log.alarms.copy(),
            made=dict(log.made),
            cast=dict(self._micro.cast),
            advanced_share=log.advanced_share,
            destroyed=round(score.killed_value_units + score.killed_value_structures),
            lost=log.lost,
            rejected=log.rejected,
            series=self._series.copy(),
            marks=self.minimap.marks(self._intel),
            lit=self.minimap.lit(),
            offers=production.offers(),
            makers=await production.capacity(interval),
        )

    def _counts(self, units: list[Unit]) -> dict[str, int]:
        known = [*BUILDINGS, *UNITS]
        names = (self._bot.name_of(unit) for unit in units if unit.is_ready)
        merged = ("gateway" if name == "warp gate" else name for name in names)
        ordered = sorted(merged, key=lambda n: (known.index(n) if n in known else 99, n))
        return dict(Counter(ordered))
