"""The arena's one map, and the ways across it. Each half is the other turned about the centre."""

from functools import cache, lru_cache
from math import inf

import numpy as np
from numpy.typing import NDArray

from kibitz.games.starcraft.micro.battle import distance as distance

Point = tuple[float, float]
Box = tuple[float, float, float, float]

NAME = "Practice Arena"
SIZE = 112
BORDER = 4
_BASES: tuple[Point, ...] = ((16.5, 18.5), (15.5, 53.5), (54.5, 16.5), (15.5, 92.5))
"""The main first. Their minerals lie to the west."""
_PATCHES = ((-5.5, -4), (-6.5, -3), (-7.5, -2), (-6.5, -1))
_CLIFFS: tuple[Box, ...] = ((36, 0, 39, 39), (0, 36, 26, 39), (30, 36, 39, 39), (0, 68, 26, 72))
_ROCK: Box = (51, 51, 61, 61)
_RAMP: Box = (26, 35, 30, 40)
_PLATEAU: Box = (0, 0, 36, 36)
_LOW, _HIGH = 143, 159
_CLEARANCE = 1.2


def rotated(point: Point) -> Point:
    return SIZE - point[0], SIZE - point[1]


def _rotated_box(box: Box) -> Box:
    return (*rotated(box[2:]), *rotated(box[:2]))


BASES = (*_BASES, *map(rotated, _BASES))
STARTS = (_BASES[0], rotated(_BASES[0]))
WALLS = (*_CLIFFS, *map(_rotated_box, _CLIFFS), _ROCK)


def resources_of(base: Point) -> tuple[list[Point], list[Point]]:
    """Its mineral patches and its geysers."""
    x, y, side = *base, 1 if base in _BASES else -1
    patches = [(x + side * a, y + side * b * half) for a, b in _PATCHES for half in (1, -1)]
    return patches, [(x - side * 3, y + side * 7 * half) for half in (1, -1)]


def _cells(box: Box) -> tuple[slice, slice]:
    return slice(int(box[1]), int(box[3])), slice(int(box[0]), int(box[2]))


def _grids() -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.uint8]]:
    walkable = np.zeros((SIZE, SIZE), bool)
    walkable[BORDER:-BORDER, BORDER:-BORDER] = True
    for wall in WALLS:
        walkable[_cells(wall)] = False
    buildable, height = walkable.copy(), np.full((SIZE, SIZE), _LOW, np.uint8)
    height[_cells(_PLATEAU)] = _HIGH
    height[_cells(_RAMP)] = np.linspace(_HIGH, _LOW, 7)[1:-1, None]
    buildable[_cells(_RAMP)] = False
    return walkable, buildable & buildable[::-1, ::-1], np.maximum(height, height[::-1, ::-1])


WALKABLE, BUILDABLE, HEIGHT = _grids()
_OPEN: list[list[bool]] = WALKABLE.tolist()
_NEAR = 8


def _far_from_walls() -> NDArray[np.bool_]:
    """From these cells no short step can meet a cliff, and most steps are a miner's."""
    far = np.ones((SIZE, SIZE), bool)
    for left, bottom, right, top in WALLS:
        around = max(left - _NEAR, 0), max(bottom - _NEAR, 0), right + _NEAR, top + _NEAR
        far[_cells(around)] = False
    return far


_FAR_FROM_WALLS: list[list[bool]] = _far_from_walls().tolist()


def is_open(x: float, y: float) -> bool:
    return 0 <= x < SIZE and 0 <= y < SIZE and _OPEN[int(y)][int(x)]


def is_clear(x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether the straight line meets no cliff."""
    if -_NEAR < to_x - x < _NEAR and -_NEAR < to_y - y < _NEAR and _FAR_FROM_WALLS[int(y)][int(x)]:
        return True
    west, east = (x, to_x) if x < to_x else (to_x, x)
    south, north = (y, to_y) if y < to_y else (to_y, y)
    across, up = to_x - x, to_y - y
    for left, bottom, right, top in WALLS:
        if east <= left or west >= right or north <= bottom or south >= top:
            continue
        sides = [across * (b - y) - up * (a - x) for a in (left, right) for b in (bottom, top)]
        if min(sides) < 0 < max(sides):
            return False
    return True


@cache
def _corners() -> tuple[list[Point], list[list[float]]]:
    """The points at which a shortest way can bend, and the length of the way between each two."""
    found = {
        (x, y)
        for left, bottom, right, top in WALLS
        for x in (left - _CLEARANCE, right + _CLEARANCE)
        for y in (bottom - _CLEARANCE, top + _CLEARANCE)
        if is_open(x, y)
    }
    corners = sorted(found)
    apart = np.array(
        [[distance(a, b) if is_clear(*a, *b) else inf for b in corners] for a in corners]
    )
    for via in range(len(corners)):
        apart = np.minimum(apart, apart[:, via, None] + apart[via])
    return corners, apart.tolist()


@lru_cache(maxsize=4096)
def _in_view(column: int, row: int) -> list[tuple[int, float]]:
    middle = column + 0.5, row + 0.5
    listed = enumerate(_corners()[0])
    return [(at, distance(middle, each)) for at, each in listed if is_clear(*middle, *each)]


@lru_cache(maxsize=2048)
def _lengths_to(column: int, row: int) -> list[float]:
    last = _in_view(column, row)
    return [min((way[at] + rest for at, rest in last), default=inf) for way in _corners()[1]]


def route(x: float, y: float, goal: Point) -> tuple[Point, float]:
    """Where to head first, and the length of the whole way: infinite if there is none."""
    if is_clear(x, y, *goal):
        return goal, distance((x, y), goal)
    rest = _lengths_to(int(goal[0]), int(goal[1]))
    # A corner that is as good as reached leads nowhere.
    ahead = ((first + rest[at], at) for at, first in _in_view(int(x), int(y)) if first > 0.75)
    length, at = min(ahead, default=(inf, 0))
    return (_corners()[0][at] if length < inf else goal), length


def nearest_open(point: Point) -> Point:
    x, y = point
    if is_open(x, y):
        return point
    rows, columns = np.nonzero(WALKABLE)
    at = int(np.argmin((columns + 0.5 - x) ** 2 + (rows + 0.5 - y) ** 2))
    return float(columns[at]) + 0.5, float(rows[at]) + 0.5
