"""Where Jericho's Frotz departs from the Z-Machine Standard 1.1, and the handlers that fix it."""

import ctypes
from collections.abc import Callable
from ctypes import c_char

from kibitz.games.adventure.charset import Charset
from kibitz.games.adventure.libfrotz import Variables
from kibitz.games.adventure.opcode_hooks import PRINTING, OpcodeHooks
from kibitz.games.adventure.story import Story

GET_PROP_LEN, PRINT_OBJ, READ = ("op1", 0x04), ("op1", 0x0A), ("var", 0x24)
PRINT_UNICODE, CHECK_UNICODE = ("ext", 0x0B), ("ext", 0x0C)
TRANSLATING = (
    *PRINTING,
    PRINT_OBJ,
    READ,
    ("op1", 0x07),  # print_addr
    ("var", 0x36),  # read_char
    ("var", 0x3B),  # tokenise
    ("var", 0x3C),  # encode_text
    ("var", 0x3E),  # print_table
)
CAN_PRINT, CAN_READ = 1, 2


class FrotzFixes:
    def __init__(
        self, frotz: ctypes.CDLL, hooks: OpcodeHooks, story: Story, charset: Charset
    ) -> None:
        header, self._size = story.header, len(story.code)
        self._frotz, self._charset = frotz, charset
        self._variables = Variables(frotz)
        hooks.replace(GET_PROP_LEN, self._get_prop_len)
        hooks.replace(CHECK_UNICODE, self._check_unicode)
        self._print_unicode = hooks.handler(PRINT_UNICODE)
        self._print_stand_in = self._with_table(self._send_stand_in, header.objects)
        hooks.replace(PRINT_UNICODE, self._print_anywhere)
        for slot in TRANSLATING:
            # These two name objects, the second on the status line, from the first three globals.
            names = slot == PRINT_OBJ or (slot == READ and header.version == 3)
            address = header.globals + 6 if names else header.objects
            hooks.replace(slot, self._with_table(hooks.handler(slot), address), searching=False)

    def _with_table(self, handler: Callable[[], None], address: int) -> Callable[[], None]:
        """Frotz looks for the table in the story's first 64 KB, where no room need be free. So
        for one instruction it lies over a part that the instruction does not use."""
        table, variables = self._charset.table, self._variables
        if address + len(table) > self._size:
            return handler
        pointer, memory, to_memory = variables.unicode_table, variables.memory, variables.to_memory
        views: dict[int, memoryview] = {}

        def handle() -> None:
            start = (memory.value or 0) + address
            if start not in views:
                views[start] = memoryview((c_char * len(table)).from_address(start)).cast("B")
            view = views[start]
            kept, view[:], pointer.value = bytes(view), table, address
            handler()
            if to_memory.value:
                self._frotz.flush_buffer()
            view[:], pointer.value = kept, 0

        return handle

    def _get_prop_len(self) -> None:
        if self._variables.operands[0]:
            self._frotz.z_get_prop_len()
        else:
            self._frotz.store(0)

    def _check_unicode(self) -> None:
        character = chr(self._variables.operands[0])
        readable = " " <= character <= "~" or character in self._charset.codes
        self._frotz.store(CAN_PRINT * character.isprintable() | CAN_READ * readable)

    def _print_anywhere(self) -> None:
        is_extra = self._variables.operands[0] > 127 and self._variables.to_memory.value
        (self._print_stand_in if is_extra else self._print_unicode)()

    def _send_stand_in(self) -> None:
        character = chr(self._variables.operands[0])
        self._frotz.print_char(self._charset.codes.get(character, ord("?")))
