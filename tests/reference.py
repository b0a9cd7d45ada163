"""Writes docs/commands.md from the program itself: `make docs`."""

import argparse
from pathlib import Path

from textual.keys import format_key

from kibitz.app.arguments import parser
from kibitz.screens.keys import GROUPS

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"


def _actions(command):
    hidden = ("help", "debug", "verb")
    return [action for action in command._actions if action.dest not in hidden]


def _commands(parent):
    """A command with verbs is listed too if it has flags of its own, as `bench` has."""
    for action in parent._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                below = list(_commands(command))
                if _actions(command) or not below:
                    yield command
                yield from below


def _row(action):
    name = " ".join(filter(None, [", ".join(action.option_strings), action.metavar]))
    cells = f"`{name}`", action.help % vars(action)  # As argparse expands it.
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def page():
    lines = ["# Commands and keys", "", "`make docs` writes this page from the program."]
    lines += [
        "`kibitz` alone opens the home screen. Every command takes `--debug`, for tracebacks."
    ]
    of_play = []
    for command in _commands(parser()):
        actions = _actions(command)
        given = [
            f"[{a.metavar}]" if a.nargs else a.metavar for a in actions if not a.option_strings
        ]
        summary = command.description
        lines += ["", f"## `{' '.join([command.prog, *given])}`", ""]
        lines += [f"{summary[0].upper()}{summary[1:]}."]
        rows = [_row(action) for action in actions if action.help]
        if command.prog == "kibitz play":
            of_play = rows
        elif sum(row in of_play for row in rows) > 5:
            lines[-1] += " It takes the flags of `kibitz play`, but for those that start a game."
            rows = [row for row in rows if row not in of_play]
        lines += ["", "| | |", "|---|---|", *rows] if rows else []
    lines += [
        "",
        "## Keys of the play screen",
        "",
        "| Key | Name in `[keys]` | Does |",
        "|---|---|---|",
    ]
    for job, keys in GROUPS.items():
        lines.append(f"| **{job}** | | |")
        for key in keys:
            first = key.key.split(",")[0]
            lines.append(f"| `{format_key(first)}` | `{key.id}` | {key.tooltip} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
