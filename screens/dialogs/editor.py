"""Editing a playbook or a memory in the whole window."""

from collections.abc import Callable
from typing import TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import TextArea

from kibitz.agents.playbook.reading import parse_playbook
from kibitz.core.errors import BadInput
from kibitz.saves.memory.text import check_size
from kibitz.screens.dialogs.dialog import Dialog, ErrorLine

T = TypeVar("T")
_UNSAVED = BadInput("Not applied", "Not applied yet. ctrl+s applies it; esc again drops it.")


class DraftDialog(Dialog[T]):
    """Closes with the draft on ctrl+s. Dropping a changed one takes a second escape."""

    large = True
    BINDINGS = [Binding("ctrl+s", "apply", priority=True)]

    def __init__(self, title: str, original: T) -> None:
        super().__init__(title)
        self._may_drop = original
        self._error = ErrorLine()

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
        super().__init__(title, text)
        self.editor = TextArea(text, compact=True, show_line_numbers=True)
        self._check = check

    def contents(self) -> ComposeResult:
        yield from (self.editor, self._error)

    def draft(self) -> str:
        return self.editor.text

    def action_apply(self) -> None:
        with self._error.catching():
            self._check(self.editor.text)
            super().action_apply()


def playbook_editor(text: str, kind: str) -> EditorDialog:
    return EditorDialog("Playbook", text, lambda new: parse_playbook(new, "the playbook", kind))


def memory_editor(text: str) -> EditorDialog:
    return EditorDialog("Memory", text, check_size)
