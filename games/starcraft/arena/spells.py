"""The abilities that cost energy or have a cooldown: who may cast each, and what it does."""

from dataclasses import dataclass

from kibitz.games.starcraft.arena import combat, terrain
from kibitz.games.starcraft.arena.catalog import Ability
from kibitz.games.starcraft.arena.movement import speed_of, walk
from kibitz.games.starcraft.arena.terrain import Point, distance
from kibitz.games.starcraft.arena.world import TICK, Order, Side, Storm, Unit, World

STORM_RADIUS = 1.5
_STORM_LOOPS, _STORM_DAMAGE = 64, 80
_BLINK_RANGE = 8
_DAMAGE_PER_ENERGY = 0.5
_BUFFS = {"Sentry": 18, "VoidRay": 122}


@dataclass(frozen=True)
class Spell:
    caster: str
    energy: int = 0
    cooldown: int = 0
    needs: str = ""
    """An upgrade's line."""
    range: float = 0
    lasts: int = 0
    """One that lasts takes no target, and works on the caster."""


SPELLS: dict[int, Spell] = {
    Ability.BLINK: Spell("Stalker", cooldown=160, needs="Blink", range=500),
    Ability.STORM: Spell("HighTemplar", 75, 32, "Storm", 9),
    Ability.FEEDBACK: Spell("HighTemplar", 50, range=10),
    Ability.GUARDIAN_SHIELD: Spell("Sentry", 75, 288, lasts=288),
    Ability.ALIGNMENT: Spell("VoidRay", cooldown=960, lasts=320),
}


def fault(side: Side, unit: Unit, spell: Spell, *, free: bool = False) -> str:
    if unit.kind.name != spell.caster:
        return "NotSupported"
    if spell.needs and not side.levels[spell.needs]:
        return "TechRequirementsNotMet"
    if spell.cooldown and unit.recharge:
        return "Cooldown"
    return "" if free or unit.energy >= spell.energy else "NotEnoughEnergy"


def order(world: World, unit: Unit, ability: int, target: Point | Unit | None, queue: bool) -> str:
    spell = SPELLS[ability]
    if spell.lasts:
        _pay(unit, spell)
        unit.boosted_until = world.loop + spell.lasts
        return ""
    if ability == Ability.FEEDBACK:
        if not isinstance(target, Unit) or not target.kind.has_energy or target.kind.size:
            return "MustTargetUnitsWithEnergy"
        given = Order(ability, None, target)
    elif target is None:
        return "CantTargetThatUnit"
    else:
        place = target.place if isinstance(target, Unit) else target
        given = Order(ability, terrain.nearest_open(place))
    if not queue:
        world.clear_orders(unit)
    unit.orders.append(given)
    return ""


def follow(world: World, side: Side, unit: Unit, given: Order) -> None:
    """It walks into range, and casts."""
    spell, target = SPELLS[given.ability], given.target
    if fault(side, unit, spell) or (target and not target.alive):
        unit.orders.pop(0)
        return
    place = target.place if target else given.point
    assert place is not None
    if walk(unit, place, spell.range, speed_of(world, unit)) < 0:
        return
    unit.orders.pop(0)
    _pay(unit, spell)
    if target:
        world.blows.append((target, target.energy * _DAMAGE_PER_ENERGY))
        target.energy = 0
    elif given.ability == Ability.STORM:
        world.storms.append(Storm(place, side.number, world.loop + _STORM_LOOPS))
    else:
        share = _BLINK_RANGE / max(distance(unit.place, place), _BLINK_RANGE)
        landing = unit.x + (place[0] - unit.x) * share, unit.y + (place[1] - unit.y) * share
        unit.x, unit.y = terrain.nearest_open(landing)
        # Vision counts on nobody moving faster than a walk.
        world.changes += 1


def _pay(unit: Unit, spell: Spell) -> None:
    unit.energy -= spell.energy
    unit.recharge = max(unit.recharge, spell.cooldown)


def apply_damage(world: World) -> None:
    """A storm hurts the units of both sides. Two hurt no more than one."""
    world.storms = [storm for storm in world.storms if storm.until > world.loop]
    if world.storms:
        world.blows += [
            (unit, _STORM_DAMAGE * TICK / _STORM_LOOPS)
            for side in world.sides.values()
            for unit in side.units
            if not unit.kind.size and any(_is_in(storm, unit) for storm in world.storms)
        ]
    for unit, damage in world.blows:
        combat.hurt(world, unit, damage)
    world.blows.clear()


def _is_in(storm: Storm, unit: Unit) -> bool:
    return distance(storm.place, unit.place) <= STORM_RADIUS + unit.kind.radius


def storms_seen(world: World, side: Side) -> list[Storm]:
    return [
        storm
        for storm in world.storms
        if any(distance(storm.place, unit.place) <= unit.kind.sight for unit in side.units)
    ]


def buffs_of(world: World, unit: Unit) -> list[int]:
    is_on = unit.boosted_until > world.loop and unit.kind.name in _BUFFS
    return [_BUFFS[unit.kind.name]] if is_on else []
