"""What there is to gain elsewhere: by a walk, a skill, a restart, or a return to an earlier turn.

Each is valued as finds per turn, the way there included, so that it compares with a command here.
"""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kibitz.agents.adventure.language.prose import spoken
from kibitz.agents.adventure.menu.ranking import Menu
from kibitz.agents.adventure.strategy import macros, skills
from kibitz.agents.adventure.strategy.archive import Archive
from kibitz.agents.adventure.world.routes import Router
from kibitz.agents.adventure.world.scene import Macro
from kibitz.agents.adventure.world.world import World
from kibitz.agents.protocol import Back, RunInfo

SURE = 2.0
"""The worth of points that are known to be there."""
_BEST_FEW = 5
_NO_WAY_BACK = 0.5
_RESTART_TURNS = 20
_HOPELESS = 250
_TRIFLE = 0.02
_RETURN_TURNS = 3
_OUTLOOK_LIFE = 40


Outlook = Mapping[str, list[float]]
"""The worths of the best few commands in each room."""


@dataclass(frozen=True)
class Goal:
    label: str
    """As the menu offers it."""
    worth: float
    why: str
    macro: Macro | None = None
    back: Back | None = None
    """With neither a macro nor this, the label is a command."""


@dataclass(frozen=True)
class Goals:
    world: World
    menu: Menu
    router: Router
    archive: Archive | None
    run: RunInfo

    def all(self, to_beat: float = 0.0) -> list[Goal]:
        """The best first. Those that cannot be worth more than `to_beat` may be left out."""
        near = self.router.graph.leading_to(self.world.scene.room)
        found = list(self._replays(near))
        if max([to_beat, *(each.worth for each in found)]) < 0.5:
            outlook = self._outlook()
            found += self._walks(outlook, near)
            found += self._restarts(outlook)
            found += self._returns(outlook)
        return sorted(found, key=lambda each: -each.worth)

    def _replays(self, near: set[str]) -> Iterator[Goal]:
        world, router, ways = self.world, self.router, self.router.ways
        ready = {key: s for key, s in skills.ready(world, router).items() if s.room in ways}
        this_side = any(skill.room in near for skill in ready.values())
        for key, skill in ready.items():
            turns = ways[skill.room].cost
            worth = SURE + 1 / (2 + turns) + (not skill.points)
            if skill.room not in near:
                if this_side:
                    continue
                # There is no way back, so it is best done last, and where it loses the least.
                beyond = router.graph.ways_from(skill.room)
                points = sum(s.points for s in skills.waiting(world).values() if s.room in beyond)
                worth = SURE if world.scene.score + points > world.story.best else 0.04
                worth *= 1 + points / 1000 + 0.0001 / (1 + turns)
            macro = skills.replay(key, skill)
            yield Goal(f"replay: {skill.name.lower()}", worth, macro.why, macro)

    def _outlook(self) -> Outlook:
        world, scene, story = self.world, self.world.scene, self.world.story
        held = repr((scene.carried, story.learned, scene.full)).encode()
        stamp = [zlib.crc32(held), story.clock // _OUTLOOK_LIFE]
        if scene.outlook_of != stamp:
            scene.outlook, scene.outlook_of = {}, stamp
        scene.outlook.pop(scene.room, None)
        others, weights = [key for key in world.rooms if key != scene.room], story.weights()
        for key in others:
            visits = world.rooms[key].visits
            if key not in scene.outlook or scene.outlook[key][0] != visits:
                best = self.menu.elsewhere(key, weights)[:_BEST_FEW]
                scene.outlook[key] = [visits, *(round(each.worth, 3) for each in best)]
        return {key: worths for key in others if (worths := scene.outlook[key][1:])}

    def _walks(self, outlook: Outlook, near: set[str]) -> Iterator[Goal]:
        world, ways = self.world, self.router.ways
        rates = {
            key: _rate(outlook[key], way.cost)
            * (1 if key in near else _NO_WAY_BACK)
            / 4 ** (world.scene.failed_walks.get(key, 0) + world.scene.repeats.get(key, 0))
            for key, way in ways.items()
            if key in outlook
        }
        for key in sorted(rates, key=lambda key: -rates[key])[:3]:
            name = world.label(key)
            why = f"There is more to try at {name}, {ways[key].turns} away."
            yield Goal(f"go to {spoken(name)}", rates[key], why, macros.walk_to(world, key))

    def _restarts(self, outlook: Outlook) -> Iterator[Goal]:
        world, story, ways = self.world, self.world.story, self.router.ways
        age = story.clock - world.scene.born
        if age < _RESTART_TURNS * (1 + story.idle_lives) or self.run.undo_limit.blocks_restart:
            return
        if (points := skills.total_points(world)) > max(
            story.best - story.first_score, story.aimed_at
        ):
            why = f"The skills add up to {points} points, more than any one life has had."
            yield Goal("restart", 0.06, why)
        if self.archive is not None:
            return  # It can go back for nothing.
        from_start = self.router.build_graph(new_life=True).ways_from(story.start)
        rates = [
            _rate(outlook[key], way.cost)
            for key, way in from_start.items()
            if key in outlook and key not in ways
        ]
        if best := sorted(rates, reverse=True)[:_BEST_FEW]:
            turns = _RESTART_TURNS + 2 * len(world.skills) + 4 * len(best)
            worth = max(sum(best) * 3 / turns / (1 + story.idle_lives), 0.006)
            yield Goal("restart", worth, "There is more to try in rooms that are cut off now.")
        elif story.clock - story.discovered_at > _HOPELESS < age:
            yield Goal("restart", 0.006, "Something may have been spoiled in this life.")

    def _returns(self, outlook: Outlook) -> Iterator[Goal]:
        if self.archive is None:
            return
        ways = self.router.ways
        rates = {
            key: _rate(outlook[key], _RETURN_TURNS) * share
            for key, share in self.archive.promising()
            if key in outlook and (key not in ways or ways[key].cost > _RETURN_TURNS)
        }
        if rates := {key: rate for key, rate in rates.items() if key not in ways or rate > _TRIFLE}:
            key = max(rates, key=lambda key: rates[key])
            back, name = Back(*self.archive.kept.turns[key].at, key), self.world.label(key)
            label = f"go back to turn {back.number} ({spoken(name)})"
            yield Goal(label, rates[key], f"There is more to try at {name}.", back=back)


def _rate(worths: list[float], turns: float) -> float:
    best = total = 0.0
    for count, worth in enumerate(worths, 1):
        total += worth
        best = max(best, total / (turns + count))
    return best
