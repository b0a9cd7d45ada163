"""Getting to a known room: which exits can be taken now, and what has to be done on the way."""

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.affordances import suits
from kibitz.agents.adventure.atlas import Graph
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.adventure.tries import HANDS

_ENOUGH = 3
"""Failures at an exit that has worked before. What stands in the way may pass."""
_LIGHTING = ("turn on {}", "light {}")


class Walker:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._kept: tuple[int, Graph] | None = None

    def graph(self, *, new_life: bool = False) -> Graph:
        """With `new_life`, as it would be after a restart, with whatever is needed in hand."""
        if new_life:
            return self._graph(new_life=True)
        revision = self._scene.state.revision
        if self._kept is None or self._kept[0] != revision:
            self._kept = revision, self._graph(new_life=False)
        return self._kept[1]

    def _graph(self, *, new_life: bool) -> Graph:
        scene, rooms = self._scene, self._scene.atlas.rooms
        spent = {} if new_life else scene.get("spent", {})
        can_see = bool(scene.lore.get("lights", ()) if new_life else scene.lights)
        dark_kills = scene.lore.get("deaths_in_the_dark", 0)

        def toll(key: str, command: str, to: str) -> float | None:
            room, there = rooms[key], rooms.get(to, {})
            cost = 1.0 + min(there.get("deaths", 0), 3) + 4 * (command in room.get("fatal", ()))
            if there.get("dark") and not can_see:
                if dark_kills:
                    return None
                cost += 4
            failed = spent.get(key, {}).get(command, 0)
            if failed or command in room.get("gated", ()):
                openers = self._openers(key, command)
                if failed >= _ENOUGH and not openers:
                    return None
                cost += len(openers) or 4 * failed
            return cost

        return scene.atlas.graph(toll)

    def step_to(self, goal: str) -> str:
        """The next command on the way, or nothing if there is no way."""
        scene = self._scene
        way = self.graph().ways_from(scene.room).get(goal)
        if way is None:
            return ""
        if fight := scene.get("fight"):
            return str(fight[0]) if self.can_do(scene.room, fight[0]) else ""
        dark = scene.dark or scene.atlas.room(way.next_room).get("dark")
        if dark and (lighting := self.lighting()):
            return lighting[0]
        gated = way.first in (*scene.atlas.room(scene.room).get("gated", ()), *scene.tries().spent)
        openers = self._openers(scene.room, way.first) if gated else []
        return openers[0] if openers else way.first

    def lighting(self) -> list[str]:
        """Ways to make a light that have not just failed, the proven ones first."""
        scene = self._scene
        if scene.get("lit"):
            return []
        known, spent = scene.lore.get("lights", {}), scene.tries(HANDS).spent
        proven = [known[noun] for thing in scene.lights if (noun := reading.noun(thing)) in known]
        usual = [each.format(thing) for thing in scene.lights for each in _LIGHTING]
        return [command for command in (*proven, *usual) if command not in spent]

    def tools_of(self, key: str, command: str) -> list[str]:
        """The nouns in a command that stand for things brought from elsewhere."""
        portable = self._scene.lore.get("held", ())
        _, *words = command.split()
        local = {reading.noun(each) for each in self._scene.atlas.room(key).get("things", ())}
        tool = words[-1] if "with" in words else ""
        return [word for word in words if word in portable and (word not in local or word == tool)]

    def can_do(self, key: str, command: str) -> bool:
        return all(map(self._scene.holds, self.tools_of(key, command)))

    def _openers(self, key: str, way: str) -> list[str]:
        """What had been done when this exit first let the player through, and is still to do."""
        tries = self._scene.tries(key)
        wanted = self._scene.atlas.room(key).get("opened_by", {}).get(way, 0)
        return [
            deed
            for deed in tries.named(wanted & ~tries.done)
            if deed not in tries.spent and self.can_do(key, deed)
        ]

    def tools(self) -> set[str]:
        """The nouns of things that have opened a way, and of a weapon if one is needed."""
        scene = self._scene
        found = set(scene.lore.get("lights", ()))
        if scene.lore.get("has_foes", False):
            found.update([n for n in scene.lore.get("held", ()) if suits(n, "weapon")][:1])
        for key, room in scene.atlas.rooms.items():
            for bits in room.get("opened_by", {}).values():
                for deed in scene.tries(key).named(bits):
                    found.update(self.tools_of(key, deed))
        return found
