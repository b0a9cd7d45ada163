"""Declaring flags, and reading their values."""

import math
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from typing import Any

Flag = Callable[..., None]
"""Adds an argument to a command: `flag(usage, help, **options)`, with `add_argument`'s options.

The usage reads as it does in --help: "SAVE", "-o --output FILE", or "--force" for a switch.
"""


def flags_of(command: ArgumentParser, title: str = "", about: str | None = None) -> Flag:
    """With a title, the flags are listed under it."""
    group = command.add_argument_group(title, about) if title else command

    def flag(usage: str, help: str | None = None, **options: Any) -> None:
        words = usage.split()
        if not words[-1].startswith("-"):
            options["metavar"] = words.pop()
        elif "choices" not in options:
            options.setdefault("action", "store_true")
        group.add_argument(*words or [options.pop("dest", usage.lower())], help=help, **options)

    return flag


def add_server(flag: Flag) -> None:
    about = "an OpenAI-compatible server, such as llama.cpp's; none: Ollama"
    flag("--server URL", about, default=SUPPRESS)


def number(kind: type[int] | type[float], least: float, most: float) -> Callable[[str], Any]:
    def read(text: str) -> float:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            whole = "whole " if kind is int else ""
            raise ArgumentTypeError(f"{text!r} is not a {whole}number from {least:,} to {most:,}")
        return value

    return read


def flags_given(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    given = {name: getattr(arguments, name, None) for name in names}
    return {name: value for name, value in given.items() if value is not None}
