"""A person plays a level, by the rules that every solution is replayed through."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.screen import ModalScreen
from textual.widgets import Static

from kibitz.core.errors import BadInput
from kibitz.games.levels.domains.domain import LOST, PLAYING, WON, Domain
from kibitz.games.levels.domains.mazes import MazePlay
from kibitz.games.levels.domains.physics import MarioPlay
from kibitz.games.levels.grid import Grid
from kibitz.screens.levels.canvas import Canvas, scale_for
from kibitz.screens.levels.scene import Scene
from kibitz.screens.text import BAD, GOOD, MUTED, joined, key_hint, styled

FRAME_SECONDS = 0.1
"""One of Mario's moves."""
_KEYS = {
    "mario": ("←→ run", "↓ stop", "↑ jump", "space hop", "u undo"),
    "loderunner": ("arrows move", "z,x dig", "space wait", "u undo"),
}
_ENDINGS = {WON: ("★ You won", GOOD), LOST: ("✝ You died", BAD)}


class PlaytestScreen(ModalScreen[None]):
    DEFAULT_CSS = """
    PlaytestScreen { background: $background; }
    PlaytestScreen Static { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: clip; }
    PlaytestScreen #playtest-keys { background: $panel; }
    PlaytestScreen Container { align: center middle; }
    """
    BINDINGS = [
        *(Binding(key, f"press('{key[0]}')") for key in ("left", "right", "up", "down")),
        Binding("z", "press('<')"),
        Binding("x", "press('>')"),
        Binding("space", "press('.')"),
        Binding("u,backspace", "undo"),
        Binding("r", "restart"),
        Binding("escape,q", "dismiss"),
    ]

    def __init__(self, domain: Domain, grid: Grid, title: str = "") -> None:
        if (play := domain.play(grid)) is None:
            raise BadInput("Cannot play that", "The level has no place to start from.")
        super().__init__()
        self.play, self.moves = play, ""
        self._domain, self._grid, self._title = domain, grid, title or domain.title
        self._canvas, self._heading = Canvas(), Static(markup=False)
        # A terminal does not say when a key is let go, so Mario's keys hold until the next one.
        self._way, self._leap = "", 0

    def compose(self) -> ComposeResult:
        keys = (*_KEYS.get(self._domain.name, ("arrows move", "u undo")), "r again", "esc leave")
        parts = (key_hint(*each.split()) for each in keys)
        yield from (self._heading, Container(self._canvas))
        yield Static(joined(parts, "  "), id="playtest-keys")

    def on_mount(self) -> None:
        self._show()
        if isinstance(self.play, MarioPlay):
            self.set_interval(FRAME_SECONDS, self.tick)

    def on_resize(self) -> None:
        room = self.size - (0, 2)
        self._canvas.scale = scale = scale_for(self._grid, room, with_glyphs=True)
        needed, styles = scale.size_of(self._grid), self._canvas.styles
        styles.width, styles.height = min(needed.width, room.width), min(needed.height, room.height)

    def _show(self) -> None:
        play = self.play
        goal = play.goal if isinstance(play, MazePlay) else None
        self._canvas.show(Scene(self._domain, play.picture(), player=play.at, goal=goal), play.at)
        ending = styled(*_ENDINGS[play.status]) if play.status != PLAYING else None
        counts = (styled(f"{name} ", MUTED) + styled(count) for name, count in play.counts.items())
        self._heading.update(joined([styled(self._title, "bold"), ending, *counts], " · "))

    def _step(self, move: str) -> None:
        if self.play.status == PLAYING and self.play.step(move):
            self.moves += move
            self._show()

    def action_press(self, key: str) -> None:
        if not isinstance(self.play, MarioPlay):
            self._step(key)
        elif key in "lrd":
            self._way = "n" if key == "d" else key
        elif key in "u.":
            self._way = self._way or "n"
            self._leap = 0 if self.play.rising else 1 if key == "." else 100

    def tick(self) -> None:
        """Mario's clock starts with the first key."""
        play = self.play
        assert isinstance(play, MarioPlay)
        if self._way:
            jumps = self._leap > 0 and (play.rising or (play.grounded and not play.held))
            self._step(self._way.upper() if jumps else self._way)
            # A key that comes just before a landing still counts.
            if jumps and play.rising:
                self._leap -= 1
            elif jumps or not play.grounded:
                self._leap = 0

    def _replay(self, moves: str) -> None:
        play = self._domain.play(self._grid)
        assert play
        play.follow(moves)
        self.play, self.moves, self._way, self._leap = play, moves, "", 0
        self._show()

    def action_undo(self) -> None:
        """Of Mario, a second."""
        self._replay(self.moves[: -10 if isinstance(self.play, MarioPlay) else -1])

    def action_restart(self) -> None:
        self._replay("")
