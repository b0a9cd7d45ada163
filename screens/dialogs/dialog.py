"""The frame that all dialogs share, and the three plainest of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import ModalScreen
from textual.widgets import Button, Input, OptionList, Static

from kibitz.agents.runner.events import Event
from kibitz.core.errors import KibitzError
from kibitz.screens.ink import BAD, MUTED, ink

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """Escape closes any dialog with None."""

    CSS_PATH = __file__.replace(".py", ".tcss")
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "close")]
    large = False
    keys = "esc closes"

    def __init__(self, title: str) -> None:
        super().__init__()
        self.heading = title

    def compose(self) -> ComposeResult:
        box = VerticalScroll(classes="box large" if self.large else "box", can_focus=False)
        box.border_title, box.border_subtitle = ink(self.heading), ink(self.keys)
        with box:
            yield from self.contents()

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def action_cancel(self) -> None:
        self.dismiss(None)

    def hear(self, event: Event) -> None:
        """The runner's answer to a what-if or a weighing."""


def complain(node: DOMNode, problem: KibitzError) -> None:
    message = ink(problem.message).plain
    node.app.notify(message, title=problem.title, severity="error", markup=False)


@contextmanager
def reporting(node: DOMNode) -> Iterator[None]:
    """Around reading a save, so that one damaged record does not close the screen."""
    try:
        yield
    except KibitzError as problem:
        complain(node, problem)


class Complaint(Static):
    """Why what was typed cannot be taken. It takes no room until there is something to say."""

    def on_mount(self) -> None:
        self.display = False

    def say(self, problem: KibitzError | None) -> None:
        self.display = problem is not None
        self.update(ink(problem and problem.message, BAD))


def buttons(*labels: str) -> Horizontal:
    """The first is the one that Enter presses. Each one's id is its label, in lower case."""
    made = [
        Button(
            label, "default" if at else "primary", id=label.lower().replace(" ", "-"), compact=True
        )
        for at, label in enumerate(labels)
    ]
    return Horizontal(*made, classes="buttons")


class ProblemDialog(Dialog[bool]):
    """Closes with True if the user asks to try again."""

    def __init__(self, problem: KibitzError, *, retry: bool = False) -> None:
        super().__init__(problem.title)
        self.problem = problem
        self._retry = retry

    def contents(self) -> ComposeResult:
        yield Static(ink(self.problem.message))
        yield buttons("Retry", "Stay paused") if self._retry else buttons("Close")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "retry")


class AskDialog(Dialog[str]):
    keys = "enter confirms · esc closes"

    def __init__(self, title: str, explanation: str, value: str = "", limit: int = 500) -> None:
        super().__init__(title)
        self._explanation, self._value, self._limit = explanation, value, limit

    def contents(self) -> ComposeResult:
        yield Static(ink(self._explanation, MUTED))
        yield Input(self._value, max_length=self._limit, compact=True, classes="gap")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())


class ChooseDialog(Dialog[int]):
    """Closes with the index of the choice."""

    keys = "enter chooses · esc closes"

    def __init__(self, title: str, choices: Sequence[Content], first: int = 0) -> None:
        super().__init__(title)
        self._choices, self._first = choices, first

    def contents(self) -> ComposeResult:
        choices = OptionList(*self._choices)
        choices.highlighted = self._first
        yield choices

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)
