"""Working out which room the player is in, when rooms share a name or even a description.

The evidence, strongest first: the interpreter's room number, with the `state` aid; a thing that
was dropped to mark a room; the description; where the exit has led before; the way back; and, in a
story that describes a room only on the first visit, whether it has just described this one.
"""

import re
import zlib
from dataclasses import dataclass
from os.path import commonprefix

from kibitz.agents.adventure.language import answers, prose
from kibitz.agents.adventure.world.scene import Arrival
from kibitz.agents.adventure.world.world import World
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Observation
from kibitz.saves.state import add_once

MOST_LOOK_ALIKES = 12
DESCRIPTION_LENGTH = 600
_DESCRIBING = re.compile(r"^(You are|You're|You stand|This|It is|It's|Here)\b(?! seems)")
_UNLIT = "Darkness"
"""What Inform calls any room that is dark."""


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
        return bool(_DESCRIBING.search(self.passage) or prose.exits_in(self.passage))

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
    arrives = not command or command in ("look", "l") or command in prose.OPPOSITE
    described = arrives and not name and len(text) > 60 and not answers.WALL.search(text[:60])
    return View(name, described, "", text, text.partition("\n")[0] if described else "", dark)


class Locator:
    def __init__(self, world: World) -> None:
        self._world, self._scene = world, world.scene
        self.guessed = False
        """The room was picked from several with its name, and a look would settle it."""

    def locate(self, before: str, command: str, view: View, number: int | None) -> str:
        """`before` is empty at the start of the story."""
        world = self._world
        if number:
            return self._by_number(view, number)
        same_name = bool(before) and world.name(before) == view.name
        if same_name and command in ("look", "l"):
            return self._look_again(before, view)
        if same_name and self._stayed(before, command, view):
            return before
        found = self._by_text(before, command, view)
        if world.room(before).name == _UNLIT and prose.kind_of(command) != "move":
            return found or before  # A light has shown what room it is.
        return found or world.add_room(view.name)

    def _stayed(self, before: str, command: str, view: View) -> bool:
        if not view.titled:
            is_told = view.dark and answers.DARK.search(view.body)
            return not (is_told and command in prose.OPPOSITE and not answers.refuses(view.body))
        if not self._fits(before, view):
            return False
        return command not in prose.OPPOSITE or answers.refuses(view.before)

    def _by_number(self, view: View, number: int) -> str:
        world, key, numbers = self._world, f"#{number}", self._world.story.numbers
        if key in world.rooms or key in numbers:
            return numbers.get(key, key)
        # The aid may have been switched on after the room was mapped.
        for each in world.called(view.name):
            if not each.startswith("#") and each not in numbers.values() and self._fits(each, view):
                numbers[key] = each
                return each
        return world.add_room(view.name, number)

    def _fits(self, key: str, view: View) -> bool:
        room = self._world.room(key)
        if not view.passage or not room.signs or view.sign in room.signs:
            return True
        # A door in the description may have opened.
        old, new = room.description, one_line(view.passage, DESCRIPTION_LENGTH)
        shared = len(commonprefix([old, new]))  # noqa: RUF071
        return shared >= 60 and shared > 0.6 * len(new) and _same_exits(old, new)

    def _by_text(self, before: str, command: str, view: View) -> str:
        """Nothing, if it is a room that the map does not have."""
        world, scene, named = self._world, self._scene, self._world.called(view.name)
        exact = [key for key in named if view.sign in world.rooms[key].signs]
        alike = exact or [key for key in named if self._fits(key, view)]
        described = bool(view.passage and alike)
        if not alike and not scene.verbose and not view.describes:
            alike = [key for key in named if key in scene.seen]
        if not before:
            return alike[0] if alike else ""
        source = world.room(before)
        expected = source.exits.get(command, "")
        if not alike and expected in named and source.alike == 1:
            return expected  # Its description has changed.
        if not alike and [source.back.get(command)] == named:
            alike = named if world.rooms[named[0]].description[:30] == view.passage[:30] else []
        marks = scene.marks
        listing = view.body.replace(view.passage, "") if described else view.body
        if marked := [key for key in alike if key in marks and _lists(listing, marks[key])]:
            return marked[0]
        may_be_new, in_maze = len(alike) < MOST_LOOK_ALIKES, before in alike
        if (in_maze or len(alike) > 1) and not view.dark:
            unmarked = [key for key in alike if key not in marks]
            alike = unmarked if unmarked or may_be_new else alike
        if expected in alike:
            return expected
        if world.story.brief and not scene.verbose and not view.dark:
            # Described again, it is another room. Only named, it is one that has been seen.
            matching = [key for key in alike if (key not in scene.seen) == described]
            another = described and may_be_new and (len(named) > 1 or before in named)
            alike = matching or ([] if another else alike)
        back, others = prose.OPPOSITE.get(command, ""), [key for key in alike if key != before]
        returning = [key for key in others if world.rooms[key].exits.get(back) == before]
        # In a maze the way back is weak evidence: its passages seldom run both ways.
        if returning and not (in_maze and len(alike) > 2):
            return returning[0]
        if view.name == _UNLIT or (in_maze and described and may_be_new):
            return ""
        descriptions = {world.rooms[key].description for key in alike}
        self.guessed = not view.describes and not view.dark and len(descriptions) > 1
        world.story.muddled |= self.guessed
        others.sort(key=lambda key: back in world.rooms[key].exits)
        return (others or alike or [""])[0]

    def _look_again(self, before: str, view: View) -> str:
        lost, self._scene.needs_a_look = self._scene.needs_a_look, False
        if self._fits(before, view):
            return before
        fitting = (key for key in self._world.called(view.name) if self._fits(key, view))
        return next(fitting, "") or (self._world.add_room(view.name) if lost else before)

    def split(self, key: str, came: Arrival) -> str:
        """An exit has belied the map, so the way in has led to a look-alike. Returns that."""
        world, room = self._world, self._world.room(key)
        if not came.is_new and len(world.called(world.name(key))) == 1:
            return key
        entries = sum(list(each.exits.values()).count(key) for each in world.rooms.values())
        if entries < 2 or key in self._scene.marks:
            return key
        if len(world.look_alikes(key)) >= MOST_LOOK_ALIKES:
            return key
        twin = world.rooms[made := world.add_room(room.name or "")]
        twin.description, twin.visits = room.description, 1
        twin.signs, twin.things = list(room.signs), dict(room.things)
        world.link(came.source, came.command, made)
        return made

    def describe(self, key: str, command: str, view: View) -> None:
        """Keep what the story has said of a room that the player is in."""
        world, room, looked = self._world, self._world.room(key), command in ("look", "l")
        if view.name and not view.dark and room.name in (None, "", _UNLIT):
            room.twin, room.name = len(world.called(view.name)) + 1, view.name
        if not view.titled or view.dark:
            return
        seen = key in self._scene.seen
        if seen and not view.passage and room.signs:
            world.story.brief = True
        if view.passage and (not seen or looked):
            add_once(room.signs, view.sign, 4)
            if not room.description:
                room.alike = len(world.look_alikes(key))
        if not room.description or looked:
            room.description = one_line(view.body, DESCRIPTION_LENGTH)
        self._scene.seen[key] = 1


def _same_exits(old: str, new: str) -> bool:
    return prose.exits_in(old[: len(new) + 20])[:3] == prose.exits_in(new)[:3]


def _lists(text: str, noun: str) -> bool:
    return bool(re.search(rf"\b(an?|the|some)( [\w'-]+){{0,4}} {re.escape(noun)}\b", text, re.I))
