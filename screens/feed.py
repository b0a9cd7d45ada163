"""A scrolling column of text that follows its end, and lays out only what may be looked at."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from kibitz.screens.painting import palette_for

Block = Content | Callable[[int], Content]
"""Text, or what gives its text for a width."""

MOST_BLOCKS = 1500
_AHEAD = 4
"""The lines that are laid out above those in sight."""


@dataclass
class _Entry:
    block: Block
    strips: list[Strip] | None = None

    def content(self, width: int) -> Content:
        return self.block if isinstance(self.block, Content) else self.block(width)


class Feed(ScrollView, can_focus=True):
    DEFAULT_CSS = """
    Feed { overflow-x: hidden; overflow-y: scroll; scrollbar-size-vertical: 1; }
    """

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._entries: list[_Entry] = []
        self._live: _Entry | None = None
        self._first = 0
        """The first entry that is laid out."""
        self._cut = 0
        """How many of its lines are left out."""
        self._strips: list[Strip] = []
        self._width = self._top = 0
        self._following = True
        self._due = self._laying_out = False

    def lay_out_now(self) -> None:
        """Otherwise it waits its turn, so that many changes cost one layout."""
        if self._due:
            self._lay_out()

    def add(self, block: Block) -> None:
        self._entries.append(_Entry(block))
        if (excess := len(self._entries) - MOST_BLOCKS) > 100:
            del self._entries[:excess]
            self._following |= self._first < excess
            self._first = max(0, self._first - excess)
        self._changed()

    def amend(self, block: Block) -> None:
        """In place of the last one added."""
        self._entries[-1] = _Entry(block)
        self._changed()

    def replace(self, blocks: Iterable[Block], *, top: float | None = None) -> None:
        """Scrolled to the line `top`. Without one, it follows its end."""
        self._entries = [_Entry(block) for block in blocks]
        self._live, self._following, self._first, self._cut = None, top is None, 0, 0
        self._changed()
        if top is not None:
            self.scroll_target_y = self.scroll_y = top

    def set_live(self, block: Block | None) -> None:
        """A last block that is still being written."""
        self._live = None if block is None else _Entry(block)
        self._changed()

    def _changed(self) -> None:
        if not self._due:
            self._due = True
            self.call_later(self.lay_out_now)

    def on_resize(self) -> None:
        self._changed()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._width = 0
        if self.is_mounted:
            self._changed()

    def _render_entry(self, entry: _Entry) -> list[Strip]:
        if entry.strips is None:
            content = entry.content(self._width)
            if all(isinstance(span.style, str) for span in content.spans):
                entry.strips = self._palette.paint(content, self._width)
            else:  # It has links, which Textual styles.
                entry.strips = Visual.to_strips(
                    self, content, self._width, None, self.visual_style, apply_selection=False
                )
        return entry.strips

    def _lay_out(self, reach_back: int = 0) -> None:
        self._due = False
        width, height = self.scrollable_content_region.size
        if width <= 0:
            return
        entries = [*self._entries, *filter(None, [self._live])]
        self._palette = palette_for(self)
        if width != self._width:
            self._width = width
            for entry in entries:
                entry.strips = None
        if self._following:
            self._first, reach_back = len(entries), height + _AHEAD
        gained = 0
        while self._first > 0 and gained < reach_back:
            self._first -= 1
            gained += len(self._render_entry(entries[self._first]))
        self._strips = [s for entry in entries[self._first :] for s in self._render_entry(entry)]
        gained += self._cut
        # At its end it always has the same length, so that its scrollbar keeps still.
        self._cut = max(len(self._strips) - reach_back, 0) if self._following else 0
        del self._strips[: self._cut]
        self._laying_out = True
        # Its scrollbar is always there, so a new length needs no new layout of the screen.
        self.set_reactive(Feed.virtual_size, Size(width, len(self._strips)))
        self.vertical_scrollbar.window_virtual_size = len(self._strips)
        end = max(0, len(self._strips) - height)
        self.scroll_target_y = self.scroll_y = end if self._following else self.scroll_y + gained
        self._laying_out = False
        self.refresh()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if self._laying_out or self._due:
            return
        self._following = new_value >= self.max_scroll_y
        if not self._following and new_value < self.size.height and (self._first or self._cut):
            self.call_later(self._lay_out, 4 * self.size.height)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._top = round(self.scroll_y)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        at = self._top + y
        return self._strips[at] if at < len(self._strips) else Strip([], 0)
