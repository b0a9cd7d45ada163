"""Finding and loading Jericho's build of the Frotz interpreter, and reaching its variables."""

import ctypes
import sys
from ctypes import POINTER, c_char, c_char_p, c_int, c_long, c_short, c_size_t, c_uint8, c_uint16
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kibitz.games.adventure.snapshots import STACK_SIZE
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


class Frotz:
    """The library, and those of its C globals that more than one module reads or sets."""

    def __init__(self) -> None:
        path = str(find_libfrotz())
        self.lib = lib = ctypes.CDLL(path)
        self.quick = ctypes.PyDLL(path)
        """Its calls keep the GIL, which takes as long to hand over as short ones do to run."""
        for name, (result, arguments) in SIGNATURES.items():
            for function in (getattr(lib, name), getattr(self.quick, name)):
                function.restype, function.argtypes = result, arguments
        self.halted = c_int.in_dll(lib, "emulator_halted")
        self.window = c_int.in_dll(lib, "cwin")
        self.to_screen = c_int.in_dll(lib, "ostream_screen")
        self.to_script = c_int.in_dll(lib, "ostream_script")
        self.to_memory = c_int.in_dll(lib, "ostream_memory")
        self.operands = (c_uint16 * 8).in_dll(lib, "zargs")
        self.unicode_table = c_uint16.in_dll(lib, "hx_unicode_table")
        self.memory, self.pc, self._sp, self._fp = (
            c_size_t.in_dll(lib, name) for name in ("zmp", "pcp", "sp", "fp")
        )
        """Addresses. These variables are several times quicker than Jericho's functions."""
        self._frames = c_uint16.in_dll(lib, "frame_count")
        self._opcode = c_uint8.in_dll(lib, "next_opcode")
        self._stack_start = ctypes.addressof(c_char.in_dll(lib, "stack"))
        self.stack = view(self._stack_start, STACK_SIZE)

    def registers(self) -> tuple[int, ...]:
        """In the order of `Registers`."""
        return (
            self.pc.value - self.memory.value,
            (self._sp.value - self._stack_start) // 2,
            (self._fp.value - self._stack_start) // 2,
            self._frames.value,
            self._opcode.value,
            self.window.value,
            self.to_screen.value,
            self.quick.getRngA(),
            self.quick.getRngInterval(),
            self.quick.getRngCounter(),
        )

    def set_registers(self, registers: tuple[int, ...]) -> None:
        pc, sp, fp, frames, opcode, window, to_screen, random, interval, counter = registers
        self.pc.value = self.memory.value + pc
        self._sp.value = self._stack_start + 2 * sp
        self._fp.value = self._stack_start + 2 * fp
        self._frames.value = frames
        self._opcode.value = opcode
        self.quick.setRng(random, interval, counter)
        self.to_screen.value = to_screen
        if self.window.value != window:
            self.operands[0] = window
            self.lib.z_set_window()


def view(address: int, size: int) -> memoryview:
    return memoryview((c_char * size).from_address(address)).cast("B")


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
