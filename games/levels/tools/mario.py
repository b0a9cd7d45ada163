"""Generating, mending and nudging Mario levels. All of it works by columns."""

from collections.abc import Callable

from kibitz.games.levels.domains.domain import Effort
from kibitz.games.levels.domains.mario import START_COLUMNS, Mario
from kibitz.games.levels.domains.physics import OPEN
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.tools.caves import Space
from kibitz.games.levels.tools.craft import Changes, Craft, Leads
from kibitz.games.levels.tools.sketch import Sketch

_GROUND, _OVERHEAD, _SAFE_START, _PIPE = 2, 4, 12, "<>[]"


def _column(grid: Grid, x: int) -> range:
    """From the bottom up."""
    return range(x, len(grid.tiles), grid.width)[::-1] if 0 <= x < grid.width else range(0)


def _height(grid: Grid, x: int) -> int:
    """Of what stands on the bottom row. A pit has none."""
    return next((n for n, c in enumerate(_column(grid, x)) if grid.tiles[c] in OPEN), grid.height)


def _levelled(grid: Grid, left: int, height: int, width: int = 1) -> Changes:
    """Ground of that height in so many columns. Of a pipe, both halves go."""
    changes: Changes = {}
    for x in range(left, left + width):
        foot = next((grid.tiles[c] for c in _column(grid, x) if grid.tiles[c] in _PIPE), "")
        for each in (x, x + 1 if foot in ("<", "[") else x - 1) if foot else (x,):
            cells = _column(grid, each)[: max(height, _height(grid, each))]
            changes |= {cell: "X" if n < height else "-" for n, cell in enumerate(cells)}
    return changes


def _ground_near(grid: Grid, x: int) -> int:
    bare = (
        _height(grid, each)
        for each in range(x - 1, -1, -1)
        if not any(grid.tiles[cell] in _PIPE for cell in _column(grid, each))
    )
    return next(filter(None, bare), min(_GROUND, grid.height - 2))


def _pit(sketch: Sketch, x: int) -> Changes:
    return _levelled(sketch.grid, x, 0, min(sketch.dice.randint(2, 4), sketch.grid.width - 2 - x))


def _pipe(sketch: Sketch, x: int) -> Changes:
    grid, foot = sketch.grid, _height(sketch.grid, x)
    top = min(foot + sketch.dice.randint(2, 3), grid.height - 2)
    pair = _column(grid, x), _column(grid, x + 1)
    if not foot or not pair[1] or foot != _height(grid, x + 1):
        return {}
    if any(grid.tiles[cells[foot - 1]] != "X" for cells in pair):
        return {}
    return {
        cells[n]: ("<>" if n == top - 1 else "[]")[side]
        for side, cells in enumerate(pair)
        for n in range(foot, top)
    }


def _step(sketch: Sketch, x: int) -> Changes:
    grid, dice = sketch.grid, sketch.dice
    height = min(max(_ground_near(grid, x) + dice.choice((-2, -1, 1, 2, 3, 4)), 1), grid.height - 2)
    return _levelled(grid, x, height, dice.randint(1, 5))


def _cliff(sketch: Sketch, x: int) -> Changes:
    """Rises that each take a jump of their own."""
    grid, dice, changes = sketch.grid, sketch.dice, {}
    height = _ground_near(grid, x)
    for each in range(x, x + dice.randint(1, 3)):
        height += dice.randint(3, 4)
        changes.update(_levelled(grid, each, height) if height < grid.height - 1 else {})
    return changes


def _low_roof(sketch: Sketch, x: int) -> Changes:
    """A wall from the sky down, to pass under, or its removal."""
    grid = sketch.grid
    cells = _column(grid, x)[_ground_near(grid, x) + sketch.dice.randint(2, 4) :]
    if cells and grid.tiles[cells[-1]] == "S":
        return {cell: "-" for cell in _column(grid, x) if grid.tiles[cell] == "S"}
    return {cell: "S" for cell in cells if grid.tiles[cell] == "-"}


def _flat(sketch: Sketch, x: int) -> Changes:
    return _levelled(sketch.grid, x, _ground_near(sketch.grid, x), sketch.dice.randint(1, 6))


def _blocks(sketch: Sketch, x: int) -> Changes:
    """A row overhead, or its removal."""
    grid, n = sketch.grid, _ground_near(sketch.grid, x) + _OVERHEAD - 1
    columns = range(x, x + sketch.dice.randint(1, 4))
    row = [cell for each in columns for cell in _column(grid, each)[n : n + 1]]
    if gone := [cell for cell in row if grid.tiles[cell] in "S?Q"]:
        return dict.fromkeys(gone, "-")
    return {cell: sketch.dice.choice("SS?") for cell in row if grid.tiles[cell] == "-"}


