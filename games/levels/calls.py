"""A call of a tool, and its spelling: `fill 2 2 5 5 wall`. A person types what a model calls."""

import re
from dataclasses import dataclass

from kibitz.core.errors import Failure
from kibitz.core.plaintext import suggestion
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.grid import Box, Grid

BY_HAND = ("place", "line", "fill", "paste")
GENERATORS = ("bsp", "digger", "cellular", "maze", "flat", "platforms")
MIRRORS = ("mirror_x", "mirror_y")
AUTOMATIC = (*GENERATORS, *MIRRORS, "connect", "search")
TOOLS = (*BY_HAND, *AUTOMATIC, "finish")
MOST_CALLS = 6
USAGE = {
    "place": "place X Y TILE",
    "line": "line X1 Y1 X2 Y2 TILE",
    "fill": "fill X1 Y1 X2 Y2 TILE",
    "paste": "paste X Y ROW/ROW/…",
    **{tool: f"{tool}, or {tool} X1 Y1 X2 Y2" for tool in (*AUTOMATIC, "lock", "unlock")},
    "paint": "paint TILE X,Y X,Y …",
    **{tool: tool for tool in ("finish", "pass")},
}
_NUMBER = re.compile(r"-?[0-9]{1,9}")

Point = tuple[int, int]


class BadCall(Failure, ValueError):
    """The text says why, to a model and to a person."""


@dataclass(frozen=True)
class Call:
    tool: str
    points: tuple[Point, ...] = ()
    tile: str = ""
    """Its name, or its character."""
    rows: tuple[str, ...] = ()

    def __str__(self) -> str:
        numbers = (str(number) for point in self.points for number in point)
        return " ".join(filter(None, [self.tool, *numbers, self.tile, "/".join(self.rows)]))

    def box(self, grid: Grid) -> Box:
        """Its corners may come in any order. With none it is the whole level."""
        if not self.points:
            return grid.whole
        xs, ys = zip(*self.points, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))


def parse_call(text: str) -> Call:
    """Only its form is checked."""
    tool, *words = text.replace(",", " ").split() or [""]
    if (tool := tool.lower()) not in USAGE:
        raise BadCall(f"there is no tool {tool[:30]!r}. {suggestion(tool, TOOLS)}")
    last = words.pop(0 if tool == "paint" else -1) if words and tool in (*BY_HAND, "paint") else ""
    wanted = {"place": [2], "paste": [2], "line": [4], "fill": [4], "finish": [0], "pass": [0]}
    counts = [max(2, len(words) // 2 * 2)] if tool == "paint" else wanted.get(tool, [0, 2, 4])
    counts = [0, 4] if tool in AUTOMATIC else counts
    if len(words) not in counts or not all(map(_NUMBER.fullmatch, words)):
        raise BadCall(f"the form is: {USAGE[tool]}.")
    points = tuple(zip(map(int, words[::2]), map(int, words[1::2]), strict=True))
    if tool == "paste":
        return Call(tool, points, rows=tuple(last.split("/")))
    return Call(tool, points, last)


def tile_named(name: str, domain: Domain) -> str:
    if name in domain.tiles.values():
        return name
    if (tile := domain.tiles.get(name.lower().replace("-", "_"))) is None:
        raise BadCall(f"there is no tile {name[:30]!r}. {suggestion(name, domain.tiles)}")
    return tile


def tools_of(domain: Domain, *, search: bool) -> list[str]:
    absent = ["platforms"] * (not domain.side_view) + ["search"] * (not search)
    return [tool for tool in TOOLS if tool not in absent]


def check_call(call: Call, domain: Domain, grid: Grid, *, search: bool) -> None:
    if call.tool in TOOLS and call.tool not in tools_of(domain, search=search):
        why = "is switched off" if call.tool == "search" else "is for levels seen from the side"
        raise BadCall(f"{call.tool} {why}.")
    if call.tile:
        tile_named(call.tile, domain)
    for x, y in call.points:
        if not (0 <= x < grid.width and 0 <= y < grid.height):
            raise BadCall(
                f"{x},{y} is outside the level: x is from 0 to {grid.width - 1}, "
                f"and y from 0 to {grid.height - 1}."
            )
    tiles = list(domain.tiles.values())
    for number, row in enumerate(call.rows, 1):
        for column, tile in enumerate(row, 1):
            if tile not in tiles:
                raise BadCall(
                    f"row {number}, column {column} of the patch has the unknown tile {tile!r}. "
                    f"The tiles are: {' '.join(tiles)}"
                )
    if call.rows:
        (x, y), wide, high = call.points[0], max(map(len, call.rows)), len(call.rows)
        if not all(call.rows):
            raise BadCall("the patch has an empty row.")
        if x + wide > grid.width or y + high > grid.height:
            raise BadCall(
                f"a patch of {wide}x{high} at {x},{y} runs outside the level, "
                f"which is {grid.width}x{grid.height}."
            )
