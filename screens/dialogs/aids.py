"""Switching the aids, and giving the scout a budget."""

from collections.abc import Callable
from dataclasses import replace

from kibitz.agents.options import AIDS, Options
from kibitz.agents.runner.commands import Configure
from kibitz.screens.dialogs.form import FormDialog, checkbox, text_field, whole_number

_GIVES = {
    "state": "Room numbers, inventory, and what changed",
    "rewind": "Going back to an earlier turn, on a new branch",
    "scout": "Trying commands on a copy of the game",
}
_BUDGET = "Scout steps"


def aids_dialog(options: Options, send: Callable[[Configure], None]) -> FormDialog:
    def switch(given: dict[str, str]) -> None:
        aids = tuple(sorted(aid for aid in AIDS if given[aid]))
        steps = whole_number(given[_BUDGET].replace(",", "") or "0")
        replace(options, scout_steps=steps)  # Refused here, it can be corrected.
        if (set(aids), steps) != (set(options.aids), options.scout_steps):
            send(Configure({"aids": aids, "scout_steps": steps}))

    explanation = (
        "Help that a player at a keyboard would not have; space switches one. An aid that was on "
        "for a turn is named with the score for good. The scout's steps are for the whole run."
    )
    budget = f"{options.scout_steps:,}" if options.scout_steps else ""
    fields = [checkbox(aid, _GIVES[aid], aid in options.aids) for aid in AIDS]
    fields.append(text_field(_BUDGET, budget, "0: no limit", limit=20))
    return FormDialog("Aids", explanation, fields, switch)
