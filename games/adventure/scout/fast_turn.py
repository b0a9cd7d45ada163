"""Loading the scout's fast way of running a turn, fast_turn.c, which is built on installing."""

import ctypes
from collections.abc import Callable
from ctypes import c_char, c_long, c_uint32, c_void_p
from functools import partial
from importlib.util import find_spec

_LIBRARY = "kibitz.games.adventure.scout._fast_turn"
_VARIABLES = ("pcp", "sp", "fp", "stack", "frame_count", "next_opcode", "emulator_halted")
_SYMBOLS = (*_VARIABLES, "zstep", "ret")


class _Frotz(ctypes.Structure):
    _fields_ = (("memory", c_void_p), ("symbols", c_void_p * len(_SYMBOLS)), ("size", c_uint32))


def find_fast_turn() -> str | None:
    """None if it could not be compiled."""
    spec = find_spec(_LIBRARY)
    return spec.origin if spec else None


def turn_runner(frotz: ctypes.CDLL) -> Callable[[], object]:
    """What to call in place of Frotz's `run_free`, now that it has loaded a story."""
    if (path := find_fast_turn()) is None:
        return frotz.run_free
    library = ctypes.PyDLL(path)
    library.fast_turn_open.restype, library.fast_turn_run.restype = c_void_p, None
    symbols = (ctypes.addressof(c_char.in_dll(frotz, name)) for name in _SYMBOLS)
    size = c_long.in_dll(frotz, "story_size").value
    found = _Frotz(c_void_p.in_dll(frotz, "zmp"), tuple(symbols), size)
    fast_turn = library.fast_turn_open(ctypes.byref(found))
    return partial(library.fast_turn_run, c_void_p(fast_turn)) if fast_turn else frotz.run_free
