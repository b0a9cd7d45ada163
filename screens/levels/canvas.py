"""A level in colour, as large as there is room for. What does not fit is scrolled to."""

import math
from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events, on
from textual.binding import Binding
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from kibitz.games.levels.grid import Grid
from kibitz.screens.levels.scene import Scene

RULER = Size(3, 1)
_LARGE = {
    **{glyph: (glyph * 2,) * 2 for glyph in ("┴┬", "░░", "╱╱", "╥╥")},
    "@ ": (" () ", " /\\ "),
    "@)": (" () ", "(/\\)"),
    "╳╳": ("┌──┐", "└──┘"),
    "()": (" ╭╮ ", " ╰╯ "),
    "▐▌": (" ▄▄ ", " ██ "),
    "├┤": ("├──┤", "├──┤"),
    "──": ("────", "    "),
    "┌─": ("┌───", "└┬──"),
    "─┐": ("───┐", "──┬┘"),
    " │": (" │  ", " │  "),
    "│ ": ("  │ ", "  │ "),
}
"""Glyphs that are drawn anew at the largest scale."""


class Scale(NamedTuple):
    """The characters that a tile takes."""

    across: int
    down: float

    def size_of(self, grid: Grid) -> Size:
        return RULER + Size(grid.width * self.across, math.ceil(grid.height * self.down))


SCALES = Scale(4, 2), Scale(2, 1), Scale(1, 1), Scale(1, 0.5)


def scale_for(grid: Grid, room: Size, *, with_glyphs: bool) -> Scale:
    """The largest that shows all of it. A long level scrolls sideways rather than shrink."""
    scales = SCALES[: 3 if with_glyphs else None]
    tall_enough = [each for each in scales if each.size_of(grid).height <= room.height]
    whole = [each for each in tall_enough if each.size_of(grid).width <= room.width]
    wide_enough = [each for each in scales[1:] if each.size_of(grid).width <= room.width]
    last_resort = wide_enough[:1] if with_glyphs else []
    scrolling = [each for each in tall_enough if each.across <= 2]
    return [*whole, *scrolling, *last_resort, scales[-1]][0]


@lru_cache(maxsize=2048)
def _style(colour: str, background: str) -> Style:
    return Style(color=colour, bgcolor=background)


def _sized(glyph: str, across: int, is_lower: bool) -> str:
    if across < 4:
        return glyph if across == 2 else glyph.strip()[:1] or " "
    return _LARGE.get(glyph, ("    ", f" {glyph} "))[is_lower]


class Canvas(Widget, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES = {"canvas--ruler"}
    DEFAULT_CSS = "Canvas > .canvas--ruler { color: $foreground 50%; }"
    BINDINGS = [
        Binding("pageup", "pan(-12)", show=False),
        Binding("pagedown", "pan(12)", show=False),
    ]

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.scene: Scene | None = None
        self.scale = SCALES[1]
        self._left = self._top = 0
        self._followed: int | None = None

    def show(self, scene: Scene, follow: int | None = None) -> None:
        self.scene = scene
        if follow is not None:
            self._followed = follow
            self._bring_into_view()
        self.refresh()

    @property
    def _seen(self) -> tuple[int, int]:
        """How many columns and rows there is room for."""
        width, height = self.size - RULER
        return max(width // self.scale.across, 1), max(int(height / self.scale.down), 1)

    def _move_to(self, left: int, top: int) -> None:
        if self.scene:
            (across, down), grid = self._seen, self.scene.grid
            self._left = max(min(left, grid.width - across), 0)
            self._top = max(min(top, grid.height - down), 0)
            self.refresh()

    @on(events.Resize)
    def _bring_into_view(self) -> None:
        if self.scene and self.size.area:
            y, x = divmod(self._followed or 0, self.scene.grid.width)
            across, down = self._seen
            left = min(max(self._left, x - across // 2), x - across // 4)
            self._move_to(left, min(max(self._top, y - down + 1 + down // 4), y - down // 4))

    def action_pan(self, tiles: int) -> None:
        """Down the level, and on to the right from its foot."""
        top = self._top
        self._move_to(self._left, top + tiles)
        if self._top == top:
            self._move_to(self._left + tiles, top)

    def on_mouse_scroll_down(self) -> None:
        self.action_pan(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_pan(-3)

    def cell_under(self, event: events.MouseEvent) -> int | None:
        x = self._left + (event.x - RULER.width) // self.scale.across
        y = self._top + int((event.y - RULER.height) // self.scale.down)
        (across, down), grid = self._seen, self.scene and self.scene.grid
        if not grid or not self._left <= x < min(grid.width, self._left + across):
            return None
        return y * grid.width + x if self._top <= y < min(grid.height, self._top + down) else None

    def _ruler(self, columns: range, more: bool) -> str:
        every, text = {4: 1, 2: 2, 1: 5}[self.scale.across] * (2 if columns.stop > 100 else 1), ""
        width = len(columns) * self.scale.across
        for x in (x for x in columns if not x % every):
            longer = text.ljust((x - columns.start) * self.scale.across) + str(x)
            text = longer if len(longer) <= width - 2 * more else text
        text = text.ljust(width)
        return (" ‹ " if columns.start else "   ") + (f"{text[:-2]} ›" if more else text)

    def render_line(self, y: int) -> Strip:
        plain = self.rich_style
        if (scene := self.scene) is None:
            return Strip.blank(self.size.width, plain)
        grid, muted = scene.grid, self.get_component_rich_style("canvas--ruler")
        columns = range(self._left, min(grid.width, self._left + self._seen[0]))
        row, part = divmod(y - RULER.height, self.scale.down)
        row = self._top + int(row)
        segments = []
        if y < RULER.height:
            segments = [Segment(self._ruler(columns, columns.stop < grid.width), muted)]
        elif row < grid.height:
            more = "▴" if y == RULER.height and row else " "
            if y == self.size.height - 1 and self._top + self._seen[1] < grid.height:
                more = "▾"
            segments = [Segment(("  " if part else f"{row:>2}") + more, muted)]
            for cell in (row * grid.width + x for x in columns):
                glyph, colour, background, alone = scene.look(cell)
                if self.scale.down >= 1:
                    sized = _sized(glyph, self.scale.across, bool(part))
                    segments.append(Segment(sized, _style(colour, background)))
                elif row + 1 < grid.height:
                    segments.append(Segment("▀", _style(alone, scene.look(cell + grid.width)[3])))
                else:
                    segments.append(Segment("▀", plain + Style(color=alone)))
        return Strip(Segment.simplify(segments)).crop_extend(0, self.size.width, plain)
