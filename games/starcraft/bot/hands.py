"""Carries out orders, and does unasked what needs no decision."""

from collections import Counter

from s2clientprotocol import sc2api_pb2 as api
from sc2.unit import Unit

from kibitz.games.starcraft.bot.army import Army
from kibitz.games.starcraft.bot.commands import Commands
from kibitz.games.starcraft.bot.intel import Intel
from kibitz.games.starcraft.bot.journal import Journal
from kibitz.games.starcraft.bot.radar import Radar
from kibitz.games.starcraft.bot.scouting import Scouting
from kibitz.games.starcraft.bot.sites import Sites
from kibitz.games.starcraft.bot.tech import Item
from kibitz.games.starcraft.bot.view import View
from kibitz.games.starcraft.bot.workers import Workers
from kibitz.games.starcraft.bot.works import Works
from kibitz.games.starcraft.names import BUILDINGS, UNITS
from kibitz.games.starcraft.orders import NOTHING, Order
from kibitz.games.starcraft.report import SAMPLE_LOOPS, Report

USUAL_WORKER_LIMIT = 66
_MOST_SUPPLY = 200
_PYLON_SUPPLY = 8
_BASE_WORKERS = 16
_PRODUCERS = ("gateway", "robotics facility", "stargate")


class Hands:
    def __init__(self, view: View, rules: api.ResponseData) -> None:
        self._view = view
        self.journal = Journal(view)
        self.radar = Radar(view)
        self.sites = Sites(view)
        self._workers = Workers(view)
        self._works = Works(view, rules, self.sites, self._workers, self.journal)
        self._intel = Intel(view, self.journal)
        self._army = Army(view, self.sites, self._intel, self.journal)
        self._scouting = Scouting(view, self.sites, self._workers)
        self._priority, self._worker_limit = "", USUAL_WORKER_LIMIT
        self._boosts: list[str] = []
        self._series: list[tuple[int, int, int, int]] = []

    def take_in(self) -> None:
        """After each observation."""
        view, score = self._view, self._view.state.score
        self.journal.take_in()
        self._army.take_in()
        self._intel.take_in(self._army.centre)
        self._works.take_in()
        if view.loop >= len(self._series) * SAMPLE_LOOPS:
            rates = round(score.collection_rate_minerals), round(score.collection_rate_vespene)
            self._series.append((self._army.supply, self._intel.supply, *rates))

    def obey(self, order: Order) -> None:
        """It has been checked."""
        if order.product:
            self._works.add(order.product, order.count)
        elif order.verb in ("attack", "defend", "retreat"):
            self._army.order(order.verb, order.what)
        elif order.verb == "chrono":
            self._boosts.append(order.what)
        elif order.verb == "scout":
            self._scouting.order()
        elif order.verb == "prioritize":
            self._priority = "" if order.what == NOTHING else order.what
        elif order.verb == "workers":
            self._worker_limit = order.count

    async def work(self) -> None:
        """Before each step."""
        view, works = self._view, self._works
        view.commands = Commands()
        for item in await self._chores(works.making()):
            if not item.fits(*works.spare()):
                break
            works.add(item.name)
        await works.work()
        if self._boosts:
            works.boost(self._boosts)
            self._boosts = []
        self._scouting.work()
        self._workers.work()
        self._army.work(self._workers.away)
        for what, why in await view.commands.send(view.connection):
            self.journal.reject(what, why)

    async def _chores(self, making: Counter[str]) -> list[Item]:
        """A pylon ahead of the need, a probe while there is work for one, and the priority unit."""
        view, works = self._view, self._works
        pylon, probe = works.next_of("pylon"), works.next_of("probe")
        chores = []
        if pylon and not works.lacks(pylon) and self._wants_pylon(making["pylon"]):
            chores.append(pylon)
        coming = _BASE_WORKERS * making["nexus"] + 3 * making["assimilator"]
        wanted = min(self._workers.places() + coming + 2, self._worker_limit)
        wants_probe = view.supply_workers + making["probe"] < wanted
        if probe and wants_probe and await works.is_free_for(probe):
            chores.append(probe)
        if priority := await self._awaited(making):
            chores.append(priority)
        return chores

    def _wants_pylon(self, coming: int) -> bool:
        view = self._view
        producers = sum(len(view.ready(each)) for each in _PRODUCERS)
        ahead = 1 + len(view.ready("nexus")) + 2.5 * producers
        cap = view.supply_cap + _PYLON_SUPPLY * coming
        short = cap < _MOST_SUPPLY and self._works.spare()[2] + _PYLON_SUPPLY * coming < ahead
        return short or (self._works.needs_power and not coming)

    async def _awaited(self, making: Counter[str]) -> Item | None:
        """The priority unit, if none is being made and only money is in the way."""
        view, item = self._view, self._works.next_of(self._priority)
        if item is None or making[item.name] or item.supply > self._works.spare()[2]:
            return None
        if item.name == "mothership" and view.own[item.name]:
            return None
        gas_comes = item.gas <= view.vespene or view.state.score.collection_rate_vespene
        return item if gas_comes and await self._works.is_free_for(item) else None

    async def report(self, interval: int) -> Report:
        view, works, journal, score = self._view, self._works, self.journal, self._view.state.score
        (minerals, gas, supply), making = works.spare(), works.making()
        mining = [n for n in view.ready("nexus") if view.mineral_field.closer_than(10, n)]
        army = [u for u in view.units.tags_not_in(view.workers.tags) if view.supply_of([u])]
        return Report(
            loop=view.loop,
            minerals=max(minerals, 0),
            gas=max(gas, 0),
            mineral_rate=round(score.collection_rate_minerals),
            gas_rate=round(score.collection_rate_vespene),
            supply_used=int(view.supply_cap) - supply,
            supply_cap=int(view.supply_cap),
            workers=int(view.supply_workers),
            worker_places=self._workers.places() or sum(t.ideal_harvesters for t in view.townhalls),
            worker_limit=self._worker_limit,
            bases=making["nexus"] + len(mining),
            buildings=self._counts(view.structures),
            making=dict(making),
            upgrades=dict(works.upgrades),
            army=self._counts(army),
            army_supply=self._army.supply,
            stance=self._army.stance,
            target=self._army.target,
            priority=self._priority,
            saving=await self._awaited(making) is not None,
            boosts=len(works.boosts()) - len(self._boosts),
            boostable=list(dict.fromkeys(map(view.name_of, works.boostable()))),
            scouting=self._scouting.is_out,
            enemy=self._intel.enemy(),
            events=journal.events,
            alarms=journal.alarms.copy(),
            made=dict(journal.made),
            advanced_share=journal.advanced_share,
            destroyed=round(score.killed_value_units + score.killed_value_structures),
            lost=journal.lost,
            rejected=journal.rejected,
            series=self._series.copy(),
            marks=self.radar.marks(self._intel),
            lit=self.radar.lit(),
            offers=works.offers(),
            makers=await works.capacity(interval),
        )

    def _counts(self, units: list[Unit]) -> dict[str, int]:
        known = [*BUILDINGS, *UNITS]
        names = (self._view.name_of(unit) for unit in units if unit.is_ready)
        merged = ("gateway" if name == "warp gate" else name for name in names)
        ordered = sorted(
            merged, key=lambda name: (known.index(name) if name in known else 99, name)
        )
        return dict(Counter(ordered))
