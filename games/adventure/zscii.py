"""The Z-machine's packed text: three 5-bit characters to a word (Standard 1.1, section 3)."""

from kibitz.games.adventure.story import Story

ALPHABETS = (
    "abcdefghijklmnopqrstuvwxyz",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "\0\n0123456789.,!?_#'\"/\\-:()",
)
FIRST_EXTRA = 155
DEFAULT_EXTRAS = "äöüÄÖÜß»«ëïÿËÏáéíóúýÁÉÍÓÚÝàèìòùÀÈÌÒÙâêîôûÂÊÎÔÛåÅøØãñõÃÑÕæÆçÇþðÞÐ£œŒ¡¿"
ESCAPE = 6


class Zscii:
    """One story's alphabets and abbreviations."""

    def __init__(self, story: Story) -> None:
        self._story = story
        self.extras = self._read_extras()
        """The characters from ZSCII 155 on."""
        self._alphabets = self._read_alphabets()

    def decode(self, packed: bytes, *, abbreviations: bool = True) -> str:
        codes = iter(_unpack(packed))
        text, shift = [], 0
        for code in codes:
            alphabet, shift = shift, 0
            if code == 0:
                text.append(" ")
            elif code <= 3:
                index = next(codes, None)
                if index is not None and abbreviations:
                    text.append(self._abbreviation(32 * (code - 1) + index))
            elif code <= 5:
                shift = code - 3
            elif alphabet == 2 and code == ESCAPE:
                high, low = next(codes, None), next(codes, None)
                if high is not None and low is not None:
                    text.append(self._character(high << 5 | low))
            else:
                text.append(self._alphabets[alphabet][code - 6])
        return "".join(text)

    def cut(self, word: str, width: int) -> str:
        """As much of a word as fits in `width` Z-characters, where a digit or hyphen takes two."""
        for index, character in enumerate(word):
            width -= self._width(character)
            if width < 0:
                return word[:index]
        return word

    def _width(self, character: str) -> int:
        if character in self._alphabets[0]:
            return 1
        return 2 if character in self._alphabets[1] + self._alphabets[2] else 4

    def _character(self, code: int) -> str:
        if 32 <= code < 127:
            return chr(code)
        return self.extras[code - FIRST_EXTRA] if 0 <= code - FIRST_EXTRA < len(self.extras) else ""

    def _abbreviation(self, index: int) -> str:
        address = 2 * self._story.word(self._story.header.abbreviations + 2 * index)
        return self.decode(self._story.code[address : address + 128], abbreviations=False)

    def _read_extras(self) -> str:
        story = self._story
        extension = story.header.extension
        table = story.word(extension + 6) if extension and story.word(extension) >= 3 else 0
        if not 0 < table < len(story.code):
            return DEFAULT_EXTRAS
        points = (story.word(table + 1 + 2 * index) for index in range(story.code[table]))
        return "".join("?" if 0xD800 <= point < 0xE000 else chr(point) for point in points)

    def _read_alphabets(self) -> tuple[str, ...]:
        address = self._story.header.alphabet
        table = self._story.code[address : address + 78]
        if not address or len(table) < 78:
            return ALPHABETS
        letters = "".join(self._character(code) or "?" for code in table)
        return letters[:26], letters[26:52], ALPHABETS[2][:2] + letters[54:]


def _unpack(packed: bytes) -> list[int]:
    codes: list[int] = []
    for offset in range(0, len(packed) - 1, 2):
        word = packed[offset] << 8 | packed[offset + 1]
        codes += (word >> 10 & 31, word >> 5 & 31, word & 31)
        if word & 0x8000:
            break
    return codes
