"""Giving each room a cell of its own.

Rooms that compass directions join form an area. Stairs, doors and magic start a new area nearby,
so a cellar's rooms never mix with the garden's. A room moves only to make way for a new one:
by one step within its area, or with the whole area. A small area follows the room it hangs on.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from itertools import count

from kibitz.agents.adventure.world.chart import Place
from kibitz.screens.adventure.map.geometry import (
    STAIRS,
    STEPS,
    Cell,
    between,
    deviation,
    moved,
    reverse,
    ring,
)

_MOST_PUSHED = 12
_LARGE = 6
"""Rooms from which areas keep a cell's distance from each other."""


@dataclass(frozen=True)
class Layout:
    cells: Mapping[str, Cell] = field(default_factory=dict)
    areas: Mapping[str, str] = field(default_factory=dict)
    """For each room, the first room of its area."""


@dataclass(frozen=True)
class _Link:
    other: str
    step: Cell
    """From the other room to this one; (0, 0) if the command names no direction."""
    compass: bool


def lay_out(places: Mapping[str, Place], before: Layout | None = None) -> Layout:
    """With no new room, `before` stands: so nothing moves on going through the past."""
    before = before or Layout()
    if places.keys() <= before.cells.keys():
        return before
    placer = _Placer(places, before)
    for room in places:
        if room not in placer.cells:
            placer.add(room)
    return Layout(placer.cells, placer.areas)


class _Placer:
    def __init__(self, places: Mapping[str, Place], before: Layout) -> None:
        self.places = places
        self.cells = {room: cell for room, cell in before.cells.items() if room in places}
        self.areas = {room: before.areas[room] for room in self.cells}
        self.links: dict[str, list[_Link]] = defaultdict(list)
        for room, place in places.items():
            for way, to in place.exits.items():
                if to != room and to in places:
                    step = STEPS.get(way) or STAIRS.get(way, (0, 0))
                    self.links[to].append(_Link(room, step, way in STEPS))
                    self.links[room].append(_Link(to, reverse(step), way in STEPS))

    def add(self, room: str) -> None:
        known = [link for link in self.links[room] if link.other in self.cells]
        if bearings := [link for link in known if link.compass]:
            # A link that is there twice has been walked both ways, and is the surest.
            before = dict(self.cells)
            self._join(room, max(reversed(bearings), key=bearings.count))
            self._part_from_others(self.areas[room])
            self._bring_along(before)
        else:
            near = known[-1].other if known else next(reversed(self.cells), "")
            self.cells[room], self.areas[room] = self.cells.get(near, (0, 0)), room
            self._move_clear([room])

    def _members(self, area: str) -> list[str]:
        return [room for room, its in self.areas.items() if its == area]

    def _join(self, room: str, link: _Link) -> None:
        area, wanted = self.areas[link.other], moved(self.cells[link.other], link.step)
        taken = {self.cells[each]: each for each in self._members(area)}
        self.cells[room], self.areas[room] = wanted, area
        if wanted in taken and not self._push(taken, wanted, link):
            self._shift([room], lambda cell: cell not in taken)

    def _push(self, taken: Mapping[Cell, str], wanted: Cell, link: _Link) -> bool:
        """Free a cell by moving its room one step on, with all that must stay in line with it."""
        members = set(taken.values())
        for step in {(link.step[0], 0), (0, link.step[1])} - {(0, 0)}:
            pushed = [taken[wanted]]
            for room in pushed:
                tied = [taken.get(moved(self.cells[room], step), room)]
                tied += [
                    each.other
                    for each in self.links[room]
                    if each.compass and each.other in members and each.step != step
                    if deviation(each.step, between(self.cells[each.other], self.cells[room]))
                    < 0.01
                    if each.step != reverse(step)
                ]
                pushed += [each for each in dict.fromkeys(tied) if each not in pushed]
            refilled = any(moved(self.cells[room], step) == wanted for room in pushed)
            behind = taken.get(moved(wanted, reverse(step)))
            splits = behind != link.other and any(
                each == _Link(behind or "", step, True) for each in self.links[pushed[0]]
            )
            if not (link.other in pushed or refilled or splits or len(pushed) > _MOST_PUSHED):
                self.cells |= {room: moved(self.cells[room], step) for room in pushed}
                return True
        return False

    def _part_from_others(self, area: str) -> None:
        """Of two areas that have grown too close, the smaller gives way."""
        ours = self._members(area)
        for other in dict.fromkeys(self.areas.values()):
            theirs = self._members(other)
            barred = self._around(theirs, min(len(ours), len(theirs)) >= _LARGE)
            if other != area and any(self.cells[room] in barred for room in ours):
                self._move_clear(min(theirs, ours, key=len))

    def _around(self, rooms: list[str], margin: int) -> set[Cell]:
        steps = [step for radius in range(margin + 1) for step in ring(radius)]
        return {moved(self.cells[room], step) for room in rooms for step in steps}

    def _bring_along(self, before: Mapping[str, Cell]) -> None:
        for area in dict.fromkeys(self.areas.values()):
            rooms = self._members(area)
            hung_on = {link.other for room in rooms for link in self.links[room]} - set(rooms)
            left_behind = any(before[each] != self.cells[each] for each in hung_on & before.keys())
            if left_behind and len(rooms) < _LARGE:
                self._move_clear(rooms)

    def _move_clear(self, rooms: list[str]) -> None:
        """With a cell more than is needed between large areas, so that they can grow."""
        barred: set[Cell] = set()
        for area in set(self.areas.values()) - {self.areas[rooms[0]]}:
            theirs = self._members(area)
            barred |= self._around(theirs, 2 * (min(len(rooms), len(theirs)) >= _LARGE))
        self._shift(rooms, lambda cell: cell not in barred)

    def _shift(self, rooms: Collection[str], free: Callable[[Cell], bool]) -> None:
        """Move rooms as one, to the free place nearby that suits their passages best."""
        cells = [self.cells[room] for room in rooms]
        outside = {room: cell for room, cell in self.cells.items() if room not in rooms}
        ties = [
            (between(outside[link.other], self.cells[room]), link)
            for room in rooms
            for link in self.links[room]
            if link.other in outside
        ]
        promised = {
            moved(cell, STEPS[way])
            for room, cell in outside.items()
            for way in (*self.places[room].exits, *self.places[room].untried)
            if way in STEPS
        }

        def cost(shift: Cell) -> float:
            links_cost = sum(_link_cost(link, moved(apart, shift)) for apart, link in ties)
            in_the_way = sum(moved(cell, shift) in promised for cell in cells)
            return links_cost / max(1, len(ties)) + 1.5 * in_the_way + 0.01 * math.hypot(*shift)

        # A few rooms look for a place around the room that they hang on, however far that has gone.
        middle = reverse(ties[0][0]) if ties and len(rooms) < _LARGE else (0, 0)
        fitting: list[Cell] = []
        rings_left = 3
        for radius in count():
            shifts = (moved(middle, step) for step in ring(radius))
            fitting += [s for s in shifts if all(free(moved(cell, s)) for cell in cells)]
            if fitting and not (rings_left := rings_left - 1):
                break
        best = min(fitting, key=cost)
        self.cells |= {room: moved(self.cells[room], best) for room in rooms}


def _link_cost(link: _Link, apart: Cell) -> float:
    return math.hypot(*apart) + (3 if link.compass else 1.2) * deviation(link.step, apart)
