"""The fog of war: whom each side sees, and whom each armed unit would attack."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from kibitz.games.starcraft.arena.catalog import NEXUS, PROBE, Kind
from kibitz.games.starcraft.arena.terrain import SIZE, distance
from kibitz.games.starcraft.arena.world import Side, World

_LEAST_SCAN_RANGE = 9.0
_MARGIN = 16
_OUT_OF_SIGHT = 16
"""The longest sight, and the widest building."""
_FASTEST_APPROACH = 0.6
Table = NDArray[np.float64]


@cache
def _stats(kind: Kind) -> tuple[float, ...]:
    """Radius, sight, layer, the layers that it hits, scan range, and penalty as a target."""
    reach = max((weapon.range for weapon in kind.weapons), default=0)
    scan_range = max(reach + 2, _LEAST_SCAN_RANGE) if kind.speed else reach
    penalty = 3 if kind is PROBE else 0 if kind.weapons else 20
    return kind.radius, kind.sight, kind.layer, kind.hits, scan_range, penalty


class Vision:
    def __init__(self, world: World) -> None:
        self._world = world
        self._changes = -1
        self._apart_until = 0.0
        """No unit can come into another's sight before this loop."""
        self._stats: list[Table] = []

    def look(self) -> None:
        world = self._world
        first, second = world.sides.values()
        due = world.loop >= self._apart_until or self._changes != world.changes
        if first.units and second.units and due:
            self._measure(first, second)
        for side in (first, second):
            _remember(world, side)

    def _measure(self, first: Side, second: Side) -> None:
        world = self._world
        if self._changes != world.changes:
            self._changes = world.changes
            self._stats = [np.array([_stats(u.kind) for u in s.units]).T for s in (first, second)]
        (x, y), (to_x, to_y) = (np.array([(u.x, u.y) for u in s.units]).T for s in (first, second))
        across, up = x[:, None] - to_x, y[:, None] - to_y
        apart = np.sqrt(across * across + up * up)
        ours, theirs = self._stats
        _look(first, second, apart, ours, theirs)
        _look(second, first, apart.T, theirs, ours)
        self._apart_until = world.loop + (apart.min() - _OUT_OF_SIGHT) / _FASTEST_APPROACH


def _look(side: Side, enemy: Side, apart: Table, ours: Table, theirs: Table) -> None:
    seen = np.flatnonzero((apart - theirs[0] <= ours[1][:, None]).any(axis=0))
    side.in_sight = [enemy.units[at] for at in seen.tolist()]
    if not side.in_sight:
        for unit in side.units:
            unit.auto_target = None
        return
    theirs = theirs[:, seen]
    gap = apart[:, seen] - ours[0][:, None] - theirs[0]
    can_hit = (ours[3].astype(int)[:, None] & theirs[2].astype(int)) > 0
    rank = np.where(can_hit & (gap <= ours[4][:, None]), gap + theirs[5], np.inf)
    best, found = rank.argmin(axis=1).tolist(), (rank.min(axis=1) < np.inf).tolist()
    for unit, at, has_one in zip(side.units, best, found, strict=True):
        unit.auto_target = side.in_sight[at] if has_one else None


def _remember(world: World, side: Side) -> None:
    enemy = world.enemy_of(side).units
    # As in the game, the buildings of a player with no Nexus are revealed.
    for unit in side.in_sight if any(each.kind is NEXUS for each in enemy) else enemy:
        if unit.kind.size:
            side.remembered[unit.tag] = unit.kind, unit.place
    for tag in [tag for tag in side.remembered if tag not in world.units]:
        place = side.remembered[tag][1]
        if any(distance(unit.place, place) <= unit.kind.sight for unit in side.units):
            del side.remembered[tag]


@cache
def _disc(radius: int) -> NDArray[np.bool_]:
    offsets = np.arange(-radius, radius + 1)
    return offsets[:, None] ** 2 + offsets**2 <= radius * radius


def visible_cells(side: Side) -> NDArray[np.bool_]:
    visible = np.zeros((SIZE + 2 * _MARGIN,) * 2, bool)
    for x, y, radius in {(int(u.x), int(u.y), int(u.kind.sight)) for u in side.units}:
        left, bottom, span = x + _MARGIN - radius, y + _MARGIN - radius, 2 * radius + 1
        visible[bottom : bottom + span, left : left + span] |= _disc(radius)
    return visible[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
