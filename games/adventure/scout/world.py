"""What the scout reads in a copy's memory: the room, the things at hand, and what has changed."""

import struct

from kibitz.games.adventure.objects import GLOBALS
from kibitz.games.adventure.scout.knowledge import Fact, Kind
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.turn_reader import TurnReader

MOST_DEPTH = 8
MOST_CHILDREN = 60


class World:
    """`Objects` and `PlayerLocator` again, for the inner loop: with tables in place of checks."""

    def __init__(self, story: Story, reader: TurnReader) -> None:
        self.objects = objects = reader.objects
        self.table = objects.table
        self.mask = reader.changes.mask
        self.flags = self.mask & reader.changes.on_every_object(256**objects.attribute_size - 1)
        """The bits of the table that are attributes."""
        self._locator = reader.locator
        self._player = reader.locator.first_player
        pointers = reader.locator.pointers
        self._pointer = story.header.globals + 2 * pointers[0] if len(pointers) > 1 else 0
        self._wide = objects.link_size == 2
        self._entry_bits = 8 * objects.entry_size
        self._attribute_bits = 8 * objects.attribute_size
        self._links = objects.start - objects.entry_size + objects.attribute_size
        self._size = objects.entry_size
        self._count = objects.count
        ends = range(objects.start + self._size, objects.end + 1, self._size)
        last = max((story.word(end - 2) for end in ends), default=objects.end)
        size = story.header.dynamic_size
        stretches = (
            (story.header.globals, min(story.header.globals + 2 * GLOBALS, size)),
            (objects.end, min(last + 32, size)),
        )
        # Comparing large blocks, then small pieces, finds the few bytes that differ quickly.
        self._blocks = [block for stretch in stretches for block in _split(*stretch, 512)]
        self._pieces = {block.start: _split(block.start, block.stop, 16) for block in self._blocks}

    def player(self, memory: bytes) -> int:
        if self._pointer and struct.unpack_from(">H", memory, self._pointer)[0] != self._player:
            return self._locator.player(memory)
        return self._player

    def parent(self, memory: bytes, number: int) -> int:
        if not 0 < number <= self._count:
            return 0
        at = self._links + number * self._size
        return memory[at] << 8 | memory[at + 1] if self._wide else memory[at]

    def room_of(self, memory: bytes, number: int) -> int:
        """The outermost thing around an object, or the object itself if it is nowhere."""
        outermost = self._locator.outermost
        for _ in range(MOST_DEPTH):
            parent = self.parent(memory, number)
            if not parent or parent == outermost:
                break
            number = parent
        return number

    def room(self, memory: bytes, player: int) -> int:
        room = self.room_of(memory, player)
        return room if room != player else self.objects.variable(memory, 0)

    def children(self, memory: bytes, number: int) -> list[int]:
        found: list[int] = []
        wide, links, size = self._wide, self._links, self._size
        sibling, link = (2, 4) if wide else (1, 2)
        while 0 < number <= self._count and len(found) < MOST_CHILDREN:
            if link == sibling:
                found.append(number)
            at = links + number * size + link
            number = memory[at] << 8 | memory[at + 1] if wide else memory[at]
            link = sibling
        return found

    def within(self, memory: bytes, number: int) -> list[int]:
        """Everything inside an object, however deep, the outermost first."""
        found = self.children(memory, number)
        for inner in found:
            if len(found) < 2 * MOST_CHILDREN:
                found += self.children(memory, inner)
        return found

    def attributes(self, table: int, number: int) -> int:
        if number <= 0:
            return 0
        return table >> (number - 1) * self._entry_bits & (1 << self._attribute_bits) - 1

    def changes(
        self, before: bytes, after: bytes, bits: int, room: int, player: int
    ) -> tuple[list[Fact], list[Fact]]:
        """What the differing `bits` of two object tables say: in the room, and elsewhere."""
        near: list[Fact] = []
        far: list[Fact] = []
        while bits:
            index = (bits.bit_length() - 1) // self._entry_bits
            entry = bits >> index * self._entry_bits
            bits ^= entry << index * self._entry_bits
            number = index + 1
            here = room in (self.room_of(after, number), self.room_of(before, number))
            facts = near if here else far
            if entry >> self._attribute_bits:
                facts.append(self._move(before, after, number, room, player))
                if facts[-1][0] in (Kind.HELD, Kind.DROPPED, Kind.PUT_AWAY):
                    # Libraries mark a thing as handled when it is first moved.
                    continue
            # The player's own attributes are mostly the library's notes.
            if number != player and (flipped := entry & (1 << self._attribute_bits) - 1):
                at = self.table.start + index * self._size
                now = int.from_bytes(after[at : at + self._attribute_bits // 8], "little")
                facts.append((Kind.ALTERED, number, flipped, now & flipped))
        return near, far

    def variables(self, before: bytes, after: bytes) -> list[int]:
        """The even addresses of the words, among globals and properties, that differ."""
        found: dict[int, None] = {}
        for part in self._blocks:
            if before[part] != after[part]:
                for small in self._pieces[part.start]:
                    if (old := before[small]) != (new := after[small]):
                        for at, byte in enumerate(old):
                            if byte != new[at]:
                                found[small.start + at & ~1] = None
        return list(found)

    def _move(self, before: bytes, after: bytes, number: int, room: int, player: int) -> Fact:
        parent = self.parent(after, number)
        if parent == player:
            return (Kind.HELD, number)
        was_held = self.parent(before, number) == player
        if parent == room:
            return (Kind.DROPPED if was_held else Kind.APPEARED, number)
        if parent and self.room_of(after, parent) == room:
            return (Kind.ENTERED if number == player else Kind.PUT_AWAY, number, parent)
        return (Kind.GONE, number)


def _split(start: int, end: int, size: int) -> list[slice]:
    return [slice(at, min(at + size, end)) for at in range(start, end, size)]
