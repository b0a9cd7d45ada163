"""Finding turns by their text, in one branch or in every save."""

from itertools import islice
from pathlib import Path

from textual import work
from textual.binding import Binding
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Input, OptionList, Static

from kibitz.agents.search import Hit, search_save, search_saves
from kibitz.core.errors import KibitzError
from kibitz.core.plaintext import one_line, straighten
from kibitz.saves.branches import Branch
from kibitz.saves.save import Save
from kibitz.screens.background import in_background
from kibitz.screens.dialogs.dialog import Dialog, notifying_errors, run_screen
from kibitz.screens.services import Services
from kibitz.screens.text import LIT, MUTED, plural, styled

_MOST = 300


class SearchDialog(Dialog[int]):
    """Closes with the number of a turn of its branch. Any other turn opens as a replay."""

    large = True
    keys = "↑↓ choose · enter goes there · esc closes"
    BINDINGS = [
        Binding("up", "move('cursor_up')", priority=True),
        Binding("down", "move('cursor_down')", priority=True),
        Binding("pageup", "move('page_up')", priority=True),
        Binding("pagedown", "move('page_down')", priority=True),
        Binding("tab", "widen", priority=True),
    ]

    def __init__(
        self,
        services: Services,
        save: Path | None = None,
        branch: Branch | None = None,
        *,
        text: str = "",
    ) -> None:
        hint = "Commands, answers, reasoning, hints and memory"
        self._input = Input(text, hint, max_length=200, compact=True)
        self._count, self._list = Static(), OptionList(classes="fill")
        super().__init__("Search", self._input, self._count, self._list)
        self._services, self._save, self._branch = services, save, branch
        self._everywhere = save is None
        self._found: list[Hit] = []
        self._sought: tuple[str, bool] | None = None
        self._due: Timer | None = None

    async def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        if self._due:
            self._due.stop()
        self._due = self.set_timer(0.15, self._search_aside)

    def action_widen(self) -> None:
        self._everywhere = self._save is None or not self._everywhere
        self._search_aside()

    @work(exclusive=True)
    async def _search_aside(self) -> None:
        await self._search()

    async def _search(self) -> None:
        text, everywhere = wanted = one_line(straighten(self._input.value)), self._everywhere
        unread: list[KibitzError] = []
        if wanted == self._sought:
            return

        def find() -> list[Hit]:
            if everywhere or self._save is None:
                hits = search_saves(self._services.saves_folder(), text, unread.append)
                return list(islice(hits, _MOST))
            with Save.read(self._save) as save:
                return search_save(save, text, self._branch)[:_MOST]

        found = []
        with notifying_errors(self):
            found = await in_background(find) if text else []
        self._sought, self._found, count = wanted, found, len(found)
        words = f"The first {count} turns" if count == _MOST else plural(count, "turn")
        scope = "all saves" if everywhere else "this branch"
        parts = [f"{words} in {scope}" if text else f"In {scope}"]
        parts += [f"tab: {'this branch' if everywhere else 'all saves'}"] * bool(self._save)
        parts += [f"{plural(len(unread), 'save')} could not be read"] * bool(unread)
        self._count.update(styled(" · ".join(parts), MUTED))
        self._list.set_options(_line(hit, text, everywhere) for hit in found)
        self._list.highlighted = 0 if count else None

    async def action_move(self, action: str) -> None:
        await self._list.run_action(action)

    @work(exclusive=True)
    async def on_input_submitted(self) -> None:
        if self._due:
            self._due.stop()
        await self._search()
        self._list.action_select()

    @work(group="open")
    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        from kibitz.screens.replay import ReplayRequest, ReplayScreen

        hit = self._found[event.option_index]
        if self._sought and not self._sought[1]:
            self.dismiss(hit.turn)
        else:
            request = ReplayRequest(Path(hit.path), hit.branch, hit.turn)
            await run_screen(self.app, ReplayScreen(self._services, request))


def _line(hit: Hit, text: str, everywhere: bool) -> Content:
    line = styled(f"{hit.save} {hit.branch} " * everywhere, "bold")
    line += styled(f"{hit.turn:>5} {hit.where:<11} ", MUTED)
    if (at := hit.text.lower().find(text.lower())) < 0:
        return line + styled(hit.text)
    before, found, after = hit.text[:at], hit.text[at : at + len(text)], hit.text[at + len(text) :]
    return line + styled(before) + styled(found, f"bold {LIT}") + styled(after)
