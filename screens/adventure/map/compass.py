"""Directions as steps on a grid, with north at the top."""

import math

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
