"""One step's commands in a fight: cast, leave a storm, step back, or shoot the best target."""

from collections.abc import Iterator, Mapping, Sequence

from kibitz.games.starcraft.micro import spells
from kibitz.games.starcraft.micro.battle import (
    STEP,
    Battle,
    Command,
    Fighter,
    Point,
    Weapon,
    distance,
    middle,
    within,
)
from kibitz.games.starcraft.micro.spells import Spell

ATTACK, MOVE = 3674, 3794
CONTACT = 14
"""A unit with no enemy this near has nothing to do here."""
_SHIELDS_GONE = 10
_STEP_BACK = 3


def commands(
    battle: Battle, units: Sequence[Fighter], ready: Mapping[int, Sequence[Spell]]
) -> Iterator[Command]:
    """`ready` has the spells that each unit could cast now, by its tag.

    A unit that gets no command here goes on with the army.
    """
    life = {enemy: enemy.health + enemy.shield for enemy in battle.enemies}
    others = []
    for unit in units:
        if command := _cast(battle, unit, ready.get(unit.tag, ())):
            yield command
        else:
            others.append(unit)
    for unit in others:
        if place := _out_of_storms(battle, unit) or _step_back(battle, unit):
            yield Command(unit, MOVE, place)
        elif target := _focus(unit, life):
            yield Command(unit, ATTACK, target)


def _cast(battle: Battle, unit: Fighter, ready: Sequence[Spell]) -> Command | None:
    for spell in ready:
        for target in spell.aim(battle, unit):
            place = target.place if isinstance(target, Fighter) else target or unit.place
            battle.claims.append((spell.ability, place))
            if spell.ability == spells.STORM:
                battle.storms.append(place)
            if spell.ability == spells.GRAVITON_BEAM:
                battle.claims.append((spell.ability, unit.place))
            return Command(unit, spell.ability, target)
    return None


def _out_of_storms(battle: Battle, unit: Fighter) -> Point | None:
    """Out of one that it is in. At the edge of one, a melee unit with nobody to hit waits."""
    if not battle.storms:
        return None
    storm = min(battle.storms, key=lambda place: distance(place, unit.place))
    outside = distance(storm, unit.place) - spells.STORM_RADIUS - unit.radius
    if outside <= 0:
        return battle.away(unit, storm, 1 - outside)
    waits = unit.profile.is_melee and outside < _STEP_BACK
    return unit.place if waits and not any(unit.reaches(e, 1) for e in battle.enemies) else None


def _step_back(battle: Battle, unit: Fighter) -> Point | None:
    """Between two shots, so that little damage is given up for it."""
    profile = unit.profile
    if profile.is_melee or (profile.weapons and unit.cooldown < STEP - 4):
        return None
    threats = battle.threats_to(unit, 1.5)
    slower = [e for e in threats if e.profile.is_melee and e.profile.speed < profile.speed]
    if not slower and profile.weapons:
        threats = threats if _is_relieved(battle, unit) else []
    return battle.away(unit, middle(slower or threats), _STEP_BACK) if threats else None


def _is_relieved(battle: Battle, unit: Fighter) -> bool:
    """It is wounded, and another that is not can take the fire."""
    return unit.shield < _SHIELDS_GONE and any(
        other.shield >= _SHIELDS_GONE and other.profile.weapons and not other.profile.is_worker
        for other in within(battle.own, unit.place, 5)
    )


def _focus(unit: Fighter, life: dict[Fighter, float]) -> Fighter | None:
    """Of those in range, the one that its shot does most to remove.

    `life` allows for the shots of this step, so that none is wasted on an enemy already doomed.
    """
    if unit.profile.is_melee or unit.cooldown >= STEP:
        return None
    if unit.profile.name == "oracle" and spells.BEAMING not in unit.buffs:
        return None
    best, best_gain, best_damage = None, 0.0, 0.0
    for enemy, left in life.items():
        if left > 0 and not enemy.is_hidden and unit.reaches(enemy):
            weapon = unit.weapon_for(enemy)
            assert weapon is not None
            damage = _damage(weapon, enemy)
            gain = _worth(enemy) * min(damage / left, 1)
            if gain > best_gain:
                best, best_gain, best_damage = enemy, gain, damage
    if best:
        life[best] -= best_damage
    return best


def _damage(weapon: Weapon, target: Fighter) -> float:
    """In one step."""
    traits = target.profile.traits
    bonus = max((extra for trait, extra in weapon.bonuses if trait in traits), default=0)
    armor = 0 if target.shield else target.profile.armor
    shots = weapon.attacks * max(1, STEP // max(weapon.period, 1))
    return max(0.5, weapon.damage + bonus - armor) * shots


def _worth(enemy: Fighter) -> float:
    """A worker is cheap to kill, but it is the others that shoot back."""
    profile = enemy.profile
    if profile.is_structure and not profile.weapons:
        return 0
    return profile.price / 5 if profile.is_worker else profile.price
