"""What there is to gain elsewhere: by a walk, a skill, a restart, or a return to an earlier turn.

Each is valued as finds per turn, the way there included, so that it compares with a command here.
"""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kibitz.agents.adventure.archive import Archive
from kibitz.agents.adventure.atlas import Graph, Way, spoken
from kibitz.agents.adventure.errands import Errand, walk_to
from kibitz.agents.adventure.menu import Menu
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.adventure.skills import Skills
from kibitz.agents.adventure.walking import Walker
from kibitz.agents.protocol import SKILL, Back, Course

SURE = 2.0
"""The worth of points that are known to be there."""
_BEST_FEW = 5
_NO_WAY_BACK = 0.5
_RESTART_TURNS = 20
_HOPELESS = 250
_TRIFLE = 0.02
_RETURN_TURNS = 3
_OUTLOOK_LIFE = 40


@dataclass(frozen=True)
class Prospect:
    label: str
    """As the menu offers it."""
    worth: float
    why: str
    errand: Errand | None = None
    back: Back | None = None
    """With neither an errand nor this, the label is a command."""


class Prospects:
    def __init__(
        self,
        scene: Scene,
        menu: Menu,
        walker: Walker,
        skills: Skills,
        archive: Archive | None,
        course: Course,
    ) -> None:
        self._course = course
        self._scene, self._menu, self._walker = scene, menu, walker
        self._skills, self._archive = skills, archive

    @property
    def may_restart(self) -> bool:
        return not self._course.stake.in_this_life

    def all(self, to_beat: float = 0.0) -> list[Prospect]:
        """The best first. Those that cannot be worth more than `to_beat` may be left out."""
        scene, graph = self._scene, self._walker.graph()
        ways, near = graph.ways_from(scene.room), graph.leading_to(scene.room)
        found = list(self._replays(graph, ways, near))
        if max([to_beat, *(each.worth for each in found)]) < 0.5:
            outlook = self._outlook()
            found += self._walks(outlook, ways, near)
            found += self._fresh_starts(outlook, ways)
            found += self._returns(outlook, graph, ways)
        return sorted(found, key=lambda each: -each.worth)

    def _replays(self, graph: Graph, ways: Mapping[str, Way], near: set[str]) -> Iterator[Prospect]:
        scene, skills = self._scene, self._skills
        ready = {key: skill for key, skill in skills.ready().items() if skill["room"] in ways}
        waiting, best = skills.waiting().values(), scene.lore.get("best", 0)
        this_side = any(skill["room"] in near for skill in ready.values())
        for key, skill in ready.items():
            turns = ways[skill["room"]].cost
            worth = SURE + 1 / (2 + turns) + (not skill["points"])
            if skill["room"] not in near:
                if this_side:
                    continue
                # There is no way back, so it is best done last, and where it loses the least.
                beyond = graph.ways_from(skill["room"])
                points = sum(each["points"] for each in waiting if each["room"] in beyond)
                worth = (SURE if scene.score + points > best else 0.04) * (
                    1 + points / 1000 + 0.0001 / (1 + turns)
                )
            errand = {"by": SKILL, **skills.errand(key, skill)}
            yield Prospect(f"replay: {skill['name'].lower()}", worth, errand["why"], errand)

    def _outlook(self) -> dict[str, list[float]]:
        """The worths of the best few commands in each room. They are dear, so they are kept."""
        scene, lore = self._scene, self._scene.lore
        held = repr((scene.carried, lore.get("learned", ()), scene.get("full"))).encode()
        stamp = [zlib.crc32(held), lore.clock // _OUTLOOK_LIFE]
        kept = scene.get("outlook", {}) if scene.get("outlook_of") == stamp else {}
        outlook, faith = {}, lore.faith()
        for key, room in scene.atlas.rooms.items():
            if key != scene.room:
                entry = kept.get(key)
                if entry is None or entry[0] != room.get("visits", 0):
                    best = self._menu.afar(key, faith)[:_BEST_FEW]
                    entry = [room.get("visits", 0), *(round(each.worth, 3) for each in best)]
                outlook[key] = entry
        for key in outlook.keys() | scene.get("outlook", {}).keys() if not kept else outlook:
            scene.put("outlook", key, outlook.get(key))
        scene.put("outlook", scene.room, None)
        scene.set("outlook_of", stamp)
        return {key: entry[1:] for key, entry in outlook.items() if entry[1:]}

    def _walks(
        self, outlook: Mapping[str, list[float]], ways: Mapping[str, Way], near: set[str]
    ) -> Iterator[Prospect]:
        scene, balked = self._scene, self._scene.get("balked", {})
        rates = {
            key: _rate(outlook[key], way.cost)
            * (1 if key in near else _NO_WAY_BACK)
            / 4 ** balked.get(key, 0)
            for key, way in ways.items()
            if key in outlook
        }
        for key in sorted(rates, key=lambda key: -rates[key])[:3]:
            name = scene.atlas.label(key)
            why = f"There is more to try at {name}, {ways[key].turns} away."
            yield Prospect(f"go to {spoken(name)}", rates[key], why, walk_to(scene, key))

    def _fresh_starts(
        self, outlook: Mapping[str, list[float]], ways: Mapping[str, Way]
    ) -> Iterator[Prospect]:
        scene, lore = self._scene, self._scene.lore
        age = lore.clock - scene.get("born", 0)
        if age < _RESTART_TURNS * (1 + lore.get("idle_lives", 0)) or not self.may_restart:
            return
        points = sum(skill["points"] for skill in self._skills.all.values())
        if points > max(lore.get("best", 0) - lore.get("first_score", 0), lore.get("aimed_at", 0)):
            why = f"The skills add up to {points} points, more than any one life has had."
            yield Prospect("restart", 0.06, why)
        if self._archive is not None:
            return  # It can go back for nothing.
        from_start = self._walker.graph(new_life=True).ways_from(lore.get("start", ""))
        rates = [
            _rate(outlook[key], way.cost)
            for key, way in from_start.items()
            if key in outlook and key not in ways
        ]
        if best := sorted(rates, reverse=True)[:_BEST_FEW]:
            turns = _RESTART_TURNS + 2 * len(self._skills.all) + 4 * len(best)
            worth = max(sum(best) * 3 / turns / (1 + lore.get("idle_lives", 0)), 0.006)
            yield Prospect("restart", worth, "There is more to try in rooms that are cut off now.")
        elif lore.clock - lore.get("discovered_at", 0) > _HOPELESS < age:
            yield Prospect("restart", 0.006, "Something may have been spoiled in this life.")

    def _returns(
        self, outlook: Mapping[str, list[float]], graph: Graph, ways: Mapping[str, Way]
    ) -> Iterator[Prospect]:
        if self._archive is None or not self._archive.may_return():
            return
        rates = {
            key: _rate(outlook[key], _RETURN_TURNS) * share
            for key, share in self._archive.promising()
            if key in outlook and (key not in ways or ways[key].cost > _RETURN_TURNS)
        }
        rates = {key: rate for key, rate in rates.items() if key not in ways or rate > _TRIFLE}
        if rates:
            key = max(rates, key=lambda key: rates[key])
            back, name = self._archive.back_to(key), self._scene.atlas.label(key)
            why = f"There is more to try at {name}."
            yield Prospect(
                f"go back to turn {back.number} ({spoken(name)})", rates[key], why, back=back
            )


def _rate(worths: list[float], turns: float) -> float:
    best = total = 0.0
    for count, worth in enumerate(worths, 1):
        total += worth
        best = max(best, total / (turns + count))
    return best
