"""The Map pane: the canvas, the details of a room, and their keys."""

from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content
from textual.geometry import Offset

from kibitz.agents.adventure.world.chart import chart_of
from kibitz.saves.state import State
from kibitz.screens.adventure.map.canvas import MapCanvas
from kibitz.screens.adventure.map.details import details, legend
from kibitz.screens.adventure.map.geometry import STEPS
from kibitz.screens.drawing import Titled
from kibitz.screens.feed import Feed
from kibitz.screens.text import MUTED, plural, styled

_ARROWS = {"up": "north", "down": "south", "left": "west", "right": "east"}


class MapPane(Container, Titled):
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text(encoding="utf-8")
    SCOPED_CSS = False
    ALLOW_MAXIMIZE = True
    BINDINGS = [
        *(
            Binding(key, f"pick('{way}')", "room", show=key == "up", key_display="↑↓←→")
            for key, way in _ARROWS.items()
        ),
        *(
            Binding(f"shift+{key}", f"pan('{way}')", "pan", show=key == "up", key_display="shift")
            for key, way in _ARROWS.items()
        ),
        Binding("home", "follow", "follow", id="map_follow"),
        Binding("Z", "scale", "scale", id="map_scale"),
        Binding("pageup", "read(-1)", show=False),
        Binding("pagedown", "read(1)", "details"),
        Binding("escape", "screen.leave_pane", "leave", id="leave_pane"),
    ]

    def __init__(self) -> None:
        super().__init__(id="map", classes="pane")
        self.canvas = MapCanvas()
        self.details = Feed(id="room")
        self.details.can_focus = False
        self._described: tuple[str, list[Content]] = ("", [])

    def compose(self) -> ComposeResult:
        yield from (self.canvas, self.details)

    def show_state(self, state: State) -> None:
        self.canvas.show(self.canvas.model.following(chart_of(state)))
        self._describe()

    def on_resize(self) -> None:
        self.set_class(self.size.width >= 76, "-broad")
        self.set_class(self.size.height >= 20, "-high")

    @on(MapCanvas.RoomChosen)
    def _describe(self) -> None:
        model, room = self.canvas.model, self.canvas.room
        said = details(model.places[room], model.places) if room else []
        if (room, said) != self._described:
            top = self.details.scroll_y if room == self._described[0] else 0
            self._described = room, said
            self.details.replace([*said, Content(""), legend], top=top)
        words = plural(len(model.places), "room") if model.places else "no rooms yet"
        if goal := model.places.get(model.heading_for):
            words = f"⚑ {goal.name} · {words}"
        self.set_titles(subtitle=styled(words, MUTED))

    def action_pick(self, way: str) -> None:
        self.canvas.choose_towards(STEPS[way])

    def action_pan(self, way: str) -> None:
        (across, down), (width, height) = STEPS[way], self.canvas.size
        self.canvas.pan(Offset(across * (width // 3 + 1), down * (height // 3 + 1)))

    def action_follow(self) -> None:
        self.canvas.choose("")

    def action_scale(self) -> None:
        self.canvas.switch_scale()

    def action_read(self, pages: int) -> None:
        self.details.scroll_relative(y=pages * self.details.size.height, animate=False)

    def on_descendant_blur(self) -> None:
        if self.app.app_focus:
            self.action_follow()
