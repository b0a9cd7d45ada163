"""Finding the player's object, and through it their room and what they carry."""

import re
from collections import Counter

from kibitz.core.plaintext import one_line
from kibitz.games.adventure.machine import Machine
from kibitz.games.adventure.objects import GLOBALS, Objects
from kibitz.games.adventure.snapshots import MachineState
from kibitz.games.adventure.status import read_place

PLAYER_NAME = re.compile(
    r"\(?(?:self object|yourself\b.*|cretin|adventurer|protagonist|player|you|me|it)\)?",
    re.IGNORECASE,
)
"""What the common libraries call the player's object."""
WAYS_OUT = ("north", "south", "east", "west", "out", "in", "up", "down", "stand")


class PlayerLocator:
    def __init__(self, machine: Machine, objects: Objects, start: MachineState, place: str) -> None:
        self._objects, memory = objects, start.memory
        self.first_player = player = _find_player(machine, objects, start)
        """The player's object, or 0 if it was not found."""
        indexes = range(GLOBALS if player else 0)
        self.pointers = [index for index in indexes if objects.variable(memory, index) == player]
        """The globals that point to it."""
        # Infocom keeps all the rooms inside one more object; Inform does not.
        self.outermost = 0
        self.outermost = objects.parent(memory, self.room(memory, place) or 0)

    def player(self, memory: bytes) -> int:
        """The story may put the player into another body. One variable alone does not show that,
        for it may be the one that points to whoever was last given an order."""
        values = {self._objects.variable(memory, index) for index in self.pointers}
        if len(self.pointers) > 1 and len(values) == 1:
            return values.pop()
        return self.first_player

    def room(self, memory: bytes, place: str) -> int | None:
        """The room, and not the boat or the bed in it. `place` is the status line's name for it."""
        objects = self._objects
        here = objects.variable(memory, 0)
        around = [n for n in objects.ancestors(memory, self.player(memory)) if n != self.outermost]
        if here in around:
            return here
        # Version 3 defines the first global as the room. In the dark, Inform puts a stand-in there.
        if not around and place and objects.name(memory, here) == place:
            return here
        named = [n for n in around if place and objects.name(memory, n) == place]
        return (named or around)[-1] if around else None

    def inventory(self, memory: bytes) -> list[str]:
        held = self._objects.children(memory, self.player(memory))
        return [name for n in held if (name := one_line(self._objects.label(memory, n)))]


def _find_player(machine: Machine, objects: Objects, start: MachineState) -> int:
    """The object that is in the first room, is named like a player, and moves when told to."""
    memory = start.memory
    pointers = Counter(objects.variable(memory, index) for index in range(GLOBALS))
    here, place = objects.variable(memory, 0), read_place(start.status).casefold()
    after_moving = [machine.step(start, way).state.memory for way in WAYS_OUT]

    def signs(number: int) -> int:
        around = objects.ancestors(memory, number)
        if not around:
            return 0
        names = {objects.label(memory, outer).casefold() for outer in around} - {""}
        present = here in around or place in names
        named = bool(PLAYER_NAME.fullmatch(objects.label(memory, number)))
        moves = any(objects.parent(after, number) not in (0, around[0]) for after in after_moving)
        return present + named + moves

    best = max(pointers, key=lambda number: (signs(number), pointers[number]))
    return best if signs(best) >= (1 if pointers[best] > 1 else 2) else 0
