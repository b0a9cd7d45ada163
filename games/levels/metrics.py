"""Everything that a target can name: a solver's figures, and those that are read off the tiles."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from kibitz.games.levels import shapes
from kibitz.games.levels.areas import area_cells, is_area
from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.domains.domain import MISSING, Domain, Metrics, Verdict
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.regions import count_regions

_FROM_ABOVE = ("binary", "door", "zelda", "sokoban")
_LOCATED = re.compile(r"(\w+?)_(in|outside)_(\w+)")
FIXED = ("player", "key", "door", "doors", "goals")
"""Things whose number the rules settle, so that only their place can be asked for."""
PER_CENT = ("walls", "symmetry_x", "symmetry_y")
LENGTHS = ("path", "player_key", "key_door", "moves")

_Measure = Callable[[Grid, Verdict], float]
_FIGURES: dict[str, tuple[Collection[str], str, _Measure | None]] = {
    "width": (DOMAINS, "in tiles", lambda grid, _: grid.width),
    "height": (DOMAINS, "in tiles", lambda grid, _: grid.height),
    "walls": (DOMAINS, "the per cent of the tiles that are wall, brick or ground", None),
    "symmetry_x": (DOMAINS, "the per cent of the terrain that mirrors left to right", None),
    "symmetry_y": (_FROM_ABOVE, "the same, top to bottom", None),
    "regions": (_FROM_ABOVE, "the parts into which walls cut it", lambda g, _: count_regions(g)),
    "dead_ends": (_FROM_ABOVE, "tiles with one way out", lambda g, _: len(shapes.dead_ends(g))),
    "rooms": (_FROM_ABOVE, "spaces of 3x3 tiles or more", lambda g, _: len(shapes.rooms(g))),
    "loops": (_FROM_ABOVE, "walls that can be walked round", lambda g, _: shapes.count_loops(g)),
    "bends": (
        _FROM_ABOVE[:3],
        "the solution's changes of direction",
        lambda _, found: shapes.count_bends(found.moves) if found.valid else MISSING,
    ),
    "moves": (
        ("zelda", "sokoban", "loderunner"),
        "the length of the solver's whole solution",
        lambda _, found: len(found.moves) if found.valid else MISSING,
    ),
    "widest_pit": (
        ("mario",),
        "in tiles",
        lambda grid, _: max(map(len, groups_of(DOMAINS["mario"], grid, "pits")), default=0),
    ),
    "narrowest_pit": (
        ("mario",),
        "in tiles",
        lambda grid, _: min(map(len, groups_of(DOMAINS["mario"], grid, "pits")), default=0),
    ),
    "relief": (("mario",), "how far the highest ground is above the lowest", None),
}


@dataclass(frozen=True)
class Metric:
    """`enemies_outside_top` has the subject `enemies`."""

    subject: str
    area: str = ""
    is_outside: bool = False

    def cells(self, domain: Domain, width: int, height: int) -> Collection[int]:
        if not self.area:
            return range(width * height)
        return _cells(self.area, self.is_outside, width, height, domain.side_view)


@lru_cache(256)
def _cells(area: str, outside: bool, width: int, height: int, side_view: bool) -> frozenset[int]:
    cells = area_cells(area, width, height, side_view)
    return frozenset(range(width * height)) - cells if outside else cells


def meanings(domain: Domain) -> dict[str, str]:
    """Of its metrics, less those of an area. The solver's come first."""
    counts = {name: "how many there are" for name in domain.things if name not in FIXED}
    figures = {name: about for name, (where, about, _) in _FIGURES.items() if domain.name in where}
    return {**domain.targets, **counts, **figures, **domain.targets}


def placeable(domain: Domain) -> list[str]:
    """What can be measured in an area."""
    return [*domain.things, "walls", *["relief"] * (domain.name == "mario")]


