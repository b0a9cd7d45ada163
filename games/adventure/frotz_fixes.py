"""Where Jericho's Frotz departs from the Z-Machine Standard 1.1, and the handlers that fix it."""

from collections.abc import Callable
from functools import cache

from kibitz.games.adventure.libfrotz import Frotz, view
from kibitz.games.adventure.opcode_hooks import PRINTING, OpcodeHooks
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.zscii import DEFAULT_EXTRAS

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
UNCHANGED = (*range(0xA0, 0xC0), *range(0xDF, 0xFF))
"""The bytes that Frotz reads as they are typed."""
CHANGED = (*range(0xC0, 0xDF), 0xFF)
"""It takes these for capitals, and the last for the end of input."""


class Charset:
    """Frotz holds a character in one byte, so each of the story's extra ones gets a stand-in."""

    def __init__(self, extras: str) -> None:
        self.default_meanings = dict(zip(map(ord, DEFAULT_EXTRAS), extras, strict=False))
        """What Frotz's bytes mean when it is given no table."""
        extras = extras[: len(UNCHANGED + CHANGED)]
        # Commands are sent in lower case, so it is the capitals that can do with any byte.
        capitals_last = sorted(dict.fromkeys(extras), key=str.isupper)
        self.codes = dict(zip(capitals_last, UNCHANGED + CHANGED, strict=False))
        self.table = bytes([len(extras)]) + b"".join(self.codes[c].to_bytes(2) for c in extras)
        """A Unicode translation table (Standard 1.1, section 3.8.5.2) of the stand-ins."""
        self.meanings = {code: character for character, code in self.codes.items()}

    def encode(self, line: str) -> bytes:
        if line.isascii():
            return line.encode()
        return bytes(ord(c) if c.isascii() else self.codes.get(c.lower(), ord("?")) for c in line)


def install_fixes(frotz: Frotz, hooks: OpcodeHooks, story: Story, charset: Charset) -> None:
    lib, operands, header, table = frotz.lib, frotz.operands, story.header, charset.table
    table_at = cache(lambda start: view(start, len(table)))

    def with_table(handler: Callable[[], None], address: int) -> Callable[[], None]:
        """Frotz looks for the table in the story's first 64 KB, where no room need be free. So
        for one instruction it lies over a part that the instruction does not use."""

        def handle() -> None:
            place = table_at(frotz.memory.value + address)
            kept, place[:], frotz.unicode_table.value = bytes(place), table, address
            handler()
            if frotz.to_memory.value:
                lib.flush_buffer()
            place[:], frotz.unicode_table.value = kept, 0

        return handle if address + len(table) <= len(story.code) else handler

    def check_unicode() -> None:
        character = chr(operands[0])
        readable = " " <= character <= "~" or character in charset.codes
        lib.store(CAN_PRINT * character.isprintable() | CAN_READ * readable)

    def send_stand_in() -> None:
        lib.print_char(charset.codes.get(chr(operands[0]), ord("?")))

    print_as_is = hooks.handler(PRINT_UNICODE)
    print_stand_in = with_table(send_stand_in, header.objects)

    def print_unicode() -> None:
        is_extra = operands[0] > 127 and frotz.to_memory.value
        (print_stand_in if is_extra else print_as_is)()

    hooks.replace(GET_PROP_LEN, lambda: lib.z_get_prop_len() if operands[0] else lib.store(0))
    hooks.replace(CHECK_UNICODE, check_unicode)
    hooks.replace(PRINT_UNICODE, print_unicode)
    for slot in TRANSLATING:
        # These two name objects, the second on the status line, from the first three globals.
        names = slot == PRINT_OBJ or (slot == READ and header.version == 3)
        address = header.globals + 6 if names else header.objects
        hooks.replace(slot, with_table(hooks.handler(slot), address), searching=False)
