"""Editing a prompt before it is sent, a section at a time."""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import OptionList, TextArea

from kibitz.saves.turn import Message
from kibitz.screens.dialogs.dialog import Complaint, Dialog
from kibitz.screens.dialogs.editor import UNSAVED
from kibitz.screens.ink import MUTED, ink


class PromptDialog(Dialog[tuple[Message, ...]]):
    large = True
    keys = "tab: sections · an emptied one is left out · ctrl+s sends · esc closes"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "send", priority=True)]
    AUTO_FOCUS = "TextArea"

    def __init__(self, number: int, sections: tuple[Message, ...]) -> None:
        super().__init__(f"The prompt of turn {number}; an edit is for this turn only")
        self._sections, self._may_drop = list(sections), sections
        self._at = len(sections) - 1
        self.editor = TextArea(sections[-1].content, compact=True, classes="detail")
        self._complaint = Complaint()

    def contents(self) -> ComposeResult:
        names = (ink(each.section) + ink(f" {each.role}", MUTED) for each in self._sections)
        listing = OptionList(*names, classes="slim")
        listing.highlighted = self._at
        yield Horizontal(listing, self.editor, classes="sides")
        yield self._complaint

    def on_mount(self) -> None:
        self.editor.move_cursor(self.editor.document.end)
        self.call_after_refresh(self.query_one(OptionList).scroll_to_highlight)

    def _edited(self) -> tuple[Message, ...]:
        self._sections[self._at] = replace(self._sections[self._at], content=self.editor.text)
        return tuple(self._sections)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index != self._at:
            self._edited()
            self._at = event.option_index
            self.editor.load_text(self._sections[self._at].content)
            self.editor.refresh()
            self.editor.move_cursor(self.editor.document.end)

    def on_option_list_option_selected(self) -> None:
        self.editor.focus()

    def action_send(self) -> None:
        self.dismiss(self._edited())

    def action_cancel(self) -> None:
        if self._edited() == self._may_drop:
            self.dismiss(None)
        else:
            self._may_drop = self._edited()
            self._complaint.say(UNSAVED)
