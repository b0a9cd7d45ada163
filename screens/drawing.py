"""Changing a widget with no more layout or repainting than the change needs."""

from typing import Any, Self, cast

from textual.content import Content
from textual.css.styles import RulesMap
from textual.geometry import Region
from textual.widget import Widget
from textual.widgets import Static


class Titled(Widget):
    """Textual repaints all of a widget, and all that is in it, when a title is set."""

    _edges: tuple[Region, ...] = ()

    def set_titles(self, title: Content | None = None, subtitle: Content | None = None) -> None:
        (width, height), (left, top) = self.outer_size, self.content_offset
        self._edges = Region(-left, -top, width, 1), Region(-left, height - 1 - top, width, 1)
        if title is not None and (self.border_title or "") != title.markup:
            self.border_title = title
        if subtitle is not None and (self.border_subtitle or "") != subtitle.markup:
            self.border_subtitle = subtitle
        self._edges = ()

    def refresh(self, *regions: Region, **how: Any) -> Self:
        return super().refresh(*(regions or self._edges), **how)


def update_in_place(static: Static, content: Content, *, shrinks: bool) -> None:
    """For one whose height is `auto`. The screen is laid out again only if that changes."""
    width, height = static.size
    needed = content.get_height(cast(RulesMap, static.styles), width) if width else height + 1
    if needed < height and not shrinks:
        content, needed = content + Content("\n" * (height - needed)), height
    if not (isinstance(static.content, Content) and static.content.is_same(content)):
        static.update(content, layout=needed != height)
