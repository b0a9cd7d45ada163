"""Whether a turn changed the world: where its objects are, and their attributes."""

from collections.abc import Sequence

from kibitz.games.adventure.machine import Machine
from kibitz.games.adventure.moment import MachineState
from kibitz.games.adventure.objects import Objects

IDLE_COMMANDS = ("look", "inventory", "examine me", "score", "wait", "look", "wait", "wait")


class Changes:
    """Compares two memories, leaving out what changes while the player does nothing."""

    def __init__(
        self, machine: Machine, objects: Objects, start: MachineState, also: Sequence[int] = ()
    ) -> None:
        """`also` are addresses outside the object table that count."""
        self._objects = objects
        self._also = also
        self._entry_bits = 8 * objects.entry_size
        counted = objects.attribute_size + objects.link_size
        entry = (b"\xff" * counted).ljust(objects.entry_size, b"\0")
        self._mask = int.from_bytes(entry * objects.count, "little")
        self._mask &= ~self._noise(machine, start)

    def between(self, before: bytes, after: bytes) -> bool:
        if self._difference(before, after):
            return True
        return any(before[at : at + 1] != after[at : at + 1] for at in self._also)

    def _difference(self, before: bytes, after: bytes) -> int:
        table = slice(self._objects.start, self._objects.end)
        old, new = before[table], after[table]
        if old == new:
            return 0
        return (int.from_bytes(old, "little") ^ int.from_bytes(new, "little")) & self._mask

    def _noise(self, machine: Machine, state: MachineState) -> int:
        return 0
