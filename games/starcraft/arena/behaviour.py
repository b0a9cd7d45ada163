"""What one unit does in one tick: it grows, produces, or follows its order."""

from kibitz.games.starcraft.arena import rules, spells, terrain
from kibitz.games.starcraft.arena.catalog import (
    GATEWAY,
    KINDS,
    PROBE,
    WARP_GATE,
    Ability,
    Kind,
    Upgrade,
)
from kibitz.games.starcraft.arena.combat import engage
from kibitz.games.starcraft.arena.mining import HARVESTING, harvest, nearest_patch
from kibitz.games.starcraft.arena.movement import speed_of, walk
from kibitz.games.starcraft.arena.world import TICK, Order, Side, Unit, World

_SHIELD_DELAY, _SHIELD_GAIN = 160, TICK * 2 / 16
_ENERGY_GAIN, MOST_ENERGY = TICK * 0.5625 / 16, 200
_BOOST = 1.5
_ARRIVED = 0.5
_CROWDED = 3.0


def update_unit(world: World, side: Side, unit: Unit, homes: list[Unit]) -> None:
    kind = unit.kind
    if unit.unbuilt:
        _grow(world, unit)
        return
    if unit.shield < kind.shield and world.loop - unit.hurt_at > _SHIELD_DELAY:
        unit.shield = min(kind.shield, unit.shield + _SHIELD_GAIN)
    if kind.has_energy:
        unit.energy = min(MOST_ENERGY, unit.energy + _ENERGY_GAIN)
    if kind.size:
        _run_building(world, side, unit)
        return
    if unit.cooldown:
        unit.cooldown = max(0.0, unit.cooldown - TICK)
    if unit.recharge:
        unit.recharge = max(0, unit.recharge - TICK)
    if not unit.orders:
        if unit.auto_target and kind is not PROBE:
            engage(world, unit, unit.auto_target, may_move=True)
    elif (order := unit.orders[0]).ability in HARVESTING:
        if unit.busy_until < world.loop:
            harvest(world, side, unit, order, homes)
    elif isinstance(order.makes, Kind):
        _build(world, side, unit, order, order.makes)
    elif order.ability in spells.SPELLS:
        spells.follow(world, side, unit, order)
    elif order.ability == Ability.HOLD:
        if unit.auto_target:
            engage(world, unit, unit.auto_target, may_move=False)
    else:
        _move_or_attack(world, side, unit, order)


def _grow(world: World, unit: Unit) -> None:
    kind = unit.kind
    share = 0.9 * TICK / (kind.loops if kind.size else rules.WARP_LOOPS)
    unit.health = min(kind.health, unit.health + kind.health * share + 1e-9)
    unit.shield = min(kind.shield, unit.shield + kind.shield * share + 1e-9)
    unit.unbuilt = max(0, unit.unbuilt - TICK)
    world.changes += not unit.unbuilt


def _run_building(world: World, side: Side, unit: Unit) -> None:
    if not unit.powered:
        return
    loops = TICK * _BOOST if unit.boosted_until >= world.loop else TICK
    unit.cooldown = max(0.0, unit.cooldown - loops)
    if unit.auto_target:
        engage(world, unit, unit.auto_target, may_move=False)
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
    if walk(worker, order.point, kind.radius + PROBE.radius, speed_of(world, worker)) < 0:
        return
    worker.orders.pop(0)
    if fault := rules.placement_fault(world, side, kind, order.point):
        side.pay(kind, -1)
        side.errors.append((worker.tag, order.ability, fault))
    else:
        world.add(kind, side.number, order.point, kind.loops).source = order.target


def _move_or_attack(world: World, side: Side, unit: Unit, order: Order) -> None:
    target, attacks = order.target, order.ability == Ability.ATTACK
    speed = speed_of(world, unit)
    if target is None:
        assert order.point is not None
        if attacks and unit.auto_target:
            engage(world, unit, unit.auto_target, may_move=True)
            return
        # In a crowd not everybody can stand on the spot.
        order.done += terrain.distance(unit.place, order.point) < _CROWDED
        if walk(unit, order.point, _ARRIVED, speed) >= 0 or order.done > 4:
            unit.orders.pop(0)
    elif not target.alive or _is_out_of_sight(world, side, target):
        unit.orders.pop(0)
    elif attacks:
        engage(world, unit, target, may_move=True)
    elif walk(unit, target.place, unit.kind.radius + target.kind.radius, speed) >= 0:
        unit.orders.pop(0)
        if order.ability == Ability.MERGING and target.orders and target.orders[0].target is unit:
            world.remove(unit)
            world.remove(target)
            side.deaths_seen += [unit.tag, target.tag]
            world.add(KINDS["Archon"], side.number, unit.place, KINDS["Archon"].loops)


def _is_out_of_sight(world: World, side: Side, target: Unit) -> bool:
    hostile = target.owner == world.enemy_of(side).number
    return hostile and not target.kind.size and target not in side.in_sight
