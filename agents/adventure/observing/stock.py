"""Following what is picked up and put down."""

from kibitz.agents.adventure import answers, belongings, reading
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.scene import Scene
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation


class Stock:
    def __init__(self, scene: Scene, vocabulary: Vocabulary) -> None:
        self._scene = scene
        self._lore = scene.lore
        self._vocabulary = vocabulary

    def follow(self, lesson: Lesson, result: Observation) -> None:
        scene, command, before = self._scene, lesson.command, self._scene.carried
        carried, sure = belongings.after(before, command, result, self._vocabulary)
        head = answers.head(result.text)
        if answers.NOT_HELD.search(head) or answers.NOT_HERE.search(head):
            # The parser may not take the adjective by which the story lists a thing.
            for thing in (each for each in lesson.used[:1] if " " in each and each in command):
                if reading.noun(thing) in head or answers.NOT_HELD.search(head):
                    self._lore.note("plain_names", thing)
        plain = self._lore.get("plain_names", ())
        carried = list(dict.fromkeys(reading.noun(t) if t in plain else t for t in carried))
        was_unsure = scene.get("unsure")
        checked = command in ("inventory", "i") or "inventory" in result.state
        scene.set("unsure", not sure or (was_unsure and not checked))
        scene.set("carried", carried)
        lesson.taken = [t for t in carried if not any(reading.same_thing(t, b) for b in before)]
        for thing in before:
            if not scene.holds(thing):
                scene.put("left", thing, scene.room)
                scene.set("full", False)
        for thing in [each for each in scene.get("left", {}) if scene.holds(each)]:
            scene.put("left", thing, None)
        for room, mark in list(scene.get("marks", {}).items()):
            if scene.holds(mark):
                scene.put("marks", room, None)
        if command.startswith("drop ") and lesson.used and not scene.holds(lesson.used[0]):
            scene.put("shed", lesson.used[0], True)
            if scene.room not in scene.get("marks", {}):
                scene.put("marks", scene.room, reading.noun(lesson.used[0]))
        for alias in belongings.named_in(command, list(scene.things)) if lesson.taken else ():
            if reading.kind_of(command) == "take" and " from " not in command:
                scene.put("left", alias, "")  # It is held now, under another name.
        for thing in lesson.taken:
            if reading.noun(thing) not in self._lore.get("held", ()):
                self._lore.note("held", reading.noun(thing), keep=200)
                self._lore.discover()
