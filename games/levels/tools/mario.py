"""Generating, repairing and mutating Mario levels. All of it works by columns."""

from collections.abc import Callable, Sequence
from statistics import median_low

from kibitz.games.levels.domains.domain import SolverBudget
from kibitz.games.levels.domains.mario import START_COLUMNS, Mario
from kibitz.games.levels.domains.physics import OPEN
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.metrics import ground_heights, groups_of
from kibitz.games.levels.tools.canvas import Canvas, Changes, Hints
from kibitz.games.levels.tools.generators import Space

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


def _pit(canvas: Canvas, x: int) -> Changes:
    return _levelled(canvas.grid, x, 0, min(canvas.rng.randint(2, 4), canvas.grid.width - 2 - x))


def _pipe(canvas: Canvas, x: int) -> Changes:
    grid, foot = canvas.grid, _height(canvas.grid, x)
    top = min(foot + canvas.rng.randint(2, 3), grid.height - 2)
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


def _step(canvas: Canvas, x: int) -> Changes:
    grid, rng = canvas.grid, canvas.rng
    height = min(max(_ground_near(grid, x) + rng.choice((-2, -1, 1, 2, 3, 4)), 1), grid.height - 2)
    return _levelled(grid, x, height, rng.randint(1, 5))


def _cliff(canvas: Canvas, x: int) -> Changes:
    """Rises that each take a jump of their own."""
    grid, rng, changes = canvas.grid, canvas.rng, {}
    height = _ground_near(grid, x)
    for each in range(x, x + rng.randint(1, 3)):
        height += rng.randint(3, 4)
        changes.update(_levelled(grid, each, height) if height < grid.height - 1 else {})
    return changes


def _low_roof(canvas: Canvas, x: int) -> Changes:
    """A wall from the sky down, to pass under, or its removal."""
    grid = canvas.grid
    cells = _column(grid, x)[_ground_near(grid, x) + canvas.rng.randint(2, 4) :]
    if cells and grid.tiles[cells[-1]] == "S":
        return {cell: "-" for cell in _column(grid, x) if grid.tiles[cell] == "S"}
    return {cell: "S" for cell in cells if grid.tiles[cell] == "-"}


def _flat(canvas: Canvas, x: int) -> Changes:
    return _levelled(canvas.grid, x, _ground_near(canvas.grid, x), canvas.rng.randint(1, 6))


def _blocks(canvas: Canvas, x: int) -> Changes:
    """A row overhead, or its removal."""
    grid, n = canvas.grid, _ground_near(canvas.grid, x) + _OVERHEAD - 1
    columns = range(x, x + canvas.rng.randint(1, 4))
    row = [cell for each in columns for cell in _column(grid, each)[n : n + 1]]
    if gone := [cell for cell in row if grid.tiles[cell] in "S?Q"]:
        return dict.fromkeys(gone, "-")
    return {cell: canvas.rng.choice("SS?") for cell in row if grid.tiles[cell] == "-"}


