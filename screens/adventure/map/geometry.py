"""Directions as steps on a grid, with north at the top, and where its cells fall on the screen."""

import math
from dataclasses import dataclass

from textual.geometry import Offset, Region

Cell = tuple[int, int]
"""A column and a row."""

STEPS: dict[str, Cell] = {
    "north": (0, -1),
    "east": (1, 0),
    "south": (0, 1),
    "west": (-1, 0),
    "northeast": (1, -1),
    "southeast": (1, 1),
    "southwest": (-1, 1),
    "northwest": (-1, -1),
}
STAIRS: dict[str, Cell] = {"up": (0, -1), "down": (0, 1)}


def moved(cell: Cell, step: Cell) -> Cell:
    return cell[0] + step[0], cell[1] + step[1]


def between(start: Cell, end: Cell) -> Cell:
    return end[0] - start[0], end[1] - start[1]


def reverse(step: Cell) -> Cell:
    return -step[0], -step[1]


def distance(step: Cell) -> int:
    """In moves of a chess king."""
    return max(abs(step[0]), abs(step[1]))


def deviation(wanted: Cell, actual: Cell) -> float:
    """0 if two steps point the same way, 1 at a right angle, 2 if they are opposed."""
    lengths = math.hypot(*wanted) * math.hypot(*actual)
    return 1 - (wanted[0] * actual[0] + wanted[1] * actual[1]) / lengths if lengths else 1.0


def ring(radius: int) -> list[Cell]:
    span = range(-radius, radius + 1)
    return [(x, y) for y in span for x in span if distance((x, y)) == radius]


@dataclass(frozen=True)
class Scale:
    """How large rooms are drawn, in characters."""

    width: int
    height: int
    gap_across: int
    gap_down: int

    @property
    def boxed(self) -> bool:
        return self.height > 1

    def room(self, cell: Cell) -> Region:
        x, y = cell[0] * (self.width + self.gap_across), cell[1] * (self.height + self.gap_down)
        return Region(x, y, self.width, self.height)

    def point(self, point: Cell) -> Offset:
        """Of the lattice that passages run on."""
        (column, beside), (row, below) = divmod(point[0], 2), divmod(point[1], 2)
        room = self.room((column, row))
        return Offset(
            room.right + self.gap_across // 2 if beside else room.x + self.width // 2,
            room.bottom + self.gap_down // 2 if below else room.y + self.height // 2,
        )

    def exit_point(self, cell: Cell, step: Cell) -> Offset:
        """Just outside a room, on that side."""
        room = self.room(cell)
        return Offset(
            (room.x - 1, room.x + self.width // 2, room.right)[step[0] + 1],
            (room.y - 1, room.y + self.height // 2, room.bottom)[step[1] + 1],
        )


SMALL = Scale(10, 1, 3, 1)
LARGE = Scale(17, 3, 3, 3)
