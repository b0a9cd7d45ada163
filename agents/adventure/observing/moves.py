"""Following the player from room to room, and drawing the exits on the map."""

from kibitz.agents.adventure import answers, reading
from kibitz.agents.adventure.answers import Verdict
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.observing.locating import Locator, View, view_of
from kibitz.agents.adventure.scene import Scene
from kibitz.games.protocol import Observation


class Moves:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._atlas = scene.atlas
        self._lore = scene.lore
        self.locator = Locator(scene.state, scene.atlas)

    def follow(self, lesson: Lesson, view: View, result: Observation) -> None:
        scene, atlas, command = self._scene, self._atlas, lesson.command
        before, number, came = lesson.room, result.state.get("room"), scene.get("came")
        room = self.locator.locate(before, command, view, number)
        known = atlas.room(before).get("exits", {}).get(command)
        if known and known != room and came and not number and command in reading.OPPOSITE:
            stopped = room == before and not answers.WALL.search(answers.head(result.text))
            gated = command in atlas.room(before).get("gated", ()) or scene.dark or view.dark
            alike = room != before and atlas.room(room).get("name") == atlas.room(known).get("name")
            if not (stopped or gated or alike):
                lesson.room = self.locator.split(before, came)
                room = lesson.room if room == before else room
                before = lesson.room
        scene.set("room", room)
        self.locator.describe(room, command, view)
        if room == before:
            return
        self._count_visit(room)
        if came and (command in ("look", "l") or (scene.dark and lesson.used)):
            atlas.link(came[0], came[1], room)  # It was this room all along.
            return
        lesson.moved, lesson.verdict = True, Verdict.WORKED
        scene.set("lost", self.locator.guessed)
        if before and command:
            if known is None:
                atlas.put(before, "opened_by", command, scene.tries(before).done or None)
                if scene.tries(before).of(command):
                    atlas.note(before, "gated", command)
            atlas.link(before, command, room)
            scene.set("came", [before, command, known is None])

    def revive(self, result: Observation) -> None:
        """The story has brought the player back to life, somewhere."""
        scene, view = self._scene, view_of("", result)
        scene.set("room", self.locator.locate("", "", view, result.state.get("room")))
        self._count_visit(scene.room)
        self.locator.describe(scene.room, "", view)
        for key, value in (("revived", True), ("dark", False), ("came", None), ("lit", None)):
            scene.set(key, value)

    def _count_visit(self, room: str) -> None:
        visits = self._atlas.room(room).get("visits", 0)
        self._atlas.set(room, "visits", visits + 1)
        if not visits:
            self._lore.discover()
