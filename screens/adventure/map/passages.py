"""The lines between rooms.

They run on a lattice twice as fine as the rooms' grid: a room lies where both numbers are even,
and the rest are the lanes between rooms. Lines may cross, but never share a stretch or a corner.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kibitz.agents.adventure.world.chart import Place
from kibitz.screens.adventure.map.geometry import (
    STAIRS,
    STEPS,
    Cell,
    between,
    deviation,
    distance,
    moved,
    reverse,
)

Route = tuple[Cell, ...]
"""Points of the lattice, from one room's to the other's."""

_SQUARE = ((0, -1), (1, 0), (0, 1), (-1, 0))
_CORNER = (0, 0)
_DETOUR = 11
_LONGEST = 26
"""Beyond these a line is harder to follow than a sign at each end."""


@dataclass(frozen=True)
class Passage:
    start: str
    end: str
    way: str
    back: str
    """Empty while no way back is known."""
    one_way: bool

    @property
    def level(self) -> bool:
        """It goes by the compass, and not by stairs or some other command."""
        return self.way in STEPS or self.back in STEPS


def point_of(cell: Cell) -> Cell:
    return 2 * cell[0], 2 * cell[1]


def passages_of(places: Mapping[str, Place], cells: Mapping[str, Cell]) -> list[Passage]:
    """One for each pair of rooms, by the commands that best agree with where they lie."""

    def best_way(start: str, end: str) -> str:
        apart = between(cells[start], cells[end])
        ways = [way for way, to in places[start].exits.items() if to == end]
        return min(
            ways,
            key=lambda way: deviation(STEPS[way], apart) if way in STEPS else 4 - (way in STAIRS),
            default="",
        )

    found: dict[frozenset[str], Passage] = {}
    for start, place in places.items():
        for end in place.exits.values():
            if end != start and end in places and (pair := frozenset((start, end))) not in found:
                way, back = best_way(start, end), best_way(end, start)
                found[pair] = Passage(start, end, way, back, not back and way in place.one_way)
    return list(found.values())


def routes_of(
    passages: Sequence[Passage], cells: Mapping[str, Cell], kept: Mapping[Passage, Route] = {}
) -> dict[Passage, Route]:
    """Those in `kept` stay. A passage that is too long or too hemmed in gets no route."""

    def priority(passage: Passage) -> tuple[bool, bool, int]:
        apart = between(cells[passage.start], cells[passage.end])
        bent = deviation(STEPS.get(passage.way, (0, 0)), apart) > 0.01
        return not passage.level, bent, distance(apart)

    lanes = _Lanes(passages, cells)
    ordered = sorted(passages, key=priority)
    routes = {
        each: lanes.lay(each, kept.get(each))
        for each in sorted(ordered, key=lambda p: p not in kept)
    }
    return {each: routes[each] for each in ordered if routes[each]}


class _Lanes:
    def __init__(self, passages: Sequence[Passage], cells: Mapping[str, Cell]) -> None:
        self._points = {room: point_of(cell) for room, cell in cells.items()}
        self._rooms = set(self._points.values())
        self._used: dict[Cell, set[Cell]] = defaultdict(set)
        """The directions in which lines go through each point."""
        self._exit_points = Counter(point for each in passages for point in self._steps_of(each))

    def _steps_of(self, passage: Passage) -> list[Cell]:
        ends = (passage.start, passage.way), (passage.end, passage.back)
        return [moved(self._points[room], STEPS[way]) for room, way in ends if way in STEPS]

    def lay(self, passage: Passage, route: Route | None) -> Route:
        self._exit_points.subtract(self._steps_of(passage))
        route = route or self._search(passage)
        for before, point, after in zip(route, route[1:], route[2:], strict=False):
            step = between(before, point)
            straight = step == between(point, after)
            self._used[point] |= {step, reverse(step)} if straight else {_CORNER}
        return route

    def _search(self, passage: Passage) -> Route:
        start, end = self._points[passage.start], self._points[passage.end]
        first = [STEPS[passage.way]] if passage.way in STEPS else list(STEPS.values())
        last = reverse(STEPS[passage.back]) if passage.back in STEPS else None

        def left(point: Cell) -> int:
            across, down = abs(end[0] - point[0]), abs(end[1] - point[1])
            return across + down - min(across, down, 1)

        def slant(step: Cell) -> float:
            """Dots do not show which way they slant."""
            return 0 if passage.level or step in _SQUARE else 2.5

        limit = min(left(start) + _DETOUR, _LONGEST)
        queue: list[tuple[float, float, Cell, Route]] = [
            (cost + left(moved(start, step)), cost, step, (start, moved(start, step)))
            for step in first
            for cost in [1 + slant(step)]
        ]
        heapq.heapify(queue)
        seen = set()
        while queue and queue[0][0] <= limit:
            _, cost, came, route = heapq.heappop(queue)
            point = route[-1]
            if point == end:
                return route
            used = self._used.get(point, ())
            if (point, came) in seen or _CORNER in used or came in used:
                continue
            seen.add((point, came))
            cost += 1 + bool(used) + 2 * (self._exit_points.get(point, 0) > 0)
            home = between(point, end)
            # Characters draw no long slant, so only the first and last steps may be diagonal.
            for step in {*_SQUARE, home} if distance(home) == 1 else _SQUARE:
                ahead = moved(point, step)
                arrives = ahead == end and last in (None, step)
                if (ahead in self._rooms and not arrives) or ahead in route:
                    continue
                if step == came or not used:
                    spent = cost + 0.6 * (step != came) + slant(step)
                    heapq.heappush(queue, (spent + left(ahead), spent, step, (*route, ahead)))
        return ()
