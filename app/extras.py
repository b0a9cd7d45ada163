"""The heavy parts that Kibitz installs only when asked."""

import sys
from importlib.util import find_spec

from kibitz.core.errors import KibitzError

EXTRAS = {
    "train": ("torch", "transformers", "peft"),
    "cluster": ("ray",),
    "window": ("Xlib",),
    "serve": ("textual_serve",),
}


def is_installed(extra: str) -> bool:
    return all(map(find_spec, EXTRAS[extra]))


def need(extra: str, what: str, otherwise: str = "") -> None:
    if not is_installed(extra):
        raise KibitzError(
            f"{what} needs kibitz[{extra}]",
            f"In Kibitz's checkout, run: {sys.executable} -m pip install '.[{extra}]'. "
            f"With uv: uv tool install --reinstall '.[{extra}]'. {otherwise}".strip(),
        )
