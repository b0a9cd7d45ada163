"""Judging a command that went nowhere: did it work, and if not, what was in the way?"""

from kibitz.agents.adventure import answers, belongings, reading
from kibitz.agents.adventure.affordances import suits
from kibitz.agents.adventure.answers import ATTACKS, Verdict
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.observing.sights import Sights
from kibitz.agents.adventure.scene import Scene
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation

_FOR_GOOD = -1
"""Every bit set: no deed makes it worth another look."""


class Judge:
    def __init__(self, scene: Scene, vocabulary: Vocabulary, sights: Sights) -> None:
        self._scene = scene
        self._atlas = scene.atlas
        self._lore = scene.lore
        self._vocabulary = vocabulary
        self._sights = sights

    def judge(self, lesson: Lesson, result: Observation, found: list[str]) -> None:
        scene, command, text = self._scene, lesson.command, result.text
        kind, head = reading.kind_of(command), answers.head(text)
        stock = self._lore.is_stock(answers.shape(command, text))
        listed = answers.itemised(text, self._vocabulary) if kind == "take" else {}
        for thing, said in listed.items():
            self._atlas.note(scene.room, "real", reading.noun(thing))
            if not answers.TAKEN.search(said) and not answers.HANDS_FULL.search(said):
                self._atlas.note(scene.room, "fixed", reading.noun(thing))
        if kind == "take" and answers.HANDS_FULL.search(text):
            scene.set("full", True)
            self._lore.set("hands_fill_up", True)
        if command.startswith("examine ") and len(head) > 50 and "nothing" not in head:
            self._merge_names(command, head)
        if lesson.points > 0 and kind != "take" and "inventory" not in result.state:
            scene.set("unsure", True)
        if not answers.complaint(text):
            for thing in belongings.named_in(command, list(scene.things)):
                self._atlas.note(scene.room, "real", reading.noun(thing))
        if lesson.points > 0 or (lesson.taken and command not in ("inventory", "i")):
            lesson.verdict = Verdict.WORKED
        elif not listed and (complaint := answers.complaint(text)):
            lesson.verdict = complaint
            self._heed(lesson, text)
        elif command in reading.OPPOSITE:
            self._meet_obstacle(lesson, head, stock)
        elif kind == "take":
            worked = answers.TAKEN.search(text) and "inventory" not in result.state
            full = answers.HANDS_FULL.search(text)
            lesson.verdict = (
                Verdict.WORKED if worked else Verdict.BLOCKED if full else lesson.verdict
            )
        elif self._changed(lesson, result, found, stock):
            lesson.verdict = Verdict.WORKED
        elif answers.SHUT.search(head):
            for thing in belongings.named_in(command, list(scene.things))[-1:]:
                self._atlas.note(scene.room, "obstacles", thing)

    def _merge_names(self, command: str, description: str) -> None:
        """Two names with one description are one thing, and the first name will do."""
        scene, shape = self._scene, str(answers.shape("", description))
        for thing in belongings.named_in(command, list(scene.things))[:1]:
            first = self._atlas.room(scene.room).get("looks", {}).get(shape, thing)
            self._atlas.put(scene.room, "looks", shape, first)
            if first != thing:
                self._atlas.put(scene.room, "absent", thing, _FOR_GOOD)

    def _changed(self, lesson: Lesson, result: Observation, found: list[str], stock: bool) -> bool:
        text, kind = result.text, reading.kind_of(lesson.command)
        if kind == "look":
            return any(self._scene.things.get(thing) for thing in found)
        if kind == "wait" or answers.wants_more(text) or answers.TAKEN_ASIDE.match(text):
            return False
        if lesson.command.startswith(ATTACKS):
            if answers.NOT_HELD.search(answers.head(text).partition("\n")[0]):
                return False
            if self._scene.get("fight"):
                return answers.shape(lesson.command, text) != self._scene.get("shape") or bool(
                    answers.BLOWS.search(text)
                )
            if answers.BLOWS.search(text) or answers.SLAIN.search(text):
                return True
        if "changed" in result.state:
            return bool(result.state["changed"]) and not (stock and answers.refuses(text))
        if kind == "drop" or self._scene.tries(lesson.room).has_worked(lesson.command):
            return not answers.refuses(text)
        eventful = not stock and len(answers.head(text)) > 90 and not answers.refuses(text)
        return answers.sounds_done(text) or eventful

    def _heed(self, lesson: Lesson, text: str) -> None:
        """Learn from a complaint of the parser's."""
        scene = self._scene
        if word := answers.unknown_word(text):
            self._lore.note("unknown_words", word)
        named = belongings.named_in(lesson.command, list(scene.things))
        if lesson.verdict is Verdict.ABSENT and named:
            thing = next((each for each in named if reading.noun(each) in text), named[0])
            if thing in scene.get("left", {}) or reading.noun(thing) in self._lore.get("held", ()):
                scene.put("left", thing, "")
            else:
                self._atlas.put(scene.room, "absent", thing, scene.tries().done)
                if " " in thing:  # The parser may know it without the adjective.
                    self._sights.notice({reading.noun(thing): scene.things[thing]}, apart=True)

    def _meet_obstacle(self, lesson: Lesson, head: str, stock: bool) -> None:
        scene, atlas, way = self._scene, self._atlas, lesson.command
        room, words = atlas.room(scene.room), reading.words_of(head)
        named = belongings.named_in(" ".join([way, *words]), list(scene.things))
        named = [thing for thing in named if not suits(thing, "scenery")]
        shut = answers.SHUT.search(head)
        plain = answers.WALL.search(head) and not shut
        known = way in room.get("exits", ())
        blocked = shut or (not plain and bool(named or known or not stock))
        lesson.verdict = Verdict.BLOCKED if blocked else Verdict.WALL
        for thing in named if blocked else ():
            atlas.note(scene.room, "obstacles", thing)
            if shut and not scene.tries().spent.get(way):
                scene.tries().undo(f"open {thing}")
        if not answers.WALL.search(head) or "only" in words or "exits" in words:
            for other in reading.exits_in(head):
                if other != way:
                    atlas.note(scene.room, "hints", other)
