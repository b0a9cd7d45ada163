"""What the opponent knows of its enemy. All of it has been in its sight."""

from collections import Counter
from dataclasses import dataclass

from kibitz.games.starcraft.arena import terrain
from kibitz.games.starcraft.arena.catalog import NEXUS, Kind
from kibitz.games.starcraft.arena.opponent.army import fights
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.terrain import Point, distance

_FORGETS_AFTER = 180
_LOOKED_AT = 9


@dataclass(frozen=True)
class Sighting:
    kind: Kind
    place: Point
    second: float


class Intel:
    def __init__(self, controls: Controls) -> None:
        self._controls, self._side = controls, controls.side
        self.sightings: dict[int, Sighting] = {}
        self.army: Counter[str] = Counter()
        """Supply, by kind."""
        self.buildings: Counter[str] = Counter()
        self.start = terrain.rotated(self._side.start)
        self.sites = sorted(terrain.BASES, key=lambda base: terrain.route(*self.start, base)[1])
        """Where the enemy would have its bases, its main first."""
        self.looked_at = dict.fromkeys(self.sites, -float(_FORGETS_AFTER))
        """The second at which it last had a unit at each."""

    def update(self) -> None:
        side, now = self._side, self._controls.seconds
        seen = {u.tag: Sighting(u.kind, u.place, now) for u in side.in_sight if fights(u.kind)}
        dead = set(side.deaths_seen)
        side.deaths_seen.clear()
        self.sightings = {
            tag: each
            for tag, each in (self.sightings | seen).items()
            if tag not in dead and now - each.second < _FORGETS_AFTER
        }
        self.army = Counter()
        for each in self.sightings.values():
            self.army[each.kind.name] += each.kind.supply
        self.buildings = Counter(kind.name for kind, _ in side.remembered.values())
        away = [unit for unit in side.units if distance(unit.place, self.start) < terrain.SIZE / 2]
        for site in self.sites:
            if any(distance(unit.place, site) < _LOOKED_AT for unit in away):
                self.looked_at[site] = now

    @property
    def bases(self) -> list[Point]:
        return [place for kind, place in self._side.remembered.values() if kind is NEXUS]

    @property
    def is_fresh(self) -> bool:
        """It has lately been to the enemy's main or its first expansion."""
        return self._controls.seconds - max(self.looked_at[at] for at in self.sites[:2]) < 60

    def supply_near(self, place: Point, radius: float) -> int:
        """Of the enemy's army, where it was last seen."""
        near = (each for each in self.sightings.values() if distance(each.place, place) < radius)
        return sum(each.kind.supply for each in near)
