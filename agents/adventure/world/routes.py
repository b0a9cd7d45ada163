"""Getting to a known room: which exits can be taken now, and what has to be done on the way."""

import heapq
from collections.abc import Callable, Mapping
from typing import NamedTuple

from kibitz.agents.adventure.language.affordances import suits
from kibitz.agents.adventure.world.tries import HANDS
from kibitz.agents.adventure.world.world import World
from kibitz.agents.orders.commands import noun_of

_GUESSED = 0.6
"""The extra cost of a way back that has never been tried: most passages run both ways."""
_ENOUGH = 3
"""Failures at an exit that has worked before. What stands in the way may pass."""
_LIGHTING = ("turn on {}", "light {}")


class Way(NamedTuple):
    cost: float
    turns: int
    first: str
    """The command that starts it."""
    next_room: str


class Graph:
    """The exits that can be taken at one moment."""

    def __init__(self, edges: Mapping[str, list[tuple[str, str, float]]]) -> None:
        self.edges = edges
        self._ways: dict[str, Mapping[str, Way]] = {}
        self._leading: dict[str, set[str]] = {}

    def ways_from(self, start: str) -> Mapping[str, Way]:
        """The cheapest way to each room that can be reached, the nearest first."""
        if start not in self._ways:
            self._ways[start] = self._search(start)
        return self._ways[start]

    def _search(self, start: str) -> dict[str, Way]:
        found: dict[str, Way] = {}
        queue = [(0.0, 0, "", start, start)]
        while queue:
            cost, turns, first, next_room, room = heapq.heappop(queue)
            if room in found:
                continue
            found[room] = Way(cost, turns, first, next_room)
            for command, to, step in self.edges.get(room, ()):
                if to not in found:
                    begins = (first, next_room) if turns else (command, to)
                    heapq.heappush(queue, (cost + step, turns + 1, *begins, to))
        return found

    def leading_to(self, goal: str) -> set[str]:
        if goal not in self._leading:
            self._leading[goal] = self._search_back(goal)
        return self._leading[goal]

    def _search_back(self, goal: str) -> set[str]:
        sources: dict[str, list[str]] = {}
        for room, edges in self.edges.items():
            for _, to, _ in edges:
                sources.setdefault(to, []).append(room)
        found, stack = {goal}, [goal]
        while stack:
            fresh = [room for room in sources.get(stack.pop(), ()) if room not in found]
            found.update(fresh)
            stack += fresh
        return found


class Router:
    def __init__(self, world: World) -> None:
        self._world = world
        self._cached: tuple[int, Graph] | None = None
        self.forbids: Callable[[str, str], bool] = lambda command, room: False
        """Whether a standing order does. Call `forget` when that changes."""
        self.has_bans: Callable[[], bool] = lambda: False
        """Whether any does. It spares asking about each command."""
        self._last: dict[bool, Graph] = {}

    def forget(self) -> None:
        self._cached = None

    @property
    def graph(self) -> Graph:
        clock = self._world.story.clock
        if self._cached is None or self._cached[0] != clock:
            self._cached = clock, self.build_graph(new_life=False)
        return self._cached[1]

    @property
    def ways(self) -> Mapping[str, Way]:
        return self.graph.ways_from(self._world.scene.room)

    def build_graph(self, *, new_life: bool) -> Graph:
        """With `new_life`, as it would be after a restart, with whatever is needed in hand."""
        world = self._world
        spent = {} if new_life else world.scene.spent
        can_see = bool(world.story.lights if new_life else world.lights)

        def cost_of(key: str, command: str, to: str) -> float | None:
            room, there = world.rooms[key], world.room(to)
            cost = 1.0 + min(there.deaths, 3) + 4 * (command in room.fatal)
            if there.dark and not can_see:
                if world.story.deaths_in_the_dark:
                    return None
                cost += 4
            failed = spent.get(key, {}).get(command, 0)
            if failed or command in room.gated:
                openers = self._openers(key, command)
                if failed >= _ENOUGH and not openers:
                    return None
                cost += len(openers) or 4 * failed
            return cost

        has_bans = self.has_bans()
        risky = {key for key, room in world.rooms.items() if room.deaths or room.dark}
        edges: dict[str, list[tuple[str, str, float]]] = {}
        for key, room in world.rooms.items():
            exits = [(way, to, 0.0) for way, to in room.exits.items() if to != key]
            for way, to in room.back.items():
                if way not in room.exits and way not in room.tries:
                    exits.append((way, to, _GUESSED))
            doubtful, edges[key] = (*room.fatal, *room.gated, *spent.get(key, ())), []
            for way, to, extra in exits:
                if has_bans and self.forbids(way, key):
                    continue
                cost = cost_of(key, way, to) if to in risky or way in doubtful else 1.0
                if cost is not None:
                    edges[key].append((way, to, cost + extra))
        # Most turns change no exit, and the last graph keeps the ways that it has found.
        if new_life not in self._last or self._last[new_life].edges != edges:
            self._last[new_life] = Graph(edges)
        return self._last[new_life]

    def step_to(self, goal: str) -> str:
        """The next command on the way, or nothing if there is no way."""
        world, scene = self._world, self._world.scene
        if (way := self.ways.get(goal)) is None:
            return ""
        if (scene.dark or world.room(way.next_room).dark) and (lighting := self.lighting()):
            return lighting[0]
        gated = way.first in (*world.here.gated, *world.tries().spent)
        openers = self._openers(scene.room, way.first) if gated else []
        return openers[0] if openers else way.first

    def lighting(self) -> list[str]:
        """Ways to make a light that have not just failed, the proven ones first."""
        world, known = self._world, self._world.story.lights
        if world.scene.lit:
            return []
        proven = [known[noun] for thing in world.lights if (noun := noun_of(thing)) in known]
        usual = [each.format(thing) for thing in world.lights for each in _LIGHTING]
        return [command for command in (*proven, *usual) if command not in world.tries(HANDS).spent]

    def tools_of(self, key: str, command: str) -> list[str]:
        """The nouns in a command that stand for things brought from elsewhere."""
        portable, words = self._world.story.held, command.split()[1:]
        tool, local = words[-1] if "with" in words else "", self._world.room(key).things
        brought = (word for word in words if word in portable)
        return [word for word in brought if word == tool or word not in map(noun_of, local)]

    def can_do(self, key: str, command: str) -> bool:
        return all(map(self._world.holds, self.tools_of(key, command)))

    def _openers(self, key: str, way: str) -> list[str]:
        """What had been done when this exit first let the player through, and is still to do."""
        tries = self._world.tries(key)
        return [
            deed
            for deed in tries.named(tries.room.opened_by.get(way, 0) & ~tries.done)
            if deed not in tries.spent and self.can_do(key, deed) and not self.forbids(deed, key)
        ]

    def tools(self) -> set[str]:
        """The nouns of things that have opened a way, and of a weapon if one is needed."""
        world, story = self._world, self._world.story
        found = set(story.lights)
        if story.has_foes:
            found.update([noun for noun in story.held if suits(noun, "weapon")][:1])
        for key, room in world.rooms.items():
            for bits in filter(None, room.opened_by.values()):
                for deed in world.tries(key).named(bits):
                    found.update(self.tools_of(key, deed))
        return found
