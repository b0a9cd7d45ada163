"""The form in which jobs, reports and lessons cross between the scout and its own workers."""

import io
import pickle  # noqa: TID251 (these bytes are never stored, and `Reader` runs no code from them)
from typing import Any

PACKAGE = "kibitz.games.adventure.scout"
MESSAGES = {
    "findings": ("Effect", "Probe"),
    "jobs": (
        *("Explore", "Suggest", "Splice", "Revise", "Replay", "Try"),
        *("State", "Find", "Played", "Report"),
    ),
    "lore": ("Lore", "Move", "Trick"),
    "phrasebook": ("Repertoire",),
    "stepper": ("Position",),
}
ALLOWED = {(f"{PACKAGE}.{module}", name) for module, names in MESSAGES.items() for name in names}


class Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in ALLOWED:
            raise pickle.UnpicklingError(f"{module}.{name} is not one of the scout's messages")
        return super().find_class(module, name)


def seal(message: object) -> bytes:
    return pickle.dumps(message, pickle.HIGHEST_PROTOCOL)


def unseal(sealed: bytes) -> Any:
    return Reader(io.BytesIO(sealed)).load()
