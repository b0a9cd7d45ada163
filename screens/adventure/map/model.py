"""A chart with its rooms placed and its passages routed, worked out anew only where it changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import hypot

from kibitz.agents.adventure.world.chart import Chart, Place
from kibitz.screens.adventure.map.geometry import Cell, between, deviation
from kibitz.screens.adventure.map.layout import Layout, lay_out
from kibitz.screens.adventure.map.passages import Passage, Route, passages_of, routes_of


@dataclass(frozen=True)
class MapModel:
    places: Mapping[str, Place] = field(default_factory=dict)
    here: str = ""
    heading_for: str = ""
    layout: Layout = field(default_factory=Layout)
    cells: Mapping[str, Cell] = field(default_factory=dict)
    """Of `places` alone: the layout also remembers rooms that are found later."""
    passages: tuple[Passage, ...] = ()
    routes: Mapping[Passage, Route] = field(default_factory=dict)
    routed: Mapping[Passage, Route] = field(default_factory=dict)
    """Of the last map that had every room, so that an earlier one can keep its lines."""

    def following(self, chart: Chart) -> "MapModel":
        layout = lay_out(chart.places, self.layout)
        cells = {room: layout.cells[room] for room in chart.places}
        passages = tuple(passages_of(chart.places, cells))
        routed = self.routed if layout is self.layout else {}
        if (cells, passages) == (self.cells, self.passages):
            routes = self.routes
        elif len(chart.places) < len(layout.cells):
            routes = routes_of(passages, cells, _among(routed, passages))
        else:
            routed = routes = routes_of(passages, cells)
        return MapModel(
            chart.places, chart.here, chart.heading_for, layout, cells, passages, routes, routed
        )

    def next_room(self, room: str, step: Cell) -> str:
        """The nearest that lies that way on the canvas, or else the room itself."""
        apart = {other: between(self.cells[room], cell) for other, cell in self.cells.items()}
        ahead = {
            other: hypot(*way) * (1 + 2 * deviation(step, way))
            for other, way in apart.items()
            if deviation(step, way) < 0.99
        }
        return min(ahead, key=ahead.__getitem__, default=room)


def _among(routed: Mapping[Passage, Route], passages: Sequence[Passage]) -> dict[Passage, Route]:
    """The routes of those that were routed: as they are, or when more was known of them."""
    known = {}
    for passage, route in routed.items():
        start, end, way, back = passage.start, passage.end, passage.way, passage.back
        known[start, end, way, back] = known[start, end, way, ""] = route
        known[end, start, back, ""] = route[::-1]
    keys = {each: (each.start, each.end, each.way, each.back) for each in passages}
    return {passage: known[key] for passage, key in keys.items() if key in known}
