"""Taking a command or refusing it. Both players go through this.

A fault is the name of one of the protocol's action results, or empty for success.
"""

from math import floor

from kibitz.games.starcraft.arena import spells, terrain
from kibitz.games.starcraft.arena.catalog import (
    ASSIMILATOR,
    GATEWAY,
    GENERAL,
    GEYSER,
    MADE_BY_ABILITY,
    MINERALS,
    NEXUS,
    PROBE,
    RESEARCHED_BY_ABILITY,
    UPGRADES,
    WARP_GATE,
    WARPED_BY_ABILITY,
    Ability,
    Kind,
    Upgrade,
)
from kibitz.games.starcraft.arena.terrain import Point, distance
from kibitz.games.starcraft.arena.world import NEUTRAL, Order, Side, Unit, World, footprint

CHRONO_ENERGY, CHRONO_LOOPS = 50, 448
_QUEUE = 5
WARP_LOOPS = 80
_WARP_SAVING = 160
_MOVEMENT = (Ability.STOP, Ability.MOVE, Ability.HOLD, Ability.ATTACK, Ability.SMART)

Target = Point | Unit | None


def _snapped(kind: Kind, point: Point) -> Point:
    if kind.size % 2:
        return floor(point[0]) + 0.5, floor(point[1]) + 0.5
    return floor(point[0] + 0.5), floor(point[1] + 0.5)


def placement_fault(world: World, side: Side, kind: Kind, point: Point) -> str:
    place = _snapped(kind, point)
    if kind is ASSIMILATOR:
        there = [u for u in world.units.values() if u.place == place and not u.kind.speed]
        return "" if [u.kind for u in there] == [GEYSER] else "CantBuildOnThat"
    if not terrain.is_open(*place) or not world.free[footprint(kind, place)].all():
        return "CantBuildLocationInvalid"
    if kind is NEXUS and any(
        distance(place, each.place) < (7 if each.kind is GEYSER else 6) for each in world.resources
    ):
        return "CantBuildTooCloseToResources"
    if kind.needs_power and not side.has_power_at(place):
        return "CantBuildTooFarFromBuildPowerSource"
    return ""


def warp_fault(side: Side, point: Point) -> str:
    if not terrain.is_open(*point):
        return "CantWarpInUnitsThere"
    return "" if side.has_power_at(point) else "CantBuildTooFarFromBuildPowerSource"


def _shortage(side: Side, what: Kind | Upgrade) -> str:
    if side.minerals < what.minerals:
        return "NotEnoughMinerals"
    if side.gas < what.gas:
        return "NotEnoughVespene"
    if isinstance(what, Kind) and what.supply and side.supply_used + what.supply > side.supply_cap:
        return "NotEnoughFood"
    return ""


def _product(side: Side, ability: int) -> Kind | Upgrade | None:
    """What an ability makes."""
    made = MADE_BY_ABILITY.get(ability) or WARPED_BY_ABILITY.get(ability)
    next_levels = (u for u in UPGRADES if u.general == ability and u not in side.upgrades)
    return made or RESEARCHED_BY_ABILITY.get(ability) or next(next_levels, None)


def _ability_fault(side: Side, unit: Unit, ability: int, *, free: bool = False) -> str:
    """Why a unit cannot use an ability now, on any target. With `free`, cost is no reason."""
    kind, what = unit.kind, _product(side, ability)
    if unit.unbuilt:
        return "BuildingIsUnderConstruction" if kind.size else "YouCantIssueCommandsToThatUnit"
    if ability in spells.SPELLS:
        return spells.fault(side, unit, spells.SPELLS[ability], free=free)
    if what is None:
        if ability == Ability.CHRONO and kind is NEXUS:
            return "" if free or unit.energy >= CHRONO_ENERGY else "NotEnoughEnergy"
        if ability == Ability.TO_WARP_GATE and kind is GATEWAY:
            return "TechRequirementsNotMet" * (not side.levels["WarpGate"])
        usable = (
            (ability in _MOVEMENT and kind.speed)
            or (ability in (Ability.GATHER, Ability.RETURN) and kind is PROBE)
            or (ability in (Ability.RALLY, Ability.RALLY_NEXUS, Ability.SMART) and kind.size)
            or (ability == Ability.MERGE and kind.name == "HighTemplar")
        )
        return "" if usable else "NotSupported"
    if kind.name != ("WarpGate" if ability in WARPED_BY_ABILITY else what.made_by):
        return "NotSupported"
    if not unit.powered:
        return "CantTrainTooFarFromTrainPowerSource"
    if what.needs and not side.ready(what.needs):
        return "BuildTechRequirementsNotMet" if kind is PROBE else "TechRequirementsNotMet"
    if isinstance(what, Upgrade):
        begun = any(order.makes is what for each in side.units for order in each.orders)
        if begun or side.levels[what.line] != what.level - 1:
            return "TechRequirementsNotMet"
    if kind is WARP_GATE and unit.cooldown > 0:
        return "NotEnoughCharges"
    if kind.size and len(unit.orders) >= _QUEUE:
        return "QueueIsFull"
    return "" if free else _shortage(side, what)


