"""Moving the world on by one tick: every unit follows its order, then the shots land."""

from kibitz.games.starcraft.arena import rules, terrain
from kibitz.games.starcraft.arena.catalog import (
    GATEWAY,
    KINDS,
    NEXUS,
    PROBE,
    WARP_GATE,
    Ability,
    Kind,
    Upgrade,
)
from kibitz.games.starcraft.arena.combat import Shot, engage, land
from kibitz.games.starcraft.arena.mining import HARVESTING, harvest, nearest_patch
from kibitz.games.starcraft.arena.sight import Sight
from kibitz.games.starcraft.arena.walking import jostle, pace, walk
from kibitz.games.starcraft.arena.world import TICK, Order, Side, Unit, World
from kibitz.games.starcraft.report import MINUTE

LONGEST_MATCH = 30 * MINUTE
_SHIELD_DELAY, _SHIELD_GAIN = 160, TICK * 2 / 16
_ENERGY_GAIN, MOST_ENERGY = TICK * 0.5625 / 16, 200
_BOOST = 1.5
_ARRIVED = 0.5
_CROWDED = 3.0


class Clock:
    def __init__(self, world: World) -> None:
        self._world = world
        self._sight = Sight(world)
        self._changes = -1

    def tick(self) -> None:
        world = self._world
        world.loop += TICK
        shots: list[Shot] = []
        # Whoever moves second has a small edge, so the sides take turns at it.
        for side in list(world.sides.values())[:: 1 if world.loop // TICK % 2 else -1]:
            homes = side.ready("Nexus")
            for unit in side.units.copy():
                if unit.alive:
                    _live(world, side, unit, homes, shots)
        land(world, shots)
        jostle(world)
        self._sight.look()
        if self._changes != world.changes:
            self._changes = world.changes
            _take_stock(world)
        if world.winner is None and world.loop >= LONGEST_MATCH:
            world.winner = 0


def _take_stock(world: World) -> None:
    standing = [n for n, side in world.sides.items() if any(u.kind.size for u in side.units)]
    if len(standing) < 2:
        world.winner = sum(standing)
    for side in world.sides.values():
        for unit in side.units:
            if unit.kind.size and unit.kind.needs_power:
                unit.powered = side.has_power_at(unit.place)


def _live(world: World, side: Side, unit: Unit, homes: list[Unit], shots: list[Shot]) -> None:
    kind = unit.kind
    if unit.unbuilt:
        _grow(world, unit)
        return
    if unit.shield < kind.shield and world.loop - unit.hurt_at > _SHIELD_DELAY:
        unit.shield = min(kind.shield, unit.shield + _SHIELD_GAIN)
    if kind.size:
        _work(world, side, unit, shots)
        return
    if unit.cooldown:
        unit.cooldown = max(0.0, unit.cooldown - TICK)
    if not unit.orders:
        if unit.foe and kind is not PROBE:
            engage(world, unit, unit.foe, shots, may_move=True)
    elif (order := unit.orders[0]).ability in HARVESTING:
        if unit.busy_until < world.loop:
            harvest(world, side, unit, order, homes)
    elif isinstance(order.makes, Kind):
        _build(world, side, unit, order, order.makes)
    elif order.ability == Ability.HOLD:
        if unit.foe:
            engage(world, unit, unit.foe, shots, may_move=False)
    else:
        _go(world, side, unit, order, shots)


def _grow(world: World, unit: Unit) -> None:
    kind = unit.kind
    share = 0.9 * TICK / (kind.loops if kind.size else rules.WARP_LOOPS)
    unit.health = min(kind.health, unit.health + kind.health * share + 1e-9)
    unit.shield = min(kind.shield, unit.shield + kind.shield * share + 1e-9)
    unit.unbuilt = max(0, unit.unbuilt - TICK)
    world.changes += not unit.unbuilt


def _work(world: World, side: Side, unit: Unit, shots: list[Shot]) -> None:
    if unit.kind is NEXUS:
        unit.energy = min(MOST_ENERGY, unit.energy + _ENERGY_GAIN)
    if not unit.powered:
        return
    loops = TICK * _BOOST if unit.boosted_until >= world.loop else TICK
    unit.cooldown = max(0.0, unit.cooldown - loops)
    if unit.foe:
        engage(world, unit, unit.foe, shots, may_move=False)
    if not unit.orders:
        if unit.kind is GATEWAY and side.levels["WarpGate"]:
            unit.orders.append(Order(Ability.TO_WARP_GATE))
        return
    order = unit.orders[0]
    order.done += loops
    if order.done >= (order.makes or WARP_GATE).loops:
        unit.orders.pop(0)
        _finish(world, side, unit, order.makes)


def _finish(world: World, side: Side, unit: Unit, made: Kind | Upgrade | None) -> None:
    if made is None:
        world.clear_orders(unit)
        unit.kind = WARP_GATE
        world.changes += 1
    elif isinstance(made, Upgrade):
        side.upgrades.append(made)
        side.levels[made.line] = made.level
    else:
        outwards = (unit.kind.radius + made.radius) * (1 if unit.y < terrain.SIZE / 2 else -1)
        born = world.add(made, side.number, terrain.nearest_open((unit.x, unit.y + outwards)))
        patch = nearest_patch(world, unit) if made is PROBE else None
        if rally := unit.rally or (patch and Order(Ability.GATHER, None, patch)):
            ability = rally.ability if made is PROBE else Ability.MOVE
            born.orders.append(Order(ability, rally.point, rally.target))


def _build(world: World, side: Side, worker: Unit, order: Order, kind: Kind) -> None:
    assert order.point is not None
    if walk(worker, order.point, kind.radius + PROBE.radius, pace(world, worker)) < 0:
        return
    worker.orders.pop(0)
    if fault := rules.placement_fault(world, side, kind, order.point):
        side.pay(kind, -1)
        side.errors.append((worker.tag, order.ability, fault))
    else:
        world.add(kind, side.number, order.point, kind.loops).source = order.target


def _go(world: World, side: Side, unit: Unit, order: Order, shots: list[Shot]) -> None:
    target, attacks = order.target, order.ability == Ability.ATTACK
    if target is None:
        assert order.point is not None
        if attacks and unit.foe:
            engage(world, unit, unit.foe, shots, may_move=True)
            return
        # In a crowd not everybody can stand on the spot.
        order.done += terrain.distance(unit.place, order.point) < _CROWDED
        if walk(unit, order.point, _ARRIVED, pace(world, unit)) >= 0 or order.done > 4:
            unit.orders.pop(0)
    elif not target.alive or _has_slipped_away(world, side, target):
        unit.orders.pop(0)
    elif attacks:
        engage(world, unit, target, shots, may_move=True)
    elif walk(unit, target.place, unit.kind.radius + target.kind.radius, pace(world, unit)) >= 0:
        unit.orders.pop(0)
        if order.ability == Ability.MERGING and target.orders and target.orders[0].target is unit:
            world.remove(unit)
            world.remove(target)
            side.deaths_seen += [unit.tag, target.tag]
            world.add(KINDS["Archon"], side.number, unit.place, KINDS["Archon"].loops)


def _has_slipped_away(world: World, side: Side, target: Unit) -> bool:
    hostile = target.owner == world.enemy_of(side).number
    return hostile and not target.kind.size and target not in side.in_sight
