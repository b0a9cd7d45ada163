"""The parts of an adventurer that need no model, put together."""

from collections.abc import Iterator
from typing import cast

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.answers import Verdict
from kibitz.agents.adventure.archive import Archive
from kibitz.agents.adventure.errands import Errand, Errands
from kibitz.agents.adventure.menu import Menu, Option, ranked
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.observing.observer import Observer
from kibitz.agents.adventure.prospects import Prospects
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.adventure.skills import Skills
from kibitz.agents.adventure.urges import URGENT, urges
from kibitz.agents.adventure.walking import Walker
from kibitz.agents.protocol import Decision, Seat
from kibitz.games.adventure.game import Adventure
from kibitz.games.protocol import Observation
from kibitz.saves.turn import Remark

_SHUNNED = 0.1


class Wits:
    def __init__(self, seat: Seat, *, may_rewind: bool) -> None:
        vocabulary = cast(Adventure, seat.game).vocabulary
        scene = self.scene = Scene(seat.state)
        self.observer = Observer(scene, vocabulary)
        self.menu = Menu(scene, vocabulary)
        self.walker = Walker(scene)
        self.skills = Skills(scene, self.walker)
        self.errands = Errands(scene, self.walker)
        self.archive = Archive(scene, seat.course) if may_rewind else None
        self.prospects = Prospects(
            scene, self.menu, self.walker, self.skills, self.archive, seat.course
        )

    def options(self) -> list[Option]:
        """All that could be typed here, the best first."""
        scene = self.scene
        options = [*urges(scene, self.walker, self.observer.locator), *self.menu.here()]
        if shunned := scene.get("shun"):
            options = [each for each in options if each.command != shunned]
        if rut := scene.ruts.now:
            options = [
                each._replace(worth=each.worth * (_SHUNNED if each.worth < URGENT else 0.001))
                if _keeps_up(each, rut.kind, rut.shunned)
                else each
                for each in options
            ]
        return ranked(options)

    def learn(
        self, number: int, decision: Decision | None, result: Observation
    ) -> tuple[Lesson, list[Remark]]:
        scene, errands = self.scene, self.errands
        command, errand = (decision.action, decision.errand) if decision else ("", None)
        if decision and not errand and errands.now and errands.now["by"] == decision.by:
            errand = errands.now
        at = errands.position(errand) if errand else 0
        guess = self.menu.guess(reading.normal(command)) if scene.room else None
        if command in (scene.get("asked") or {}).get("choices", ()):
            scene.state.add(("scene", "answered", command))
        if result.restarted:
            self._end_life()
        lesson = self.observer.learn(command, result, guess)
        self._keep_count(number, lesson, result)
        news = [self.skills.learn(lesson, errand), *self._go_on(errand, at, lesson)]
        remarks = [Remark("skill", text) for text in news if text]
        if lesson.rut and not (errand and "commands" in errand):
            remarks.append(Remark("stuck", lesson.rut.why))
        if self.archive:
            self.archive.learn(number, lesson)
        return lesson, remarks

    def _end_life(self) -> None:
        scene, lore = self.scene, self.scene.lore
        known = len(scene.atlas.rooms) + len(self.skills.all)
        idle = known <= lore.get("known", 0)
        lore.set("known", known)
        lore.set("idle_lives", lore.get("idle_lives", 0) + 1 if idle else 0)
        lore.set("aimed_at", sum(skill["points"] for skill in self.skills.all.values()))

    def _keep_count(self, number: int, lesson: Lesson, result: Observation) -> None:
        scene, lore = self.scene, self.scene.lore
        if lesson.began:
            lore.set("first_score", result.score)
            scene.set("began", number)
        lore.set("best", max(result.score, lore.get("best", result.score)))
        parted = [thing for thing in lesson.used if not scene.holds(thing)]
        wasted = parted and not lesson.points and lesson.command.startswith(("put", "eat", "throw"))
        mishap = lesson.verdict is not Verdict.KILLED and (lesson.points < 0 or wasted)
        scene.set("lost_out", bool(mishap))
        scene.set("last", lesson.command if mishap or scene.get("died") else None)
        scene.set("shun", None)
        scene.set("came_back", lesson.moved and scene.atlas.room(scene.room)["visits"] > 1)

    def _go_on(self, errand: Errand | None, at: int, lesson: Lesson) -> Iterator[str]:
        errands = self.errands
        if errand is None:
            errands.begin(None)
            return
        errand = errands.follow(errand, at, lesson)
        if errands.next_command(errand) is None:
            yield self.end(errand)

    def end(self, errand: Errand) -> str:
        """Returns news for the user, if there is any."""
        arrived = self.errands.is_complete(errand)
        self.errands.begin(None)
        if "skill" in errand:
            return self.skills.ended(errand["skill"], arrived=arrived)
        if "to" in errand and not arrived:
            self.scene.state.add(("scene", "balked", errand["to"]))
        return ""


def _keeps_up(option: Option, rut: str, shunned: list[str]) -> bool:
    if rut == "deaf":
        return option.kind != "move"
    return option.command in shunned or (rut == "fixation" and shunned[0] in option.command.split())
