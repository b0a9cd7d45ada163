"""What there is to name at a spot: the objects around the player, and what the text mentions."""

import re
import zlib
from typing import NamedTuple

from kibitz.games.adventure.scout.spot import Spot
from kibitz.games.adventure.scout.walker import Walker

ABSENT = re.compile(
    rb"(?:can'?t|cannot|don't|do not) see|(?:isn't|is not|is no \w+|not) here|no such|too dark"
    rb"|refer to|not important|know the word|understood|understand|recognize|noun missing",
    re.IGNORECASE,
)
AMBIGUOUS = re.compile(rb"\b(?:which|who)\b[^.\n]*\bdo you mean", re.IGNORECASE)
MOST_SCENERY = 24
REPLY_START = 70


class Thing(NamedTuple):
    name: str
    number: int
    """0 for what only the text names."""
    held: bool


class Surroundings:
    def __init__(self, walker: Walker, spot: Spot) -> None:
        self._walker = walker
        self._spot = spot
        self._present: dict[str, bytes | None] = {}

    def things(self) -> list[Thing]:
        """All that may be at hand. Only `is_present` asks the parser."""
        walker, memory = self._walker, self._spot.position.memory
        world = walker.world
        player = world.player(memory)
        held = world.within(memory, player)
        things: dict[str, Thing] = {}
        for number in (*held, *world.within(memory, self._spot.room)):
            if number != player and (name := self._name(number)):
                things.setdefault(name, Thing(name, number, number in held))
        for lore in (walker.lore, walker.lesson):
            for name in lore.scenery.get(self._spot.room, ()):
                things.setdefault(name, Thing(name, 0, False))
        return list(things.values())

    def is_present(self, name: str) -> bool:
        return self._examine(name) is not None

    def read(self, description: bytes) -> None:
        """Note the scenery that a description names, and that the scenery's own descriptions do."""
        walker, room = self._walker, self._spot.room
        phrases = list(walker.outpost.phrases(description))
        seen, words = set(), set()
        things = self.things()
        for thing in things:
            words.update(thing.name.split())
            if not thing.held and (text := self._examine(thing.name)) is not None:
                seen.add(_sight(text))
                phrases += walker.outpost.phrases(text)
        count = len(walker.lore.scenery.get(room, ()))
        at_hand = {thing.number for thing in things}
        for phrase in phrases:
            if words.issuperset(phrase.split()) or count >= MOST_SCENERY:
                continue
            for name in dict.fromkeys((phrase, phrase.split()[-1])):
                if name not in words and (text := self._examine(name)) is not None:
                    words.update(phrase.split())
                    sight = _sight(text)
                    owner = walker.lore.sights.get(sight) or walker.lesson.sights.get(sight)
                    if sight not in seen and owner not in at_hand:
                        seen.add(sight)
                        count += 1
                        walker.lesson.scenery.setdefault(room, {})[name] = None
                        phrases += walker.outpost.phrases(text)
                    break

    def _examine(self, name: str) -> bytes | None:
        if name not in self._present:
            text = self._walker.stepper.step(self._spot.position, f"examine {name}")
            start = text.lstrip()[:REPLY_START].partition(b"\n")[0]
            absent = not text or ABSENT.search(start) or AMBIGUOUS.search(start)
            self._present[name] = None if absent else text
        return self._present[name]

    def _name(self, number: int) -> str:
        """The first way of naming an object that the parser takes. One out of sight has none."""
        walker = self._walker
        if name := walker.lore.names.get(number) or walker.lesson.names.get(number):
            return name
        for name in walker.outpost.namings(number):
            if (text := self._examine(name)) is not None:
                walker.lesson.sights[_sight(text)] = number
                walker.lesson.names[number] = name
                return name
        return ""


def _sight(description: bytes) -> int:
    return zlib.crc32(description.lstrip().partition(b"\n")[0])
