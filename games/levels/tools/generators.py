"""The generators that carve open space out of rock. Each gives an array that is true where open."""

from collections.abc import Callable
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from kibitz.games.levels.grid import Box

Space = NDArray[np.bool_]
_DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1))
_SMALLEST_PART = 4


def bsp(width: int, height: int, rng: Random) -> Space:
    """Cuts the area in two again and again, puts a room in each part, and joins the halves."""
    space = np.zeros((height, width), bool)

    def span(low: int, high: int, is_last: bool) -> tuple[int, int]:
        high -= not is_last and high > low  # A wall, between this room and the next.
        spare = max(0, high - low - 2)
        return low + rng.randint(0, spare // 3), high - rng.randint(0, spare // 3)

    def build(box: Box) -> tuple[int, int]:
        """Returns a point in one of its rooms."""
        across, length = box.width >= box.height, max(box.width, box.height)
        if length < 2 * _SMALLEST_PART or (length < 3 * _SMALLEST_PART and rng.random() < 0.15):
            left, right = span(box.left, box.right, box.right == width - 1)
            top, bottom = span(box.top, box.bottom, box.bottom == height - 1)
            space[top : bottom + 1, left : right + 1] = True
            return rng.randint(left, right), rng.randint(top, bottom)
        cut = rng.randint(_SMALLEST_PART, length - _SMALLEST_PART)
        halves = (
            (box._replace(right=box.left + cut - 1), box._replace(left=box.left + cut))
            if across
            else (box._replace(bottom=box.top + cut - 1), box._replace(top=box.top + cut))
        )
        (x1, y1), (x2, y2) = points = [build(half) for half in halves]
        space[y1, min(x1, x2) : max(x1, x2) + 1] = space[min(y1, y2) : max(y1, y2) + 1, x2] = True
        return rng.choice(points)

    build(Box(0, 0, width - 1, height - 1))
    return space


def digger(width: int, height: int, rng: Random) -> Space:
    """Wanders from the middle, digging corridors and now and then a room, until half is open."""
    space = np.zeros((height, width), bool)
    x, y = width // 2, height // 2
    while 2 * space.sum() < width * height:
        dx, dy = rng.choice(_DIRECTIONS)
        for _ in range(rng.randint(2, 6)):
            space[y, x] = True
            x, y = min(max(x + dx, 0), width - 1), min(max(y + dy, 0), height - 1)
        if rng.random() < 0.12:
            space[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2] = True
    return space


def cellular(width: int, height: int, rng: Random) -> Space:
    """Noise, smoothed into caves: each cell becomes what most of those around it are."""
    space = np.array([[rng.random() < 0.52 for _ in range(width)] for _ in range(height)])
    for _ in range(2):
        space = ndimage.convolve(space.astype(int), np.ones((3, 3), int), mode="nearest") >= 5
    return space


def maze(width: int, height: int, rng: Random) -> Space:
    """Corridors with no loops, by a depth-first walk."""
    space = np.zeros((height, width), bool)
    path = [(rng.randrange(0, width, 2), rng.randrange(0, height, 2))]
    while path:
        x, y = path[-1]
        space[y, x] = True
        ahead = [(x + 2 * dx, y + 2 * dy) for dx, dy in _DIRECTIONS]
        ahead = [(a, b) for a, b in ahead if 0 <= a < width and 0 <= b < height and not space[b, a]]
        if ahead:
            path.append(rng.choice(ahead))
            space[(y + path[-1][1]) // 2, (x + path[-1][0]) // 2] = True
        else:
            path.pop()
    return space


CARVERS: dict[str, Callable[[int, int, Random], Space]] = {
    each.__name__: each for each in (bsp, digger, cellular, maze)
}
