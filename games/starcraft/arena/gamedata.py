"""What does not change in a match, as the protocol's messages: the data and the map."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import data_pb2 as data
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api
from s2clientprotocol.error_pb2 import ActionResult

from kibitz.games.protocol import EDITION
from kibitz.games.starcraft.arena import terrain
from kibitz.games.starcraft.arena.catalog import (
    ASSIMILATOR,
    GATEWAY,
    GENERAL,
    GEYSER,
    KINDS,
    MADE_BY_ABILITY,
    MINERALS,
    UPGRADES,
    WARP_GATE,
    WARPED_BY_ABILITY,
    Ability,
    Kind,
)
from kibitz.games.starcraft.arena.spells import SPELLS
from kibitz.games.starcraft.arena.world import World, footprint
from kibitz.games.starcraft.rules import MICRO_EDITION

MAP_PATH = "PracticeArena.SC2Map"
_SIZE = common.Size2DI(x=terrain.SIZE, y=terrain.SIZE)
_NOTHING, _POINT, _UNIT, _EITHER = 1, 2, 3, 4
_TARGETS = {
    **dict.fromkeys(Ability, _EITHER),
    **dict.fromkeys((Ability.GATHER, Ability.CHRONO, Ability.MERGING, Ability.FEEDBACK), _UNIT),
    **dict.fromkeys((Ability.BLINK, Ability.STORM), _POINT),
    **dict.fromkeys((Ability.GUARDIAN_SHIELD, Ability.ALIGNMENT), _NOTHING),
    **dict.fromkeys((Ability.STOP, Ability.HOLD, Ability.RETURN), _NOTHING),
    **dict.fromkeys((Ability.TO_WARP_GATE, Ability.MERGE), _NOTHING),
}


def _ability(number: int, name: str, target: int, **more: Any) -> data.AbilityData:
    more |= {"link_name": name, "button_name": name, "friendly_name": name, "target": target}
    return data.AbilityData(ability_id=number, available=True, **more)


def _abilities() -> Iterator[data.AbilityData]:
    general = {exact: number for number, exact in GENERAL.items()}
    for each in Ability:
        name = each.name.title()
        yield _ability(each, name, _TARGETS[each], remaps_to_ability_id=general.get(each))
        if each in general:
            yield _ability(general[each], name, _TARGETS[each])
    for number, kind in MADE_BY_ABILITY.items():
        target = _UNIT if kind is ASSIMILATOR else _POINT if kind.size else _NOTHING
        footprint = {"is_building": True, "footprint_radius": kind.size / 2} if kind.size else {}
        yield _ability(number, kind.name, target, **footprint)
    for number, kind in WARPED_BY_ABILITY.items():
        yield _ability(number, kind.name, _POINT)
    for up in UPGRADES:
        yield _ability(up.ability, up.name, _NOTHING, remaps_to_ability_id=up.general or None)
        if up.general and up.level == 1:
            yield _ability(up.general, up.line, _NOTHING)


def unit_type(kind: Kind) -> data.UnitTypeData:
    message = data.UnitTypeData(
        unit_id=kind.id,
        name=kind.name,
        available=True,
        race=common.Protoss if kind.health else common.NoRace,
        mineral_cost=kind.minerals,
        vespene_cost=kind.gas,
        food_required=kind.supply,
        food_provided=kind.provides,
        ability_id=kind.ability,
        build_time=kind.loops,
        has_minerals=kind is MINERALS,
        has_vespene=kind in (GEYSER, ASSIMILATOR),
        sight_range=kind.sight,
        tech_requirement=KINDS[kind.needs].id if kind.needs else 0,
        tech_alias=[GATEWAY.id] if kind is WARP_GATE else [],
        attributes=map(data.Attribute.ValueType, kind.traits),
        movement_speed=kind.speed,
        armor=kind.armor,
    )
    for each in kind.weapons:
        weapon = message.weapons.add(type=each.targets, range=each.range, speed=each.period)
        weapon.damage, weapon.attacks = each.damage, each.attacks
        if each.bonus[0]:
            weapon.damage_bonus.add(attribute=each.bonus[0], bonus=each.bonus[1])
    return message


@cache
def withheld(edition: int) -> frozenset[int]:
    """The abilities that an edition does not have: spells, and the research for them."""
    if edition >= MICRO_EDITION:
        return frozenset()
    lines = {spell.needs for spell in SPELLS.values()}
    research = (each.ability for each in UPGRADES if each.line in lines)
    general = (number for number, exact in GENERAL.items() if exact in SPELLS)
    return frozenset((*SPELLS, *research, *general))


@cache
def game_data(edition: int = EDITION) -> api.ResponseData:
    abilities = (each for each in _abilities() if each.ability_id not in withheld(edition))
    response = api.ResponseData(abilities=abilities, units=map(unit_type, KINDS.values()))
    for each in (each for each in UPGRADES if each.ability not in withheld(edition)):
        upgrade = response.upgrades.add(upgrade_id=each.id, name=each.name, ability_id=each.ability)
        upgrade.mineral_cost, upgrade.vespene_cost = each.minerals, each.gas
        upgrade.research_time = each.loops
    return response


def result_code(fault: str) -> ActionResult.ValueType:
    return ActionResult.Value(fault or "Success")


def image(cells: NDArray[Any]) -> common.ImageData:
    in_bits = cells.dtype == bool
    pixels = (np.packbits(cells) if in_bits else cells).tobytes()
    return common.ImageData(bits_per_pixel=1 if in_bits else 8, size=_SIZE, data=pixels)


def game_info(world: World, number: int, level: int) -> api.ResponseGameInfo:
    x, y = world.sides[3 - number].start
    edges = terrain.BORDER, terrain.SIZE - terrain.BORDER
    low, high = (common.PointI(x=at, y=at) for at in edges)
    blocked = np.zeros_like(world.free)
    side = world.sides[number]
    known = [(u.kind, u.place) for u in (*world.resources, *side.units) if not u.kind.speed]
    for kind, place in (*known, *side.remembered.values()):
        blocked[footprint(kind, place)] = True
    start = raw.StartRaw(
        map_size=_SIZE,
        pathing_grid=image(terrain.WALKABLE & ~blocked),
        terrain_height=image(terrain.HEIGHT),
        placement_grid=image(terrain.BUILDABLE),
        playable_area=common.RectangleI(p0=low, p1=high),
        start_locations=[common.Point2D(x=x, y=y)],
    )
    info = api.ResponseGameInfo(map_name=terrain.NAME, local_map_path=MAP_PATH, start_raw=start)
    info.options.raw = info.options.score = True
    add_player = partial(info.player_info.add, race_requested=common.Protoss)
    add_player(player_id=number, type=api.Participant, race_actual=common.Protoss)
    add_player(player_id=3 - number, type=api.Computer, difficulty=level)
    return info
