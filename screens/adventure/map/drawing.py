"""The part of the map that a window shows, as characters, each with the name of its tone."""

from collections import defaultdict
from itertools import pairwise

from rich.cells import cell_len, set_cell_size
from textual.geometry import Offset, Region

from kibitz.agents.adventure.world.chart import Place
from kibitz.core.plaintext import one_line
from kibitz.screens.adventure.map.geometry import STEPS, Cell, Scale, between, reverse
from kibitz.screens.adventure.map.model import MapModel
from kibitz.screens.adventure.map.passages import Passage, Route

Row = list[tuple[str, str]]

BLANK = (" ", "line")
_SIDES = {(0, -1): 1, (1, 0): 2, (0, 1): 4, (-1, 0): 8}
_SOLID = " │─╰││╭├─╯─┴╮┤┬┼"
_DOTTED = " ┆┄╰┆┆╭├┄╯┄┴╮┤┬┼"
"""By the sum of the sides that a line touches."""
_ARROWS = dict(zip(STEPS.values(), "▲▶▼◀◥◢◣◤", strict=True))
_LETTERS = {"up": "u", "down": "d", "in": "i", "out": "o"}
_BORDERS = {"here": "┏━┓┃┗┛", "goal": "╔═╗║╚╝", "dark": "╭╌╮╎╰╯", "": "╭─╮│╰╯"}
_SMALL_WORDS = ("the", "of", "a")


def draw(model: MapModel, scale: Scale, window: Region, chosen: str = "") -> list[Row]:
    drawing = _Drawing(model, scale, window, chosen)
    drawing.passages()
    near = window.grow((2, 2, 2, 2))
    shown = [room for room, cell in model.cells.items() if near.overlaps(scale.room(cell))]
    for paint in (drawing.room, drawing.signs):
        for room in shown:
            paint(model.places[room])
    return drawing.rows


def shortened(name: str, width: int) -> str:
    """It keeps the number that tells look-alikes apart."""
    words = one_line(name).split()
    if cell_len(" ".join(words)) > width:
        words = [word for word in words if word.lower() not in _SMALL_WORDS] or words
    if cell_len(whole := " ".join(words)) <= width:
        return whole
    number = words.pop()[-3:] if len(words) > 1 and words[-1].isdigit() else ""
    return set_cell_size(" ".join(words), width - len(number) - 1).rstrip() + "…" + number


