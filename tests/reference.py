"""Writes docs/commands.md from the program itself: `make docs`."""

import argparse
from pathlib import Path
from statistics import mode

from textual.keys import format_key

from kibitz.app.arguments import parser
from kibitz.screens.keys import PLAY_KEYS

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"


def _commands(command):
    below = [a for a in command._actions if isinstance(a, argparse._SubParsersAction)]
    if not below:
        yield command
    for each in below[0].choices.values() if below else ():
        yield from _commands(each)


def _cell(text):
    return (text or "").replace("|", "\\|")


def page():
    lines = ["# Commands and keys", "", "`make docs` writes this page from the program."]
    lines += [
        "`kibitz` alone opens the home screen. Every command takes `--debug`, for tracebacks."
    ]
    described = {}
    for command in _commands(parser()):
        actions = [a for a in command._actions if a.dest not in ("help", "debug")]
        given = [
            f"[{a.metavar}]" if a.nargs else a.metavar for a in actions if not a.option_strings
        ]
        summary = command.description
        lines += ["", f"## `{' '.join([command.prog, *given])}`", ""]
        lines += [f"{summary[0].upper()}{summary[1:]}."]
        rows = {}
        for action in actions:
            name = " ".join(filter(None, [", ".join(action.option_strings), action.metavar]))
            if action.help:
                rows[f"| `{_cell(name)}` | {_cell(action.help)} |"] = name
        if len(shared := [row for row in rows if row in described]) > 5:
            source = mode(described[row] for row in shared)
            lines[-1] += f" It takes the flags of `{source}`, but for those that start a game."
            rows = {row: name for row, name in rows.items() if row not in shared}
        lines += ["", "| | |", "|---|---|", *rows] if rows else []
        described = dict.fromkeys(rows, command.prog) | described
    lines += [
        "",
        "## Keys of the play screen",
        "",
        "| Key | Name in `[keys]` | Does |",
        "|---|---|---|",
    ]
    for key in PLAY_KEYS:
        first = key.key.split(",")[0]
        lines.append(f"| `{format_key(first)}` | `{key.id}` | {key.tooltip} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
