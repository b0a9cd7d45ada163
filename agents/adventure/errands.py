"""What one decision goes on to do over many turns: a walk, a skill, or a route of the scout's.

An errand is plain data in the state, so that it survives a pause and a resume:
`by` and `why`; then `commands`, to play as they stand, or `steps`, each a room and a command.
"""

from collections.abc import Mapping
from typing import Any

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.answers import Verdict
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.adventure.walking import Walker
from kibitz.agents.protocol import WALK

Errand = Mapping[str, Any]
_LONGEST = 80


def walk_to(scene: Scene, room: str) -> Errand:
    why = f"Walking to {scene.atlas.label(room)}."
    return {"by": WALK, "why": why, "to": room, "steps": [[room, ""]]}


class Errands:
    def __init__(self, scene: Scene, walker: Walker) -> None:
        self._scene = scene
        self._walker = walker

    @property
    def now(self) -> Errand | None:
        errand: Errand | None = self._scene.get("errand")
        return errand

    def begin(self, errand: Errand | None) -> None:
        self._scene.set("errand", errand and dict(errand))

    def next_command(self, errand: Errand) -> str | None:
        """None once it is over, or cannot go on."""
        scene, at = self._scene, self.position(errand)
        if "commands" in errand:
            return str(errand["commands"][at]) if at < len(errand["commands"]) else None
        if errand.get("turns", 0) >= _LONGEST or scene.get("asked") or scene.get("lost"):
            return None
        if fight := scene.get("fight"):
            return str(fight[0]) if self._walker.can_do(scene.room, fight[0]) else None
        if at == len(errand["steps"]):
            return None
        room, command = errand["steps"][at]
        if room != scene.room:
            return self._walker.step_to(room) or None
        return next(iter(self._walker.lighting()), None) if scene.dark else str(command)

    def is_complete(self, errand: Errand) -> bool:
        return self.position(errand) == len(errand.get("steps") or errand["commands"])

    def position(self, errand: Errand) -> int:
        """Past those that need no turn: arrivals, and deeds that are done already."""
        scene, at, steps = self._scene, errand.get("at", 0), errand.get("steps", ())
        while at < len(steps):
            room, command = steps[at]
            tries = scene.tries(room)
            is_last = at == len(steps) - 1
            if (is_last or command not in tries.named(tries.done)) and (
                command or room != scene.room
            ):
                break
            at += 1
        return int(at)

    def follow(self, errand: Errand, at: int, lesson: Lesson) -> Errand:
        """Take in a turn of the errand, which was at step `at`. Returns it as it now stands."""
        scene = self._scene
        if "commands" in errand:
            at += 1
        elif at < len(errand["steps"]):
            room, command = errand["steps"][at]
            at += (room, reading.normal(command)) == (lesson.room, lesson.command)
        turns = errand.get("turns", 0) + 1
        astray = "steps" in errand and (lesson.verdict is Verdict.KILLED or lesson.rut)
        errand = {**errand, "at": at, "turns": _LONGEST if astray else turns}
        scene.state.become(("scene", "errand"), errand)
        return errand