def _enemy(canvas: Canvas, x: int) -> Changes:
    """Not so near the start that a person has no time to see it."""
    height = _height(canvas.grid, x) if x >= min(_SAFE_START, canvas.grid.width // 4) else 0
    cells = _column(canvas.grid, x)[height : height + 1] if height else ()
    return {cell: "E" for cell in cells if canvas.grid.tiles[cell] == "-"}


def _overhead(canvas: Canvas, x: int, tiles: str, lift: int = _OVERHEAD - 1) -> Changes:
    grid, n = canvas.grid, _ground_near(canvas.grid, x + 1) + lift
    row = [cell for each in range(x, x + len(tiles)) for cell in _column(grid, each)[n : n + 1]]
    return {cell: tile for cell, tile in zip(row, tiles, strict=False) if grid.tiles[cell] == "-"}


def _cannon(canvas: Canvas, x: int) -> Changes:
    grid, foot = canvas.grid, _height(canvas.grid, x)
    cells = _column(grid, x)[foot - 1 : foot + 2] if foot else range(0)
    is_clear = "".join(grid.tiles[cell] for cell in cells) == "X--"
    return {cells[1]: "b", cells[2]: "B"} if is_clear else {}


def _wide_pit(canvas: Canvas, x: int) -> Changes:
    return _levelled(canvas.grid, x, 0, min(canvas.rng.randint(1, 7), canvas.grid.width - 2 - x))


_FEATURES = (_pit, _pit, _pipe, _pipe, _step, _blocks, _blocks, _enemy)
_MORE: dict[str, Callable[[Canvas, int], Changes]] = {
    "enemies": _enemy,
    "pits": _pit,
    "widest_pit": _wide_pit,
    "narrowest_pit": _wide_pit,
    "pipes": _pipe,
    "cannons": _cannon,
    "relief": _step,
    "coins_placed": lambda canvas, x: _overhead(canvas, x, "o", canvas.rng.choice((1, 1, 4))),
    "question_blocks": lambda canvas, x: _overhead(canvas, x, "?"),
    "bricks": lambda canvas, x: _overhead(canvas, x, "S" * canvas.rng.randint(1, 4)),
    "platforms": lambda canvas, x: _overhead(canvas, x, "S" * canvas.rng.randint(3, 5)),
}


class MarioCanvas(Canvas):
    tries, effort, ground = 1500, SolverBudget(4000), _GROUND

    def carve(self, space: Space) -> None:
        """The upper half stays sky."""
        sky = self.grid.height // 2 - self.box.top
        space[: max(sky, 0)] = True
        super().carve(space)

    def platforms(self) -> None:
        """Ground, with pits, pipes, steps, blocks and enemies."""
        grid, box = self.grid, self.box
        ground = (box.bottom + 1 - min(_GROUND, max(box.height - 2, 1))) * grid.width
        self.put({cell: "X" if cell >= ground else "-" for cell in self.cells})
        x = max(box.left, START_COLUMNS + 2)
        while x < min(box.right, grid.width - 4):
            self.put(self.rng.choice(_FEATURES)(self, x))
            x += self.rng.randint(5, 8)

    def connect(self) -> None:
        """Wherever the player is stuck, the ground is carried on and the way cleared."""
        domain = self.domain
        assert isinstance(domain, Mario)
        if domain.start_of(self.grid) is None:
            for x in range(START_COLUMNS):
                self.put(_levelled(self.grid, x, _ground_near(self.grid, 0)))
        reach, stuck_at = 0, -1
        while (start := domain.start_of(self.grid)) is not None and reach < 12:
            grid = self.grid
            verdict = domain.measure(grid, SolverBudget(self.effort.states + 100 * grid.width))
            if verdict.valid:
                return
            y, x = divmod([start, *domain.trail(grid, verdict.moves)][-1], grid.width)
            reach, stuck_at = reach + 3 if x <= stuck_at else 3, max(x, stuck_at)
            for each in range(max(x - reach + 3, 0), min(x + reach + 1, grid.width)):
                cells = [row * grid.width + each for row in range(max(y - 2, 0), y + 1)]
                self.put({cell: "-" for cell in cells if grid.tiles[cell] != "o"})
                if y + 1 < grid.height and grid.tiles[under := cells[-1] + grid.width] in OPEN:
                    on_ground = y + 1 >= grid.height - _GROUND
                    below = range(under, len(grid.tiles), grid.width) if on_ground else [under]
                    self.fill(below, "X" if on_ground else "S")

    def more(self, subject: str, among: Sequence[int]) -> Changes:
        columns = [x for cell in among if (x := cell % self.grid.width) >= START_COLUMNS]
        add = _MORE.get(subject)
        return add(self, self.rng.choice(columns)) if add and columns else {}

    def fewer(self, subject: str, among: Sequence[int]) -> Changes:
        grid, inside = self.grid, {*among}
        if subject == "relief":
            heights = ground_heights(grid, {cell % grid.width for cell in among})
            usual = median_low(heights.values()) if heights else 0
            odd = [x for x, height in heights.items() if height != usual]
            return {c: t for x in odd for c, t in _levelled(grid, x, usual).items()}
        thing = "pits" if subject.endswith("_pit") else subject
        found = groups_of(self.domain, grid, thing) if thing in self.domain.things else []
        if not (groups := [group for group in found if inside.intersection(group)]):
            return {}
        group = self.rng.choice(groups)
        if thing not in ("pits", "pipes", "cannons"):
            return dict.fromkeys(group, "-")
        x, width = group[0] % grid.width, 1 if subject.endswith("_pit") else len(group)
        ground = ground_heights(grid, [x]).get(x) or _ground_near(grid, x)
        return _levelled(grid, x, ground, width)

    def mutate(self, hints: Hints) -> Changes:
        rng, box = self.rng, self.box
        name, lack = rng.choice([*hints.lacking.items()] or [("jumps", 0)])
        if name == "coins" and (len(hints.lacking) == 1 or rng.random() < 0.3):
            old, new = "-o" if lack > 0 else "o-"
            changes = self.turn_one(old, new, hints.trail[2:])
            return changes or (self.turn_one("?Q", "S") if lack < 0 else {})
        x = rng.randint(min(max(box.left, START_COLUMNS), box.right), box.right)
        if name == "kills" and rng.random() < 0.85:
            gone = self.turn_one("E", "-") if lack < 0 or rng.random() < 0.6 else {}
            return gone | (_enemy(self, x) if lack > 0 else {})
        if lack < 0 and rng.random() < 0.7:
            return _flat(self, x) if rng.random() < 0.8 else self.turn_one("E", "-")
        # Jumps that are closer together than one long leap have to be forced.
        is_dense = 6 * hints.targets.get("jumps", 0) > self.grid.width
        forcing = (_cliff, _cliff, _low_roof) * is_dense
        return rng.choice((*_FEATURES, _step, _flat, _flat, *forcing))(self, x)
