"""Each brief with all that it has done to the playbook, to undo or to put back."""

from collections.abc import Iterator, Sequence

from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import OptionList

from kibitz.agents.playbook.outline import Edit
from kibitz.screens.dialogs.dialog import Dialog
from kibitz.screens.feed import Feed
from kibitz.screens.text import COOL, MUTED, WARN, diff_lines, styled


def edit_lines(edit: Edit) -> Iterator[Content]:
    if edit.is_undone:
        yield styled("undone: ", MUTED) + styled(edit.text, f"strike {MUTED}")
        return
    if edit.reading:
        yield styled(edit.reading, f"bold {COOL}")
    yield from (styled(f"? {problem}", WARN) for problem in edit.problems)
    yield from (diff_lines([line]) for line in edit.lines)


class BriefsDialog(Dialog[Edit]):
    large = True
    keys = "enter undoes, or puts back · esc closes"

    def __init__(self, edits: Sequence[Edit]) -> None:
        self._edits, self._feed = edits, Feed(classes="detail")
        texts = (styled(each.text, f"strike {MUTED}" * each.is_undone) for each in edits)
        super().__init__("Briefs", Horizontal(OptionList(*texts), self._feed, classes="sides"))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self._feed.replace(edit_lines(self._edits[event.option_index]), top=0)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._edits[event.option_index])
