"""One player's view of the world, as the protocol's observation."""

from collections import Counter
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api
from s2clientprotocol import score_pb2 as score

from kibitz.games.starcraft.arena import combat, mining, rules, spells, terrain
from kibitz.games.starcraft.arena.behaviour import MOST_ENERGY
from kibitz.games.starcraft.arena.catalog import (
    MINERALS,
    NEXUS,
    POWER_RADIUS,
    PROBE,
    PYLON,
    WARP_GATE,
    Ability,
    Kind,
)
from kibitz.games.starcraft.arena.gamedata import image, result_code
from kibitz.games.starcraft.arena.terrain import Point
from kibitz.games.starcraft.arena.vision import visible_cells
from kibitz.games.starcraft.arena.world import NEUTRAL, Side, Unit, World

_Display: TypeAlias = raw.DisplayType.ValueType
_Board: TypeAlias = raw.ObservationRaw
_CARRIES_MINERALS, _CARRIES_GAS, _BOOSTED = 271, 274, 281
_STORM_EFFECT, _SHIELD_EFFECT = 1, 2


class Observer:
    def __init__(self, world: World, side: Side) -> None:
        self._world, self._side = world, side
        self._explored = np.zeros((terrain.SIZE,) * 2, bool)
        self._no_creep = image(self._explored)
        self._template = cache(self._shared_fields)
        self._resources: dict[int, tuple[int | None, bytes]] = {}

    def observe(self, loop: int, response: api.ResponseObservation) -> None:
        world, side, seen = self._world, self._side, response.observation
        seen.game_loop = loop
        visible = visible_cells(side)
        self._explored |= visible
        board = seen.raw_data
        board.map_state.visibility.CopyFrom(image(self._explored.astype(np.uint8) + visible))
        board.map_state.creep.CopyFrom(self._no_creep)
        board.player.upgrade_ids.extend(upgrade.id for upgrade in side.upgrades)
        board.event.dead_units.extend(side.deaths_seen)
        self._add_resources(board, visible)
        busy = mining.harvesters(side)
        for unit in side.units:
            self._add_own(board, unit, busy)
        self._add_enemies(board)
        self._add_effects(board)
        for tag, ability, fault in side.errors:
            response.action_errors.add(unit_tag=tag, ability_id=ability, result=result_code(fault))
        side.deaths_seen.clear()
        side.errors.clear()
        _add_totals(world, side, seen)
        for number in world.sides if world.winner is not None else ():
            result = {0: api.Tie, number: api.Victory}.get(world.winner or 0, api.Defeat)
            response.player_result.add(player_id=number, result=result)

    def _add_resources(self, board: _Board, visible: NDArray[np.bool_]) -> None:
        """Few change from one step to the next, so each is kept as bytes."""
        parts = []
        for unit in self._world.resources:
            contents = unit.contents if visible[int(unit.y), int(unit.x)] else None
            kept = self._resources.get(unit.tag)
            if kept is None or kept[0] != contents:
                alone = raw.ObservationRaw()
                shown = raw.Snapshot if contents is None else raw.Visible
                message = self._add(alone, unit.tag, unit.kind, NEUTRAL, unit.place, shown)
                if contents is not None:
                    field = "mineral_contents" if unit.kind is MINERALS else "vespene_contents"
                    setattr(message, field, contents)
                kept = self._resources[unit.tag] = contents, alone.SerializeToString()
            parts.append(kept[1])
        board.MergeFromString(b"".join(parts))

    def _add(
        self, board: _Board, tag: int, kind: Kind, owner: int, place: Point, shown: _Display
    ) -> raw.Unit:
        """Setting a field is slow, so those that all of a kind share are copied as bytes."""
        message: raw.Unit = board.units.add()
        message.MergeFromString(self._template(kind, owner, shown))
        message.tag = tag
        position = message.pos
        position.x, position.y = place
        return message

    def _shared_fields(self, kind: Kind, owner: int, shown: _Display) -> bytes:
        alliance = {self._side.number: raw.Self, NEUTRAL: raw.Neutral}.get(owner, raw.Enemy)
        message = raw.Unit(display_type=shown, alliance=alliance, unit_type=kind.id, owner=owner)
        message.radius, message.build_progress = kind.radius, 1
        if shown == raw.Visible:
            message.cloak, message.is_flying = raw.NotCloaked, kind.flies
            message.health = message.health_max = kind.health
            message.shield = message.shield_max = kind.shield
            message.energy_max = MOST_ENERGY * kind.has_energy
            message.is_powered = kind.needs_power
        return message.SerializeToString()

    def _add_visible(self, board: _Board, unit: Unit) -> raw.Unit:
        kind = unit.kind
        message = self._add(board, unit.tag, kind, unit.owner, (unit.x, unit.y), raw.Visible)
        if unit.hurt_at or unit.unbuilt:
            message.health, message.shield = unit.health, unit.shield
        if unit.unbuilt:
            whole = max(unit.unbuilt, kind.loops if kind.size else rules.WARP_LOOPS)
            message.build_progress = 1 - unit.unbuilt / whole
        if not unit.powered:
            message.is_powered = False
        if unit.source:
            message.vespene_contents = unit.source.contents
        if kind.has_energy:
            message.energy = unit.energy
        if unit.boosted_until:
            message.buff_ids.extend(spells.buffs_of(self._world, unit))
        if kind.weapons and kind is not PROBE and (levels := self._world.sides[unit.owner].levels):
            layer = "Air" if kind.flies else "Ground"
            message.attack_upgrade_level = levels[f"{layer}Weapons"]
            message.armor_upgrade_level = levels[f"{layer}Armors"]
            message.shield_upgrade_level = levels["Shields"]
        return message

    def _add_own(self, board: _Board, unit: Unit, busy: Counter[Unit | None]) -> None:
        message, kind = self._add_visible(board, unit), unit.kind
        for order in unit.orders:
            shown = message.orders.add(ability_id=order.ability)
            if order.ability == Ability.RETURN:
                shown.target_unit_tag = order.home.tag if order.home else 0
            elif order.target:
                shown.target_unit_tag = order.target.tag
            elif order.point:
                shown.target_world_space_pos.x, shown.target_world_space_pos.y = order.point
            elif kind.size:
                shown.progress = order.done / (order.makes or WARP_GATE).loops
        if unit.cargo != (0, 0):
            message.buff_ids.append(_CARRIES_MINERALS if unit.cargo[0] else _CARRIES_GAS)
        if unit.cooldown and kind.weapons:
            message.weapon_cooldown = unit.cooldown
        if not kind.size:
            return
        if unit.boosted_until > self._world.loop:
            message.buff_ids.append(_BOOSTED)
        if kind is NEXUS or unit.source:
            staffing = mining.staffing(self._world, unit, busy)
            message.assigned_harvesters, message.ideal_harvesters = staffing
        if kind is PYLON and not unit.unbuilt:
            source = board.player.power_sources.add(radius=POWER_RADIUS, tag=unit.tag)
            source.pos.x, source.pos.y = unit.place

    def _add_enemies(self, board: _Board) -> None:
        side = self._side
        for unit in side.in_sight:
            self._add_visible(board, unit)
        visible = {unit.tag for unit in side.in_sight}
        for tag, (kind, place) in side.remembered.items():
            if tag not in visible:
                self._add(board, tag, kind, 3 - side.number, place, raw.Snapshot)

    def _add_effects(self, board: _Board) -> None:
        world, side = self._world, self._side

        def add(effect: int, radius: float, owner: int, place: Point) -> None:
            alliance = raw.Self if owner == side.number else raw.Enemy
            shown = board.effects.add(effect_id=effect, radius=radius, alliance=alliance)
            shown.owner = owner
            shown.pos.add(x=place[0], y=place[1])

        for storm in spells.storms_seen(world, side):
            add(_STORM_EFFECT, spells.STORM_RADIUS, storm.owner, storm.place)
        for unit in combat.guardians_in(world):
            if unit.owner == side.number or unit in side.in_sight:
                add(_SHIELD_EFFECT, combat.SHIELD_RADIUS, unit.owner, unit.place)


def _add_totals(world: World, side: Side, seen: api.Observation) -> None:
    common, details, tally = seen.player_common, seen.score.score_details, side.tally
    workers = [unit for unit in side.units if unit.kind is PROBE]
    movers = [unit for unit in side.units if unit.kind.speed]
    common.player_id, common.minerals, common.vespene = side.number, side.minerals, side.gas
    common.food_cap, common.food_used = side.supply_cap, side.supply_used
    common.food_workers, common.army_count = len(workers), len(movers) - len(workers)
    common.food_army = sum(unit.kind.supply for unit in movers) - len(workers)
    common.idle_worker_count = sum(not worker.orders for worker in workers)
    common.warp_gate_count = len(side.ready("WarpGate"))
    details.collected_minerals, details.collected_vespene = tally["minerals"], tally["gas"]
    details.collection_rate_minerals, details.collection_rate_vespene = mining.income(world, side)
    details.killed_value_units = tally["killed units"]
    details.killed_value_structures = tally["killed structures"]
    owned = sum(unit.kind.minerals + unit.kind.gas for unit in side.units)
    seen.score.score_type, seen.score.score = score.Score.Melee, owned + side.minerals + side.gas
