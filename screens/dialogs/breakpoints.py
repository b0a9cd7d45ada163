"""Ticking and adding breakpoints. Each change holds at once."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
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
        super().__init__("Pause after a turn in which…")
        self._playbook, self._kind = parse_playbook(playbook, "the playbook"), kind_named(kind)
        self._send = send
        self._listed = dict.fromkeys([*_USUAL, *on])
        self._list = SelectionList[str](
            *(
                (styled(f"{t:8}") + styled(f" {_USUAL.get(t, '')}", MUTED), t, t in on)
                for t in self._listed
            ),
            compact=True,
        )
        self._error = ErrorLine()

    def contents(self) -> ComposeResult:
        yield self._list
        yield Input(placeholder="Add another", compact=True, classes="gap")
        tactic = list(self._playbook.states)[-1]
        forms = f'tactic:{tactic}   turn:50   text:locked|dark\nscore > 20 and by == "model"'
        yield Static(styled(forms, MUTED))
        yield self._error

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
                self._listed[text] = None
                self._list.add_option((styled(text), text))
            self._list.select(text)
            self._list.highlighted = list(self._listed).index(text)
