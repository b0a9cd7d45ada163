"""Making the terrain symmetric, and keeping it so. Pieces stay where they are."""

from collections.abc import Iterable

from kibitz.games.levels.shapes import mirror_of
from kibitz.games.levels.tools.canvas import Canvas, Changes

_MOST_REPAIRS = 4


def mirror(canvas: Canvas, axis: str) -> None:
    """Copies the left half of the rectangle onto its right, or the top onto the bottom."""
    grid, box, domain = canvas.grid, canvas.box, canvas.domain
    terrain, changes = domain.terrain(grid).tiles, {}
    for cell in grid.cells_in(box):
        y, x = divmod(cell, grid.width)
        x, y = (box.left + box.right - x, y) if axis == "x" else (x, box.top + box.bottom - y)
        if (other := y * grid.width + x) > cell and terrain[cell] != terrain[other]:
            is_held = grid.tiles[other] in domain.pieces or other not in canvas.free
            source, target = (other, cell) if is_held else (cell, other)
            if grid.tiles[target] not in domain.pieces:
                changes[target] = terrain[source]
    canvas.put(changes)


def mirrored(canvas: Canvas, changes: Changes, axes: Iterable[str]) -> Changes:
    """With the same change of terrain on the other side. Nothing, if a piece is in its way."""
    grid, domain, changes = canvas.grid, canvas.domain, dict(changes)
    for axis in axes:
        for cell, tile in [*changes.items()]:
            other, bare = (
                mirror_of(cell, grid, axis),
                domain.floor if tile in domain.pieces else tile,
            )
            if changes.get(other, grid.tiles[other]) not in domain.pieces:
                changes.setdefault(other, bare)
            elif bare != domain.floor:
                return {}
    return changes


def make_symmetric(canvas: Canvas, axes: str) -> None:
    """And valid, if a few repairs that are mirrored in their turn can make it so."""
    for axis in axes:
        mirror(canvas, axis)
    for _ in range(_MOST_REPAIRS):
        before = canvas.grid
        if canvas.domain.measure(before, canvas.effort).valid:
            return
        canvas.connect()
        for cell in before.differences(canvas.grid):
            canvas.put(mirrored(canvas, {cell: canvas.grid.tiles[cell]}, axes))
