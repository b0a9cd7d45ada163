"""Values of flags that several commands read and check alike."""

import math
from argparse import SUPPRESS, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from typing import Any


def add_server(flag: Callable[..., object]) -> None:
    flag(
        "--server",
        metavar="URL",
        default=SUPPRESS,
        help="an OpenAI-compatible server, such as llama.cpp's; none: Ollama",
    )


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
