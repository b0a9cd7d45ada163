"""Closing in, firing, and taking damage. All shots of a tick land together."""

from kibitz.games.starcraft.arena.catalog import ARMORED, Weapon
from kibitz.games.starcraft.arena.movement import is_aligned, speed_of, walk
from kibitz.games.starcraft.arena.terrain import distance
from kibitz.games.starcraft.arena.world import TICK, Unit, World

_LEAST_DAMAGE = 0.5
_LANCE_RANGE = 2
SHIELD_RADIUS = 4.0
_SHIELD_ARMOR, _ALIGNED_BONUS = 2, 6
_MELEE_RANGE = 1
_SLACK = 0.3
"""Units are pushed about between ticks, and would otherwise never quite touch."""


def engage(world: World, unit: Unit, target: Unit, *, may_move: bool) -> None:
    weapon = next((each for each in unit.kind.weapons if each.targets & target.kind.layer), None)
    reach = weapon.range if weapon else 5.0
    if unit.kind.name == "Colossus" and world.sides[unit.owner].levels["Lance"]:
        reach += _LANCE_RANGE
    if may_move and unit.gap(target) > reach + _SLACK:
        within = reach + unit.kind.radius + target.kind.radius
        walk(unit, target.place, within, speed_of(world, unit))
    if weapon and unit.gap(target) <= reach + _SLACK:
        while unit.cooldown < TICK:
            unit.cooldown += weapon.period * 16
            world.shots.append((unit, weapon, target))


def apply_shots(world: World) -> None:
    if not world.shots:
        return
    struck: dict[Unit, None] = {}
    guardians = guardians_in(world)
    for shooter, weapon, target in world.shots:
        victims = [target]
        if weapon.splash:
            victims += [
                each
                for each in world.sides[shooter.owner].in_sight
                if each is not target
                and each.kind.flies == target.kind.flies
                and distance(each.place, target.place) <= weapon.splash + each.kind.radius
            ]
        for victim in victims:
            is_guarded = weapon.range > _MELEE_RANGE and any(
                each.owner == victim.owner and distance(each.place, victim.place) <= SHIELD_RADIUS
                for each in guardians
            )
            _hit(world, shooter, weapon, victim, is_guarded)
            struck[victim] = None
    world.shots.clear()
    for victim in struck:
        if victim.alive and victim.health <= 0:
            _destroy(world, victim)


def guardians_in(world: World) -> list[Unit]:
    """The Sentries whose Guardian Shield is up."""
    boosted = (unit for unit in world.units.values() if unit.boosted_until > world.loop)
    return [unit for unit in boosted if unit.kind.name == "Sentry"]


def hurt(world: World, victim: Unit, damage: float) -> None:
    """By a spell, which no armour lessens."""
    if not victim.alive:
        return
    victim.hurt_at = world.loop
    victim.health -= max(0.0, damage - victim.shield)
    victim.shield = max(0.0, victim.shield - damage)
    if victim.health <= 0:
        _destroy(world, victim)


def _hit(world: World, shooter: Unit, weapon: Weapon, victim: Unit, is_guarded: bool) -> None:
    attack, defence = world.sides[shooter.owner].levels, world.sides[victim.owner].levels
    damage = weapon.damage + weapon.bonus[1] * (weapon.bonus[0] in victim.kind.traits)
    damage += weapon.per_upgrade * attack["AirWeapons" if shooter.kind.flies else "GroundWeapons"]
    if is_aligned(world, shooter) and ARMORED in victim.kind.traits:
        damage += _ALIGNED_BONUS
    damage -= _SHIELD_ARMOR * is_guarded
    plating = defence["AirArmors" if victim.kind.flies else "GroundArmors"]
    armor = victim.kind.armor + (0 if victim.kind.size else plating)
    victim.hurt_at = world.loop
    for _ in range(weapon.attacks):
        left = damage
        if victim.shield > 0:
            left = max(_LEAST_DAMAGE, left - defence["Shields"]) - victim.shield
            victim.shield = max(0.0, -left)
        if left > 0:
            victim.health -= max(_LEAST_DAMAGE, left - armor)


def _destroy(world: World, unit: Unit) -> None:
    side = world.sides[unit.owner]
    enemy = world.enemy_of(side)
    worth = unit.kind.minerals + unit.kind.gas
    enemy.tally["killed structures" if unit.kind.size else "killed units"] += worth
    side.deaths_seen.append(unit.tag)
    if unit in enemy.in_sight:
        enemy.in_sight.remove(unit)
        enemy.deaths_seen.append(unit.tag)
        enemy.remembered.pop(unit.tag, None)
    world.clear_orders(unit)
    world.remove(unit)
