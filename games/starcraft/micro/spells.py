"""The Protoss abilities that the army uses, with the game's ids, and when each is worth it.

An aim gives the targets that it would cast at, the best first. `None` is the target of an ability
that takes none.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from s2clientprotocol.data_pb2 import Armored, Light, Massive

from kibitz.games.starcraft.micro.battle import (
    Battle,
    Fighter,
    Point,
    Target,
    distance,
    middle,
    supply,
    within,
)

BLINK, SHADOW_STRIDE, STORM, FEEDBACK, GUARDIAN_SHIELD = 1442, 2700, 1036, 140, 76
FORCE_FIELD, ALIGNMENT, GRAVITON_BEAM, NOVA, TIME_WARP = 1526, 2393, 173, 2346, 2244
BEAM_ON, BEAM_OFF, REVELATION = 2375, 2376, 2146
LIFTED, SHIELDED, BEAMING, ALIGNED = 5, 18, 99, 122
"""Buffs."""
STORM_RADIUS = NOVA_RADIUS = FIELD_RADIUS = 1.5
NOVA_UNIT = "disruptor phased"
_SAFETY, _MELEE_SAFETY = 1.0, 2.0
"""Room between a blast and our own units, which are on the move."""
_WORTH_A_BLAST = 5
_WORTH_A_FIGHT = 4
"""These two are supply."""


@dataclass(frozen=True)
class Spell:
    name: str
    ability: int
    caster: str
    aim: Callable[[Battle, Fighter], Iterator[Target]]
    energy: int = 0
    """The least that the caster must have."""
    upgrade: str = ""
    """As the game's data names it."""


def _troops(battle: Battle) -> list[Fighter]:
    return [enemy for enemy in battle.enemies if not enemy.profile.is_structure]


def _on_the_ground(units: list[Fighter]) -> list[Fighter]:
    return [unit for unit in units if not unit.flies]


def _in_range(battle: Battle, caster: Fighter, reach: float) -> list[Fighter]:
    near = (enemy for enemy in _troops(battle) if distance(enemy.place, caster.place) <= reach)
    return [enemy for enemy in near if not enemy.is_hidden]


def _clumps(victims: list[Fighter], start: Point, reach: float, radius: float) -> list[Point]:
    """Places within reach where a blast would hit enough, the fullest first."""
    near = within(victims, start, reach + radius)
    places = [middle(within(near, each.place, radius)) for each in near]
    places += [each.place for each in near]
    hit = {at: supply(within(near, at, radius)) for at in places if distance(at, start) <= reach}
    return sorted((at for at in hit if hit[at] >= _WORTH_A_BLAST), key=lambda at: -hit[at])


def _spares(own: list[Fighter], place: Point, radius: float) -> bool:
    return all(
        distance(unit.place, place)
        > radius + unit.radius + (_MELEE_SAFETY if unit.profile.is_melee else _SAFETY)
        for unit in own
    )


def _blink(battle: Battle, caster: Fighter) -> Iterator[Target]:
    """Out of the line of fire, as its shields give out."""
    threats = battle.threats_to(caster, 0.5) if caster.shield < 15 else []
    if threats and (place := battle.away(caster, middle(threats), 6)):
        yield place


def _storm(battle: Battle, caster: Fighter) -> Iterator[Target]:
    """Storms do not add up, so none goes on top of another."""
    for place in _clumps(_troops(battle), caster.place, 9, STORM_RADIUS):
        is_new = all(distance(place, storm) > 1.5 * STORM_RADIUS for storm in battle.storms)
        if is_new and _spares(battle.own, place, STORM_RADIUS):
            yield place


def _feedback(battle: Battle, caster: Fighter) -> Iterator[Target]:
    for enemy in sorted(_in_range(battle, caster, 10), key=lambda each: -each.energy):
        if enemy.energy >= 75 and not battle.is_claimed(FEEDBACK, enemy.place, 0.1):
            yield enemy


def _guardian_shield(battle: Battle, caster: Fighter) -> Iterator[Target]:
    near = within(battle.own, caster.place, 4)
    if SHIELDED in caster.buffs or battle.is_claimed(GUARDIAN_SHIELD, caster.place, 5):
        return
    ranged = (enemy for enemy in battle.enemies if not enemy.profile.is_melee)
    if supply(e for e in ranged if any(e.reaches(unit, 1) for unit in near)) >= _WORTH_A_FIGHT:
        yield None


def _force_field(battle: Battle, caster: Fighter) -> Iterator[Target]:
    """In the way of melee units that have not arrived yet. A massive unit would break it."""
    ground = _on_the_ground(_in_range(battle, caster, 9))
    melee = [each for each in ground if each.profile.is_melee and not each.profile.is_worker]
    if supply(melee) < _WORTH_A_FIGHT or any(Massive in each.profile.traits for each in ground):
        return
    for enemy in sorted(melee, key=caster.gap):
        (x, y), (to_x, to_y) = enemy.place, caster.place
        share = FIELD_RADIUS / max(distance(enemy.place, caster.place), FIELD_RADIUS)
        place = x + (to_x - x) * share, y + (to_y - y) * share
        is_taken = battle.is_claimed(FORCE_FIELD, place, 2 * FIELD_RADIUS)
        is_clear = not within(_on_the_ground(battle.own), place, FIELD_RADIUS)
        if is_clear and not is_taken and battle.is_walkable(*place):
            yield place


