"""The window on the map. It follows the player, until a person picks a room or pans."""

from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from textual import events
from textual.geometry import Offset, Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from kibitz.screens.adventure.map.drawing import Row, draw
from kibitz.screens.adventure.map.geometry import LARGE, SMALL, Cell, Scale
from kibitz.screens.adventure.map.model import MapModel

_TONES = (
    *("line", "stairs", "lit", "untried", "blocked", "things", "name", "room", "dark"),
    *("here", "here-edge", "chosen", "chosen-edge", "goal", "goal-edge"),
)
_ROOMY = (58, 17)
"""Three large rooms by three."""


class MapCanvas(Widget, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES = {f"map--{tone}" for tone in _TONES}

    class RoomChosen(Message):
        pass

    def __init__(self) -> None:
        super().__init__(id="map-canvas")
        self.model = MapModel()
        self._chosen = ""
        self._scale: Scale | None = None
        """The one that the user asked for."""
        self._corner = Offset()
        self._panned = False
        self._pressed = ""
        self._drag_from: Offset | None = None
        self._rows: list[Row] | None = None

    @property
    def scale(self) -> Scale:
        roomy = self.size.width >= _ROOMY[0] and self.size.height >= _ROOMY[1]
        return self._scale or (LARGE if roomy else SMALL)

    @property
    def room(self) -> str:
        """The one that is picked, or else the player's; empty if the map has neither."""
        wanted = self._chosen, self.model.here
        return next((each for each in wanted if each in self.model.cells), "")

    def show(self, model: MapModel) -> None:
        if model != self.model:
            self.model = model
            self._redraw()

    def choose(self, room: str) -> None:
        """With no room, follow the player again."""
        self._chosen, self._panned = room, False
        self._redraw()
        self.post_message(self.RoomChosen())

    def choose_towards(self, step: Cell) -> None:
        if start := self.room or next(iter(self.model.cells), ""):
            self.choose(self.model.next_room(start, step))

    def switch_scale(self) -> None:
        self._scale, self._panned = SMALL if self.scale is LARGE else LARGE, False
        self._redraw()

    def pan(self, by: Offset) -> None:
        """Never so far that the map is lost."""
        if self.model.cells:
            whole, half = self._whole(), Offset(self.size.width // 2, self.size.height // 2)
            x, y = self._corner + by + half
            middle = Offset(min(max(x, whole.x), whole.right), min(max(y, whole.y), whole.bottom))
            self._corner, self._panned = middle - half, True
            self._redraw()

    def _whole(self) -> Region:
        rooms = [self.scale.room(cell) for cell in self.model.cells.values()]
        return Region.from_union(rooms).grow((1, 1, 1, 1))

    def _redraw(self) -> None:
        self._rows = None
        self.refresh()

    def on_resize(self) -> None:
        self._redraw()

    def _scroll_to_room(self) -> None:
        if self._panned or not self.model.cells:
            return
        scale, whole = self.scale, self._whole()
        room = scale.room(self.model.cells[self.room or [*self.model.cells][-1]])
        around = room.grow((scale.height + scale.gap_down, scale.width + scale.gap_across) * 2)
        self._corner = Offset(
            _window_start(self._corner.x, self.size.width, around.column_span, whole.column_span),
            _window_start(self._corner.y, self.size.height, around.line_span, whole.line_span),
        )

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._rows is None or len(self._rows) != self.size.height:
            self._scroll_to_room()
            window = Region(*self._corner, *self.size)
            self._rows = draw(self.model, self.scale, window, self._chosen)
        self._styles = {tone: self.get_component_rich_style(f"map--{tone}") for tone in _TONES}
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        rows = self._rows or []
        segments = [
            Segment("".join(map(itemgetter(0), run)), self._styles[tone])
            for tone, run in groupby(rows[y] if y < len(rows) else (), itemgetter(1))
        ]
        return Strip(segments)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        # Found now, for the pane grows on getting the focus, and the map shifts under the mouse.
        at, cells = self._corner + event.offset, self.model.cells
        under = (room for room, cell in cells.items() if self.scale.room(cell).contains_point(at))
        self._drag_from, self._pressed = event.screen_offset, next(under, "")
        self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._drag_from is not None and event.screen_offset != self._drag_from:
            self.pan(self._drag_from - event.screen_offset)
            self._drag_from, self._pressed = event.screen_offset, ""

    def on_mouse_up(self) -> None:
        self.release_mouse()
        if self._pressed:
            self.choose(self._pressed)
        self._drag_from, self._pressed = None, ""

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.pan(Offset(-6, 0) if event.shift else Offset(0, -2))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.pan(Offset(6, 0) if event.shift else Offset(0, 2))


def _window_start(start: int, length: int, wanted: tuple[int, int], whole: tuple[int, int]) -> int:
    """Along one axis. The window stays still for as long as it shows what is wanted."""
    if whole[1] - whole[0] <= length:
        return (whole[0] + whole[1] - length) // 2
    if wanted[0] < start or start + length < wanted[1]:
        start = (wanted[0] + wanted[1] - length) // 2
    return min(max(start, whole[0]), whole[1] - length)
