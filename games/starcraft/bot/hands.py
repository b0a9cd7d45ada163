"""The hands: they carry out orders, and do unasked what needs no decision."""

from collections import Counter

from s2clientprotocol import sc2api_pb2 as api

from kibitz.games.starcraft.bot.army import Army
from kibitz.games.starcraft.bot.commands import Commands, result_in_words
from kibitz.games.starcraft.bot.connection import Connection
from kibitz.games.starcraft.bot.intel import Intel
from kibitz.games.starcraft.bot.journal import Journal
from kibitz.games.starcraft.bot.radar import Radar
from kibitz.games.starcraft.bot.scouting import Scouting
from kibitz.games.starcraft.bot.sites import Sites
from kibitz.games.starcraft.bot.tech import Item, tech_tree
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


class Hands:
    def __init__(self, view: View, connection: Connection, rules: api.ResponseData) -> None:
        self._view, self._connection = view, connection
        self._tree = tech_tree(rules)
        self.journal = Journal(view)
        self.radar = Radar(view)
        self.sites = Sites(view, connection)
        self._workers = Workers(view)
        self._works = Works(view, connection, self._tree, self.sites, self._workers, self.journal)
        self._intel = Intel(view, self.journal)
        self._army = Army(view, self.sites, self._intel, self.journal)
        self._scouting = Scouting(view, self.sites, self._workers)
        self._commands = Commands()
        self._priority, self._worker_limit = "", USUAL_WORKER_LIMIT
        self._boosts: list[str] = []
        self._upgrades: Counter[str] = Counter()
        self._series: list[tuple[int, int, int, int]] = []

    def take_in(self) -> None:
        """After each observation."""
        view, score = self._view, self._view.state.score
        self.journal.take_in()
        self._army.take_in()
        self._intel.take_in(self._army.centre)
        for error in view.state.action_errors:
            items = (item for levels in self._tree.values() for item in levels)
            what = next((item.name for item in items if item.ability == error.ability_id), "moving")
            self.journal.tell(f"A command failed ({what}): {result_in_words(error.result)}.")
        if len(view.researched) != self._upgrades.total():
            items = (item for levels in self._tree.values() for item in levels if item.upgrade)
            upgrades = Counter(item.name for item in items if item.upgrade in view.researched)
            for name in upgrades - self._upgrades:
                self.journal.tell(f"Researched {name}.")
            self._upgrades = upgrades
        if view.loop >= len(self._series) * SAMPLE_LOOPS:
            rates = round(score.collection_rate_minerals), round(score.collection_rate_vespene)
            self._series.append(
                (round(view.supply_of(self._army.fighters)), self._intel.supply, *rates)
            )

    def obey(self, order: Order) -> None:
        """The ledger has allowed it."""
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
        commands, works = self._commands, self._works
        making = works.making()
        for item in await self._chores(making):
            if not works.affords(item):
                break
            works.add(item.name)
        await works.work(commands)
        if self._boosts:
            works.boost(self._boosts, commands)
            self._boosts = []
        self._scouting.work(commands)
        self._workers.work(commands)
        self._army.work(commands, self._workers.away)
        for what, why in await commands.send(self._connection):
            self.journal.reject(what, why)

    async def _chores(self, making: Counter[str]) -> list[Item]:
        """A pylon ahead of the need, a probe while there is work for one, and the priority unit."""
        view, works = self._view, self._works
        pylon, probe = works.next_of("pylon"), works.next_of("probe")
        chores = []
        if pylon and not works.lacks(pylon) and self._wants_pylon(making["pylon"]):
            chores.append(pylon)
        places = (
            self._workers.places() + _BASE_WORKERS * making["nexus"] + 3 * making["assimilator"]
        )
        wants_probe = view.supply_workers + making["probe"] < min(places + 2, self._worker_limit)
        if probe and wants_probe and await works.is_free_for(probe):
            chores.append(probe)
        return [*chores, *filter(None, [await self._awaited(making)])]

    def _wants_pylon(self, coming: int) -> bool:
        view = self._view
        producers = sum(
            len(view.ready(each)) for each in ("gateway", "robotics facility", "stargate")
        )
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
        patches = view.mineral_field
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
            bases=making["nexus"]
            + sum(bool(patches.closer_than(10, n)) for n in view.ready("nexus")),
            buildings=self._counts(structures=True),
            making=dict(making),
            upgrades=dict(self._upgrades),
            army=self._counts(structures=False),
            army_supply=round(view.supply_of(self._army.fighters)),
            stance=self._army.stance,
            target=self._army.target,
            priority=self._priority,
            saving=await self._awaited(making) is not None,
            boosts=works.boosts() - len(self._boosts),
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

    def _counts(self, *, structures: bool) -> dict[str, int]:
        view, known = self._view, [*BUILDINGS, *UNITS]
        units = view.structures if structures else view.units.tags_not_in(view.workers.tags)
        names = (
            view.name_of(u) for u in units if u.is_ready and (structures or view.supply_of([u]))
        )
        merged = ("gateway" if name == "warp gate" else name for name in names)
        return dict(
            Counter(sorted(merged, key=lambda n: (known.index(n) if n in known else 99, n)))
        )
