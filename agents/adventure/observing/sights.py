"""Noticing the things in a room, and the commands that the story suggests."""

from kibitz.agents.adventure import answers, reading
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.observing.locating import View
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.adventure.tries import HANDS
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation

MOST_THINGS = 20


class Sights:
    def __init__(self, scene: Scene, vocabulary: Vocabulary) -> None:
        self._scene = scene
        self._atlas = scene.atlas
        self._vocabulary = vocabulary

    def look(self, lesson: Lesson, view: View, result: Observation) -> list[str]:
        """Returns the things that are new here."""
        scene, text = self._scene, result.text
        if answers.complaint(text) and not view.titled:
            return []
        for idea in answers.suggested(text, self._vocabulary):
            self._atlas.note(scene.room, "ideas", idea, keep=4)
        for idea in self._atlas.room(lesson.room).get("ideas", ()) if lesson.moved else ():
            if lesson.command in ("in", "enter") or lesson.command.startswith("enter "):
                self._atlas.note(scene.room, "ideas", idea, keep=4)
        if view.dark:
            return []
        if view.titled or lesson.moved:
            return self.notice(reading.things_in(view.body.lstrip("\n"), self._vocabulary))
        if listed := answers.itemised(text, self._vocabulary) if " all" in lesson.command else {}:
            real = (name for name, said in listed.items() if not answers.NOT_HERE.search(said))
            self.notice({name: False for name in real if not scene.holds(name)})
            return []
        kind = reading.kind_of(lesson.command)
        if lesson.command.startswith(("read", "inventory")) or lesson.command == "i":
            return []
        found = reading.things_in(answers.head(text) if kind == "move" else text, self._vocabulary)
        if kind == "move":
            return self.notice(found) if answers.SHUT.search(text) else []
        # Answers mention much in passing. Only what they list or reveal is likely to be here.
        sure = answers.sounds_done(text) or result.state.get("changed")
        if sure and lesson.used and scene.home_of(lesson.command) == HANDS:
            # What comes out of a held thing belongs to no room.
            for thing in (thing for thing in found if not scene.holds(thing)):
                if thing not in scene.things and not reading.same_thing(thing, lesson.used[0]):
                    scene.put("left", thing, scene.room)
            return []
        about = kind == "look" and not answers.refuses(text) and not lesson.used
        return self.notice({k: v or bool(sure) for k, v in found.items() if v or sure or about})

    def notice(self, found: dict[str, bool], *, apart: bool = False) -> list[str]:
        scene = self._scene
        known = self._atlas.room(scene.room).get("things", {})
        old = (*known, *scene.get("left", {}), *scene.carried)
        fresh = [
            thing
            for thing in found
            if thing not in old and (apart or not any(reading.same_thing(thing, o) for o in old))
        ]
        fresh.sort(key=lambda thing: not found[thing])
        fresh = fresh[: max(0, MOST_THINGS - len(known))]
        for thing in fresh:
            self._atlas.put(scene.room, "things", thing, found[thing])
        return fresh
