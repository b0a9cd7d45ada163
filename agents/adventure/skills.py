"""Routes that scored, kept so that a new life can collect the same points.

A skill is a room and what to do in it. The way there comes from the map, so it gets shorter as the
map gets better. If it fails, its long form is tried: every deed since the points before it. If
that fails too, it is dropped. A *fetch* is the same thing for a tool that a skill or a way needs.
"""

from collections.abc import Mapping
from typing import Any

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.answers import Verdict
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.adventure.walking import Walker

Skill = Mapping[str, Any]
_SKILLS, _FETCHES = "skills", "fetches"
_LONGEST = 12
_MOST_DEATHS = 3


class Skills:
    def __init__(self, scene: Scene, walker: Walker) -> None:
        self._scene = scene
        self._state = scene.state
        self._walker = walker

    @property
    def all(self) -> Mapping[str, Skill]:
        found: Mapping[str, Skill] = self._state.get((_SKILLS,), {})
        return found

    def waiting(self) -> dict[str, Skill]:
        """Those not yet played in this life."""
        played = self._scene.get("played", {})
        return {key: skill for key, skill in self.all.items() if key not in played}

    def ready(self) -> dict[str, Skill]:
        """Those for which everything is in hand, and the fetches for what is not."""
        scene, walker = self._scene, self._walker
        found, needed = {}, walker.tools()
        for key, skill in self.waiting().items():
            tools = {t for room, each in skill["steps"] for t in walker.tools_of(room, each or "-")}
            needed |= tools
            if all(map(scene.holds, tools)):
                found[key] = skill
        played, left = scene.get("played", {}), {reading.noun(t) for t in scene.get("left", {})}
        for noun, fetch in self._state.get((_FETCHES,), {}).items():
            if noun in needed and not scene.holds(noun) and noun not in left and noun not in played:
                found[noun] = fetch
        return found

    def errand(self, key: str, skill: Skill) -> dict[str, Any]:
        steps = skill["long"] if skill.get("failures") else skill["steps"]
        return {"skill": key, "steps": steps, "to": skill["room"], "why": _why(skill)}

    def learn(self, lesson: Lesson, errand: Mapping[str, Any] | None) -> str:
        """`errand` is the one that the turn was part of. Returns news for the user, if any."""
        scene, command = self._scene, lesson.command
        if lesson.verdict is Verdict.KILLED:
            return self._died(errand.get("skill", "")) if errand else ""
        done = scene.tries(lesson.room).done
        deeds = [[lesson.room, deed] for deed in scene.tries(lesson.room).named(done)]
        deeds = [step for step in deeds if step[1] != command]
        for thing in lesson.taken if reading.kind_of(command) in ("take", "look", "use") else ():
            address = (_FETCHES, reading.noun(thing))
            if self._state.get(address) is None and command not in ("inventory", "i"):
                took = f"take {thing}" if reading.kind_of(command) == "take" else command
                steps = [*deeds, [lesson.room, took]]
                fetch = {"name": f"fetch the {thing}", "room": lesson.room, "points": 0}
                self._state.set(address, fetch | {"steps": steps})
        key = self._key(lesson)
        if lesson.points > 0 and command:
            return self._scored(key, lesson, deeds)
        if lesson.verdict is Verdict.WORKED and command in scene.tries(lesson.room).deeds:
            self._state.append(("scene", "deeds"), [lesson.room, command], keep=_LONGEST)
        return ""

    def _key(self, lesson: Lesson) -> str:
        scene = self._scene
        if lesson.moved:
            return f"{scene.room} "
        nouns = {reading.noun(thing) for thing in lesson.taken}
        for key, skill in self.waiting().items():
            if nouns & set(skill.get("taken", ())):
                return key
        return f"{lesson.room} {lesson.command}" + "".join(f" {noun}" for noun in sorted(nouns))

    def _scored(self, key: str, lesson: Lesson, deeds: list[list[str]]) -> str:
        scene, known = self._scene, self.all.get(key)
        earlier = list(scene.get("deeds", ()))
        scene.set("deeds", None)
        scene.put("played", key, 1)
        if known:
            self._state.delete((_SKILLS, key, "deaths"))
            return ""
        last = [[lesson.room, lesson.command]]
        place = scene.atlas.label(scene.room)
        what = f"reach {place}" if lesson.moved else f"{lesson.command} at {place}"
        skill = {
            "name": f"{what} ({lesson.points:+d})",
            "room": scene.room,
            "points": lesson.points,
            "steps": [[scene.room, ""]] if lesson.moved else deeds + last,
            "long": [step for step in deeds if step not in earlier] + earlier + last,
            "taken": [reading.noun(thing) for thing in lesson.taken],
        }
        self._state.set((_SKILLS, key), skill)
        return f"New skill: {skill['name']}."

    def ended(self, key: str, *, arrived: bool) -> str:
        """A replay is over. One that did not get to its end says nothing of the skill."""
        if key in self._scene.get("played", {}):
            return ""
        skill = self.all.get(key)
        if not arrived or skill is None:
            self._scene.put("played", key, 0)
            return ""
        if skill.get("failures"):
            return self._drop(key, "it no longer scores")
        self._state.set((_SKILLS, key, "failures"), 1)
        return ""

    def _died(self, key: str) -> str:
        if key not in self.all:
            return ""
        self._state.add((_SKILLS, key, "deaths"))
        return (
            self._drop(key, "it keeps killing") if self.all[key]["deaths"] >= _MOST_DEATHS else ""
        )

    def _drop(self, key: str, why: str) -> str:
        name = self.all[key]["name"]
        self._state.delete((_SKILLS, key))
        return f"Dropped the skill {name}: {why}."


def _why(skill: Skill) -> str:
    return f"Replaying what worked before: {skill['name']}."
