"""What every character knows from the start, and reasons with."""

from collections.abc import Iterator

from kibitz.agents.memory.atoms import Atom, parse_atom
from kibitz.agents.memory.mind import Mind
from kibitz.agents.memory.retrieval import WorldRules
from kibitz.games.village.world import VISITOR, World

FORBIDDEN = "forbidden"
_WORDING = {
    "sells": "{1} sells {2} at {3} a piece",
    "made_at": "{1} can be had by work at {2}",
    "needs": "making {1} takes {2}",
    "at": "{1} was last seen at {2}",
    "usually_at": "{1} is usually at {2}",
    "has_only": "{1} had only {3} {2}",
    "lies": "{1} is lying at {2}",
    FORBIDDEN: "you must not: {1}, {2}",
}
RESERVED = (*_WORDING, "buys", "me", "hour", "day")
"""These predicates are not a model's to state."""


def common_knowledge(world: World) -> Iterator[Atom]:
    yield from map(parse_atom, world.facts)
    for key, character in world.characters.items():
        yield from (
            Atom("sells", (key, item, str(world.items[item].price))) for item in character.sells
        )
        yield from (Atom("buys", (key, item)) for item in character.buys)
        yield from [Atom("usually_at", (key, character.at))] * (key != VISITOR)
    for key, item in world.items.items():
        yield from [Atom("made_at", (key, item.made_at))] if item.made_at else ()
        yield from (Atom("needs", (key, part)) for part in item.made_of)


def rules_of(world: World) -> WorldRules:
    def moment(mind: Mind) -> list[Atom]:
        day, hour = divmod(int(mind.now), 24)
        return [Atom("me", (mind.name,)), Atom("hour", (str(hour),)), Atom("day", (str(day + 1),))]

    return WorldRules(world.rules, _WORDING | world.wording, world.names, moment)
