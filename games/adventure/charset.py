"""Getting a story's letters beyond ASCII through Frotz, which holds a character in one byte."""

from kibitz.games.adventure.zscii import DEFAULT_EXTRAS

UNCHANGED = (*range(0xA0, 0xC0), *range(0xDF, 0xFF))
"""The bytes that Frotz reads as they are typed."""
CHANGED = (*range(0xC0, 0xDF), 0xFF)
"""It takes these for capitals, and the last for the end of input."""


class Charset:
    """Gives each of the story's extra characters a byte to stand for it."""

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
