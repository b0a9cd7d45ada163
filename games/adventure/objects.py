"""The story's object tree and global variables, read from a copy of its memory."""

from functools import cache

from kibitz.games.adventure.story import LENGTH_UNITS, Story
from kibitz.games.adventure.zscii import Zscii

GLOBALS = 240
NAME_PROPERTY = 1
"""Where Inform keeps the dictionary words that name an object."""


class Objects:
    """Knows where things lie in one story's memory. Each method takes the memory to look at."""

    def __init__(self, story: Story) -> None:
        self._story = story
        self._zscii = Zscii(story)
        small = story.header.version == 3
        self.attribute_size = 4 if small else 6
        self.link_size = 1 if small else 2
        self.entry_size = self.attribute_size + 3 * self.link_size + 2
        self.start = story.header.objects + (62 if small else 126)
        self.count = self._count(255 if small else 65535)
        self.end = self.start + self.count * self.entry_size
        self.table = slice(self.start, self.end)
        self._globals = story.header.globals
        self._name = cache(lambda packed: " ".join(self._zscii.decode(packed).split()))
        self._string = cache(self._read_string)

    def variable(self, memory: bytes, index: int) -> int:
        """A global variable, as a signed number."""
        address = self._globals + 2 * index
        return int.from_bytes(memory[address : address + 2], signed=True)

    def parent(self, memory: bytes, number: int) -> int:
        return self._link(memory, number, 0)

    def ancestors(self, memory: bytes, number: int) -> list[int]:
        """Innermost first."""
        found: list[int] = []
        while (number := self.parent(memory, number)) and number not in found:
            found.append(number)
        return found

    def children(self, memory: bytes, number: int) -> list[int]:
        found: list[int] = []
        child = self._link(memory, number, 2)
        while child and child not in found:
            found.append(child)
            child = self._link(memory, child, 1)
        return found

    def name(self, memory: bytes, number: int) -> str:
        """The name that is stored with the object. Inform 7 stores none."""
        address = self._properties(memory, number)
        if not 0 < address < len(memory):
            return ""
        return self._name(memory[address + 1 : address + 1 + 2 * memory[address]])

    def label(self, memory: bytes, number: int) -> str:
        """Its stored name; or its printed name; or the words that the parser knows it by."""
        if (name := self.name(memory, number)) or self.link_size == 1:
            return name
        properties = self._read_properties(memory, number)
        words = self._dictionary_words(properties.get(NAME_PROPERTY, b""))
        # Which property holds the printed name varies. It is the string made of those words.
        for value in properties.values() if words else ():
            if len(value) == 2 and (text := self._string(int.from_bytes(value))):
                stems = {self._zscii.cut(word, 9) for word in text.lower().split()}
                if words[0] in stems and stems <= set(words):
                    return text
        return " ".join(words)

    def words(self, memory: bytes, number: int) -> list[str]:
        """What the parser knows it by, in a story made with Inform for version 4 or later."""
        if self.link_size == 1:
            return []
        return self._dictionary_words(self._read_properties(memory, number).get(NAME_PROPERTY, b""))

    def _read_string(self, packed_address: int) -> str:
        """The start of the string there, or nonsense if the number is no string's address."""
        address = packed_address * LENGTH_UNITS[self._story.header.version]
        return self._zscii.decode(self._story.code[address : address + 64])

    def _read_properties(self, memory: bytes, number: int) -> dict[int, bytes]:
        """For version 4 and later."""
        address = self._properties(memory, number)
        if not 0 < address < len(memory):
            return {}
        address += 1 + 2 * memory[address]
        properties = {}
        while address + 1 < len(memory) and (lead := memory[address]):
            size = (memory[address + 1] & 63 or 64) if lead & 128 else 1 + (lead >> 6)
            address += 2 if lead & 128 else 1
            properties[lead & 63] = memory[address : address + size]
            address += size
        return properties

    def _dictionary_words(self, addresses: bytes) -> list[str]:
        code, words = self._story.code, []
        for offset in range(0, len(addresses), 2):
            entry = int.from_bytes(addresses[offset : offset + 2])
            plural = int.from_bytes(code[entry + 6 : entry + 7]) & 4
            if entry > self._story.header.dictionary and not plural:
                words.append(self._zscii.decode(code[entry : entry + 6]))
        return words

    def _link(self, memory: bytes, number: int, which: int) -> int:
        if not 0 < number <= self.count:
            return 0
        address = self.start + (number - 1) * self.entry_size
        address += self.attribute_size + which * self.link_size
        link = int.from_bytes(memory[address : address + self.link_size])
        return link if link <= self.count else 0

    def _properties(self, memory: bytes, number: int) -> int:
        if not 0 < number <= self.count:
            return 0
        end = self.start + number * self.entry_size
        return int.from_bytes(memory[end - 2 : end])

    def _count(self, most: int) -> int:
        """Nothing records the count, but the entries stop where the first property table begins."""
        limit, count = self._story.header.dynamic_size, 0
        while count < most and (end := self.start + (count + 1) * self.entry_size) <= limit:
            count += 1
            if (properties := self._story.word(end - 2)) >= end:
                limit = min(limit, properties)
        return count
