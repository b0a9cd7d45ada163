"""The opponent's micro, which is the player's own bot's."""

from functools import cache

from kibitz.games.starcraft.arena import gamedata, terrain
from kibitz.games.starcraft.arena.catalog import Ability, Kind
from kibitz.games.starcraft.arena.opponent.controls import Controls
from kibitz.games.starcraft.arena.world import Unit
from kibitz.games.starcraft.micro.battle import Battle, Fighter, Profile, within
from kibitz.games.starcraft.micro.commands import CONTACT, commands
from kibitz.games.starcraft.micro.spells import SHIELDED, SPELLS
from kibitz.games.starcraft.names import spaced


@cache
def _profile(kind: Kind) -> Profile:
    return Profile.of(spaced(kind.name), gamedata.unit_type(kind))


def _fighter(controls: Controls, unit: Unit) -> Fighter:
    kind, is_own = unit.kind, unit.owner == controls.side.number
    return Fighter(
        *(unit.tag, _profile(kind), unit.place, kind.radius, kind.flies, unit.health, unit.shield),
        *(unit.energy, unit.cooldown if is_own else 0, controls.buffs(unit)),
    )


def micro(controls: Controls, army: list[Unit], *, casts: bool) -> None:
    """After the army has moved, since these commands replace those."""
    side = controls.side
    if not (army and side.in_sight):
        return
    own = {unit: _fighter(controls, unit) for unit in side.units if not unit.kind.size}
    enemies = [_fighter(controls, unit) for unit in side.in_sight]
    battle = Battle(list(own.values()), enemies, terrain.is_open, controls.storms())
    battle.claims += [(Ability.GUARDIAN_SHIELD, u.place) for u in battle.own if SHIELDED in u.buffs]
    engaged = [unit for unit in army if within(enemies, unit.place, CONTACT)]
    ready = {
        unit.tag: [spell for spell in SPELLS if controls.can_cast(unit, spell.ability)]
        for unit in engaged
        if casts
    }
    units = {unit.tag: unit for unit in (*engaged, *side.in_sight)}
    for command in commands(battle, [own[unit] for unit in engaged], ready):
        aim = command.target
        target = units[aim.tag] if isinstance(aim, Fighter) else aim
        controls.command([units[command.unit.tag]], command.ability, target)
