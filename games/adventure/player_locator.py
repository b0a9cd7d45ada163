"""Who the player is, which room they are in, and what they carry."""

from kibitz.core.plaintext import one_line
from kibitz.games.adventure.calibration import Calibration
from kibitz.games.adventure.objects import Objects


class PlayerLocator:
    def __init__(self, objects: Objects, calibration: Calibration, first_place: str) -> None:
        self._objects = objects
        self._calibration = calibration
        # Infocom keeps all the rooms inside one more object; Inform does not.
        self.outermost = 0
        memory = calibration.start.memory
        self.outermost = objects.parent(memory, self.room(memory, first_place) or 0)

    def player(self, memory: bytes) -> int:
        """The story may put the player into another body. One variable alone does not show that,
        for it may be the one that points to whoever was last given an order."""
        variables = self._calibration.player_variables
        values = {self._objects.variable(memory, index) for index in variables}
        if len(variables) > 1 and len(values) == 1:
            return values.pop()
        return self._calibration.player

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
