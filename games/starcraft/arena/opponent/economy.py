"""The opponent's spending: workers, supply, buildings, upgrades and units, in that order."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from random import Random

from kibitz.games.starcraft.arena import mining, terrain
from kibitz.games.starcraft.arena.catalog import (
    ASSIMILATOR,
    KINDS,
    MINERALS,
    MOST_SUPPLY,
    NEXUS,
    PROBE,
    PYLON,
    UPGRADES,
    Ability,
    Kind,
    Upgrade,
)
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.opponent.levels import Build, Level
from kibitz.games.starcraft.arena.terrain import Point, distance
from kibitz.games.starcraft.arena.world import Unit

PRODUCERS = ("Gateway", "RoboticsFacility", "Stargate")
_TOO_MUCH_GAS = 250
_FEW_WORKERS = 17
_SAFE_ARMY = 20
_RESEARCH = ("Charge", "GroundWeapons", "Lance", "GroundArmors")


class Economy:
    def __init__(self, controls: Controls, level: Level, build: Build, rng: Random) -> None:
        self._controls, self._side = controls, controls.side
        self._level, self._build, self._rng = level, build, rng
        self._tempo = rng.uniform(0.9, 1.1)
        start = self._side.start
        self._bases = sorted(terrain.BASES, key=lambda base: terrain.route(*start, base)[1])
        self._have: Counter[str] = Counter()
        self._minerals = self._gas = 0

    def run(self, *, threatened: bool, counter_mix: Mapping[str, float]) -> None:
        """`threatened`: it knows of a larger army than its own. `counter_mix` overrules its mix."""
        side = self._side
        self._take_stock()
        self._keep_supplied()
        army = side.supply_used - self._have["Probe"]
        thin = army < (self._controls.seconds - 90) * self._level.guard / 60
        workers, buildings = self._train_workers, partial(self._build_next, threatened)
        fighters = partial(self._train_army, {**self._build.mix, **counter_mix}, army)
        steps: tuple[Callable[[], None], ...]
        if threatened and self._have["Probe"] >= _FEW_WORKERS:
            steps = (fighters, buildings, workers, self._research)
        elif threatened or thin:
            steps = (workers, fighters, buildings, self._research)
        else:
            steps = (workers, buildings, self._research, fighters)
        for step in steps:
            step()
        self._assign_workers()
        if self._level.alert:
            self._chrono_boost()

    def _take_stock(self) -> None:
        side = self._side
        self._have = Counter(unit.kind.name for unit in side.units)
        self._have.update(o.makes.name for unit in side.units for o in unit.orders if o.makes)
        self._minerals, self._gas = side.minerals, side.gas

    def _affords(self, what: Kind | Upgrade) -> bool:
        """If it cannot, what it has is set aside for it."""
        self._minerals -= what.minerals
        self._gas -= what.gas
        return self._minerals >= 0 and (not what.gas or self._gas >= 0)

    def _is_unlocked(self, what: Kind | Upgrade) -> bool:
        return not what.needs or bool(self._side.ready(what.needs))

    def _idle(self, name: str) -> list[Unit]:
        return [unit for unit in self._side.ready(name) if unit.powered and not unit.orders]

    def _keep_supplied(self) -> None:
        have, producers = self._have, sum(self._have[name] for name in PRODUCERS)
        coming = 8 * have["Pylon"] + 15 * len(self._side.ready("Nexus"))
        needed = min(MOST_SUPPLY, self._side.supply_used + 2 + 2 * producers)
        if coming < needed or not have["Pylon"]:
            self._construct(PYLON)

    def _train_workers(self) -> None:
        have = self._have
        most = min(self._level.workers, 16 * have["Nexus"] + 3 * have["Assimilator"] + 2)
        for nexus in self._idle("Nexus")[: max(0, most - have["Probe"])]:
            if self._affords(PROBE):
                self._controls.command([nexus], PROBE.ability)

    def _build_next(self, threatened: bool) -> None:
        for name, wanted in self._build_order(threatened):
            kind = KINDS[name]
            if wanted and self._is_unlocked(kind):
                self._construct(kind)
                return

    def _build_order(self, threatened: bool) -> Iterator[tuple[str, bool]]:
        """Buildings, the most urgent first, each with whether it is wanted now."""
        level, have, side = self._level, self._have, self._side
        now, bases = self._controls.seconds * self._tempo, len(side.ready("Nexus"))
        producers, workers = sum(have[name] for name in PRODUCERS), have["Probe"]
        second, third = self._build.buildings
        if not side.ready("Pylon"):
            return
        yield "Gateway", producers < min(level.producers, 4 if threatened else 2)
        if threatened and side.supply_used - workers < _SAFE_ARMY and producers >= 4:
            return
        geysers = min(level.geysers, 2 * bases, 1 + max(0, workers - 14) // 8)
        yield "Assimilator", now > 90 and have["Assimilator"] < geysers and side.gas < 100
        yield "CyberneticsCore", level.tech >= 1 and now > 110 and not have["CyberneticsCore"]
        spent = sum(not self._controls.patches(nexus) for nexus in side.ready("Nexus"))
        due = 1 + sum(now >= each for each in level.expansions) + spent
        rich = self._minerals > 150 and not any(map(self._idle, PRODUCERS))
        calm = rich or not threatened
        yield "Nexus", have["Nexus"] < due and calm and self._free_base() is not None
        yield second, level.tech >= 2 and now > 200 and not have[second] and calm
        doubled = second in PRODUCERS and producers >= 5 and have[second] < producers // 3
        enough = min(level.producers, workers // (5 if rich else 8))
        yield second if doubled else "Gateway", producers < enough
        yield "Forge", level.upgrades > 0 and now > 290 and not have["Forge"] and calm
        yield third, level.tech >= 3 and now > 420 and not have[third] and calm
        yield "TwilightCouncil", level.upgrades > 1 and now > 380 and not have["TwilightCouncil"]
        yield "PhotonCannon", level.alert and now > 350 and have["PhotonCannon"] < bases - 1

    def _free_base(self) -> Point | None:
        return next((base for base in self._bases if self._controls.fits(NEXUS, base)), None)

    def _construct(self, kind: Kind) -> None:
        workers = mining.miners(self._side)
        if workers and self._affords(kind) and (site := self._site(kind)):
            place = site.place if isinstance(site, Unit) else site
            worker = min(workers, key=lambda unit: distance(unit.place, place))
            self._controls.command([worker], kind.ability, site)

    def _site(self, kind: Kind) -> Point | Unit | None:
        controls, side = self._controls, self._side
        homes = side.ready("Nexus")
        claimed = [o.point for unit in side.units for o in unit.orders if o.makes and o.point]
        if kind is NEXUS:
            return self._free_base()
        if kind is ASSIMILATOR:
            free = (g for home in homes for g in controls.geysers(home) if g.place not in claimed)
            return next((geyser for geyser in free if controls.fits(kind, geyser.place)), None)
        anchors = homes[:2] if kind is PYLON else side.ready("Pylon")
        reach = 15 if kind is PYLON else 5
        for _ in range(20 * bool(anchors)):
            anchor = self._rng.choice(anchors)
            if kind.weapons:
                anchor = max(anchors, key=lambda pylon: distance(pylon.place, side.start))
            offset = partial(self._rng.uniform, -reach, reach)
            site = anchor.x + offset(), anchor.y + offset()
            if (
                all(distance(site, base) > 8.5 for base in self._bases)
                and all(distance(site, each) > 4.5 for each in claimed)
                and terrain.is_clear(*site, *anchor.place)
                and controls.fits(kind, site)
            ):
                return site
        return None

    def _research(self) -> None:
        levels = self._side.levels
        for line in _RESEARCH:
            upgrade = next((u for u in UPGRADES if u.line == line and u.level > levels[line]), None)
            if upgrade is None or upgrade.level > max(self._level.upgrades, line == "Charge"):
                continue
            idle = self._idle(upgrade.made_by)
            known = self._is_unlocked(upgrade)
            if idle and known and not self._have[upgrade.name] and self._affords(upgrade):
                self._controls.command(idle, upgrade.ability)

    def _train_army(self, mix: Mapping[str, float], army: int) -> None:
        for producer in [unit for name in reversed(PRODUCERS) for unit in self._idle(name)]:
            kinds = [
                kind
                for kind in map(KINDS.__getitem__, mix)
                if kind.made_by == producer.kind.name
                and self._is_unlocked(kind)
                and (not kind.gas or kind.gas <= self._gas or kind.made_by != "Gateway")
            ]
            if not kinds or army >= self._level.largest_army:
                continue
            kind = min(kinds, key=lambda k: (self._have[k.name] + 1) * k.supply / mix[k.name])
            if kind.gas > self._gas:
                self._gas -= kind.gas
            elif self._affords(kind) and self._controls.command([producer], kind.ability):
                self._have[kind.name] += 1
                army += kind.supply

    def _assign_workers(self) -> None:
        controls, side = self._controls, self._side
        staffing = controls.staffing()
        if side.gas > _TOO_MUCH_GAS:
            staffing |= {place: (has, 0) for place, (has, _) in staffing.items() if place.source}
        workers = [unit for unit in side.units if unit.kind is PROBE]
        spare = [unit for unit in workers if not unit.orders]
        full = [place for place, (has, needs) in staffing.items() if has > needs]
        for assimilator in (place for place in full if place.source):
            spare += [unit for unit in workers if mining.workplace(unit) is assimilator][:1]
        short = [place for place, (has, needs) in staffing.items() if has < needs]
        miners = [(u, w) for u in workers if (w := mining.workplace(u)) and w.kind is MINERALS]
        if short and not spare:
            takes_any = short[0].source is not None and len(miners) > 10
            spare = [
                worker
                for worker, patch in miners
                if takes_any or any(distance(patch.place, place.place) < 11 for place in full)
            ][:1]
        homes = [home for home in side.ready("Nexus") if controls.patches(home)]
        for rank, worker in enumerate(spare):
            if places := short[rank:] or homes[::-1]:
                target = places[0] if places[0].source else controls.patches(places[0])[0]
                controls.command([worker], Ability.GATHER, target)

    def _chrono_boost(self) -> None:
        busy = [unit for unit in self._side.units if unit.kind.size and unit.orders]
        charged = [nexus for nexus in self._side.ready("Nexus") if nexus.energy >= 50]
        if charged and busy and self._side.ready("Pylon"):
            self._controls.command(charged, Ability.CHRONO, self._rng.choice(busy))
