"""All that is true of a match at one moment. The rules that move it on are in `behaviour.py`."""

from collections import Counter, deque
from dataclasses import dataclass, field
from random import Random

from kibitz.games.starcraft.arena import terrain
from kibitz.games.starcraft.arena.catalog import (
    GEYSER,
    MINERALS,
    MOST_SUPPLY,
    NEXUS,
    POWER_RADIUS,
    PROBE,
    PYLON,
    Ability,
    Kind,
    Upgrade,
    Weapon,
)
from kibitz.games.starcraft.arena.terrain import Point, distance

TICK = 8
"""Loops between two moves of the world, whatever the size of a bot's steps."""
NEUTRAL = 16
STARTING_WORKERS = 12
_FIRST_TAG = 1 << 32


@dataclass(slots=True, eq=False)
class Order:
    ability: int
    point: Point | None = None
    target: "Unit | None" = None
    makes: Kind | Upgrade | None = None
    done: float = 0.0
    """Loops of work on what it makes."""
    home: "Unit | None" = None
    """The Nexus that a load is being carried to."""


@dataclass(slots=True, eq=False)
class Unit:
    tag: int
    kind: Kind
    owner: int
    x: float
    y: float
    health: float
    shield: float
    unbuilt: int = 0
    """Loops until it is ready."""
    orders: list[Order] = field(default_factory=list)
    alive: bool = True
    powered: bool = True
    energy: float = 0.0
    cooldown: float = 0.0
    hurt_at: int = 0
    recharge: int = 0
    """Loops until its spell's cooldown is over."""
    boosted_until: int = 0
    """By a chrono boost, or by a spell that it has cast on itself."""
    rally: Order | None = None
    auto_target: "Unit | None" = None
    """The enemy that it would attack of its own accord."""
    contents: int = 0
    source: "Unit | None" = None
    """The geyser under an assimilator."""
    cargo: tuple[int, int] = (0, 0)
    busy_until: float = 0.0
    """Of a worker, and of what it harvests."""

    @property
    def place(self) -> Point:
        return self.x, self.y

    def gap(self, other: "Unit") -> float:
        return distance((self.x, self.y), (other.x, other.y)) - self.kind.radius - other.kind.radius


@dataclass(frozen=True)
class Storm:
    place: Point
    owner: int
    until: int


@dataclass(eq=False)
class Side:
    number: int
    start: Point
    minerals: int = 50
    gas: int = 0
    units: list[Unit] = field(default_factory=list)
    upgrades: list[Upgrade] = field(default_factory=list)
    levels: Counter[str] = field(default_factory=Counter)
    in_sight: list[Unit] = field(default_factory=list)
    remembered: dict[int, tuple[Kind, Point]] = field(default_factory=dict)
    """Enemy buildings, as last seen."""
    deaths_seen: list[int] = field(default_factory=list)
    errors: list[tuple[int, int, str]] = field(default_factory=list)
    """Orders that failed after they were taken: the unit, the ability and the fault."""
    deliveries: deque[tuple[int, int, int]] = field(default_factory=deque)
    tally: Counter[str] = field(default_factory=Counter)

    def ready(self, name: str) -> list[Unit]:
        names = (name, "WarpGate") if name == "Gateway" else (name,)
        return [unit for unit in self.units if unit.kind.name in names and not unit.unbuilt]

    @property
    def supply_cap(self) -> int:
        return min(MOST_SUPPLY, sum(unit.kind.provides for unit in self.units if not unit.unbuilt))

    @property
    def supply_used(self) -> int:
        queued = (order.makes for unit in self.units if unit.kind.size for order in unit.orders)
        coming = sum(what.supply for what in queued if isinstance(what, Kind))
        return sum(unit.kind.supply for unit in self.units) + coming

    def has_power_at(self, point: Point) -> bool:
        return any(
            unit.kind is PYLON and not unit.unbuilt and distance(unit.place, point) <= POWER_RADIUS
            for unit in self.units
        )

    def pay(self, what: Kind | Upgrade, times: int = 1) -> None:
        self.minerals -= what.minerals * times
        self.gas -= what.gas * times


