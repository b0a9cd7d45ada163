"""How large rooms are drawn, and so where each point of the map falls among the characters."""

from dataclasses import dataclass

from textual.geometry import Offset, Region

from kibitz.screens.adventure.map.compass import Cell


@dataclass(frozen=True)
class Scale:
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
