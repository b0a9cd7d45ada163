"""A state machine as text: the states in a row, and arcs for the ways that skip a neighbour."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.content import Content

from kibitz.screens.text import FAINT, LIT, MUTED, clickable, joined, styled

if TYPE_CHECKING:
    from kibitz.agents.playbook.format import Playbook

_BRIGHTNESS = [FAINT, "", LIT]
_ARROWS = {(True, True): "⇄", (True, False): "→", (False, True): "←", (False, False): " "}
_NEAR, _FAR, _LEFT, _RIGHT = 1, 2, 4, 8
"""The sides of a cell. The near one faces the row of states."""
_ABOVE = dict(zip((1, 2, 3, 5, 7, 9, 11, 12, 13, 15), "│││╮┤╭├─┬┼", strict=True))
_BELOW = _ABOVE | {5: "╯", 9: "╰", 13: "┴"}

Edge = tuple[int, int]


def state_diagram(
    playbook: "Playbook", tactic: str, came_from: str, width: int, arcs: int
) -> list[Content]:
    """`arcs` is the most rows that they may take. The way that was last taken is lit."""
    names = list(playbook.states)
    edges = {
        (at, names.index(way.to))
        for at, name in enumerate(names)
        for way in playbook.transitions
        if way.leaves(name)
    }
    now = names.index(tactic)
    taken = (names.index(came_from) if came_from in names else -1, now)
    styles = {edge: LIT if edge == taken else "" if edge[0] == now else FAINT for edge in edges}
    looks = {to: "" for source, to in edges if source == now} | {now: f"bold reverse {LIT}"}
    chips = [_forcing(at, styled(name, looks.get(at, FAINT))) for at, name in enumerate(names)]
    gap = next((n for n in (3, 1) if sum(map(len, names)) + n * (len(names) - 1) <= width), 0)
    if not gap:
        return [joined(chips, " · ")]
    row, spans = chips[0], [(0, len(names[0]))]
    for at, chip in enumerate(chips[1:]):
        pair = (at, at + 1), (at + 1, at)
        style = max((styles[e] for e in pair if e in edges), key=_BRIGHTNESS.index, default="")
        row += styled(_ARROWS[pair[0] in edges, pair[1] in edges].center(gap), style) + chip
        spans.append((row.cell_length - chip.cell_length, row.cell_length))
    far = [edge for edge in sorted(edges) if abs(edge[0] - edge[1]) > 1]
    # In a tight pane, only the ways out of the present state.
    for shown in (far, [edge for edge in far if edge[0] == now]):
        above = _arcs([e for e in shown if e[0] > e[1]], spans, styles, _ABOVE, "▼")
        below = _arcs([e for e in shown if e[0] < e[1]], spans, styles, _BELOW, "▲")
        if len(above) + len(below) <= arcs:
            return [*reversed(above), row, *below]
    return [row]


def state_rows(playbook: "Playbook", tactic: str, width: int) -> list[Content]:
    """A line for each state, with what it is for."""
    widest = max(map(len, playbook.states))
    rows = (
        styled(f"{name:<{widest}} ", LIT if name == tactic else "") + styled(each.do, MUTED)
        for name, each in playbook.states.items()
    )
    return [_forcing(at, row.truncate(width, ellipsis=True)) for at, row in enumerate(rows)]


def _forcing(at: int, content: Content) -> Content:
    return clickable(content, f"screen.force_tactic({at})")


def _arcs(
    edges: Sequence[Edge],
    spans: Sequence[Edge],
    styles: dict[Edge, str],
    signs: dict[int, str],
    head: str,
) -> list[Content]:
    """Outwards from the row of states. All ways into one state share a row."""
    cells: dict[Edge, int] = defaultdict(int)
    colours: dict[Edge, str] = {}
    targets = sorted(
        {to for _, to in edges}, key=lambda to: (max(abs(a - b) for a, b in edges if b == to), to)
    )
    heads = set()
    for source, to in sorted(edges, key=lambda edge: _BRIGHTNESS.index(styles[edge])):
        lane, forwards = targets.index(to) + 1, source < to
        start = spans[source][1] - 2 if forwards else spans[source][0] + 1
        end = spans[to][0] + 1 if forwards else spans[to][1] - 2
        left, right = sorted((start, end))
        sides = [
            ((lane, x), _LEFT * (x > left) + _RIGHT * (x < right)) for x in range(left, right + 1)
        ]
        for x in (start, end):
            sides += [((y, x), _NEAR + _FAR * (y < lane)) for y in range(lane + 1)]
        for cell, side in sides:
            cells[cell] |= side
            colours[cell] = styles[source, to]
        heads.add((0, end))
    return [
        Content("").join(
            styled(
                head if (y, x) in heads else signs.get(cells[y, x], " "), colours.get((y, x), "")
            )
            for x in range(spans[-1][1])
        )
        for y in range(len(targets) + 1 if targets else 0)
    ]
