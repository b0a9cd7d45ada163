"""The agent's map, plan and skills as plain data for the screen, read from a stored state."""

from collections.abc import Mapping
from dataclasses import dataclass

from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.world.world import World
from kibitz.agents.orders.commands import noun_of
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


def chart_of(state: State) -> Chart:
    world = state.model(World)
    plan, macro = world.plan, world.scene.macro
    return Chart(
        places_of(world),
        world.scene.room,
        macro.to if macro else "",
        tuple(plan.puzzles),
        plan.goal,
        tuple(plan.steps),
        plan.done,
        tuple(plan.played),
        tuple(skill.name for skill in world.skills.values()),
    )


def places_of(world: World) -> dict[str, Place]:
    return {key: _place(world, key) for key, room in world.rooms.items() if room.visits}


def _is_one_way(world: World, key: str, command: str) -> bool:
    there, back = world.rooms[world.rooms[key].exits[command]], prose.OPPOSITE.get(command)
    return key not in there.exits.values() and (back in there.exits or back in there.tries)


def _place(world: World, key: str) -> Place:
    room = world.rooms[key]
    no_loot = (*room.absent, *room.fixed)
    things = (thing for thing, loose in world.things_in(key).items() if loose)
    exits = {way: to for way, to in room.exits.items() if to in world.rooms}
    tries = {command: str(each.verdict) for command, each in room.tries.items()}
    tries |= dict.fromkeys(exits, "worked") | dict.fromkeys(room.fatal, "killed")
    return Place(
        key,
        world.label(key),
        exits,
        frozenset(way for way in exits if _is_one_way(world, key, way)),
        tuple(way for way in prose.exits_in(room.description) if way not in tries),
        tuple(way for way in prose.COMPASS if tries.get(way) == "blocked"),
        tuple(each for each in things if each not in no_loot and noun_of(each) not in no_loot),
        tries,
        room.dark,
        room.visits,
    )
