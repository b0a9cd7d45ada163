"""Talking to the user without the screen. Results go to standard output, all else to error."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from kibitz.core.errors import BadInput, KibitzError
from kibitz.core.plaintext import one_line, plain
from kibitz.screens import offer as offers
from kibitz.screens.offer import Agree, Declined, Offer, size_in_words


def has_terminal() -> bool:
    is_served = "web_driver" in os.environ.get("TEXTUAL_DRIVER", "")
    return is_served or bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def need_terminal(advice: str = "To play without one, use `kibitz play --headless`.") -> None:
    if not has_terminal():
        raise BadInput("The screen needs a terminal", advice)


def say(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def in_words(problem: KibitzError) -> str:
    return f"{problem.title}. {problem.message}"


def print_json(value: Any) -> None:
    print(json.dumps(value), flush=True)


def table_lines(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    cells = [list(headings), *([one_line(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in cells
    ]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("\n".join(table_lines(headings, rows)))


def agreeing(yes: bool) -> Agree:
    """Asks before each download, unless `--yes` has answered already."""

    def agree(offer: Offer) -> None:
        question = f"Download {offer.what} ({size_in_words(offer.size)}, from {offer.source})"
        if offer.warning:
            say(offer.warning)
        if yes:
            say(f"{question}: yes.")
        elif not sys.stdin or not sys.stdin.isatty():
            raise Declined("A download needs your yes", f"{question}? Add --yes to agree.")
        else:
            print(f"{plain(question)}? [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise Declined("Not downloaded", f"You said no to {offer.what}.")
        show_job(offer.what, offer.size, offer.accept)

    return agree


def show_job(name: str, size: int | None, job: Callable[[offers.Progress], None]) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), DownloadColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(name, total=size)
        job(
            lambda what, done, total: bar.update(
                task, description=one_line(what, 40), completed=done, total=total
            )
        )
