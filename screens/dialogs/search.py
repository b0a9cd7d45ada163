"""Finding turns by their text."""

from textual.binding import Binding
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Input, OptionList, Static

from kibitz.core.plaintext import one_line, straighten
from kibitz.saves.branches import Branch
from kibitz.saves.timeline import Timeline
from kibitz.saves.turn import Turn
from kibitz.screens.dialogs.dialog import Dialog, notifying_errors
from kibitz.screens.text import LIT, MUTED, plural, styled

_MOST = 300


class SearchDialog(Dialog[int]):
    """Closes with the number of a turn."""

    large = True
    keys = "↑↓ choose · enter goes there · esc closes"
    BINDINGS = [
        Binding("up", "move('cursor_up')", priority=True),
        Binding("down", "move('cursor_down')", priority=True),
        Binding("pageup", "move('page_up')", priority=True),
        Binding("pagedown", "move('page_down')", priority=True),
    ]

    def __init__(self, timeline: Timeline, branch: Branch) -> None:
        hint = "Commands, answers, reasoning and hints"
        self._input = Input(placeholder=hint, max_length=200, compact=True)
        self._count, self._list = Static(), OptionList(classes="fill")
        super().__init__("Search", self._input, self._count, self._list)
        self._timeline, self._branch = timeline, branch
        self._found: list[Turn] = []
        self._sought = ""
        self._due: Timer | None = None

    def on_input_changed(self) -> None:
        if self._due:
            self._due.stop()
        self._due = self.set_timer(0.15, self._search)

    def _search(self) -> None:
        text = straighten(self._input.value).strip()
        if text == self._sought:
            return
        self._sought, self._found = text, []
        with notifying_errors(self):
            self._found = self._timeline.search(self._branch, text, _MOST) if text else []
        count = len(self._found)
        words = f"The first {count} turns" if count == _MOST else plural(count, "turn")
        self._count.update(styled(words if text else "", MUTED))
        self._list.set_options(_hit(turn, text) for turn in self._found)
        self._list.highlighted = 0 if count else None

    async def action_move(self, action: str) -> None:
        await self._list.run_action(action)

    def on_input_submitted(self) -> None:
        self._search()
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._found[event.option_index].number)


def _hit(turn: Turn, text: str) -> Content:
    said = one_line(" ".join([turn.text, turn.reasoning, *(each.words for each in turn.remarks)]))
    at = said.lower().find(text.lower())
    line = styled(f"{turn.number:>5} ", MUTED) + styled(f"{turn.action or '(opening)'}  ", "bold")
    if at < 0:
        return line + styled(said[:200], MUTED)
    start, end = max(0, at - 20), at + len(text)
    before = styled("…" * (start > 0) + said[start:at], MUTED)
    return line + before + styled(said[at:end], LIT) + styled(said[end : end + 200], MUTED)
