"""Editing a prompt before it is sent, a section at a time."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import OptionList, TextArea

from kibitz.saves.turn import Message
from kibitz.screens.dialogs.editor import DraftDialog
from kibitz.screens.text import MUTED, styled


class PromptDialog(DraftDialog[tuple[Message, ...]]):
    keys = "tab: sections · an emptied one is left out · ctrl+s sends · esc closes"
    AUTO_FOCUS = "TextArea"

    def __init__(self, number: int, sections: tuple[Message, ...]) -> None:
        super().__init__(f"The prompt of turn {number}; an edit is for this turn only", sections)
        self._sections = list(sections)
        self._at = len(sections) - 1
        self.editor = TextArea(sections[-1].content, compact=True, classes="detail")

    def contents(self) -> ComposeResult:
        names = (styled(each.section) + styled(f" {each.role}", MUTED) for each in self._sections)
        listing = OptionList(*names, classes="slim")
        listing.highlighted = self._at
        yield Horizontal(listing, self.editor, classes="sides")
        yield self._error

    def on_mount(self) -> None:
        self.editor.move_cursor(self.editor.document.end)
        self.call_after_refresh(self.query_one(OptionList).scroll_to_highlight)

    def draft(self) -> tuple[Message, ...]:
        self._sections[self._at] = replace(self._sections[self._at], content=self.editor.text)
        return tuple(self._sections)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index != self._at:
            self.draft()
            self._at = event.option_index
            self.editor.load_text(self._sections[self._at].content)
            self.editor.refresh()
            self.editor.move_cursor(self.editor.document.end)

    def on_option_list_option_selected(self) -> None:
        self.editor.focus()
