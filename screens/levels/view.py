"""A design on the screen: the canvas, its figures, the progress and the edits."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.geometry import Size

from kibitz.games.levels.domains.catalog import domain_named
from kibitz.games.levels.domains.domain import SolverBudget, Verdict
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.state import KEPT, DesignState, design_state_of
from kibitz.games.protocol import GameInfo
from kibitz.saves.turn import Turn
from kibitz.screens.dialogs.dialog import notifying_errors
from kibitz.screens.levels import forms, gauges, scene
from kibitz.screens.levels.canvas import scale_for
from kibitz.screens.levels.editor import LevelEditor
from kibitz.screens.levels.log import Log
from kibitz.screens.levels.playtest import FRAME_SECONDS, PlaytestScreen
from kibitz.screens.levels.scene import Scene
from kibitz.screens.panes.game_view import Gauge, LoggedView
from kibitz.screens.text import MUTED, lines, styled
from kibitz.screens.views import Typed

_LEAST_FIGURES, _MOST_FIGURES, _LEAST_LOG = 13, 28, 1
_WHILE_PAINTING = SolverBudget(30_000)
_MOST_FRAMES = 80
"""A longer solution is shown faster. Mario's is always in real time."""


class _Figures(Gauge):
    def action_brush(self, number: int) -> None:
        self.query_ancestor(LevelView).editor.action_brush(number)


class LevelView(LoggedView):
    DEFAULT_CSS = """
    LevelView { height: 1fr; }
    LevelView #figures { width: 1fr; max-width: 29; height: 100%; padding-left: 1; }
    LevelView #log { height: 1fr; }
    """

    def __init__(self, game: GameInfo) -> None:
        super().__init__()
        self.domain = domain_named(game.key.removeprefix("level-"))
        self.design: DesignState | None = None
        self.preview: Verdict | None = None
        """Of the level under a stroke that is not finished."""
        self.editor, self.transcript = LevelEditor(self.domain, self._painted), Log("log")
        self._figures, self._progress = _Figures(id="figures"), Gauge(id="progress")
        self._figures.auto_links = False
        self._scene: Scene
        self._run: Iterator[Scene] = iter(())

    def compose(self) -> ComposeResult:
        yield Horizontal(self.editor, self._figures, id="table")
        yield from (self._progress, self.transcript)

    def on_mount(self) -> None:
        self._timer = self.set_interval(FRAME_SECONDS, self._next_frame, pause=True)

    def on_resize(self) -> None:
        if self.design is None:
            return
        grid, (width, height) = self.design.draft.grid, self.size
        figures = _MOST_FIGURES if width >= 100 else _LEAST_FIGURES
        log = max(_LEAST_LOG, height // 4 - 3)
        room = Size(max(width - figures - 1, 4), max(height - log, 2))
        self.editor.scale = scale_for(grid, room, with_glyphs=self.editor.painting)
        needed = self.editor.scale.size_of(grid)
        beside = min(max(width - needed.width - 1, _LEAST_FIGURES), _MOST_FIGURES)
        listed = gauges.metrics(self.design, self.design.draft.verdict, beside, 0)
        listed += gauges.unscored(self.design, beside)
        rows = min(max(needed.height, len(self.domain.tiles) + 6, len(listed)), room.height)
        self.editor.styles.width, self.editor.styles.height = min(needed.width, room.width), rows
        self.query_one("#table").styles.height = rows
        spare = height - rows
        self._progress.styles.height = min(spare * 3 // 5, 12) if spare >= 11 else 0
        self.editor.refresh()

    def show_state_after(self, turn: Turn) -> None:
        before, design = self.design, design_state_of(turn.observation["state"])
        self.design, self.preview, draft = design, None, design.draft
        trail = self.domain.trail(draft.grid, draft.solution)
        troubled = [cell for trouble in draft.troubles for cell in trouble.cells]
        self._scene = Scene(
            self.domain,
            draft.grid,
            set(trail),
            set(design.edited),
            scene.KEPT if design.fate == KEPT else scene.REJECTED,
            set(troubled),
            set(design.locked),
            set(draft.spared),
            player=trail[0] if trail and self.domain.name in ("binary", "mario") else None,
            goal=trail[-1] if trail and self.domain.name == "binary" else None,
        )
        self._timer.pause()
        focus = [*design.edited[len(design.edited) // 2 :][:1], *troubled[:1], None][0]
        self.editor.show_level(self._scene, None if self.editor.painting else focus)
        self._figures.show(partial(self._draw_figures, design))
        self._progress.show(partial(gauges.progress, design))
        if not before or (before.requirements, before.readings) != (
            design.requirements,
            design.readings,
        ):
            self.on_resize()

    def _draw_figures(self, design: DesignState, width: int, height: int) -> Content:
        editor, verdict = self.editor, self.preview or design.draft.verdict
        shown = gauges.metrics(design, verdict, width, 0 if editor.painting else height)
        if not editor.painting:
            return lines(
                [*shown, *gauges.unscored(design, width), styled(""), *gauges.terms(design, width)]
            )
        shown.append(styled(f"at {design.draft.grid.describe([editor.cursor])}", MUTED))
        palette = gauges.brushes(design.requirements.rules, editor.brush, height - len(shown))
        return lines(each.truncate(width) for each in (*shown, *palette))

    def add_turn(self, turn: Turn) -> None:
        super().add_turn(turn)
        design = self.design
        if design and design.fate == KEPT and design.draft.solution and not self.editor.painting:
            self.show_run(after=round(1 / FRAME_SECONDS))

    def set_editing(self, on: bool) -> None:
        if on != self.editor.painting:
            self.editor.painting = on
            self._timer.pause()
            self.on_resize()
            self.editor.show_level(self._scene, self.editor.cursor if on else None)
            self._figures.refresh()

    def _painted(self, grid: Grid | None) -> None:
        self.preview = None
        if grid and self.design:
            verdict = self.domain.measure(grid, _WHILE_PAINTING)
            self.preview = self.design.requirements.measured(grid, verdict)
        self._figures.refresh()

    def _frames(self, moves: str, after: int) -> Iterator[Scene]:
        still, play = self._scene, self.domain.play(self._scene.grid)
        assert play
        stride = 1 if self.domain.name == "mario" else 1 + len(moves) // _MOST_FRAMES
        yield from [replace(still, player=None)] * after
        for at in range(0, len(moves), stride):
            play.follow(moves[at : at + stride])
            grid, trail = play.picture(), set(play.trail)
            yield replace(still, grid=grid, player=play.at, trail=trail, edited=())

    def show_run(self, after: int = 0) -> None:
        """`after` so many frames, in which the edit can be seen."""
        if self.design and self.design.draft.solution:
            self._run = self._frames(self.design.draft.solution, after)
            self._timer.resume()
        else:
            self.notify("There is no solution to show.", timeout=2)

    def _next_frame(self) -> None:
        if frame := next(self._run, None):
            if frame.player is not None:
                self.editor.show(frame, frame.player)
        else:
            self._timer.pause()
            self.editor.show_level(self._scene)

    def play(self) -> None:
        with notifying_errors(self):
            self.app.push_screen(PlaytestScreen(self.domain, self._scene.grid))

    def ask_for_terms(self) -> None:
        def send(text: str) -> None:
            self.post_message(Typed(text, in_passing=True))

        assert self.design
        self.app.push_screen(forms.terms_dialog(self.design, send))

    def ask_for_file(self, folder: Path, name: str) -> None:
        self.app.push_screen(forms.write_dialog(self.domain, self._scene.grid, folder, name))
