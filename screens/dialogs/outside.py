"""Starting a game that is another program."""

from collections.abc import Callable
from typing import Any

from kibitz.core.errors import BadInput
from kibitz.screens.dialogs.form import FormDialog, Line

_FIELDS = {
    "exec": Line("Command", placeholder="advent"),
    "window": Line("Or window", placeholder="its title"),
    "score": Line("Score", placeholder=r"a pattern, such as: scored (\d+)"),
    "score_command": Line("Ask for it", placeholder="a command that says the score"),
    "language": Line("Language", placeholder="eng"),
}


def outside_dialog(start: Callable[[dict[str, Any]], None]) -> FormDialog:
    def take(given: dict[str, str]) -> None:
        asked = {name: given[line.label] for name, line in _FIELDS.items() if given[line.label]}
        if len(asked.keys() & {"exec", "window"}) != 1:
            raise BadInput("Which game?", "Give a command or a window, and not both.")
        start(asked)

    explanation = "A line-based terminal game, or one that is open in an X11 window."
    return FormDialog("Another program", explanation, list(_FIELDS.values()), take)
