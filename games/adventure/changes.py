"""Whether a turn changed the world: where its objects are, and their attributes."""

from collections import Counter
from collections.abc import Iterator

from kibitz.games.adventure.machine import Machine
from kibitz.games.adventure.objects import Objects
from kibitz.games.adventure.snapshots import MachineState

IDLE_COMMANDS = ("inventory", "look", "examine me", "examine all", "wait", "inventory", "look")
SHORT_WALK = ("look", "take all", "north", "east", "take all", "south", "west", "out", "drop all")
SCRATCH_OBJECTS = 3
"""An attribute that idling flips on this many objects is the library's scratch space."""


class Changes:
    """Compares two memories, leaving out what goes on whatever the player does."""

    def __init__(
        self, machine: Machine, objects: Objects, start: MachineState, known: bool
    ) -> None:
        self._objects = objects
        self._puzzle_addresses = machine.puzzle_addresses if known else []
        self._entry_bits = 8 * objects.entry_size
        self._attribute_bits = 8 * objects.attribute_size
        # An entry's sibling and child links only follow from other objects' parents.
        counted = objects.attribute_size + objects.link_size
        self.mask = self.on_every_object((1 << 8 * counted) - 1)
        """The bits that count, of the object table read as one little-endian number."""
        self.mask &= ~self._noise(machine, start)

    def between(self, before: bytes, after: bytes, room: int | None) -> bool:
        """Things that move about outside the player's `room`, as wanderers do, do not count."""
        if any(before[at : at + 1] != after[at : at + 1] for at in self._puzzle_addresses):
            return True
        for number, bits in self._differences(before, after):
            moved = bits >> self._attribute_bits
            if room is None or not moved:
                return True
            if any(room in self._objects.ancestors(memory, number) for memory in (before, after)):
                return True
        return False

    def _differences(self, before: bytes, after: bytes) -> Iterator[tuple[int, int]]:
        """Each object that differs, with the bits of its entry that do."""
        old, new = before[self._objects.table], after[self._objects.table]
        if old == new:
            return
        bits = (int.from_bytes(old, "little") ^ int.from_bytes(new, "little")) & self.mask
        while bits:
            index = (bits.bit_length() - 1) // self._entry_bits
            entry = bits >> index * self._entry_bits
            yield index + 1, entry
            bits ^= entry << index * self._entry_bits

    def _noise(self, machine: Machine, start: MachineState) -> int:
        """The attribute bits that flip back and forth while the player idles."""
        flips = Counter(
            (number, attribute)
            for before, after in _idle_turns(machine, start)
            for number, bits in self._differences(before, after)
            for attribute in range(self._attribute_bits)
            if bits >> attribute & 1
        )
        flickering = [flip for flip, count in flips.items() if count > 1]
        noise = sum(1 << (n - 1) * self._entry_bits + attribute for n, attribute in flickering)
        spread = Counter(attribute for _, attribute in flips)
        for attribute in {attribute for _, attribute in flickering}:
            if spread[attribute] >= SCRATCH_OBJECTS:
                noise |= self.on_every_object(1 << attribute)
        return noise

    def on_every_object(self, bits: int) -> int:
        entry = bits.to_bytes(self._objects.entry_size, "little")
        return int.from_bytes(entry * self._objects.count, "little")


def _idle_turns(machine: Machine, state: MachineState) -> Iterator[tuple[bytes, bytes]]:
    """Memory before and after commands that should change nothing, tried along a short walk."""
    for move in SHORT_WALK:
        step = machine.step(state, move)
        if step.stop:
            continue
        state = idle = step.state
        for command in IDLE_COMMANDS:
            step = machine.step(idle, command)
            if step.stop:
                break
            yield idle.memory, step.state.memory
            idle = step.state
