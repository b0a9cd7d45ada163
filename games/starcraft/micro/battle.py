"""A fight as one player sees it, in terms that need neither burnysc2 nor the arena."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum, sqrt

from s2clientprotocol import data_pb2 as data

Point = tuple[float, float]

GROUND, AIR = 1, 2
STEP = 16
"""Loops until the next commands."""
_MELEE_RANGE = 2
_TURNS = ((1, 0), (0.8, 0.6), (0.8, -0.6), (0.28, 0.96), (0.28, -0.96))
"""Cosines and sines: straight on, and then further and further to each side."""


@dataclass(frozen=True)
class Weapon:
    targets: int
    damage: float
    attacks: int
    range: float
    period: float
    """In loops."""
    bonuses: tuple[tuple[int, float], ...] = ()


_NOT_IN_THE_DATA = {
    "sentry": Weapon(GROUND | AIR, 6, 1, 5, 16),
    "void ray": Weapon(GROUND | AIR, 6, 1, 6, 8, ((data.Armored, 4),)),
    "carrier": Weapon(GROUND | AIR, 5, 16, 8, 48),
    "battlecruiser": Weapon(GROUND | AIR, 8, 1, 6, 4),
    "bunker": Weapon(GROUND | AIR, 6, 4, 6, 14),
    "baneling": Weapon(GROUND, 16, 1, 0.25, 16),
}


@dataclass(frozen=True, eq=False)
class Profile:
    """What all units of a type share."""

    name: str
    supply: float
    price: int
    armor: float
    speed: float
    traits: frozenset[int]
    weapons: tuple[Weapon, ...]

    @classmethod
    def of(cls, name: str, kind: data.UnitTypeData) -> "Profile":
        weapons = tuple(
            Weapon(
                *(each.type, each.damage, each.attacks, each.range, each.speed * 16),
                tuple((extra.attribute, extra.bonus) for extra in each.damage_bonus),
            )
            for each in kind.weapons
        )
        if not weapons and name in _NOT_IN_THE_DATA:
            weapons = (_NOT_IN_THE_DATA[name],)
        price, traits = kind.mineral_cost + kind.vespene_cost, frozenset(kind.attributes)
        supply, speed = kind.food_required, kind.movement_speed
        return cls(name, supply, price, kind.armor, speed, traits, weapons)

    @cached_property
    def weapon_by_layers(self) -> dict[int, Weapon | None]:
        return {
            layers: next((each for each in self.weapons if each.targets & layers), None)
            for layers in (GROUND, AIR, GROUND | AIR)
        }

    @property
    def is_melee(self) -> bool:
        return bool(self.weapons) and self.weapons[0].range < _MELEE_RANGE

    @property
    def is_structure(self) -> bool:
        return data.Structure in self.traits

    @property
    def is_worker(self) -> bool:
        return self.name in ("probe", "scv", "drone", "mule")


@dataclass(slots=True, eq=False)
class Fighter:
    tag: int
    profile: Profile
    place: Point
    radius: float
    flies: bool
    health: float
    shield: float
    energy: float = 0
    cooldown: float = 0
    """Loops until its weapon is ready. An enemy's is not known."""
    buffs: Sequence[int] = ()
    is_hidden: bool = False
    """Cloaked or burrowed, and not detected."""

    def gap(self, other: "Fighter") -> float:
        return distance(self.place, other.place) - self.radius - other.radius

    def weapon_for(self, target: "Fighter") -> Weapon | None:
        tall = target.profile.name == "colossus"
        layers = GROUND | AIR if tall else AIR if target.flies else GROUND
        return self.profile.weapon_by_layers[layers]

    def reaches(self, target: "Fighter", slack: float = 0) -> bool:
        weapon = self.weapon_for(target)
        return weapon is not None and self.gap(target) <= weapon.range + slack


Target = Point | Fighter | None


@dataclass(frozen=True)
class Command:
    unit: Fighter
    ability: int
    target: Target = None


@dataclass
class Battle:
    own: list[Fighter]
    """Every unit that our own spells could hurt, workers too."""
    enemies: list[Fighter]
    is_walkable: Callable[[float, float], bool]
    storms: list[Point] = field(default_factory=list)
    """Of both sides, since a storm hurts whoever is in it."""
    claims: list[tuple[int, Point]] = field(default_factory=list)
    """Spells that are at work or were just cast, each as its ability and its place."""

    def threats_to(self, unit: Fighter, slack: float) -> list[Fighter]:
        return [e for e in self.enemies if e.reaches(unit, slack) and not e.profile.is_worker]

    def is_claimed(self, ability: int, place: Point, within: float) -> bool:
        return any(each == ability and distance(at, place) < within for each, at in self.claims)

    def away(self, unit: Fighter, danger: Point, length: float) -> Point | None:
        """A place that it can stand on, so far from where it is."""
        (x, y), apart = unit.place, distance(unit.place, danger)
        across, up = ((x - danger[0]) / apart, (y - danger[1]) / apart) if apart else (1, 0)
        for cos, sin in _TURNS:
            place = x + length * (across * cos - up * sin), y + length * (across * sin + up * cos)
            if self.is_walkable(*place):
                return place
        return None


def distance(a: Point, b: Point) -> float:
    """Not `math.hypot`, whose last digit differs between versions of Python."""
    across, up = a[0] - b[0], a[1] - b[1]
    return sqrt(across * across + up * up)


def middle(units: Sequence[Fighter]) -> Point:
    count = len(units)
    return fsum(u.place[0] for u in units) / count, fsum(u.place[1] for u in units) / count


def within(units: Iterable[Fighter], place: Point, radius: float) -> list[Fighter]:
    """Those that a circle touches."""
    return [unit for unit in units if distance(unit.place, place) <= radius + unit.radius]


def supply(units: Iterable[Fighter]) -> float:
    return fsum(unit.profile.supply for unit in units)
