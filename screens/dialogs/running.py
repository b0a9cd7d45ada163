"""A dialog that plays runs in other processes, while the screen goes on answering keys."""

from collections.abc import Callable
from pathlib import Path

from textual import work
from textual.widget import Widget
from textual.widgets import ProgressBar

from kibitz.core.errors import KibitzError
from kibitz.screens.background import in_background
from kibitz.screens.dialogs.dialog import Dialog, ErrorLine, run_screen
from kibitz.screens.dialogs.download import with_downloads
from kibitz.screens.offer import Agree
from kibitz.screens.services import Runs, Services


class RunningDialog(Dialog[None]):
    """While runs are played, escape stops them and the dialog stays."""

    large = True

    def __init__(self, services: Services, title: str, *contents: Widget, below: Widget) -> None:
        self.services, self.is_busy = services, False
        self.error, self._bar = ErrorLine(), ProgressBar(show_eta=True)
        self._bar.display = False
        self._runs: Runs | None = None
        self._is_stopped, self._ended = False, 0
        super().__init__(title, *contents, self._bar, self.error, below)

    def on_mount(self) -> None:
        self.set_interval(0.2, self._follow)

    def on_unmount(self) -> None:
        self._stop()

    def show_results(self) -> None:
        """Called whenever a run has ended."""

    def _follow(self) -> None:
        if self._runs:
            self._bar.update(total=len(self._runs.bench.runs) or None, progress=self._runs.done)
            if self._ended != len(self._runs.bench.results):
                self._ended = len(self._runs.bench.results)
                self.show_results()

    async def play(self, start: Callable[[Agree], Runs]) -> Runs | None:
        """None if they could not be started."""
        self.is_busy, self._is_stopped, self._ended = True, False, -1
        self._bar.update(total=None, progress=0)
        self._bar.display = True
        self.error.say(None)
        try:
            runs = self._runs = await with_downloads(self.app, start)
            if self._is_stopped:
                runs.stop()
            await in_background(runs.play)
        except KibitzError as problem:
            self.error.say(KibitzError("", f"{problem.title}. {problem.message}"))
            return None
        finally:
            self._stop()
            self._runs, self.is_busy, self._bar.display = None, False, False
        return runs

    def _stop(self) -> None:
        self._is_stopped = True
        if self._runs:
            self._runs.stop()

    def action_cancel(self) -> None:
        if self.is_busy and not self._is_stopped:
            self._stop()
        else:
            self.dismiss(None)

    @work
    async def replay(self, path: Path, turn: int) -> None:
        from kibitz.screens.replay import ReplayRequest, ReplayScreen

        await run_screen(self.app, ReplayScreen(self.services, ReplayRequest(path, at=turn)))
