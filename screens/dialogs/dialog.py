"""The frame that all dialogs share, and the three plainest of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Static

from kibitz.agents.runner.events import Event
from kibitz.core.errors import KibitzError
from kibitz.screens.text import BAD, MUTED, styled

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """Escape closes any dialog with None."""

    CSS_PATH = __file__.replace(".py", ".tcss")
    BINDINGS = [Binding("escape", "cancel", "close")]
    large = False
    keys = "esc closes"

    def __init__(self, title: str, *contents: Widget) -> None:
        super().__init__()
        classes = "box large" if self.large else "box"
        self.box = VerticalScroll(*contents, classes=classes, can_focus=False)
        self.box.border_title, self.box.border_subtitle = styled(title), styled(self.keys)

    def compose(self) -> ComposeResult:
        yield self.box

    def action_cancel(self) -> None:
        self.dismiss(None)

    def receive(self, event: Event) -> None:
        """The runner's answer to a what-if or a weighing."""


def notify_error(node: DOMNode, problem: KibitzError) -> None:
    message = styled(problem.message).plain
    node.app.notify(message, title=problem.title, severity="error", markup=False)


def flash(node: DOMNode, text: str, seconds: float = 2) -> None:
    """In place of earlier notifications, so that a repeated key does not pile them up."""
    node.app.clear_notifications()
    node.app.notify(text, timeout=seconds, markup=False)


@contextmanager
def notifying_errors(node: DOMNode) -> Iterator[None]:
    """Around reading a save, so that one damaged record does not close the screen."""
    try:
        yield
    except KibitzError as problem:
        notify_error(node, problem)


class ErrorLine(Static):
    """Why what was typed cannot be taken. It takes no room until there is something to say."""

    def say(self, problem: KibitzError | None) -> None:
        self.display = problem is not None
        self.update(styled(problem and problem.message, BAD))

    @contextmanager
    def catching(self) -> Iterator[None]:
        self.say(None)
        try:
            yield
        except KibitzError as problem:
            self.say(problem)


def buttons(*labels: str) -> Horizontal:
    """The first is the one that Enter presses. Each one's id is its label, in lower case."""
    made = [Button(label, id=label.lower().replace(" ", "-"), compact=True) for label in labels]
    made[0].variant = "primary"
    return Horizontal(*made, classes="buttons")


class ProblemDialog(Dialog[bool]):
    """Closes with True if the user asks to try again."""

    def __init__(self, problem: KibitzError, *, retry: bool = False) -> None:
        choices = buttons("Retry", "Stay paused") if retry else buttons("Close")
        super().__init__(problem.title, Static(styled(problem.message)), choices)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "retry")


async def run_screen(app: App[Any], screen: Screen[KibitzError | None]) -> None:
    """Until it closes. Then show the problem that closed it, if one did."""
    if problem := await app.push_screen_wait(screen):
        app.push_screen(ProblemDialog(problem))


class AskDialog(Dialog[str]):
    keys = "enter confirms · esc closes"

    def __init__(self, title: str, explanation: str) -> None:
        line = Input(max_length=500, compact=True, classes="gap")
        super().__init__(title, Static(styled(explanation, MUTED)), line)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())


class ChooseDialog(Dialog[int]):
    """Closes with the index of the choice."""

    keys = "enter chooses · esc closes"

    def __init__(self, title: str, choices: Sequence[Content], first: int = 0) -> None:
        listing = OptionList(*choices)
        listing.highlighted = first
        super().__init__(title, listing)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)
