"""Hooks on a few of Frotz's opcodes, through the tables of handlers that it exports.

Jericho mixes both windows into one string, runs on past `quit`, and lets a story write files.
Replacing those handlers separates the status line exactly, and stops a turn before it does harm.
"""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from ctypes import c_int, c_int16, c_void_p
from enum import StrEnum
from functools import cache, partial

from kibitz.games.adventure.libfrotz import Frotz
from kibitz.games.adventure.screen import Screen

Handler = ctypes.CFUNCTYPE(None)
Slot = tuple[str, int]
"""A table of Frotz's handlers, and an index in it."""
PRINTING = (("op0", 0x02), ("op0", 0x03), ("op1", 0x0D), ("var", 0x25))
"""print, print_ret, print_paddr and print_char."""
DRAWING = (("var", 0x2A), ("var", 0x2B), ("var", 0x2D), ("var", 0x2F), ("ext", 0x0B))
"""split_window, set_window, erase_window, set_cursor and print_unicode."""
BUFFER_SIZE = 8191
"""Frotz drops whatever is printed beyond this."""


class Stop(StrEnum):
    """Why a turn ended before the story asked for more input."""

    QUIT = "quit"
    RESTART = "restart"
    SAVE = "save"
    RESTORE = "restore"
    UNDO = "undo"
    SCRIPT = "script"
    HALT = "halt"


class OpcodeHooks:
    def __init__(self, frotz: Frotz, version: int, characters: dict[int, str]) -> None:
        self.screen = Screen()
        self.stop: Stop | None = None
        self.overflowed = False
        self.booting = True
        """While it starts, a story may look for a saved game; it is told that there is none."""
        self._frotz, self._lib = frotz, frotz.lib
        self._version = version
        self._characters = characters
        self._operands = (c_int16 * 8).in_dll(frotz.lib, "zargs")
        self._operand_count = c_int.in_dll(frotz.lib, "zargc")
        self._handlers: list[object] = []
        self._slot = cache(self._find_slot)
        self._search_handlers = {slot: self._slot(slot).value for slot in DRAWING}
        """The handlers that a search runs with."""
        self._install()

    def collect(self) -> None:
        """Move what Frotz has printed to the screen."""
        self._lib.flush_buffer()
        if printed := self._lib.dumb_get_screen():
            self._lib.dumb_clear_screen()
            self.overflowed |= len(printed) >= BUFFER_SIZE
            self.write(printed)

    def write(self, printed: bytes) -> None:
        text = printed.decode("latin-1")
        if not text.isascii():
            text = text.translate(self._characters)
        self.screen.write(text, upper=self._frotz.window.value == 1)

    @contextmanager
    def collecting_every_print(self) -> Iterator[None]:
        """Slower, but a turn's text is not held to the size of Frotz's buffer."""
        kept = len(self._handlers)
        with self._restoring(PRINTING):
            for slot in PRINTING:
                self.replace(slot, partial(self._collect_before, self.handler(slot)))
            yield
        del self._handlers[kept:]

    @contextmanager
    def ignoring_windows(self) -> Iterator[None]:
        """Faster, but the status line is mixed into the prose, and rare letters are lost."""
        with self._restoring(self._search_handlers):
            for slot, address in self._search_handlers.items():
                self._slot(slot).value = address
            yield

    @contextmanager
    def _restoring(self, slots: Iterable[Slot]) -> Iterator[None]:
        addresses = {slot: self._slot(slot).value for slot in slots}
        try:
            yield
        finally:
            for slot, address in addresses.items():
                self._slot(slot).value = address

    def _install(self) -> None:
        for table, index, handler in (
            ("op0", 0x05, lambda: self._use_file(Stop.SAVE)),
            ("op0", 0x06, lambda: self._use_file(Stop.RESTORE)),
            ("op0", 0x07, lambda: self._halt(Stop.RESTART)),
            ("op0", 0x0A, lambda: self._halt(Stop.QUIT)),
            ("ext", 0x00, lambda: self._use_file(Stop.SAVE)),
            ("ext", 0x01, lambda: self._use_file(Stop.RESTORE)),
            ("ext", 0x0A, lambda: self._use_file(Stop.UNDO)),
            ("ext", 0x0B, self._print_unicode),
            ("var", 0x2A, self._split_window),
            ("var", 0x2B, self._set_window),
            ("var", 0x2D, self._erase_window),
            ("var", 0x2F, self._set_cursor),
            ("var", 0x34, self._input_stream),
        ):
            self.replace((table, index), handler)
        # show_status would print into the prose, and unbuffered text is wrapped at the margin.
        for slot in (("op0", 0x0C), ("var", 0x32)):
            self._slot(slot).value = ctypes.cast(self._lib.z_nop, c_void_p).value

    def _find_slot(self, slot: Slot) -> c_void_p:
        table, index = slot
        start = ctypes.addressof(c_void_p.in_dll(self._lib, f"{table}_opcodes"))
        return c_void_p.from_address(start + index * ctypes.sizeof(c_void_p))

    def handler(self, slot: Slot) -> Callable[[], None]:
        return Handler(self._slot(slot).value or 0)

    def replace(self, slot: Slot, function: Callable[[], None], *, searching: bool = True) -> None:
        """Unless `searching`, a search keeps the handler that was there."""
        if not searching:
            self._search_handlers.setdefault(slot, self._slot(slot).value)
        handler = Handler(function)
        self._handlers.append(handler)
        self._slot(slot).value = ctypes.cast(handler, c_void_p).value

    def _collect_before(self, handler: Callable[[], None]) -> None:
        self.collect()
        handler()

    def _halt(self, stop: Stop) -> None:
        self.stop = stop
        self._frotz.halted.value = 1

    def _use_file(self, stop: Stop) -> None:
        # With operands, the story wants a file of its own, and can go on without it.
        if not self.booting and not self._operand_count.value:
            self._halt(stop)
        elif self._version == 3:
            self._lib.branch(0)
        else:
            self._lib.store(0)

    def _input_stream(self) -> None:
        if self._operands[0] and not self.booting:
            self._halt(Stop.SCRIPT)

    def _print_unicode(self) -> None:
        point = self._operands[0] & 0xFFFF
        if self._frotz.to_memory.value or point < 128 or 0xD800 <= point < 0xE000:
            self._lib.z_print_unicode()
        else:
            self.collect()
            self.screen.write(chr(point), upper=self._frotz.window.value == 1)

    def _split_window(self) -> None:
        self.screen.keep_rows(max(self._operands[0], 0))
        self._lib.z_split_window()

    def _set_window(self) -> None:
        self.collect()
        self.screen.finish_drawing()
        self._lib.z_set_window()

    def _erase_window(self) -> None:
        self.collect()
        window = self._operands[0]
        if window != 0:
            self.screen.finish_drawing()
            self.screen.keep_rows(0)
        if window != 1:
            self.screen.clear_lower()
        self._lib.z_erase_window()

    def _set_cursor(self) -> None:
        if self._frotz.window.value == 1 and self._operands[0] >= 0:
            self.collect()
            self.screen.move_cursor(self._operands[0], max(self._operands[1], 0))
        self._lib.z_set_cursor()
