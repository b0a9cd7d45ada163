"""Why a turn went as it did: a list of pages, and the one that is marked."""

from textual import on
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import OptionList

from kibitz.agents.runner import commands, events
from kibitz.saves.branches import Branch
from kibitz.screens.dialogs import inspector_pages
from kibitz.screens.dialogs.dialog import Dialog, notifying_errors
from kibitz.screens.feed import Feed
from kibitz.screens.save_reader import SaveReader
from kibitz.screens.services import Send
from kibitz.screens.text import BAD, MUTED, styled

_ODDS = "Odds"


class InspectorDialog(Dialog[int]):
    """Closes with the turn that it has moved to, if it has."""

    large = True
    keys = "↑↓ page · ←→ turn · pgup pgdn end scroll · esc closes"
    BINDINGS = [
        Binding("left", "move(-1)", priority=True),
        Binding("right", "move(1)", priority=True),
        Binding("pageup", "scroll('page_up')", priority=True),
        Binding("pagedown", "scroll('page_down')", priority=True),
        Binding("home", "scroll('scroll_home')", priority=True),
        Binding("end", "scroll('scroll_end')", priority=True),
        Binding("i,q", "cancel"),
    ]

    def __init__(
        self, past: SaveReader, branch: Branch, number: int, send: Send | None, page: str = ""
    ) -> None:
        self._list, self.feed = OptionList(classes="slim"), Feed(classes="detail")
        super().__init__("Inspector", Horizontal(self._list, self.feed, classes="sides"))
        self._past, self._branch, self._send = past, branch, send
        self._number = self._first_number = number
        self._pages: dict[str, inspector_pages.Page] = {}
        self._odds: dict[int, list[Content]] = {}
        self._asking_about: int | None = None
        self._page = page

    def on_mount(self) -> None:
        self._load()

    def _load(self) -> None:
        with notifying_errors(self):
            self._pages = inspector_pages.pages(self._past, self._branch, self._number)
            if len(self._pages) > 1:
                self._pages[_ODDS] = self._odds_page
            names = list(self._pages)
            self._list.set_options(map(styled, names))
            self._list.highlighted = names.index(self._page) if self._page in names else 0
            self.box.border_title = styled(f"Turn {self._number} of {self._branch.name}")

    @on(OptionList.OptionHighlighted)
    def _show(self) -> None:
        self._page = list(self._pages)[self._list.highlighted or 0]
        with notifying_errors(self):
            self.feed.replace(self._pages[self._page](), top=0)

    def _odds_page(self) -> list[Content]:
        if self._number in self._odds:
            return self._odds[self._number]
        if self._asking_about == self._number:
            return [styled("Asking the model…", MUTED)]
        if self._send is None:
            return [styled("The odds come from the model. Resume the save to ask for them.", MUTED)]
        words = (
            "Press enter to ask the model for its odds at each choice of this reply. "
            "It has to read the prompt again, and play pauses."
        )
        return [styled(words)]

    def on_option_list_option_selected(self) -> None:
        if self._page == _ODDS and self._send and self._asking_about != self._number:
            self._asking_about = self._number
            self._odds.pop(self._number, None)
            self._send(commands.Weigh(self._number))
            self._show()

    def receive(self, event: events.Event) -> None:
        if isinstance(event, events.Weighed):
            turn = self._past.timeline.turn(self._branch, event.number)
            self._odds[event.number] = inspector_pages.odds(turn, event.odds)
        elif isinstance(event, events.SideEnded) and self._asking_about is not None:
            if event.problem:
                self._odds[self._asking_about] = [styled(event.problem.message, BAD)]
            self._asking_about = None
        if self._page == _ODDS:
            self._show()

    def action_move(self, step: int) -> None:
        if 0 <= self._number + step <= self._branch.head:
            self._number += step
            self._load()

    async def action_scroll(self, action: str) -> None:
        await self.feed.run_action(action)

    def action_cancel(self) -> None:
        if self._asking_about is not None and self._send:
            self._send(commands.Pause())
        self.dismiss(None if self._number == self._first_number else self._number)
