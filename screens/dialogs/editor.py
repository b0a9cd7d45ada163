"""Editing a playbook, a memory or a prompt in the whole window."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from textual.binding import Binding
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import OptionList, TextArea
from textual.widgets.text_area import Selection

from kibitz.agents.playbook.reading import parse_playbook
from kibitz.core.errors import BadInput
from kibitz.saves.memory.text import Memory, check_size, lines_of
from kibitz.saves.turn import Message
from kibitz.screens.dialogs.dialog import Dialog, ErrorLine
from kibitz.screens.text import MUTED, styled

T = TypeVar("T")
_UNSAVED = BadInput("Not applied", "Not applied yet. ctrl+s applies it; esc again drops it.")


class DraftDialog(Dialog[T]):
    """Closes with the draft on ctrl+s. Dropping a changed one takes a second escape."""

    large = True
    BINDINGS = [Binding("ctrl+s", "apply", priority=True)]

    def __init__(self, title: str, original: T, contents: Widget) -> None:
        self._may_drop, self._error = original, ErrorLine()
        super().__init__(title, contents, self._error)

    def draft(self) -> T:
        raise NotImplementedError

    def action_apply(self) -> None:
        self.dismiss(self.draft())

    def action_cancel(self) -> None:
        if self.draft() == self._may_drop:
            self.dismiss(None)
        else:
            self._may_drop = self.draft()
            self._error.say(_UNSAVED)


class EditorDialog(DraftDialog[str]):
    """Closes with the text, once `check` has nothing against it."""

    keys = "ctrl+s applies · esc closes"

    def __init__(self, title: str, text: str, check: Callable[[str], object]) -> None:
        self.editor = TextArea(text, compact=True, show_line_numbers=True)
        self._check = check
        super().__init__(title, text, self.editor)

    def draft(self) -> str:
        return self.editor.text

    def action_apply(self) -> None:
        with self._error.catching():
            self._check(self.editor.text)
            super().action_apply()


def playbook_editor(text: str, kind: str) -> EditorDialog:
    return EditorDialog("Playbook", text, lambda new: parse_playbook(new, "the playbook", kind))


def memory_editor(text: str) -> EditorDialog:
    """With the cursor on a fresh line under Pinned, which is where advice goes."""
    dialog, pinned = EditorDialog("Memory", text, check_size), Memory.parse(text).pinned
    if text.startswith("## Pinned\n"):
        dialog.editor.selection = Selection.cursor((len(lines_of(pinned)) + 1, 0))
    return dialog


class PromptDialog(DraftDialog[tuple[Message, ...]]):
    """A prompt before it is sent, a section at a time."""

    keys = "tab: sections · an emptied one is left out · ctrl+s sends · esc closes"
    AUTO_FOCUS = "TextArea"

    def __init__(self, number: int, sections: tuple[Message, ...]) -> None:
        self._sections, self._at = list(sections), len(sections) - 1
        self.editor = TextArea(sections[-1].content, compact=True, classes="detail")
        names = (styled(each.section) + styled(f" {each.role}", MUTED) for each in sections)
        listing = OptionList(*names, classes="slim")
        listing.highlighted = self._at
        title = f"The prompt of turn {number}; an edit is for this turn only"
        super().__init__(title, sections, Horizontal(listing, self.editor, classes="sides"))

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
