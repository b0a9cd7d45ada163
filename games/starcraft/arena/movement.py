"""Moving units: round the cliffs, and apart from each other. Buildings are in nobody's way."""

from math import sqrt

import numpy as np

from kibitz.games.starcraft.arena import terrain
from kibitz.games.starcraft.arena.catalog import PROBE
from kibitz.games.starcraft.arena.terrain import Point
from kibitz.games.starcraft.arena.world import TICK, Unit, World

_CHARGING = 3.375
_ALIGNED_SHARE = 0.75
_MOST_PUSH = 0.6


def is_aligned(world: World, unit: Unit) -> bool:
    return unit.boosted_until > world.loop and unit.kind.name == "VoidRay"


def speed_of(world: World, unit: Unit) -> float:
    """In a loop."""
    if is_aligned(world, unit):
        return unit.kind.speed * _ALIGNED_SHARE / 16
    charges = unit.kind.name == "Zealot" and world.sides[unit.owner].levels["Charge"]
    return (_CHARGING if charges else unit.kind.speed) / 16


def walk(unit: Unit, goal: Point, within: float, speed: float, loops: float = TICK) -> float:
    """Go until `within` of the goal. Returns the loops left on arriving, or -1 if it has not."""
    x, y = unit.x, unit.y
    across, up = goal[0] - x, goal[1] - y
    apart = sqrt(across * across + up * up)
    if apart <= within + 1e-6:
        return loops
    step, spare = speed * loops, -1.0
    in_the_open = unit.kind.flies or terrain.is_clear(x, y, goal[0], goal[1])
    if not in_the_open and (corner := terrain.route(x, y, goal)[0]) is not goal:
        across, up = corner[0] - x, corner[1] - y
        apart = sqrt(across * across + up * up) or 1.0
        step = min(step, apart)
    elif step >= apart - within:
        step = apart - within
        spare = loops - step / speed
    _shift(unit, across * step / apart, up * step / apart)
    return spare


def _shift(unit: Unit, across: float, up: float) -> None:
    """At a cliff it slides along."""
    x, y = unit.x + across, unit.y + up
    if unit.kind.flies or terrain.is_open(x, y):
        unit.x, unit.y = x, y
    elif terrain.is_open(x, unit.y):
        unit.x = x
    elif terrain.is_open(unit.x, y):
        unit.y = y


def separate(world: World) -> None:
    """Ground fighters that overlap push each other apart, so only so many reach one target."""
    crowd = [
        unit
        for side in world.sides.values()
        for unit in side.units
        if not (unit.kind.size or unit.kind.flies or unit.kind is PROBE)
    ]
    if len(crowd) < 2:
        return
    x, y, radius = np.array([(unit.x, unit.y, unit.kind.radius) for unit in crowd]).T
    across, up, room = x[:, None] - x, y[:, None] - y, radius[:, None] + radius - 0.05
    ones, others = np.nonzero(across * across + up * up < room * room)
    # Two on the very same spot part in a direction that their order decides.
    across = across[ones, others] + (ones - others) % 3 * 1e-3 * np.sign(ones - others)
    up = up[ones, others] + np.sign(ones - others) * 1e-3
    apart = np.sqrt(across * across + up * up)
    push = (room[ones, others] - apart) / 2 / np.where(ones == others, np.inf, apart + 1e-9)
    moves = [np.bincount(ones, part * push, len(crowd)) for part in (across, up)]
    for unit, (a, b) in zip(crowd, np.clip(moves, -_MOST_PUSH, _MOST_PUSH).T.tolist(), strict=True):
        if a or b:
            _shift(unit, a, b)
