"""The agent's map, plan and skills as plain data for the screen, read from a stored state."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.atlas import label
from kibitz.agents.adventure.scene import Scene
from kibitz.saves.state import State


@dataclass(frozen=True)
class Place:
    id: str
    name: str
    """Look-alikes are numbered: Forest, Forest 2."""
    exits: Mapping[str, str]
    """Each command that has led out, with the id of the room that it led to."""
    one_way: frozenset[str]
    """The exits for which the way back was tried, and led nowhere or elsewhere."""
    untried: tuple[str, ...]
    """Directions that the text names and that have not been tried."""
    blocked: tuple[str, ...]
    """Directions in which something stood in the way."""
    things: tuple[str, ...]
    """What was last seen lying here."""
    tries: Mapping[str, str]
    """Each command tried here: `worked`, `nothing`, `wall`, `blocked` or `killed`."""
    dark: bool
    visits: int


@dataclass(frozen=True)
class Chart:
    places: Mapping[str, Place]
    """In the order in which they were found."""
    here: str
    heading_for: str
    """The room that a walk is under way to, if one is."""
    puzzles: tuple[str, ...]
    goal: str
    steps: tuple[str, ...]
    steps_done: int
    """How many lie behind, played or passed over."""
    steps_played: tuple[int, ...]
    skills: tuple[str, ...]


def is_one_way(rooms: Mapping[str, Any], key: str, command: str) -> bool:
    there = rooms.get(rooms[key]["exits"][command], {})
    back, exits = reading.OPPOSITE.get(command), there.get("exits", {})
    return key not in exits.values() and (back in exits or back in there.get("tries", {}))


def chart_of(state: State) -> Chart:
    rooms, plan = state.get(("rooms",), {}), state.get(("plan",), {})
    return Chart(
        {key: _place(Scene(state), key) for key, room in rooms.items() if room.get("visits")},
        state.get(("scene", "room"), ""),
        state.get(("scene", "errand", "to"), ""),
        tuple(plan.get("puzzles", ())),
        plan.get("goal", ""),
        tuple(plan.get("steps", ())),
        plan.get("done", 0),
        tuple(plan.get("played", ())),
        tuple(skill["name"] for skill in state.get(("skills",), {}).values()),
    )


def _place(scene: Scene, key: str) -> Place:
    rooms = scene.atlas.rooms
    room = rooms[key]
    no_loot = (*room.get("absent", ()), *room.get("fixed", ()))
    things = (thing for thing, loose in scene.things_in(key).items() if loose)
    exits = {way: to for way, to in room.get("exits", {}).items() if to in rooms}
    tries = {command: record[0] for command, record in room.get("tries", {}).items()}
    tries |= dict.fromkeys(exits, "worked") | dict.fromkeys(room.get("fatal", ()), "killed")
    return Place(
        key,
        label(key, room),
        exits,
        frozenset(way for way in exits if is_one_way(rooms, key, way)),
        tuple(way for way in reading.exits_in(room.get("description", "")) if way not in tries),
        tuple(way for way in reading.COMPASS if tries.get(way) == "blocked"),
        tuple(each for each in things if each not in no_loot and reading.noun(each) not in no_loot),
        tries,
        room.get("dark", False),
        room["visits"],
    )
