"""Editing a playbook or a memory in the whole window."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from kibitz.agents.playbook.reading import parse_playbook
from kibitz.core.errors import BadInput, KibitzError
from kibitz.saves.memory.text import check_size
from kibitz.screens.dialogs.dialog import Complaint, Dialog


class EditorDialog(Dialog[str]):
    """Closes with the text, once `check` has nothing against it."""

    large = True
    keys = "ctrl+s applies · esc closes"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "apply", priority=True)]

    def __init__(self, title: str, text: str, check: Callable[[str], object]) -> None:
        super().__init__(title)
        self.editor = TextArea(text, compact=True, show_line_numbers=True)
        self._check = check
        self._complaint = Complaint()
        self._may_drop = text

    def contents(self) -> ComposeResult:
        yield self.editor
        yield self._complaint

    def action_apply(self) -> None:
        try:
            self._check(self.editor.text)
        except KibitzError as problem:
            self._complaint.say(problem)
        else:
            self.dismiss(self.editor.text)

    def action_cancel(self) -> None:
        if self.editor.text == self._may_drop:
            self.dismiss(None)
        else:
            self._may_drop = self.editor.text
            self._complaint.say(UNSAVED)


UNSAVED = BadInput("Not applied", "Not applied yet. ctrl+s applies it; esc again drops it.")


def playbook_editor(text: str, kind: str) -> EditorDialog:
    return EditorDialog("Playbook", text, lambda new: parse_playbook(new, "the playbook", kind))


def memory_editor(text: str) -> EditorDialog:
    return EditorDialog("Memory", text, check_size)
