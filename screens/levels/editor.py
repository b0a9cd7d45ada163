"""The canvas, with painting. Each stroke is played as a typed turn."""

from collections.abc import Callable
from dataclasses import replace

from textual import events
from textual.binding import Binding

from kibitz.games.levels.calls import Call
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.grid import Box, Grid, line_between
from kibitz.games.levels.tools.edit import apply_call
from kibitz.screens.levels.canvas import Canvas
from kibitz.screens.levels.scene import Scene
from kibitz.screens.views import Typed

_ARROWS = {"left": "l", "right": "r", "up": "u", "down": "d"}
_LEFT_BUTTON = 1


class LevelEditor(Canvas):
    BINDINGS = [
        Binding("space", "paint", "paint", id="paint"),
        Binding("1", "brush(0)", "brush", key_display="1-9"),
        Binding("v", "corner", "area", id="paint_corner"),
        Binding("l", "lock", "lock", id="paint_lock"),
        Binding("u", "type('undo')", "undo", id="paint_undo"),
        Binding("colon", "command", "tools", id="paint_command"),
        Binding("escape", "leave", "hand back", id="hand_back"),
        Binding("left_square_bracket", "next_brush(-1)", show=False),
        Binding("right_square_bracket", "next_brush(1)", show=False),
        *(Binding(str(n + 1), f"brush({n})", show=False) for n in range(1, 9)),
        *(Binding(key, f"move('{way}')", show=False) for key, way in _ARROWS.items()),
        *(Binding(f"shift+{key}", f"draw('{way}')", show=False) for key, way in _ARROWS.items()),
    ]

    def __init__(self, domain: Domain, changed: Callable[[Grid | None], None]) -> None:
        """`changed` hears of a new brush or cursor, and gets the level during a stroke."""
        super().__init__(id="view")
        self.painting = False
        self.brush = self.cursor = 0
        self._names, self._changed = list(domain.tiles), changed
        self._level: Scene
        self._corner: int | None = None
        self._stroke: list[int] = []
        self._locking = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.painting or action == "pan"

    def show_level(self, scene: Scene, follow: int | None = None) -> None:
        """The level as it stands, which a stroke is drawn over."""
        self._level = scene
        if not self.painting:
            self._corner, self._stroke = None, []
            self.show(scene, follow)
            return
        if self._stroke and not self._locking:
            grid = apply_call(self._painted(), scene.domain, scene.grid, scene.locked)
            scene = replace(scene, grid=grid)
        self.show(replace(scene, cursor=set(scene.grid.cells_in(self._area))), follow)

    def _redraw(self, *, follow: bool = True) -> None:
        self.show_level(self._level, self.cursor if follow else None)
        self._changed(self.scene.grid if self.scene and self._stroke else None)

    @property
    def _start(self) -> int:
        return self.cursor if self._corner is None else self._corner

    @property
    def _area(self) -> Box:
        return self._level.grid.box_of([self.cursor, self._start])

    def _point(self, cell: int) -> tuple[int, int]:
        return divmod(cell, self._level.grid.width)[::-1]

    def _painted(self) -> Call:
        return Call("paint", tuple(map(self._point, self._stroke)), self._names[self.brush])

    def action_type(self, text: str) -> None:
        self._corner = None
        self.post_message(Typed(text))

    def action_move(self, way: str) -> None:
        beside = self._level.grid.beside(self.cursor, way)
        self.cursor = self.cursor if beside is None else beside
        self._redraw()

    def action_draw(self, way: str) -> None:
        self._corner = self.cursor
        self.action_move(way)
        self.action_paint()

    def action_paint(self) -> None:
        box, tile = self._area, self._names[self.brush]
        is_one = box.width == box.height == 1
        where = " ".join(map(str, box[:2] if is_one else box))
        self.action_type(f"{'place' if is_one else 'fill'} {where} {tile}")

    def action_lock(self) -> None:
        verb = "unlock" if self._start in {*self._level.locked, *self._level.spared} else "lock"
        self.action_type(" ".join([verb, *map(str, self._area)]))

    def action_corner(self) -> None:
        self._corner = self.cursor if self._corner is None else None
        self._redraw()

    def action_brush(self, number: int) -> None:
        self.brush = number if number < len(self._names) else self.brush
        self._redraw(follow=False)

    def action_next_brush(self, step: int) -> None:
        self.action_brush((self.brush + step) % len(self._names))

    def action_command(self) -> None:
        self.screen.query_one("#command").focus()

    async def action_leave(self) -> None:
        if self._corner is None:
            await self.screen.run_action("hand_back")
        else:
            self.action_corner()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """The left button paints. The right one locks a rectangle, or unlocks it."""
        if self.painting and (cell := self.cell_under(event)) is not None:
            self.cursor, self._stroke = cell, [cell]
            self._locking = event.button != _LEFT_BUTTON
            self._corner = cell if self._locking else None
            self.capture_mouse()
            self._redraw(follow=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._stroke and (cell := self.cell_under(event)) is not None and cell != self.cursor:
            points = line_between(self._point(self.cursor), self._point(cell))
            passed = (y * self._level.grid.width + x for x, y in points)
            self.cursor, self._stroke = cell, [*dict.fromkeys([*self._stroke, *passed])]
            self._redraw(follow=False)

    def on_mouse_up(self) -> None:
        self.release_mouse()
        if self._stroke and self._locking:
            self.action_lock()
        elif self._stroke:
            points = " ".join(f"{x},{y}" for x, y in self._painted().points)
            self.action_type(f"paint {self._names[self.brush]} {points}")
        self._stroke = []
