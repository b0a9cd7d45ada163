"""Finding a level's shapes: dead ends, rooms, loops, runs of tiles, and its mirror image."""

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from kibitz.games.levels.grid import Grid
from kibitz.games.levels.regions import regions

_BLOCK = np.ones((3, 3), bool)


def _open(grid: Grid) -> NDArray[np.uint8]:
    """With a wall all round."""
    cells = np.zeros((grid.height + 2, grid.width + 2), np.uint8)
    cells[1:-1, 1:-1] = np.frombuffer(grid.all_but("#"), np.uint8).reshape(-1, grid.width)
    return cells


def dead_ends(grid: Grid) -> list[int]:
    """The open cells with one way out. A door is none."""
    cells = _open(grid)
    ways = cells[:-2, 1:-1] + cells[2:, 1:-1] + cells[1:-1, :-2] + cells[1:-1, 2:]
    found = np.flatnonzero((ways == 1) & (cells[1:-1, 1:-1] == 1)).tolist()
    return [cell for cell in found if grid.tiles[cell] != "D"]


def rooms(grid: Grid) -> list[list[int]]:
    """The spaces in which a block of 3x3 tiles can move, each as the cells of its middle."""
    inside = ndimage.binary_erosion(_open(grid), _BLOCK)[1:-1, 1:-1]
    return regions(Grid(np.where(inside, b".", b"#").tobytes().decode(), grid.width))


def count_loops(grid: Grid) -> int:
    """Each goes round a wall that stands free."""
    return int(ndimage.label(_open(grid) == 0, _BLOCK)[1]) - 1


def count_bends(moves: str) -> int:
    return sum(one != other for one, other in pairwise(moves.lower()))


def runs(grid: Grid, tiles: str, *, upright: bool = False) -> list[list[int]]:
    """Each unbroken line of these tiles, along a row or down a column."""
    width, size, pattern = grid.width, len(grid.tiles), f"[{re.escape(tiles)}]+"
    lines = (
        [range(x, size, width) for x in range(width)]
        if upright
        else [range(at, at + width) for at in range(0, size, width)]
    )
    return [
        list(line[found.start() : found.end()])
        for line in lines
        for found in re.finditer(pattern, grid.tiles[line.start : line.stop : line.step])
    ]


def mirror_of(cell: int, grid: Grid, axis: str) -> int:
    """`x` swaps left and right, and `y` top and bottom."""
    y, x = divmod(cell, grid.width)
    return (
        y * grid.width + grid.width - 1 - x
        if axis == "x"
        else (grid.height - 1 - y) * grid.width + x
    )


def symmetry(terrain: Grid, axis: str) -> int:
    """In per cent, rounded down, so that 100 is perfect."""
    tiles = np.frombuffer(terrain.tiles.encode(), np.uint8).reshape(-1, terrain.width)
    return 100 * int((tiles == np.flip(tiles, int(axis == "x"))).sum()) // tiles.size
