"""The enemy as last seen. Buildings stay in the game's own picture; units are remembered here."""

from collections import Counter
from dataclasses import dataclass

from sc2.position import Point2
from sc2.unit import Unit

from kibitz.games.starcraft.bot.ai import Bot
from kibitz.games.starcraft.bot.event_log import SPOTTED, EventLog
from kibitz.games.starcraft.names import counted
from kibitz.games.starcraft.report import MINUTE, Enemy

WORKERS = ("probe", "scv", "drone", "mule")
_TERRAN_HALLS = ("command center", "orbital command", "planetary fortress")
TOWN_HALLS = ("nexus", *_TERRAN_HALLS, "hatchery", "lair", "hive")
_HARMLESS = (*WORKERS, "observer", "egg", "larva")
_TURRETS = ("photon cannon", "bunker", "spine crawler", "planetary fortress")
_TURRET_SUPPLY = 3
_REMEMBERED_FOR = 3 * MINUTE
_AT_A_BASE, _AT_THE_ARMY = 16, 18
_QUIET_LOOPS = 448
_FIRST_CLASH, _NEWS_FOR = 112, 224
_REINFORCEMENT = 6


@dataclass(frozen=True)
class Sighting:
    name: str
    supply: float
    flies: bool
    place: Point2
    loop: int


class Intel:
    def __init__(self, bot: Bot, log: EventLog) -> None:
        self._bot, self._log = bot, log
        self.sightings: dict[int, Sighting] = {}
        self.raiders: list[Unit] = []
        self.facing: list[Unit] = []
        self._names: dict[int, str] = {}
        self._types_seen: set[str] = set()
        self._seen_at: int | None = None
        self._raided_at = self._fought_at = -_QUIET_LOOPS
        self._fight_began = 0
        self._joined: dict[int, tuple[int, float]] = {}
        """When each enemy came into the present fight, and its supply."""
        self._reinforced = False

    def _strength(self, unit: Unit) -> float:
        name = self._bot.name_of(unit)
        if unit.is_structure:
            return _TURRET_SUPPLY * (name in _TURRETS and unit.is_ready)
        is_harmless = name in _HARMLESS or unit.is_hallucination
        return 0 if is_harmless else self._bot.type_of(unit).food_required

    def update(self, army_centre: Point2 | None) -> None:
        bot, now = self._bot, self._bot.loop
        in_sight = [unit for unit in bot.all_enemy_units if not unit.is_snapshot]
        in_sight.sort(key=lambda unit: unit.tag)
        self._seen_at = now if in_sight else self._seen_at
        for unit in in_sight:
            name = self._names[unit.tag] = bot.name_of(unit)
            if not unit.is_structure and (supply := self._strength(unit)):
                sighting = Sighting(name, supply, unit.is_flying, unit.position, now)
                self.sightings[unit.tag] = sighting
            if name not in self._types_seen and (unit.is_structure or unit.tag in self.sightings):
                self._types_seen.add(name)
                self._log.count(SPOTTED, name)
        for tag in sorted(bot.state.dead_units & self._names.keys()):
            self.sightings.pop(tag, None)
            self._log.count("Destroyed", self._names.pop(tag))
        self.sightings = {t: s for t, s in self.sightings.items() if now - s.loop < _REMEMBERED_FOR}
        self._watch_bases(in_sight)
        self._watch_army(in_sight, army_centre)

    def _watch_bases(self, in_sight: list[Unit]) -> None:
        bot = self._bot
        homes = [each.position for each in bot.structures] if in_sight else []
        near = [u for u in in_sight if homes and u.position.distance_to_closest(homes) < _AT_A_BASE]
        workers = [unit for unit in near if bot.name_of(unit) in WORKERS]
        self.raiders = [*filter(self._strength, near), *(workers if len(workers) > 2 else ())]
        if not self.raiders:
            return
        if bot.loop - self._raided_at >= _QUIET_LOOPS:
            names = counted(Counter(map(bot.name_of, self.raiders)))
            self._log.add(f"Your base is under attack by {names}.", alarm=True)
        self._raided_at = bot.loop
        if any(unit.is_cloaked and not unit.is_revealed for unit in self.raiders):
            self._log.add("A cloaked enemy cannot be hit without an observer or a cannon.")

    def _watch_army(self, in_sight: list[Unit], centre: Point2 | None) -> None:
        now = self._bot.loop
        near = (u for u in in_sight if centre and u.distance_to(centre) < _AT_THE_ARMY)
        self.facing = list(filter(self._strength, near))
        if self.facing:
            if now - self._fought_at >= _QUIET_LOOPS:
                self._joined, self._fight_began = {}, now
                if not self.raiders:
                    self._log.add("Your army has met the enemy's.", alarm=True)
            self._fought_at = now
        for unit in self.facing:
            self._joined.setdefault(unit.tag, (now, self._strength(unit)))
        since = max(self._fight_began + _FIRST_CLASH, now - _NEWS_FOR)
        arrived = sum(supply for loop, supply in self._joined.values() if loop > since)
        was, self._reinforced = self._reinforced, bool(self.facing) and arrived >= _REINFORCEMENT
        if self._reinforced and not was:
            self._log.add("The enemy has been reinforced.", alarm=True)

    @property
    def supply(self) -> int:
        return round(sum(each.supply for each in self.sightings.values()))

    def enemy(self) -> Enemy:
        bot, seen = self._bot, self.sightings.values()
        buildings = Counter(sorted(map(bot.name_of, bot.enemy_structures)))
        return Enemy(
            race=bot.enemy_race.name if bot.enemy_race else "Random",
            army=dict(Counter(sorted(each.name for each in seen)).most_common(8)),
            buildings=dict(buildings.most_common(12)),
            supply=self.supply,
            air_supply=round(sum(each.supply for each in seen if each.flies)),
            bases=sum(buildings[name] for name in TOWN_HALLS),
            seen_at=self._seen_at,
            at_our_bases=round(sum(self._strength(unit) or 1 for unit in self.raiders)),
            at_our_army=round(sum(map(self._strength, self.facing))),
            reinforced=self._reinforced,
        )
