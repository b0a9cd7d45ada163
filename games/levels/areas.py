"""The parts of a level that a target can name."""

import re

from kibitz.games.levels.grid import Grid

_SIDES = ("left", "right", "top", "bottom")
_QUARTERS = tuple(f"{row}_{column}" for row in _SIDES[2:] for column in _SIDES[:2])
AREAS = (
    *_SIDES,
    *_QUARTERS,
    *(f"{side}_edge" for side in _SIDES),
    *(f"{quarter}_corner" for quarter in _QUARTERS),
    *("middle", "border", "first_N", "last_N"),
)
_COLUMNS = re.compile(r"(first|last)_([1-9][0-9]{0,2})")


def is_area(name: str) -> bool:
    return name in AREAS[:-2] or bool(_COLUMNS.fullmatch(name))


def _span(words: list[str], sides: tuple[str, ...], length: int) -> range:
    """A half leaves out the middle line of an odd length, and a corner is a quarter of it."""
    size = 1 if "edge" in words else max(length // (4 if "corner" in words else 2), 1)
    if "middle" in words:
        return range(length // 3, length - length // 3)
    if sides[0] in words:
        return range(size)
    return range(length - size if sides[1] in words else 0, length)


def area_cells(name: str, width: int, height: int, side_view: bool) -> frozenset[int]:
    """Seen from the side, the middle and the edges are those that can be stood in."""
    if name == "border":
        return frozenset(
            filter(Grid(" " * width * height, width).is_on_border, range(width * height))
        )
    words = name.split("_")
    xs, ys = _span(words, _SIDES[:2], width), _span(words, _SIDES[2:], height)
    if found := _COLUMNS.fullmatch(name):
        xs = (
            range(width)[: int(found[2])] if found[1] == "first" else range(width)[-int(found[2]) :]
        )
    elif side_view and name == "middle":
        ys = range(height)
    elif side_view and name in ("top_edge", "bottom_edge"):
        ys = range(height)[:2] if name == "top_edge" else range(height)[-2:]
    return frozenset(y * width + x for y in ys for x in xs)
