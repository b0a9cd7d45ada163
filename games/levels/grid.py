"""A level's tiles, and rectangles of them. A cell is an index: `y * width + x`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple


class Box(NamedTuple):
    """Both corners are inside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    def __str__(self) -> str:
        corner = f"{self.left},{self.top}"
        is_one_cell = self.width == self.height == 1
        return corner if is_one_cell else f"{corner} to {self.right},{self.bottom}"


@cache
def _all_but(tiles: str) -> bytes:
    return bytes(chr(code) not in tiles for code in range(256))


@dataclass(frozen=True, slots=True)
class Grid:
    tiles: str
    """One character for each cell."""
    width: int

    @classmethod
    def of(cls, rows: Sequence[str]) -> "Grid":
        return cls("".join(rows), len(rows[0]))

    @property
    def height(self) -> int:
        return len(self.tiles) // self.width

    @property
    def rows(self) -> list[str]:
        return [self.tiles[at : at + self.width] for at in range(0, len(self.tiles), self.width)]

    @property
    def whole(self) -> Box:
        return Box(0, 0, self.width - 1, self.height - 1)

    def find(self, tiles: str) -> list[int]:
        found = []
        for tile in tiles:
            at = -1
            while (at := self.tiles.find(tile, at + 1)) >= 0:
                found.append(at)
        return sorted(found)

    def all_but(self, tiles: str) -> bytes:
        """For each cell, 0 if it has one of these tiles, else 1."""
        return self.tiles.encode().translate(_all_but(tiles))

    def cells_in(self, box: Box) -> list[int]:
        columns = range(box.left, box.right + 1)
        return [y * self.width + x for y in range(box.top, box.bottom + 1) for x in columns]

    def box_of(self, cells: Collection[int]) -> Box:
        columns = [cell % self.width for cell in cells]
        return Box(min(columns), min(cells) // self.width, max(columns), max(cells) // self.width)

    def is_on_border(self, cell: int) -> bool:
        y, x = divmod(cell, self.width)
        return x in (0, self.width - 1) or y in (0, self.height - 1)

    def beside(self, cell: int, move: str) -> int | None:
        """The cell to the `l`eft or `r`ight, `u`p or `d`own. None is outside the level."""
        if move == "l":
            return cell - 1 if cell % self.width else None
        if move == "r":
            return cell + 1 if (cell + 1) % self.width else None
        cell += self.width if move == "d" else -self.width
        return cell if 0 <= cell < len(self.tiles) else None

    def around(self, cell: int) -> list[int]:
        return [each for move in "lrud" if (each := self.beside(cell, move)) is not None]

    def changed(self, changes: Mapping[int, str]) -> "Grid":
        tiles = bytearray(self.tiles, "ascii")
        for cell, tile in changes.items():
            tiles[cell] = ord(tile)
        return Grid(tiles.decode(), self.width)

    def differences(self, other: "Grid") -> list[int]:
        pairs = enumerate(zip(self.tiles, other.tiles, strict=True))
        return [cell for cell, (mine, theirs) in pairs if mine != theirs]

    def describe(self, cells: Iterable[int]) -> str:
        """As `3,4 and 5,6`, with no more than four of them."""
        names = [f"{cell % self.width},{cell // self.width}" for cell in cells]
        names[4:] = [f"{len(names) - 4} more"] * (len(names) > 4)
        return " and ".join(filter(None, ["; ".join(names[:-1]), *names[-1:]]))


def line_between(start: tuple[int, int], end: tuple[int, int]) -> list[tuple[int, int]]:
    """With no diagonal step, so that a line of floor can be walked."""
    (x, y), across, down = start, abs(end[0] - start[0]), abs(end[1] - start[1])
    points = [start]
    while (x, y) != end:
        if (2 * abs(x - start[0]) + 1) * down < (2 * abs(y - start[1]) + 1) * across:
            x += 1 if end[0] > x else -1
        else:
            y += 1 if end[1] > y else -1
        points.append((x, y))
    return points
