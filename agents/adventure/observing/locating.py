"""Working out which room the player is in, when rooms share a name or even a description.

The evidence, strongest first: the interpreter's room number, with the `state` aid; a thing that
was dropped to mark a room; the description; where the exit has led before; the way back; and, in a
story that describes a room only on the first visit, whether it has just described this one.
"""

import re
import zlib
from dataclasses import dataclass
from typing import Any

from kibitz.agents.adventure import answers, reading
from kibitz.agents.adventure.atlas import Atlas
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Observation
from kibitz.saves.state import State

MOST_LOOK_ALIKES = 12
DESCRIPTION_LENGTH = 600
_DESCRIBING = re.compile(r"^(You are|You're|You stand|This|It is|It's|Here)\b(?! seems)")
_UNLIT = "Darkness"
"""What Inform calls any room that is dark."""
_BRIEF = ("lore", "brief")


@dataclass(frozen=True)
class View:
    """A story's answer, taken apart."""

    name: str
    titled: bool
    before: str
    """What came ahead of the room's name."""
    body: str
    passage: str
    """The line right under the name: the description, or on a return visit a thing."""
    dark: bool

    @property
    def describes(self) -> bool:
        return bool(_DESCRIBING.search(self.passage) or reading.exits_in(self.passage))

    @property
    def sign(self) -> int:
        return zlib.crc32(self.passage.encode("utf-8", "replace"))


def view_of(command: str, result: Observation) -> View:
    text, name = result.text, result.place
    if not name and (line := re.match(r"[A-Z][^\n.!?:]{2,40}(?=\n|$)", text)):
        name = line[0]
    pattern = rf"^\W*{re.escape(name)}\W*?([,(].{{0,60}})?$"
    titles = list(re.finditer(pattern, text, re.M | re.I)) if name else []
    dark = bool(answers.DARK.search(text)) or name == _UNLIT
    if titles:
        before, body = text[: titles[-1].start()], text[titles[-1].end() :]
        passage = body.removeprefix("\n").partition("\n")[0]
        return View(name, True, before, body, "" if dark else passage, dark)
    # Some stories name no room at all. Then a move that is not refused is taken to describe one.
    arrives = not command or command in ("look", "l") or command in reading.OPPOSITE
    described = arrives and not name and len(text) > 60 and not answers.WALL.search(text[:60])
    return View(name, described, "", text, text.partition("\n")[0] if described else "", dark)


