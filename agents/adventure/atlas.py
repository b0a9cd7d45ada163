"""The map that is built from play: rooms, the exits between them, and the ways from here."""

import heapq
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from kibitz.agents.adventure import reading
from kibitz.saves.state import State

Room = Mapping[str, Any]
Toll = Callable[[str, str, str], float | None]
"""What it costs to leave a room by a command for another room. None: it cannot be done now."""

_ROOMS = "rooms"
_GUESSED = 0.6
"""The extra cost of a way back that has never been tried."""


class Way(NamedTuple):
    cost: float
    turns: int
    first: str
    """The command that starts it."""
    next_room: str


def label(key: str, room: Room) -> str:
    name = room.get("name") or ("" if key.startswith("#") else key) or "Unnamed place"
    return f"{name} {room['twin']}" if room.get("twin", 1) > 1 else str(name)


def spoken(name: str) -> str:
    """A room's name as it is typed after "go to"."""
    plain = "".join(c if c.isalnum() or c in "'-" else " " for c in name)
    return " ".join(word for word in plain.lower().split() if word not in ("the", "a", "an"))


class Graph:
    """The exits that can be taken at one moment."""

    def __init__(self, edges: Mapping[str, list[tuple[str, str, float]]]) -> None:
        self._edges = edges
        self._ways: dict[str, Mapping[str, Way]] = {}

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
            for command, to, toll in self._edges.get(room, ()):
                if to not in found:
                    begins = (first, next_room) if turns else (command, to)
                    heapq.heappush(queue, (cost + toll, turns + 1, *begins, to))
        return found

    def leading_to(self, goal: str) -> set[str]:
        sources: dict[str, list[str]] = {}
        for room, edges in self._edges.items():
            for _, to, _ in edges:
                sources.setdefault(to, []).append(room)
        found, stack = {goal}, [goal]
        while stack:
            fresh = [room for room in sources.get(stack.pop(), ()) if room not in found]
            found.update(fresh)
            stack += fresh
        return found


class Atlas:
    def __init__(self, state: State) -> None:
        self._state = state

    @property
    def rooms(self) -> Mapping[str, Room]:
        rooms: Mapping[str, Room] = self._state.get((_ROOMS,), {})
        return rooms

    def room(self, key: str) -> Room:
        return self.rooms.get(key, {})

    def label(self, key: str) -> str:
        return label(key, self.room(key))

    def called(self, name: str) -> list[str]:
        return [key for key, room in self.rooms.items() if room.get("name", key) == name]

    def meant_by(self, words: str) -> list[str]:
        """The rooms that a player's words could name: by their label, else by their bare name."""
        wanted, rooms = spoken(words), self.rooms.items()
        exact = [key for key, room in rooms if spoken(label(key, room)) == wanted]
        return exact or [key for key, room in rooms if spoken(room.get("name", "")) == wanted]

    def add(self, name: str, number: int | None) -> str:
        key = f"#{number}" if number else f"{name}/{len(self.rooms)}"
        self._state.set((_ROOMS, key), {"name": name, "twin": len(self.called(name)) + 1})
        return key

    def set(self, key: str, field: str, value: Any) -> None:
        self._state.set((_ROOMS, key, field), value)

    def put(self, key: str, field: str, entry: str, value: Any) -> None:
        """Set one entry of a room's table. None removes it."""
        if value is None:
            self._state.delete((_ROOMS, key, field, entry))
        else:
            self._state.set((_ROOMS, key, field, entry), value)

    def note(self, key: str, field: str, value: Any, keep: int = 20) -> None:
        if value not in self.room(key).get(field, ()):
            self._state.append((_ROOMS, key, field), value, keep)

    def ways_back(self, key: str) -> Mapping[str, str]:
        """The directions in which the known ways into a room should lead back."""
        ways: Mapping[str, str] = self.room(key).get("back", {})
        return ways

    def link(self, source: str, command: str, to: str) -> None:
        old, back = self.room(source).get("exits", {}).get(command), reading.OPPOSITE.get(command)
        self.put(source, "exits", command, to)
        if back and old and old != to and self.ways_back(old).get(back) == source:
            self.put(old, "back", back, None)
        if back and to != source:
            self.put(to, "back", back, source)

    def guessed_exits(self) -> Iterator[tuple[str, str, str]]:
        """Ways back that have not been tried: most passages run both ways."""
        for key, room in self.rooms.items():
            for way, to in room.get("back", {}).items():
                if way not in room.get("exits", ()) and way not in room.get("tries", ()):
                    yield key, way, to

    def graph(self, toll: Toll) -> Graph:
        edges: dict[str, list[tuple[str, str, float]]] = {}
        for key, room in self.rooms.items():
            for command, to in room.get("exits", {}).items():
                if to != key and (cost := toll(key, command, to)) is not None:
                    edges.setdefault(key, []).append((command, to, cost))
        for key, command, to in self.guessed_exits():
            if (cost := toll(key, command, to)) is not None:
                edges.setdefault(key, []).append((command, to, cost + _GUESSED))
        return Graph(edges)