def _alignment(battle: Battle, caster: Fighter) -> Iterator[Target]:
    armored = [each for each in _troops(battle) if Armored in each.profile.traits]
    if ALIGNED not in caster.buffs and any(caster.reaches(each, 0.5) for each in armored):
        yield None


def _graviton_beam(battle: Battle, caster: Fighter) -> Iterator[Target]:
    """A Phoenix cannot shoot while it lifts, so others must be there to do it."""
    if any(caster.reaches(enemy, 2) for enemy in battle.enemies):
        return
    helpers = [
        unit
        for unit in within(battle.own, caster.place, 7)
        if unit is not caster
        and any(weapon.targets > 1 for weapon in unit.profile.weapons)
        and not battle.is_claimed(GRAVITON_BEAM, unit.place, 0.1)
    ]
    ground = _on_the_ground(_in_range(battle, caster, 5)) if len(helpers) >= 2 else []
    for enemy in sorted(ground, key=lambda each: -each.profile.price):
        can_be_lifted = Massive not in enemy.profile.traits and LIFTED not in enemy.buffs
        is_taken = battle.is_claimed(GRAVITON_BEAM, enemy.place, 0.1)
        if can_be_lifted and not is_taken and enemy.profile.price >= 100:
            yield enemy


def _nova_targets(battle: Battle, start: Point, reach: float) -> Iterator[Point]:
    own = [unit for unit in _on_the_ground(battle.own) if unit.profile.name != NOVA_UNIT]
    for place in _clumps(_on_the_ground(_troops(battle)), start, reach, NOVA_RADIUS):
        if _spares(own, place, NOVA_RADIUS):
            yield place


def _nova(battle: Battle, caster: Fighter) -> Iterator[Target]:
    for place in _nova_targets(battle, caster.place, 11):
        if not battle.is_claimed(NOVA, place, 3 * NOVA_RADIUS):
            yield place


def steer_nova(battle: Battle, nova: Fighter) -> Point | None:
    """After a clump that none of ours is near, or failing that away from ours."""
    if place := next(_nova_targets(battle, nova.place, 8), None):
        return place
    near = within(_on_the_ground(battle.own), nova.place, 6)
    own = [unit for unit in near if unit.profile.name != NOVA_UNIT]
    return battle.away(nova, middle(own), 5) if own else nova.place


def _time_warp(battle: Battle, caster: Fighter) -> Iterator[Target]:
    for place in _clumps(_troops(battle), caster.place, 9, 3.5):
        if not battle.is_claimed(TIME_WARP, place, 6):
            yield place


def _beam_on(battle: Battle, caster: Fighter) -> Iterator[Target]:
    prey = _on_the_ground(_in_range(battle, caster, 6))
    if BEAMING not in caster.buffs and any(Light in each.profile.traits for each in prey):
        yield None


def _beam_off(battle: Battle, caster: Fighter) -> Iterator[Target]:
    if BEAMING in caster.buffs and not _on_the_ground(_in_range(battle, caster, 10)):
        yield None


def _revelation(battle: Battle, caster: Fighter) -> Iterator[Target]:
    for enemy in battle.enemies:
        is_near = enemy.is_hidden and distance(enemy.place, caster.place) <= 12
        if is_near and not battle.is_claimed(REVELATION, enemy.place, 6):
            yield enemy.place


SPELLS = (
    Spell("blink", BLINK, "stalker", _blink, upgrade="BlinkTech"),
    Spell("shadow stride", SHADOW_STRIDE, "dark templar", _blink, 0, "DarkTemplarBlinkUpgrade"),
    Spell("psionic storm", STORM, "high templar", _storm, 75, "PsiStormTech"),
    Spell("feedback", FEEDBACK, "high templar", _feedback, 50),
    Spell("guardian shield", GUARDIAN_SHIELD, "sentry", _guardian_shield, 75),
    Spell("force field", FORCE_FIELD, "sentry", _force_field, 50),
    Spell("prismatic alignment", ALIGNMENT, "void ray", _alignment),
    Spell("graviton beam", GRAVITON_BEAM, "phoenix", _graviton_beam, 50),
    Spell("purification nova", NOVA, "disruptor", _nova),
    Spell("time warp", TIME_WARP, "mothership", _time_warp),
    Spell("revelation", REVELATION, "oracle", _revelation, 25),
    # It costs 25 to switch on, and more for every second.
    Spell("pulsar beam", BEAM_ON, "oracle", _beam_on, 40),
    Spell("pulsar beam off", BEAM_OFF, "oracle", _beam_off),
)
"""A caster takes the first of its own that has a target."""
