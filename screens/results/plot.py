"""Score against turns, drawn in Braille dots: two across and four down in each character."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from textual.content import Content
from textual.widget import Widget

from kibitz.core.plaintext import one_line
from kibitz.screens.results.traces import FAINT, Trace
from kibitz.screens.text import MUTED, joined, lines, styled

_BITS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
_BLANK = 0x2800

Cells = dict[tuple[int, int], tuple[int, str]]


class Plot(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__(id="plot")
        self.traces: Sequence[Trace] = ()
        self._unit = ""

    def show(self, title: str, traces: Sequence[Trace], unit: str) -> None:
        """Where lines meet, the earlier one shows."""
        self.border_title = styled(one_line(title))
        self.traces, self._unit = [trace for trace in traces if trace.points], unit
        self.refresh()

    def render(self) -> Content:
        if not self.traces:
            return styled("No run of this has finished.", MUTED)
        return draw(self.traces, self._unit, *self.size)


def _turns(last: int, most: int) -> dict[int, str]:
    return {turn: f"{turn:,}" for turn in _ticks(0, last, most)}


def draw(
    traces: Sequence[Trace],
    unit: str,
    width: int,
    height: int,
    stops: Callable[[int, int], dict[int, str]] = _turns,
) -> Content:
    """`stops` labels the lower axis, given its last value and the most labels that fit."""
    while len(legend := _legend(traces, width)) > max(1, height // 4):
        traces = traces[:-1]  # Better no line than one with no name.
    rows = height - len(legend) - 2
    values = [round(value, 6) for trace in traces for _, value in trace.points]
    low, high = min(0, *values), max(1, *values)
    levels = _ticks(low, high, max(4, rows // 2))
    margin = max(len(f"{level:,}{unit}") for level in levels)
    columns = width - margin - 1
    if rows < 2 or columns < 8:
        return lines(legend)
    last = max(1, *(trace.points[-1][0] for trace in traces))

    def across(turn: int) -> int:
        return round(turn / last * (columns * 2 - 1))

    def down(value: float) -> int:
        return round((high - value) / (high - low) * (rows * 4 - 1))

    cells: Cells = {}
    for trace in reversed(traces):
        cells |= _cells([(across(turn), down(value)) for turn, value in trace.points], trace)
    labels = {down(level) // 4: f"{level:,}{unit}" for level in levels}
    turns = {across(at) // 2: label for at, label in stops(last, columns // 9).items()}
    axis = "".join("┬" if column in turns else "─" for column in range(columns))
    return lines(
        [
            *(
                styled(labels.get(row, "").rjust(margin), MUTED)
                + styled("┤" if row in labels else "│", FAINT)
                + _row(cells, row, columns)
                for row in range(rows)
            ),
            styled(f"{'':{margin}}└{axis}", FAINT),
            styled(_under(turns, margin + 1, width), MUTED),
            *legend,
        ]
    )


def _ticks(low: float, high: float, most: int) -> list[int]:
    """Round numbers between the two."""
    rough = max(1.0, (high - low) / max(1, most))
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return list(range(math.ceil(low / step) * step, math.floor(high) + 1, step))


def _dots(points: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Steps, not slopes: a score stays until the turn that changes it."""
    for (left, was), (right, now) in zip([points[0], *points], points, strict=False):
        yield from ((x, was) for x in range(left, right))
        yield from ((right, y) for y in range(min(was, now), max(was, now) + 1))


def _cells(points: Sequence[tuple[int, int]], trace: Trace) -> Cells:
    bits: dict[tuple[int, int], int] = {}
    for x, y in _dots(points):
        if not (trace.dotted and (x + y) % 2):
            bits[x // 2, y // 4] = bits.get((x // 2, y // 4), 0) | _BITS[x % 2][y % 4]
    return {place: (dots, trace.style) for place, dots in bits.items()}


def _row(cells: Cells, row: int, columns: int) -> Content:
    found = (cells.get((column, row), (0, "")) for column in range(columns))
    return Content("").join(
        styled("".join(chr(_BLANK + dots) if dots else " " for dots, _ in alike), style)
        for style, alike in groupby(found, key=lambda cell: cell[1])
    )


def _under(turns: dict[int, str], margin: int, width: int) -> str:
    line = ""
    for column, label in turns.items():
        start = min(margin + column - len(label) // 2, width - len(label))
        if start > len(line):
            line = line.ljust(start) + label
    return line


def _legend(traces: Sequence[Trace], width: int) -> list[Content]:
    entries = {
        (each.label, each.style): styled("┄┄ " if each.dotted else "━━ ", each.style)
        + styled(one_line(each.label))
        for each in traces
    }
    rows: list[Content] = []
    for entry in entries.values():
        if rows and rows[-1].cell_length + 2 + entry.cell_length <= width:
            rows[-1] = joined([rows[-1], entry], "  ")
        else:
            rows.append(entry.truncate(max(1, width), ellipsis=True))
    return rows