def command(
    world: World, side: Side, units: list[Unit], ability: int, target: Target, queue: bool = False
) -> str:
    """As in the game, all of the units move or attack, but only one makes or spends anything."""
    ability = GENERAL.get(ability, ability)
    if not units or any(unit.owner != side.number for unit in units):
        return "YouCantControlThatUnit"
    if isinstance(target, Unit) and not _is_known(side, target):
        return "MustTargetVisibleUnit"
    faults = [_ability_fault(side, unit, ability) for unit in units]
    able = [unit for unit, fault in zip(units, faults, strict=True) if not fault]
    if not able:
        return faults[0]
    if what := _product(side, ability):
        unit = min(able, key=lambda each: len(each.orders))
        return _make(world, side, unit, what, target, queue)
    if ability == Ability.CHRONO:
        return _chrono_boost(world, able[0], target)
    if ability in spells.SPELLS:
        casters = able[:1] if spells.SPELLS[ability].energy else able
        faults = [spells.order(world, unit, ability, target, queue) for unit in casters]
        return faults[0]
    if ability == Ability.MERGE:
        for one, other in zip(able[::2], able[1::2], strict=False):
            one.orders[:] = [Order(Ability.MERGING, None, other)]
            other.orders[:] = [Order(Ability.MERGING, None, one)]
        return "CantFindEnoughTargets" * (len(able) < 2)
    faults = [_send(world, unit, ability, target, queue) for unit in able]
    return "" if "" in faults else faults[0]


def _is_known(side: Side, unit: Unit) -> bool:
    own_or_neutral = unit.owner in (side.number, NEUTRAL)
    return own_or_neutral or unit.tag in side.remembered or unit in side.in_sight


def _make(
    world: World, side: Side, unit: Unit, what: Kind | Upgrade, target: Target, queue: bool
) -> str:
    order = Order(what.ability, makes=what)
    if isinstance(what, Kind) and unit.kind is WARP_GATE:
        if not isinstance(target, tuple):
            return "CantFindPlacementLocation"
        if fault := warp_fault(side, target):
            return fault
        side.pay(what)
        unit.cooldown = what.loops - _WARP_SAVING
        world.add(what, side.number, target, WARP_LOOPS)
        return ""
    if isinstance(what, Kind) and what.size:
        if target is None or isinstance(target, Unit) != (what is ASSIMILATOR):
            return "MustTargetUnit" if what is ASSIMILATOR else "CantFindPlacementLocation"
        order.target = target if isinstance(target, Unit) else None
        order.point = _snapped(what, target.place if isinstance(target, Unit) else target)
        if fault := placement_fault(world, side, what, order.point):
            return fault
        if not queue:
            world.clear_orders(unit)
    side.pay(what)
    unit.orders.append(order)
    return ""


def _chrono_boost(world: World, nexus: Unit, target: Target) -> str:
    if not isinstance(target, Unit) or not target.kind.size:
        return "MustTargetStructures"
    if target.owner != nexus.owner:
        return "MustTargetYourOwnUnits"
    if target.unbuilt:
        return "CantTargetUnderConstructionUnits"
    nexus.energy -= CHRONO_ENERGY
    target.boosted_until = world.loop + CHRONO_LOOPS
    return ""


def _send(world: World, unit: Unit, ability: int, target: Target, queue: bool) -> str:
    if ability == Ability.TO_WARP_GATE:
        unit.orders.append(Order(ability))
        return ""
    other = target if isinstance(target, Unit) else None
    point = terrain.nearest_open(target) if isinstance(target, tuple) else None
    harvestable = other is not None and (
        other.kind is MINERALS or (other.kind is ASSIMILATOR and other.owner == unit.owner)
    )
    if target is None and ability not in (Ability.STOP, Ability.HOLD, Ability.RETURN):
        return "MustTargetUnit"
    if unit.kind.size:
        unit.rally = Order(Ability.GATHER if harvestable else Ability.MOVE, point, other)
        return ""
    if ability == Ability.SMART:
        hostile = other is not None and other.owner not in (unit.owner, NEUTRAL)
        gathers = harvestable and unit.kind is PROBE
        ability = Ability.ATTACK if hostile else Ability.GATHER if gathers else Ability.MOVE
    if ability == Ability.GATHER and not harvestable:
        return "MustBuildRefineryFirst" if other and other.kind is GEYSER else "MustTargetResources"
    if ability == Ability.RETURN and not any(unit.cargo):
        return "NoCargoToUnload"
    if ability == Ability.ATTACK and other:
        if other.owner == NEUTRAL:
            return "CantTargetInvulnerableUnits"
        if unit.kind.weapons and not unit.kind.hits & other.kind.layer:
            return "CantTargetAirUnits" if other.kind.flies else "CantTargetGroundUnits"
    if not queue:
        world.clear_orders(unit)
    if ability != Ability.STOP:
        unit.orders.append(Order(ability, point, other))
    return ""


def abilities_of(side: Side, unit: Unit, *, free: bool) -> list[int]:
    listed: list[int] = [*Ability]
    if unit.kind.size or unit.kind is PROBE:
        listed += [*MADE_BY_ABILITY, *WARPED_BY_ABILITY, *RESEARCHED_BY_ABILITY]
    return [each for each in listed if not _ability_fault(side, unit, each, free=free)]
