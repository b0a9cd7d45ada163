"""Asking before a download, showing its progress, and running set-up that may need several."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from textual import work
from textual.app import App
from textual.widgets import Button, ProgressBar, Static

from kibitz.core.errors import KibitzError
from kibitz.screens.background import in_background
from kibitz.screens.dialogs.dialog import Dialog, ProblemDialog, buttons
from kibitz.screens.offer import Agree, Declined, Offer, size_in_words
from kibitz.screens.text import MUTED, WARN, styled

T = TypeVar("T")


class DownloadDialog(Dialog[Exception]):
    """Closes with what went wrong, or with None once the download is done."""

    keys = "esc cancels"

    def __init__(self, offer: Offer, *, agreed: bool = False) -> None:
        self._doing, self._bar = Static(classes="gap"), ProgressBar(total=offer.size)
        self._doing.display = self._bar.display = False
        about = [
            Static(styled(offer.what, "bold")),
            Static(styled(f"{size_in_words(offer.size)}, from {offer.source}")),
        ]
        if offer.warning:
            about.append(Static(styled(offer.warning, WARN), classes="gap"))
        super().__init__("Download", *about, self._doing, self._bar, buttons("Download", "Cancel"))
        self._offer, self._agreed, self._cancelled = offer, agreed, False
        self._declined = Declined("Not downloaded", f"You said no to {offer.what}.")
        self._progress: tuple[str, int, int | None] = ("starting", 0, offer.size)

    def on_mount(self) -> None:
        if self._agreed:
            self._download()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "cancel":
            self.action_cancel()
        elif not self._bar.display:
            self._download()

    def action_cancel(self) -> None:
        self._cancelled = True
        self.dismiss(self._declined)

    def on_unmount(self) -> None:
        self._cancelled = True

    def _report(self, what: str, done: int, total: int | None) -> None:
        if self._cancelled:
            raise self._declined
        self._progress = what, done, total

    def _draw(self) -> None:
        what, done, total = self._progress
        sizes = f": {size_in_words(done)} of {size_in_words(total)}" if total else ""
        self._doing.update(styled(what + sizes, MUTED))
        self._bar.update(total=total, progress=done)

    @work
    async def _download(self) -> None:
        self._doing.display = self._bar.display = True
        self.query_one("#download").display = False
        self.set_focus(None)  # So that a second Enter does not land on Cancel.
        self.set_interval(0.1, self._draw)
        failure = None
        try:
            await in_background(lambda: self._offer.accept(self._report))
        except Exception as error:
            failure = error
        if not self._cancelled:
            self.dismiss(failure)


async def with_downloads(app: App[Any], job: Callable[[Agree], T], *, agreed: bool = False) -> T:
    """Run blocking set-up, putting each download that it needs to the user."""

    def agree(offer: Offer) -> None:
        outcome: Future[Exception | None] = Future()

        def ask() -> None:
            app.push_screen(DownloadDialog(offer, agreed=agreed), outcome.set_result)

        app.call_from_thread(ask)
        if failure := outcome.result():
            raise failure

    return await in_background(lambda: job(agree))


async def attempt(app: App[Any], job: Callable[[Agree], T]) -> T | None:
    """The same, but a failure is shown and gives None."""
    try:
        return await with_downloads(app, job)
    except KibitzError as problem:
        if not isinstance(problem, Declined):
            app.push_screen(ProblemDialog(problem))
        return None