class Locator:
    def __init__(self, state: State, atlas: Atlas) -> None:
        self._state = state
        self._atlas = atlas
        self.guessed = False
        """The last room was picked from several with its name, and a look would settle it."""

    @property
    def _is_brief(self) -> bool:
        return bool(self._state.get(_BRIEF)) and not self._state.get(("scene", "verbose"))

    def locate(self, before: str, command: str, view: View, number: int | None) -> str:
        """`before` is empty at the start of the story."""
        self.guessed = False
        if number:
            return self._by_number(before, command, view, number)
        same_name = bool(before) and self._atlas.room(before).get("name", before) == view.name
        if same_name and command in ("look", "l"):
            return self._look_again(before, view)
        if same_name and self._stayed(before, command, view):
            return before
        found = self._by_text(before, command, view)
        if self._atlas.room(before).get("name") == _UNLIT and reading.kind_of(command) != "move":
            return found or before  # A light has shown what room it is.
        return found or self._atlas.add(view.name, None)

    def _stayed(self, before: str, command: str, view: View) -> bool:
        if not view.titled:
            return not (
                view.dark and command in reading.OPPOSITE and not answers.refuses(view.body)
            )
        if not self._fits(before, view):
            return False
        return command not in reading.OPPOSITE or answers.refuses(view.before)

    def _by_number(self, before: str, command: str, view: View, number: int) -> str:
        rooms, key = self._atlas.rooms, f"#{number}"
        if key in rooms:
            return key
        if known := self._state.get(("lore", "numbers", key)):
            return str(known)
        # The aid may have been switched on after the room was mapped.
        taken = self._state.get(("lore", "numbers"), {}).values()
        for each in self._atlas.called(view.name):
            if not each.startswith("#") and each not in taken and self._fits(each, view):
                self._state.set(("lore", "numbers", key), each)
                return each
        return self._atlas.add(view.name, number)

    def _fits(self, key: str, view: View) -> bool:
        room = self._atlas.room(key)
        if not view.passage or not room.get("signs") or view.sign in room["signs"]:
            return True
        # A door in the description may have opened.
        old, new = room.get("description", ""), one_line(view.passage, DESCRIPTION_LENGTH)
        shared = next(
            (at for at, (a, b) in enumerate(zip(old, new + "\n", strict=False)) if a != b), len(old)
        )
        return shared >= 60 and shared > 0.6 * len(new) and _same_exits(old, new)

    def _by_text(self, before: str, command: str, view: View) -> str:
        """Nothing, if it is a room that the map does not have."""
        atlas, named = self._atlas, self._atlas.called(view.name)
        exact = [key for key in named if view.sign in atlas.room(key).get("signs", ())]
        alike = exact or [key for key in named if self._fits(key, view)]
        described = bool(view.passage and alike)
        if not alike and not self._state.get(("scene", "verbose")) and not view.describes:
            alike = [key for key in named if key in self._state.get(("scene", "seen"), {})]
        if not before:
            return alike[0] if alike else ""
        expected = atlas.room(before).get("exits", {}).get(command)
        if not alike and expected in named and atlas.room(before).get("alike", 1) == 1:
            return str(expected)  # Its description has changed.
        if not alike and [atlas.ways_back(before).get(command)] == named:
            old = atlas.room(named[0]).get("description", "")
            alike = named if old[:30] == view.passage[:30] else []
        marks = self._state.get(("scene", "marks"), {})
        listing = view.body.replace(view.passage, "") if described else view.body
        if marked := [key for key in alike if key in marks and _lists(listing, marks[key])]:
            return marked[0]
        may_be_new, in_maze = len(alike) < MOST_LOOK_ALIKES, before in alike
        if (in_maze or len(alike) > 1) and not view.dark:
            unmarked = [key for key in alike if key not in marks]
            alike = unmarked if unmarked or may_be_new else alike
        if expected in alike:
            return str(expected)
        if self._is_brief and not view.dark:
            # Described again, it is another room. Only named, it is one that has been seen.
            seen = self._state.get(("scene", "seen"), {})
            matching = [key for key in alike if (key not in seen) == described]
            another = described and may_be_new and (len(named) > 1 or before in named)
            alike = matching or ([] if another else alike)
        returning = self._leading_back(before, command, alike)
        # In a maze the way back is weak evidence: its passages seldom run both ways.
        if returning and not (in_maze and len(alike) > 2):
            return returning
        if view.name == _UNLIT or (in_maze and described and may_be_new):
            return ""
        return self._likeliest(before, command, view, alike)

    def _leading_back(self, before: str, command: str, alike: list[str]) -> str:
        back = reading.OPPOSITE.get(command)
        exits = ((key, self._atlas.room(key).get("exits", {})) for key in alike if key != before)
        return next((key for key, ways in exits if ways.get(back) == before), "")

    def _likeliest(self, before: str, command: str, view: View, alike: list[str]) -> str:
        atlas, back = self._atlas, reading.OPPOSITE.get(command)
        others = [key for key in alike if key != before]
        descriptions = {atlas.room(key).get("description") for key in alike}
        self.guessed = not view.describes and not view.dark and len(descriptions) > 1
        if self.guessed:
            self._state.set(("lore", "muddled"), True)
        others.sort(key=lambda key: back in atlas.room(key).get("exits", {}))
        return (others or alike or [""])[0]

    def _look_again(self, before: str, view: View) -> str:
        lost = self._state.get(("scene", "lost"))
        self._state.delete(("scene", "lost"))
        if self._fits(before, view):
            return before
        fitting = (key for key in self._atlas.called(view.name) if self._fits(key, view))
        return next(fitting, "") or (self._atlas.add(view.name, None) if lost else before)

    def split(self, room: str, came: list[Any]) -> str:
        """An exit has belied the map, so the way in has led to a look-alike. Returns that.

        `came` is that way in: the room before, the command, and whether it was new to the map.
        """
        atlas, known = self._atlas, self._atlas.room(room)
        if not any(came[2:]) and len(atlas.called(known.get("name", room))) == 1:
            return room
        entries = sum(
            list(each.get("exits", {}).values()).count(room) for each in atlas.rooms.values()
        )
        if entries < 2 or room in self._state.get(("scene", "marks"), {}):
            return room
        twins = self.look_alikes(room)
        if len(twins) >= MOST_LOOK_ALIKES:
            return room
        twin = atlas.add(known.get("name", ""), None)
        for field in ("description", "signs", "things"):
            if field in known:
                atlas.set(twin, field, known[field])
        atlas.set(twin, "visits", 1)
        atlas.link(came[0], came[1], twin)
        return twin

    def look_alikes(self, key: str) -> list[str]:
        """The rooms with this one's name and description, itself among them."""
        atlas, room = self._atlas, self._atlas.room(key)
        named = atlas.called(room.get("name", key))
        return [each for each in named if atlas.room(each).get("signs") == room.get("signs")]

    def describe(self, key: str, command: str, view: View) -> None:
        """Keep what the story has said of a room that the player is in."""
        atlas, room = self._atlas, self._atlas.room(key)
        if view.name and not view.dark and room.get("name") in (None, "", _UNLIT):
            atlas.set(key, "twin", len(atlas.called(view.name)) + 1)
            atlas.set(key, "name", view.name)
        if not view.titled or view.dark:
            return
        seen = self._state.get(("scene", "seen", key))
        if seen and not view.passage and room.get("signs"):
            self._state.set(_BRIEF, True)
        if view.passage and (not seen or command in ("look", "l")):
            atlas.note(key, "signs", view.sign, keep=4)
            if not room.get("description") and len(alike := self.look_alikes(key)) > 1:
                atlas.set(key, "alike", len(alike))
        if not room.get("description") or command in ("look", "l"):
            atlas.set(key, "description", one_line(view.body, DESCRIPTION_LENGTH))
        self._state.set(("scene", "seen", key), 1)


def _same_exits(old: str, new: str) -> bool:
    return reading.exits_in(old[: len(new) + 20])[:3] == reading.exits_in(new)[:3]


def _lists(text: str, noun: str) -> bool:
    return bool(re.search(rf"\b(an?|the|some)( [\w'-]+){{0,4}} {re.escape(noun)}\b", text, re.I))
