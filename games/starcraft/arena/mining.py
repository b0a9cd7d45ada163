"""Harvesting. A patch or a geyser serves one worker at a time, which is what saturates a base."""

from collections import Counter

from kibitz.games.starcraft.arena.catalog import MINERALS, NEXUS, PROBE, Ability
from kibitz.games.starcraft.arena.movement import walk
from kibitz.games.starcraft.arena.terrain import distance
from kibitz.games.starcraft.arena.world import TICK, Order, Side, Unit, World
from kibitz.games.starcraft.report import MINUTE

HARVESTING = (int(Ability.GATHER), int(Ability.RETURN))
_MINERAL_LOAD, _MINERAL_LOOPS = 5, 46
_GAS_LOAD, _GAS_LOOPS = 4, 32
_TURNING = 40
"""Loops that a trip loses to braking and turning, since nothing here accelerates."""
_REACH = 0.9
_SPEED = PROBE.speed / 16
_RATE_LOOPS = 360


def harvest(world: World, side: Side, worker: Unit, order: Order, homes: list[Unit]) -> None:
    loops = min(TICK, world.loop - worker.busy_until)
    if worker.cargo != (0, 0):
        order.ability = Ability.RETURN
        if not homes:
            return
        if order.home is None or not order.home.alive:
            order.home = min(homes, key=lambda at: abs(at.x - worker.x) + abs(at.y - worker.y))
        loops = walk(worker, order.home.place, NEXUS.radius + PROBE.radius, _SPEED, loops)
        if loops < 0:
            return
        _deliver(world, side, worker)
        order.ability, order.home = Ability.GATHER, None
    source = order.target
    if source is not None and not source.alive and source.kind is MINERALS:
        source = order.target = next(iter(world.patches_near(source.place)), None)
    if source is None or not source.alive or not (source.source or source).contents:
        worker.orders.pop(0)
        return
    reach = _REACH if source.kind is MINERALS else source.kind.radius + PROBE.radius
    loops = walk(worker, source.place, reach, _SPEED, loops)
    if loops >= 0 and not source.unbuilt:
        _arrive(world, side, worker, order, source, world.loop - loops)


def _arrive(world: World, side: Side, worker: Unit, order: Order, source: Unit, now: float) -> None:
    mineral = source.kind is MINERALS
    if mineral and source.busy_until > now:
        busy = harvesters(side)
        other = min(world.patches_near(source.place), key=lambda patch: busy[patch])
        if busy[other] + 1 < busy[source]:
            order.target = other
            return
    source.busy_until = max(now, source.busy_until) + (_MINERAL_LOOPS if mineral else _GAS_LOOPS)
    worker.busy_until = source.busy_until + _TURNING
    store = source.source or source
    load = min(store.contents, _MINERAL_LOAD if mineral else _GAS_LOAD)
    store.contents -= load
    worker.cargo = (load, 0) if mineral else (0, load)
    if mineral and not store.contents:
        world.remove(store)


def _deliver(world: World, side: Side, worker: Unit) -> None:
    (minerals, gas), worker.cargo = worker.cargo, (0, 0)
    side.minerals += minerals
    side.gas += gas
    side.tally["minerals"] += minerals
    side.tally["gas"] += gas
    side.deliveries.append((world.loop, minerals, gas))
    while side.deliveries[0][0] <= world.loop - _RATE_LOOPS:
        side.deliveries.popleft()


def income(world: World, side: Side) -> tuple[float, float]:
    """Minerals and gas a minute, lately."""
    recent = [each for each in side.deliveries if each[0] > world.loop - _RATE_LOOPS]
    scale = MINUTE / _RATE_LOOPS
    return sum(each[1] for each in recent) * scale, sum(each[2] for each in recent) * scale


def workplace(unit: Unit) -> Unit | None:
    harvests = unit.orders and unit.orders[0].ability in HARVESTING
    return unit.orders[0].target if harvests else None


def miners(side: Side) -> list[Unit]:
    """The workers that are on minerals."""
    return [unit for unit in side.units if (place := workplace(unit)) and not place.source]


def harvesters(side: Side) -> Counter[Unit | None]:
    return Counter(workplace(unit) for unit in side.units if unit.kind is PROBE)


def staffing(world: World, unit: Unit, busy: Counter[Unit | None]) -> tuple[int, int]:
    """How many work for a Nexus or an Assimilator, and how many should."""
    if unit.unbuilt:
        return 0, 0
    if unit.source:
        return busy[unit], 3 * bool(unit.source.contents)
    patches = world.patches_near(unit.place)
    return sum(busy[patch] for patch in patches), 2 * len(patches)


def nearest_patch(world: World, unit: Unit) -> Unit | None:
    patches = world.patches_near(unit.place)
    return min(patches, key=lambda patch: distance(patch.place, unit.place), default=None)
