"""The scout's inner loop, in C: typing a command into a copy, and reading what came of it."""

from importlib.util import find_spec

HOW_TO_BUILD = (
    "Install a C compiler and Python's headers (python3-dev on Debian), then Kibitz again."
)


def is_built() -> bool:
    return find_spec(f"{__name__}.engine") is not None
