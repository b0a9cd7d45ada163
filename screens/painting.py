"""Turning styled text into lines for the screen, several times as fast as Textual does.

Textual makes a new style for every piece of text, to know where a selection begins. Here the
pieces share theirs, so this is only for text that cannot be selected.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from rich._wrap import divide_line
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget


class Palette(dict[tuple[str | Style, ...], RichStyle]):
    """What the styles that lie over one another come to, in one theme and on one background."""

    def __init__(self, base: Style) -> None:
        self._base = base

    def __missing__(self, layers: tuple[str | Style, ...]) -> RichStyle:
        parsed = (Style.parse(each) if isinstance(each, str) else each for each in layers)
        style = self[layers] = Style.combine([self._base, *parsed]).rich_style
        return style

    def paint(self, content: Content, width: int) -> list[Strip]:
        """Wrapped as Textual would, and each line filled to the width."""
        text, blank = content.plain, self[()]
        runs, strips = list(self._runs(content)), []
        at = 0
        for start, end in _wrapped(text, width):
            segments = []
            while at < len(runs) and runs[at][0] < end:
                first, last, style = runs[at]
                if piece := text[max(first, start) : min(last, end)]:
                    segments.append(Segment(piece, style))
                if last > end:
                    break
                at += 1
            if (spare := width - cell_len(text[start:end])) > 0:
                segments.append(Segment(" " * spare, blank))
            strips.append(Strip(segments, width) if spare >= 0 else Strip(segments).crop(0, width))
        return strips

    def _runs(self, content: Content) -> Iterator[tuple[int, int, RichStyle]]:
        spans = content.spans
        starting: dict[int, list[int]] = {0: [], len(content): []}
        for index, span in enumerate(spans):
            starting.setdefault(span.start, []).append(index)
            starting.setdefault(span.end, [])
        covering: list[int] = []
        for start, end in pairwise(sorted(starting)):
            covering = sorted(i for i in (*covering, *starting[start]) if spans[i].end > start)
            yield start, end, self[tuple([spans[index].style for index in covering])]


class Painted(Widget):
    """One whose `render` gives a few lines that fit it, in many styles."""

    ALLOW_SELECT = False
    _lines: list[Strip] | None = None

    def render(self) -> Content:
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        self._lines = None
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if self._lines is None:
            content = self.render()
            self._lines = palette_for(self).paint(content, max(content.cell_length, 1))
        return self._lines[y] if y < len(self._lines) else Strip([], 0)


def palette_for(widget: Widget) -> Palette:
    return _palette(widget.app.theme, widget.visual_style)


@lru_cache(maxsize=32)
def _palette(theme: str, base: Style) -> Palette:
    return Palette(base)


def _wrapped(text: str, width: int) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends, less the spaces at which it was broken."""
    start = 0
    for line in text.split("\n"):
        breaks = [0, *divide_line(line, width)] if cell_len(line) > width else [0]
        for first, last in pairwise(breaks):
            yield start + first, start + first + len(line[first:last].rstrip())
        yield start + breaks[-1], start + len(line)
        start += len(line) + 1
