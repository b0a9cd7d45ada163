"""Changes that give a level seen from above more or fewer rooms, dead ends and loops."""

from collections.abc import Callable

from kibitz.games.levels import shapes
from kibitz.games.levels.grid import Box
from kibitz.games.levels.regions import regions
from kibitz.games.levels.tools.canvas import Canvas, Changes


def _ways(canvas: Canvas, cell: int) -> list[int]:
    return [each for each in canvas.grid.around(cell) if canvas.grid.tiles[each] != "#"]


def _walled(canvas: Canvas, cells: list[int]) -> Changes:
    return {cell: "#" for cell in cells if canvas.grid.tiles[cell] == canvas.domain.floor}


def _add_room(canvas: Canvas) -> Changes:
    """With a wall round it, and a doorway or two."""
    grid, rng = canvas.grid, canvas.rng
    wide, high = (min(rng.randint(3, 6), size) for size in (grid.width, grid.height))
    left, top = rng.randint(0, grid.width - wide), rng.randint(0, grid.height - high)
    inside = grid.cells_in(Box(left, top, left + wide - 1, top + high - 1))
    ring = sorted({each for cell in inside for each in grid.around(cell)} - {*inside})
    doorways = rng.sample(ring, min(len(ring), rng.randint(2, 5)))
    opened = {cell: canvas.domain.floor for cell in inside if grid.tiles[cell] == "#"}
    return opened | _walled(canvas, [cell for cell in ring if cell not in doorways])


def _remove_room(canvas: Canvas) -> Changes:
    """A small one is filled in but for a cross of corridors, or two are knocked into one."""
    grid, found = canvas.grid, shapes.rooms(canvas.grid)
    if not found:
        return {}
    middle = canvas.rng.choice(found[len(found) // 2 :])
    room = sorted(
        {c + dx + dy * grid.width for c in middle for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    )
    if canvas.rng.random() < 0.5:
        y, x = divmod(canvas.rng.choice(room), grid.width)
        return _walled(canvas, [c for c in room if c // grid.width != y and c % grid.width != x])
    box, (across, down) = grid.box_of(room), canvas.rng.choice(((3, 0), (0, 3)))
    left, right = max(box.left - across, 0), min(box.right + across, grid.width - 1)
    top, bottom = max(box.top - down, 0), min(box.bottom + down, grid.height - 1)
    cells = grid.cells_in(Box(left, top, right, bottom))
    return {cell: canvas.domain.floor for cell in cells if grid.tiles[cell] == "#"}


def _add_dead_end(canvas: Canvas) -> Changes:
    """A notch is dug into a wall, or walled off from the floor."""
    for cell in canvas.pick("#"):
        if len(_ways(canvas, cell)) == 1:
            return {cell: canvas.domain.floor}
    for cell in canvas.pick(canvas.domain.floor):
        ways = _ways(canvas, cell)
        return _walled(canvas, canvas.rng.sample(ways, max(len(ways) - 1, 0)))
    return {}


def _remove_dead_end(canvas: Canvas) -> Changes:
    """It is filled in as far as its junction, or dug through."""
    for cell in canvas.choose(shapes.dead_ends(canvas.grid)):
        if canvas.rng.random() < 0.4:
            return canvas.turn_one("#", canvas.domain.floor, canvas.grid.around(cell))
        filled: Changes = {}
        while canvas.grid.tiles[cell] == canvas.domain.floor:
            onward = [each for each in _ways(canvas, cell) if each not in filled]
            if len(onward) != 1:
                break
            filled[cell], cell = "#", onward[0]
        return filled
    return {}


def _remove_region(canvas: Canvas) -> Changes:
    return _walled(canvas, [cell for cells in regions(canvas.grid)[1:][-1:] for cell in cells])


MORE: dict[str, Callable[[Canvas], Changes]] = {
    "rooms": _add_room,
    "dead_ends": _add_dead_end,
    "loops": lambda canvas: canvas.turn_one(canvas.domain.floor, "#", canvas.inner),
}
FEWER: dict[str, Callable[[Canvas], Changes]] = {
    "rooms": _remove_room,
    "dead_ends": _remove_dead_end,
    "regions": _remove_region,
}
