"""Finding and loading Jericho's build of the Frotz interpreter, and reaching its variables."""

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_int, c_long, c_short, c_size_t, c_uint16, c_void_p
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kibitz.games.errors import GameError

SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "setup": (c_char_p, [c_char_p, c_int, c_char_p, c_size_t]),
    "dumb_get_screen": (c_char_p, []),
    "get_score": (c_short, []),
    "getRngA": (c_long, []),
    "get_ram_addrs": (POINTER(c_uint16), [POINTER(c_int)]),
    "get_intro_actions": (POINTER(c_char_p), [POINTER(c_int)]),
    "setRng": (None, [c_long, c_int, c_int]),
}
"""The functions that take or give anything but `int` and plain pointers."""


class Variables:
    """The C globals of Frotz that more than one module reads or sets."""

    def __init__(self, frotz: ctypes.CDLL) -> None:
        self.halted = c_int.in_dll(frotz, "emulator_halted")
        self.window = c_int.in_dll(frotz, "cwin")
        self.to_screen = c_int.in_dll(frotz, "ostream_screen")
        self.to_script = c_int.in_dll(frotz, "ostream_script")
        self.to_memory = c_int.in_dll(frotz, "ostream_memory")
        self.operands = (c_uint16 * 8).in_dll(frotz, "zargs")
        self.unicode_table = c_uint16.in_dll(frotz, "hx_unicode_table")
        self.memory = c_void_p.in_dll(frotz, "zmp")
        self.stack_address = ctypes.addressof(c_uint16.in_dll(frotz, "stack"))


def find_libfrotz() -> Path:
    """Where the library is. This does not import Jericho, which would bring in numpy."""
    if sys.platform == "win32":
        raise GameError(
            "Adventures need WSL on Windows",
            "Their interpreter, Jericho, does not build on Windows. "
            "Run `wsl --install`, then install Kibitz inside WSL.",
        )
    spec = find_spec("jericho")
    if spec and spec.origin and (path := Path(spec.origin).with_name("libfrotz.so")).is_file():
        return path
    raise GameError(
        "Jericho is not installed",
        "Adventures need it. Install make and a C compiler, then run "
        "`pip install jericho==3.3.1` in Kibitz's environment.",
    )


def load_libfrotz() -> ctypes.CDLL:
    library = ctypes.CDLL(str(find_libfrotz()))
    for name, (result, arguments) in SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