@lru_cache(1024)
def metric_named(domain_name: str, name: str) -> Metric | None:
    domain = DOMAINS[domain_name]
    if name in meanings(domain):
        return Metric(name)
    found = _LOCATED.fullmatch(name)
    if found and found[1] in placeable(domain) and is_area(found[3]):
        return Metric(found[1], found[3], found[2] == "outside")
    return None


def subject_of(name: str) -> str:
    return found[1] if (found := _LOCATED.fullmatch(name)) else name


def groups_of(domain: Domain, grid: Grid, thing: str) -> list[list[int]]:
    """The cells of each one."""
    tiles, width = domain.things[thing], grid.width
    if thing == "pits":
        pits = shapes.runs(Grid(grid.tiles[-width:], width), tiles)
        return [[len(grid.tiles) - width + x for x in pit] for pit in pits]
    if thing == "platforms":

        def floats(cell: int) -> bool:
            others = (grid.beside(cell, way) for way in "ud")
            return all(each is not None and grid.tiles[each] not in tiles for each in others)

        return [run for run in shapes.runs(grid, tiles) if len(run) > 1 and all(map(floats, run))]
    if thing.startswith("whole_"):
        return shapes.runs(grid, tiles, upright=thing == "whole_ladders")
    return [[cell] for cell in grid.find(tiles)]


def ground_heights(grid: Grid, columns: Iterable[int]) -> dict[int, int]:
    """Of Mario's ground. A pit has none."""
    stacks = {x: grid.tiles[x :: grid.width] for x in columns}
    return {
        x: len(stack) - len(stack.rstrip("X")) for x, stack in stacks.items() if stack[-1] == "X"
    }


def _value(domain: Domain, metric: Metric, grid: Grid, verdict: Verdict) -> float:
    subject, cells = metric.subject, metric.cells(domain, grid.width, grid.height)
    if subject in domain.things:
        found = groups_of(domain, grid, subject)
        return sum(any(cell in cells for cell in group) for group in found)
    if subject == "walls":
        tiles = "".join(grid.tiles[cell] for cell in cells) if metric.area else grid.tiles
        size = len(tiles) - tiles.count("D") * (metric.area == "border")
        return round(100 * sum(map(tiles.count, domain.walls)) / max(size, 1), 1)
    if subject == "relief":
        heights = ground_heights(grid, {cell % grid.width for cell in cells}).values()
        return max(heights, default=0) - min(heights, default=0)
    if measure := _FIGURES[subject][2]:
        return measure(grid, verdict)
    return shapes.symmetry(domain.terrain(grid), subject[-1])


def with_metrics(domain: Domain, grid: Grid, verdict: Verdict, names: Iterable[str]) -> Verdict:
    """The solver's verdict, with those of these metrics that it lacks."""
    more: Metrics = {
        name: _value(domain, metric, grid, verdict)
        for name in names
        if name not in verdict.metrics and (metric := metric_named(domain.name, name))
    }
    return replace(verdict, metrics=verdict.metrics | more) if more else verdict


def limits(domain: Domain, name: str, width: int, height: int) -> tuple[int, int]:
    """No valid level of this size has a value outside them. Not all inside can be had."""
    metric, area = metric_named(domain.name, name), width * height
    assert metric
    subject = metric.subject
    if name in domain.targets:
        return domain.limits(name, width, height)
    if subject in PER_CENT:
        return 0, 99 if name == "walls" else 100
    most = {
        **dict.fromkeys(FIXED[:3], 1),
        "doors": 2,
        "regions": 1 if domain.name in ("binary", "door") else area // 2,
        "dead_ends": area // 2,
        "rooms": (width + 1) * (height + 1) // 12,
        "loops": ((width - 1) // 2) * ((height - 1) // 2),
        "moves": 2 * area if domain.name == "zelda" else 100_000,
        "pits": width // 2,
        "pipes": width // 2,
        **dict.fromkeys(("widest_pit", "narrowest_pit"), width - 1),
        "relief": height - 1,
    }
    if name in ("width", "height"):
        return (width, width) if name == "width" else (height, height)
    room = len(metric.cells(domain, width, height))
    return int(name == "regions"), most.get(subject, room)
