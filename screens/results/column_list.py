"""A list of rows in columns under their headings, with as many columns as fit."""

from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from kibitz.core.plaintext import one_line
from kibitz.screens.text import MUTED, styled

_GAP = 2
_LEAST = 6


class ColumnList(Vertical):
    def __init__(self, name: str, *, numbers: Sequence[str], spare: Sequence[str] = ()) -> None:
        """`numbers` are set to the right. `spare` columns are left out, in order, to make room."""
        super().__init__(id=name)
        self.rows = OptionList()
        self._headings = Static()
        self._numbers, self._spare = numbers, spare
        self._columns: Mapping[str, Sequence[str]] = {}
        self._styles: Sequence[str] = ()

    def compose(self) -> ComposeResult:
        yield from (self._headings, self.rows)

    @property
    def at(self) -> int:
        return self.rows.highlighted or 0

    def show(self, columns: Mapping[str, Sequence[str]], styles: Sequence[str], at: int) -> None:
        """`styles` has one for each row."""
        self._columns, self._styles = columns, styles
        self._fill(at)

    def on_resize(self) -> None:
        self._fill(self.at)

    def _fill(self, at: int) -> None:
        if not self._styles:
            return
        columns = {
            heading: [styled(one_line(cell)) for cell in (heading, *cells)]
            for heading, cells in self._columns.items()
        }
        widths = self._widths(columns)

        def line(row: int, style: str) -> Content:
            cells = []
            for heading, width in widths.items():
                cell = columns[heading][row].truncate(width, ellipsis=True)
                pad = cell.pad_left if heading in self._numbers else cell.pad_right
                cells.append(pad(width - cell.cell_length))
            return Content(" " * _GAP).join(cells).stylize(style)

        self._headings.update(line(0, MUTED))
        self.rows.set_options(line(row, style) for row, style in enumerate(self._styles, 1))
        self.rows.highlighted = min(at, len(self._styles) - 1)

    def _widths(self, columns: Mapping[str, Sequence[Content]]) -> dict[str, int]:
        widths = {key: max(cell.cell_length for cell in cells) for key, cells in columns.items()}
        room = self.size.width - 1 + _GAP  # One for the scrollbar; no gap after the last.

        def over() -> bool:
            return sum(width + _GAP for width in widths.values()) > room

        for heading in self._spare:
            if over():
                widths.pop(heading, None)
        words = [heading for heading in widths if heading not in self._numbers]
        while over() and (long := [heading for heading in words if widths[heading] > _LEAST]):
            widths[max(long, key=widths.__getitem__)] -= 1
        return widths
