"""The problems of a branch, as a list to jump from."""

from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList, Static

from kibitz.agents.problems import Problem
from kibitz.saves.branches import Branch
from kibitz.screens.dialogs.dialog import Dialog, notifying_errors
from kibitz.screens.dialogs.inspector import InspectorDialog
from kibitz.screens.save_reader import SaveReader
from kibitz.screens.services import Send
from kibitz.screens.text import BAD, GOOD, MUTED, plural, styled

_LOOK_AHEAD = 200


class ProblemsDialog(Dialog[tuple[Problem, bool]]):
    """Closes with a problem to go to, and whether to start a trial there."""

    large = True
    keys = "enter goes there · i its prompt · y trial · esc closes"
    BINDINGS = [
        Binding("i", "prompt"),
        Binding("y", "choose(True)"),
        Binding("exclamation_mark,q", "cancel"),
    ]

    def __init__(
        self,
        past: SaveReader,
        branch: Branch,
        problems: Sequence[Problem],
        at: int | None,
        send: Send | None,
    ) -> None:
        self._past, self._branch, self._problems, self._send = past, branch, problems, send
        width = max((len(each.turns) for each in problems), default=0)
        self._list = OptionList(*(_line(each, width) for each in problems), classes="fill")
        self._whole = Static(classes="gap")
        if problems:
            here = (n for n, each in enumerate(problems) if at and each.last_turn >= at)
            self._list.highlighted = next(here, 0)
        else:
            self._whole.update(styled("No loop, stall, death, loss or run of failures.", GOOD))
        title = f"{plural(len(problems), 'problem')} in {plural(branch.head, 'turn')}"
        parts = (self._list, self._whole) if problems else (self._whole,)
        super().__init__(f"{title} of {branch.name}", *parts)

    @property
    def _marked(self) -> Problem | None:
        return None if self._list.highlighted is None else self._problems[self._list.highlighted]

    def on_option_list_option_highlighted(self) -> None:
        self._whole.update(styled(self._marked.text if self._marked else ""))

    def on_option_list_option_selected(self) -> None:
        self.action_choose(False)

    def action_choose(self, trial: bool) -> None:
        if self._marked:
            self.dismiss((self._marked, trial))

    def action_prompt(self) -> None:
        """The first that the model was sent. If code played every turn, the first one's reasons."""
        if (problem := self._marked) is None:
            return
        with notifying_errors(self):
            timeline, last = self._past.timeline, min(problem.last_turn, problem.turn + _LOOK_AHEAD)
            turns = timeline.turns(self._branch, problem.turn, last)
            asked = (turn.number for turn in turns if timeline.calls.of(turn.branch, turn.number))
            number = next(asked, problem.turn)
            dialog = InspectorDialog(self._past, self._branch, number, self._send, "Prompt")
            self.app.push_screen(dialog)


def _line(problem: Problem, width: int) -> Content:
    kind = styled(f"{problem.kind.replace('_', ' '):<12}", BAD)
    return styled(f"{problem.turns:>{width}}  ", MUTED) + kind + styled(problem.text)
