"""The time to evaluate a level, beside pcg_benchmark's on the very same levels."""

import json
import sys
import time
from functools import partial
from random import Random
from statistics import median

import numpy as np

from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.grid import Grid
from tests.reference_data import FOLDER

LEVELS = FOLDER / "levels"


def _sokobans():
    """With one player and a goal for each crate, or neither side would run its solver."""
    rng = Random(1)
    for _ in range(100):
        pieces = "@" + "$." * rng.randint(1, 2)
        tiles = [*pieces, *rng.choices("#-", (1, 6), k=25 - len(pieces))]
        yield Grid("".join(rng.sample(tiles, 25)), 5)


def _marios():
    """Pieces of VGLC's 1-1 that begin and end on the ground."""
    rows = (LEVELS / "vglc/mario-1-1.txt").read_text().split()
    for left in (0, 32, 50, 90, 120, 155):
        piece = [row[left : left + 32] for row in rows]
        yield Grid.of(["-" * 32, *piece, piece[-1]])


def _array(grid, codes):
    return np.array([[codes[tile] for tile in row] for row in grid.rows])


def _their_mario(grid):
    from pcg_benchmark.probs.smbtile.engine import runLevel

    rows = [row.translate(str.maketrans("<>[]E?", "ttttgQ")) for row in grid.rows]
    rows[13] = "-M" + rows[13][2:-2] + "F-"
    return partial(runLevel, "\n".join(rows) + "\n", "astar", 4, 100)


def _cases():
    import pcg_benchmark

    def theirs(name, codes, rows=None):
        info = pcg_benchmark.make(name)._problem.info
        return lambda grid: partial(info, _array(grid, codes)[:rows])

    def numbered(tiles):
        return {tile: code for code, tile in enumerate(tiles)}

    for name, tiles in (("binary", "#."), ("zelda", "#.PKDE")):
        levels = json.loads((LEVELS / f"{name}.json").read_text())
        yield (
            name,
            [Grid.of(each["rows"]) for each in levels],
            theirs(f"{name}-v0", numbered(tiles)),
        )
    yield "sokoban", list(_sokobans()), theirs("sokoban-v0", numbered("#-@$."))
    runners = [Grid.of(path.read_text().split()) for path in LEVELS.glob("vglc/loderunner-*")]
    # It adds the bottom row itself.
    yield "loderunner", runners, theirs("loderunnertile-v0", numbered("b.MGE#-") | {"B": 0}, -1)
    yield "mario", list(_marios()), _their_mario


def _mean_milliseconds(calls):
    began = time.perf_counter()
    for call in calls:
        call()
    return (time.perf_counter() - began) * 1000 / len(calls)


def speed(arguments):
    if not arguments.pcg:
        print("speed: skipped, for want of --pcg")
        return
    sys.path.insert(0, arguments.pcg)
    for name, grids, theirs in _cases():
        sides = [partial(DOMAINS[name].evaluate, grid) for grid in grids], [*map(theirs, grids)]
        rounds = [[_mean_milliseconds(side) for side in sides] for _ in range(3)]
        own, other = map(median, zip(*rounds, strict=True))
        print(f"{name}, {len(grids)} levels: {own:.3f} ms against {other:.2f}, {other / own:.1f}x")