class _Drawing:
    def __init__(self, model: MapModel, scale: Scale, window: Region, chosen: str) -> None:
        self._model, self._scale, self._window, self._chosen = model, scale, window, chosen
        self.rows: list[Row] = [[BLANK] * window.width for _ in range(window.height)]
        self._sides: dict[tuple[int, int], int] = defaultdict(int)
        self._drawn: dict[tuple[int, int], str] = {}
        """Outside the window too, so that signs fall alike however the map is panned."""
        self._lined = {(each.start, each.way) for each in model.routes}
        self._lined |= {(each.end, each.back) for each in model.routes}

    def _put(self, x: int, y: int, text: str, tone: str) -> None:
        left, top, width, height = self._window
        for character in text:
            cells = cell_len(character)
            self._drawn[x, y] = character
            if cells and top <= y < top + height and left <= x <= left + width - cells:
                filled = [(character, tone), ("", tone)][:cells]
                self.rows[y - top][x - left : x - left + cells] = filled
            x += cells

    def passages(self) -> None:
        lit = self._chosen or self._model.here
        near = self._window.grow((4, 4, 4, 4))
        shown = []
        for passage, route in self._model.routes.items():
            xs, ys = zip(*map(self._scale.point, route), strict=True)
            if near.overlaps(Region.from_corners(min(xs), min(ys), max(xs) + 1, max(ys) + 1)):
                tone = "line" if passage.level else "stairs"
                is_lit = lit in (passage.start, passage.end)
                shown.append((passage, route, "lit" if is_lit else tone))
        for paint in (self._lines, self._slants, self._ends):
            for passage, route, tone in shown:
                paint(passage, route, tone)

    def _lines(self, passage: Passage, route: Route, tone: str) -> None:
        characters = _SOLID if passage.level else _DOTTED
        for one, other in pairwise(route):
            if (step := between(one, other)) in _SIDES:
                (x, y), end = self._scale.point(one), self._scale.point(other)
                back = 0
                while True:
                    arrived = (x, y) == end
                    self._sides[x, y] |= back | (0 if arrived else _SIDES[step])
                    self._put(x, y, characters[self._sides[x, y]], tone)
                    if arrived:
                        break
                    x, y, back = x + step[0], y + step[1], _SIDES[reverse(step)]

    def _slants(self, passage: Passage, route: Route, tone: str) -> None:
        for room, lane in (route[:2], route[:-3:-1]):
            if (step := between(lane, room)) not in _SIDES:
                slant = "╲" if step[0] == step[1] else "╱"
                x, y = self._scale.point(lane)
                for along in range(self._scale.gap_down // 2 + 1):
                    at = x + along * step[0], y + along * step[1]
                    crossed = self._drawn.get(at, slant) in "╲╱╳".replace(slant, "")
                    self._put(*at, "╳" if crossed else slant if passage.level else "·", tone)

    def _ends(self, passage: Passage, route: Route, tone: str) -> None:
        cells, scale = self._model.cells, self._scale
        leaving, coming = between(route[0], route[1]), between(route[-1], route[-2])
        ends = (passage.start, passage.way, leaving), (passage.end, passage.back, coming)
        for room, way, step in ends:
            if way and way not in STEPS and scale.boxed:
                self._put(*scale.exit_point(cells[room], step), _LETTERS.get(way, "*"), tone)
        if passage.one_way:
            self._put(*scale.exit_point(cells[passage.end], coming), _ARROWS[reverse(coming)], tone)

    def room(self, place: Place) -> None:
        model = self._model
        x, y, width, _ = self._scale.room(model.cells[place.id])
        kinds = {"here": model.here, "chosen": self._chosen, "goal": model.heading_for}
        kind = next((kind for kind, room in kinds.items() if room == place.id), "")
        tone = kind or ("dark" if place.dark else "room")
        things = "•" * bool(place.things)
        if not self._scale.boxed:
            lead = "⚑" if place.id == model.heading_for else "░" * place.dark
            name = lead + shortened(place.name, width - len(things + lead))
            self._put(x, y, _centred(name + things, width), tone)
            return
        edge = f"{kind}-edge" if kind else "line"
        border = _BORDERS.get(kind or tone, _BORDERS[""])
        self._put(x, y, border[0] + border[1] * (width - 2) + border[2], edge)
        self._put(x, y + 1, border[3] + " " * (width - 2) + border[3], edge)
        self._put(x, y + 2, border[4] + border[1] * (width - 2) + border[5], edge)
        lead = "░ " * place.dark
        name = _centred(lead + shortened(place.name, width - 2 - len(lead)), width - 2)
        self._put(x + 1, y + 1, name, "name" if tone == "room" else tone)
        if place.id == model.heading_for:
            self._put(x + 1, y, "⚑", "goal-edge")
        if things:
            more = f" +{len(place.things) - 1}" * (len(place.things) > 1)
            first = shortened(place.things[0], width - 6 - len(more))
            self._put(x + 3, y + 2, f"•{first}{more}", "things")

    def signs(self, place: Place) -> None:
        """For the exits that no line shows."""
        cell, scale = self._model.cells[place.id], self._scale
        signs = dict.fromkeys(place.untried, ("?", "untried"))
        signs |= dict.fromkeys(place.blocked, ("×", "blocked"))
        signs |= {way: ("↺" if to == place.id else "○", "line") for way, to in place.exits.items()}
        for way, (sign, tone) in signs.items():
            if way in STEPS and (place.id, way) not in self._lined:
                self._sign(scale.exit_point(cell, STEPS[way]), STEPS[way], sign, tone)
        room, inset = scale.room(cell), int(scale.boxed)
        stairs = {
            "up": (room.right - 2 - inset, room.y - 1 + inset, "↑"),
            "down": (room.x + 1, room.bottom - inset, "↓"),
        }
        for way, (x, y, arrow) in stairs.items():
            if way in signs and (scale.boxed or (x, y) not in self._drawn):
                self._put(x, y, arrow, "stairs" if way in place.exits else signs[way][1])

    def _sign(self, at: Offset, step: Cell, sign: str, tone: str) -> None:
        """If a line has that cell, the sign stands beside it."""
        aside = Offset(-step[0] or 1, 0) if step[1] else Offset(0, self._scale.boxed)
        for spot in (at, at + aside):
            if spot not in self._drawn:
                self._put(*spot, sign, tone)
                return


def _centred(text: str, width: int) -> str:
    return set_cell_size(" " * ((width - cell_len(text)) // 2) + text, width)
