"""What there is to name at a node: the objects around the player, and what the text mentions."""

import re
import zlib
from collections import Counter
from typing import NamedTuple

from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.rollout import Rollout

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
    def __init__(self, rollout: Rollout, node: Node) -> None:
        self._rollout = rollout
        self._node = node
        self._present: dict[str, bytes | None] = {}

    def things(self) -> list[Thing]:
        """All that may be at hand. Only `is_present` asks the parser."""
        rollout, memory = self._rollout, self._node.position
        player = engine.survey(memory)[3]
        held = engine.within(memory, player)
        things: dict[str, Thing] = {}
        for number in (*held, *engine.within(self._node.position, self._node.room)):
            if number != player and (name := self._name(number)):
                things.setdefault(name, Thing(name, number, number in held))
        for known in (rollout.known, rollout.learned):
            for name in known.scenery.get(self._node.room, ()):
                things.setdefault(name, Thing(name, 0, False))
        return list(things.values())

    def is_present(self, name: str) -> bool:
        return self._examine(name) is not None

    def read(self, description: bytes) -> None:
        """Note the scenery that a description names, and that the scenery's own descriptions do."""
        simulator, room = self._rollout.simulator, self._node.room
        known, learned = self._rollout.known, self._rollout.learned
        phrases = list(simulator.phrases(description))
        self._name_by_trial(description)
        seen, words = set(), set()
        things = self.things()
        for thing in things:
            words.update(thing.name.split())
            if not thing.held and (text := self._examine(thing.name)) is not None:
                seen.add(_checksum(text))
                phrases += simulator.phrases(text)
        count = len(known.scenery.get(room, ()))
        at_hand = {thing.number for thing in things}
        for phrase in phrases:
            if words.issuperset(phrase.split()) or count >= MOST_SCENERY:
                continue
            for name in dict.fromkeys((phrase, phrase.split()[-1])):
                if name not in words and (text := self._examine(name)) is not None:
                    words.update(phrase.split())
                    checksum = _checksum(text)
                    owner = known.descriptions.get(checksum) or learned.descriptions.get(checksum)
                    if checksum not in seen and owner not in at_hand:
                        seen.add(checksum)
                        count += 1
                        learned.scenery.setdefault(room, {})[name] = None
                        phrases += simulator.phrases(text)
                    break

    def _name_by_trial(self, description: bytes) -> None:
        """Name the objects that have no name in the story file, from what the story calls them.

        A parser notes in a variable which object a command was about, if only to know what "it" is.
        """
        rollout, node = self._rollout, self._node
        player, names_for = engine.survey(node.position)[3], rollout.simulator.names_for
        at_hand = engine.within(node.position, node.room)
        if not (
            nameless := [
                n for n in at_hand if n != player and not names_for(n) and not self._name(n)
            ]
        ):
            return
        phrases = rollout.simulator.phrases(description)
        if any(number in node.held for number in nameless):
            phrases = [
                *phrases,
                *rollout.simulator.phrases(engine.step(node.position, "inventory")),
            ]
        pointers = {}
        for phrase in dict.fromkeys(("me", *phrases[: MOST_SCENERY * 2])):
            self._present.pop(phrase, None)
            if (text := self._examine(phrase)) and _checksum(text) != _checksum(description):
                pointers[phrase] = Counter(rollout.simulator.globals.unpack_from(engine.save()))
        for number in nameless:
            ranked = sorted(pointers, key=lambda phrase: (-pointers[phrase][number], -len(phrase)))
            if len(ranked) > 1 and ranked[0] != "me" and self._is_about(number, ranked, pointers):
                rollout.learned.names[number] = name = ranked[0]
                rollout.learned.descriptions[_checksum(self._examine(name) or b"")] = number

    def _is_about(self, number: int, ranked: list[str], pointers: dict[str, Counter[int]]) -> bool:
        """The first phrase points to it more than does any that is described differently."""
        most, text = pointers[ranked[0]][number], self._examine(ranked[0])
        rivals = [pointers[phrase][number] for phrase in ranked if self._examine(phrase) != text]
        return bool(rivals) and most > max(rivals)

    def _examine(self, name: str) -> bytes | None:
        if name not in self._present:
            text = engine.step(self._node.position, f"examine {name}")
            start = text.lstrip()[:REPLY_START].partition(b"\n")[0]
            absent = not text or ABSENT.search(start) or AMBIGUOUS.search(start)
            self._present[name] = None if absent else text
        return self._present[name]

    def _name(self, number: int) -> str:
        """The first way of naming an object that the parser takes. One out of sight has none."""
        rollout = self._rollout
        if name := rollout.known.names.get(number) or rollout.learned.names.get(number):
            return name
        for name in rollout.simulator.names_for(number):
            if (text := self._examine(name)) is not None:
                rollout.learned.descriptions[_checksum(text)] = number
                rollout.learned.names[number] = name
                return name
        return ""


def _checksum(description: bytes) -> int:
    return zlib.crc32(description.lstrip().partition(b"\n")[0])
