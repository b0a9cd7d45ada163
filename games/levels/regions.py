"""The parts into which walls cut a level, and the cheapest way to dig from one to another."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from kibitz.games.levels.grid import Grid

_SIDES = ndimage.generate_binary_structure(2, 1)


def _labelled(grid: Grid, walls: str) -> tuple[NDArray[np.int32], int]:
    passable = np.frombuffer(grid.all_but(walls), np.uint8).reshape(-1, grid.width)
    labels = np.empty(passable.shape, np.int32)
    return labels, int(ndimage.label(passable, _SIDES, labels))


def count_regions(grid: Grid, walls: str = "#") -> int:
    return _labelled(grid, walls)[1]


def regions(grid: Grid, walls: str = "#") -> list[list[int]]:
    """The cells of each, the largest first."""
    found = ndimage.value_indices(_labelled(grid, walls)[0].ravel(), ignore_value=0)
    return sorted((cells.tolist() for (cells,) in found.values()), key=len, reverse=True)


def tunnels(
    grid: Grid, costs: Sequence[float], start: Collection[int], ends: Sequence[Sequence[int]]
) -> list[list[int]]:
    """For each group of `ends`, the cheapest way to it, if there is one.

    `costs` is what it takes to enter each cell, and infinite where nobody may.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    size = len(grid.tiles)
    cells = np.arange(size, dtype=np.int32).reshape(-1, grid.width)
    one = np.concatenate([cells[:, :-1].ravel(), cells[:-1].ravel()])
    other = np.concatenate([cells[:, 1:].ravel(), cells[1:].ravel()])
    sources, targets = np.concatenate([one, other]), np.concatenate([other, one])
    graph = csr_array((np.array(costs)[targets], (sources, targets)), (size, size))
    far, before, _ = dijkstra(graph, indices=list(start), min_only=True, return_predecessors=True)
    ways = []
    for group in ends:
        way = [group[int(np.argmin(far[group]))]]
        if np.isfinite(far[way[0]]):
            while before[way[-1]] >= 0:
                way.append(int(before[way[-1]]))
            ways.append(way)
    return ways
