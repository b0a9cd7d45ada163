"""The level as a model sees it: with coordinates, and within the room that the prompt has."""

from collections.abc import Collection

from kibitz.agents.models.budget import Budget
from kibitz.games.levels.grid import Box, Grid
from kibitz.games.levels.regions import regions

_SPACED_UP_TO = 40
_MOST_AREAS = 6


def _drawn(grid: Grid, box: Box) -> str:
    """Spaced out, each tile is a token of its own, so that a model can count them."""
    gap, columns = " " * (box.width <= _SPACED_UP_TO), range(box.left, box.right + 1)
    digits = zip(*(str(x).rjust(len(str(box.right))) for x in columns), strict=True)
    rows = [f"x  {gap.join(each)}" for each in digits]
    for y, row in list(enumerate(grid.rows))[box.top : box.bottom + 1]:
        rows.append(f"{y:<3}{gap.join(row[box.left : box.right + 1])}")
    whole = "The level:" if box == grid.whole else f"The level is large. This is {box} of it:"
    return "\n".join([whole, *rows])


def level_text(grid: Grid, focus: int, budget: Budget, room: int) -> str:
    """All of it, or as much around the cell `focus` as fits."""
    (y, x), width, height = divmod(focus, grid.width), grid.width, grid.height
    while True:
        left = min(max(x - width // 2, 0), grid.width - width)
        top = min(max(y - height // 2, 0), grid.height - height)
        text = _drawn(grid, Box(left, top, left + width - 1, top + height - 1))
        if budget.text_tokens(text) <= room or max(width, height) <= 4:
            return text
        if width >= height:
            width = width * 7 // 8
        else:
            height = height * 7 // 8


def areas(grid: Grid, cells: Collection[int]) -> str:
    """The rectangles around each group of these cells."""
    marked = Grid("#" * len(grid.tiles), grid.width).changed(dict.fromkeys(cells, "."))
    boxes = [str(grid.box_of(group)) for group in regions(marked)]
    return "; ".join(boxes[:_MOST_AREAS]) + "; and more" * (len(boxes) > _MOST_AREAS)
