"""The packages that only one optional job needs, which Kibitz installs only when asked."""

import sys
from importlib.util import find_spec
from pathlib import Path

from kibitz.core.errors import KibitzError

EXTRAS = {
    "village": ("clingo",),
    "minilm": ("onnxruntime", "tokenizers"),
    "png": ("PIL",),
    "window": ("Xlib", "PIL"),
    "serve": ("textual_serve",),
    "train": ("torch", "transformers", "peft"),
    "cluster": ("ray",),
}
"""The modules that each extra in pyproject.toml brings."""


class MissingExtra(KibitzError):
    pass


def is_installed(extra: str) -> bool:
    return all(map(find_spec, EXTRAS[extra]))


def how_to_install(extra: str) -> str:
    if Path(sys.prefix, ".made").exists():  # The Makefile's mark on its environment.
        return f"In Kibitz's checkout, run: make install EXTRAS={extra}."
    return (
        f"In Kibitz's checkout, run: {sys.executable} -m pip install '.[{extra}]'. "
        f"With uv: uv tool install --reinstall '.[{extra}]'."
    )


def need(extra: str, what: str, otherwise: str = "") -> None:
    if not is_installed(extra):
        message = f"{how_to_install(extra)} {otherwise}".strip()
        raise MissingExtra(f"{what} needs kibitz[{extra}]", message)
