"""The spending of levels 8 to 10: the plan sets the priorities, and the mix the technology."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from kibitz.games.starcraft.arena.catalog import KINDS, UPGRADES
from kibitz.games.starcraft.arena.opponent.adaptive.plans import ALL_IN, STANDARD, Plan
from kibitz.games.starcraft.arena.opponent.economy import PRODUCERS, Economy

_OBSERVER_SECONDS = 120
_BASIC_MIX = {"Zealot": 0.1, "Stalker": 0.05}
"""So that a Gateway always has something to make."""
_COLOSSI = 0.2
"""With all of its technology, it makes some before it has seen a use for them."""
_CASTERS = {"Sentry": 0.03, "HighTemplar": 0.06}
_RESEARCH = (
    ("Charge", "Zealot", 4),
    ("GroundWeapons", "Probe", 30),
    ("Storm", "TemplarArchive", 1),
    ("Lance", "Colossus", 1),
    ("Blink", "Stalker", 10),
    ("AirWeapons", "VoidRay", 3),
    ("GroundArmors", "Probe", 40),
)
"""Each line, and how many of what make it worth having."""
_TIERS = {"Lance": 3, "Blink": 3, "Storm": 3}
"""These count as so high an upgrade."""


class AdaptiveEconomy(Economy):
    _plan = STANDARD
    _mix: Mapping[str, float] = _BASIC_MIX
    _next_observer = 0.0

    def follow(self, plan: Plan, mix: Mapping[str, float], *, is_pressed: bool) -> None:
        """`is_pressed`: the enemy is in its bases."""
        self._take_stock()
        self._plan, self._mix = plan, {**_BASIC_MIX, **mix}
        if self._level.tech >= 3:
            self._mix = {"Colossus": _COLOSSI, **self._mix}
        self._keep_supplied()
        have = self._have
        army = self._side.supply_used - have["Probe"]
        if self._level.spells and army >= 90:
            self._mix |= {n: s for n, s in _CASTERS.items() if 2 * have[n] < s * army}
        thin = army < (self._controls.seconds - 120) * self._level.guard * plan.guard / 60
        workers, buildings = self._train_workers, partial(self._build_next, not plan.grows)
        fighters = partial(self._train_army, self._mix, army)
        steps: tuple[Callable[[], None], ...]
        if plan is ALL_IN:
            steps = (fighters, buildings)
        elif not plan.grows and is_pressed:
            steps = (fighters, buildings, workers, self._research)
        elif thin:
            steps = (workers, self._train_observer, fighters, buildings, self._research)
        else:
            steps = (workers, self._train_observer, buildings, self._research, fighters)
        for step in steps:
            step()
        self._assign_workers()
        self._chrono_boost()

    def _train_observer(self) -> None:
        observer, idle = KINDS["Observer"], self._idle("RoboticsFacility")
        # One that keeps being shot down must not take the place of every Immortal.
        is_due = self._controls.seconds > self._next_observer and not self._have["Observer"]
        is_paid = is_due and idle and self._affords(observer)
        if is_paid and self._controls.command(idle, observer.ability):
            self._next_observer = self._controls.seconds + _OBSERVER_SECONDS

    def _build_order(self, threatened: bool) -> Iterator[tuple[str, bool]]:
        level, have, side, mix = self._level, self._have, self._side, self._mix
        now, bases = self._controls.seconds * self._tempo, len(side.ready("Nexus"))
        producers, workers = sum(have[name] for name in PRODUCERS), have["Probe"]
        if not side.ready("Pylon"):
            return
        rich = self._minerals > 150 and not any(map(self._idle, PRODUCERS))
        grows = not threatened or self._minerals > 400
        yield "Gateway", have["Gateway"] < (3 if threatened else 1)
        spent = sum(not self._controls.patches(nexus) for nexus in side.ready("Nexus"))
        due = 1 + sum(now + self._plan.head_start >= each for each in level.expansions) + spent
        yield "Nexus", grows and have["Nexus"] < due and self._free_base() is not None
        if have["Nexus"] == 1 and now < level.expansions[0]:
            return
        yield "CyberneticsCore", not have["CyberneticsCore"]
        geysers = min(level.geysers, 2 * bases, max(1, (workers - 12) // 7))
        yield "Assimilator", have["Assimilator"] < geysers and side.gas < 150
        yield "Gateway", producers < min(workers // 9, 5)
        yield "Gateway", self._minerals > 450 and producers < level.producers
        if grows and have["Nexus"] > 1:
            yield "RoboticsFacility", not have["RoboticsFacility"]
            yield "TwilightCouncil", now > 240 and not have["TwilightCouncil"]
            yield "Forge", now > 280 and not have["Forge"]
            wants_bay = now > (300 if level.tech >= 3 else 480) and "Colossus" in mix
            yield "RoboticsBay", wants_bay and not have["RoboticsBay"]
            yield "Stargate", now > 400 and mix.get("VoidRay", 0) > 0.15 and not have["Stargate"]
            has_spare_gas = level.spells and now > 630 and side.gas > 200
            yield "TemplarArchive", has_spare_gas and not have["TemplarArchive"]
        enough = min(level.producers, workers // (4 if rich else 8))
        yield self._busiest_producer(), producers < enough

    def _busiest_producer(self) -> str:
        """The one with the most of the mix to make, for each that it has."""
        load = {name: 0.0 for name in PRODUCERS if self._have[name]} or {"Gateway": 0.0}
        for name, share in self._mix.items():
            kind = KINDS[name]
            if kind.made_by in load and (self._side.gas >= 100 or kind.made_by == "Gateway"):
                load[kind.made_by] += share * kind.loops / kind.supply
        return max(load, key=lambda name: load[name] / (self._have[name] + 0.5))

    def _research(self) -> None:
        levels = self._side.levels
        for line, user, least in _RESEARCH:
            upgrade = next((u for u in UPGRADES if u.line == line and u.level > levels[line]), None)
            if upgrade is None or self._have[user] < least or self._have[upgrade.name]:
                continue
            if _TIERS.get(line, upgrade.level) > self._level.upgrades:
                continue
            idle = self._idle(upgrade.made_by)
            if idle and self._is_unlocked(upgrade) and self._affords(upgrade):
                self._controls.command(idle, upgrade.ability)
