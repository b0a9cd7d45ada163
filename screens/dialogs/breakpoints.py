"""Ticking and adding breakpoints. Each change holds at once."""

from collections.abc import Callable, Sequence

from textual.widgets import Input, SelectionList, Static

from kibitz.agents.kinds import kind_named
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.runner.breakpoints import parse_breakpoint
from kibitz.agents.runner.commands import SetBreakpoints
from kibitz.screens.dialogs.dialog import Dialog, ErrorLine
from kibitz.screens.text import MUTED, styled

_USUAL = {
    "death": "the player dies",
    "score": "the score changes",
    "loop": "the agent goes round in circles",
    "invalid": "a reply cannot be used",
    "memory": "the agent rewrites the guide",
    "tactic": "the tactic changes",
}


class BreakpointsDialog(Dialog[None]):
    keys = "space ticks · tab to add one · esc closes"

    def __init__(
        self, playbook: str, kind: str, on: Sequence[str], send: Callable[[SetBreakpoints], None]
    ) -> None:
        self._playbook, self._kind = parse_playbook(playbook, "the playbook"), kind_named(kind)
        self._send, self._error = send, ErrorLine()
        self._listed = _USUAL | {text: "" for text in on if text not in _USUAL}
        rows = (
            (styled(f"{text:8}") + styled(f" {meaning}", MUTED), text, text in on)
            for text, meaning in self._listed.items()
        )
        self._list = SelectionList[str](*rows, compact=True)
        tactic = list(self._playbook.states)[-1]
        forms = f'tactic:{tactic}   turn:50   text:locked|dark\nscore > 20 and by == "model"'
        adding = Input(placeholder="Add another", compact=True, classes="gap")
        examples = Static(styled(forms, MUTED))
        super().__init__("Pause after a turn in which…", self._list, adding, examples, self._error)

    def on_selection_list_selected_changed(self) -> None:
        self._send(SetBreakpoints(tuple(self._list.selected)))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if not event.value.strip():
            self.dismiss(None)
            return
        with self._error.catching():
            text = parse_breakpoint(event.value, self._playbook, self._kind).text
            event.input.clear()
            if text not in self._listed:
                self._listed[text] = ""
                self._list.add_option((styled(text), text))
            self._list.select(text)
            self._list.highlighted = list(self._listed).index(text)