class World:
    def __init__(self, seed: int) -> None:
        self.loop = 0
        self.units: dict[int, Unit] = {}
        self.resources: list[Unit] = []
        self.shots: list[tuple[Unit, Weapon, Unit]] = []
        """Of this tick: the shooter, its weapon and its target."""
        self.blows: list[tuple[Unit, float]] = []
        """Of this tick's spells: the victim and the damage."""
        self.storms: list[Storm] = []
        self.free = terrain.BUILDABLE.copy()
        self.changes = 0
        """Grows whenever a unit comes, goes, is finished, blinks or changes its kind."""
        self.winner: int | None = None
        """0 for a tie."""
        self._next_tag = _FIRST_TAG
        self._patches: dict[Point, list[Unit]] = {}
        starts = terrain.STARTS[:: Random(f"start {seed}").choice((1, -1))]
        self.sides = {number: Side(number, start) for number, start in enumerate(starts, 1)}
        for base in terrain.BASES:
            patches, geysers = terrain.resources_of(base)
            for at, place in enumerate(patches):
                self.add(MINERALS, NEUTRAL, place).contents = 1800 if at // 2 % 2 else 900
            for place in geysers:
                self.add(GEYSER, NEUTRAL, place).contents = 2250
        for side in self.sides.values():
            self._add_main_base(side)

    def _add_main_base(self, side: Side) -> None:
        patches = self.patches_near(side.start)
        self.add(NEXUS, side.number, side.start)
        for at in range(STARTING_WORKERS):
            patch = patches[at % len(patches)]
            halfway = (patch.x + side.start[0]) / 2, (patch.y + side.start[1]) / 2
            self.add(PROBE, side.number, halfway).orders.append(Order(Ability.GATHER, None, patch))

    def enemy_of(self, side: Side) -> Side:
        return self.sides[3 - side.number]

    def patches_near(self, point: Point) -> list[Unit]:
        if point not in self._patches:
            near = (unit for unit in self.resources if distance(unit.place, point) < 11)
            self._patches[point] = [unit for unit in near if unit.kind is MINERALS]
        return self._patches[point]

    def add(self, kind: Kind, owner: int, place: Point, unbuilt: int = 0) -> Unit:
        self._next_tag += 1
        share = 0.1 if unbuilt else 1.0
        unit = Unit(self._next_tag, kind, owner, *place, kind.health * share, kind.shield * share)
        unit.unbuilt, unit.energy = unbuilt, 50.0 * kind.has_energy
        self.units[unit.tag] = unit
        (self.resources if owner == NEUTRAL else self.sides[owner].units).append(unit)
        if kind.size or owner == NEUTRAL:
            self.free[footprint(kind, place)] = False
        self.changes += 1
        return unit

    def remove(self, unit: Unit) -> None:
        unit.alive = False
        if unit.kind is MINERALS:
            self._patches.clear()
        del self.units[unit.tag]
        (self.resources if unit.owner == NEUTRAL else self.sides[unit.owner].units).remove(unit)
        if (unit.kind.size or unit.owner == NEUTRAL) and unit.source is None:
            self.free[footprint(unit.kind, unit.place)] = True
        self.changes += 1

    def clear_orders(self, unit: Unit) -> None:
        """What was paid for and not made is given back."""
        for order in unit.orders:
            if order.makes:
                self.sides[unit.owner].pay(order.makes, -1)
        unit.orders.clear()


def footprint(kind: Kind, place: Point) -> tuple[slice, slice]:
    wide, high = (2, 1) if kind is MINERALS else (kind.size or 3,) * 2
    left, bottom = int(place[0] - wide / 2 + 0.5), int(place[1] - high / 2 + 0.5)
    return slice(max(bottom, 0), bottom + high), slice(max(left, 0), left + wide)