def _enemy(sketch: Sketch, x: int) -> Changes:
    """Not so near the start that a person has no time to see it."""
    height = _height(sketch.grid, x) if x >= min(_SAFE_START, sketch.grid.width // 4) else 0
    cells = _column(sketch.grid, x)[height : height + 1] if height else ()
    return {cell: "E" for cell in cells if sketch.grid.tiles[cell] == "-"}


Feature = Callable[[Sketch, int], Changes]
_SCENERY: tuple[Feature, ...] = (_pit, _pit, _pipe, _pipe, _step, _blocks, _blocks, _enemy)


class MarioCraft(Craft):
    pieces, tries, effort = "Eo", 1500, Effort(4000)

    def furnish(self, sketch: Sketch, space: Space) -> None:
        """The upper half stays sky."""
        sky = sketch.grid.height // 2 - sketch.box.top
        space[: max(sky, 0)] = True
        super().furnish(sketch, space)

    def platforms(self, sketch: Sketch) -> None:
        """Ground, with pits, pipes, steps, blocks and enemies."""
        grid, box = sketch.grid, sketch.box
        ground = (box.bottom + 1 - min(_GROUND, max(box.height - 2, 1))) * grid.width
        sketch.put({cell: "X" if cell >= ground else "-" for cell in sketch.cells})
        x = max(box.left, START_COLUMNS + 2)
        while x < min(box.right, grid.width - 4):
            sketch.put(sketch.dice.choice(_SCENERY)(sketch, x))
            x += sketch.dice.randint(5, 8)

    def connect(self, sketch: Sketch) -> None:
        """Wherever the player is stuck, the ground is carried on and the way cleared."""
        domain = sketch.domain
        assert isinstance(domain, Mario)
        if domain.start_of(sketch.grid) is None:
            for x in range(START_COLUMNS):
                sketch.put(_levelled(sketch.grid, x, _ground_near(sketch.grid, 0)))
        reach, stuck_at = 0, -1
        while (start := domain.start_of(sketch.grid)) is not None and reach < 12:
            grid = sketch.grid
            verdict = domain.measure(grid, Effort(self.effort.states + 100 * grid.width))
            if verdict.valid:
                return
            y, x = divmod([start, *domain.trail(grid, verdict.moves)][-1], grid.width)
            reach, stuck_at = reach + 3 if x <= stuck_at else 3, max(x, stuck_at)
            for each in range(max(x - reach + 3, 0), min(x + reach + 1, grid.width)):
                cells = [row * grid.width + each for row in range(max(y - 2, 0), y + 1)]
                sketch.put({cell: "-" for cell in cells if grid.tiles[cell] != "o"})
                if y + 1 < grid.height and grid.tiles[under := cells[-1] + grid.width] in OPEN:
                    on_ground = y + 1 >= grid.height - _GROUND
                    below = range(under, len(grid.tiles), grid.width) if on_ground else [under]
                    sketch.fill(below, "X" if on_ground else "S")

    def nudge(self, sketch: Sketch, leads: Leads) -> Changes:
        dice, box = sketch.dice, sketch.box
        name, lack = dice.choice([*leads.lacking.items()] or [("jumps", 0)])
        if name == "coins" and (len(leads.lacking) == 1 or dice.random() < 0.3):
            old, new = "-o" if lack > 0 else "o-"
            if cells := sketch.spot(old, leads.trail[2:]):
                return dict.fromkeys(cells, new)
            return dict.fromkeys(sketch.spot("?Q"), "S") if lack < 0 else {}
        x = dice.randint(min(max(box.left, START_COLUMNS), box.right), box.right)
        if name == "kills" and dice.random() < 0.85:
            gone = sketch.spot("E") if lack < 0 or dice.random() < 0.6 else []
            return dict.fromkeys(gone, "-") | (_enemy(sketch, x) if lack > 0 else {})
        if lack < 0 and dice.random() < 0.7:
            return _flat(sketch, x) if dice.random() < 0.8 else dict.fromkeys(sketch.spot("E"), "-")
        # Jumps that are closer together than one long leap have to be forced.
        is_dense = 6 * leads.targets.get("jumps", 0) > sketch.grid.width
        forcing = (_cliff, _cliff, _low_roof) * is_dense
        return dice.choice((*_SCENERY, _step, _flat, _flat, *forcing))(sketch, x)
