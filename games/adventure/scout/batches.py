"""Which batches of commands are worth their cost at a node. One that is done again costs more."""

from collections.abc import Sequence
from math import inf
from operator import itemgetter

from kibitz.games.adventure.scout.knowledge import BatchKey
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.rollout import Rollout
from kibitz.games.adventure.scout.surroundings import Thing

REPEAT_COST = 5
Batch = tuple[float, BatchKey, Sequence[str], tuple[Thing, ...]]
"""Its cost, its key, its patterns, and the things that fill them."""


def cost(rollout: Rollout, key: BatchKey, base: float, size: int) -> float:
    """Of a batch of so many commands. One job goes through a batch once at most."""
    if key in rollout.learned.batches or not size:
        return inf
    rounds = rollout.known.batches.get(key, 0) // size
    return base * (1 + REPEAT_COST * rounds * rounds)


def due(rollout: Rollout, node: Node, things: list[Thing], view: int, limit: float) -> list[Batch]:
    """Those that cost no more than `limit`, the cheapest first. `view` is how the room looks."""
    grammar, known, room = rollout.grammar, rollout.known, node.room
    states = [(t, t.number or t.name, engine.attributes(node.position, t.number)) for t in things]
    studied = len(known.studied) == len(grammar.verbs)
    odd_with_one = list(known.with_one) if studied and limit >= 8 else []
    odd_with_two = [*grammar.with_two_rarely, *known.with_two] if studied and limit >= 10 else []
    offers: list[Batch] = []

    def offer(base: float, key: BatchKey, patterns: Sequence[str], *named: Thing) -> None:
        if base <= limit and (price := cost(rollout, key, base, len(patterns))) <= limit:
            offers.append((price, key, patterns, named))

    found = list(known.verbs.values()) if len(known.words_tried) == len(grammar.unmarked) else []
    found_with_one = [f"{verb} {{a}}" for verb in found]
    offer(3 if things else 1, ("verbs", room, view), grammar.bare_verbs)
    offer(3, ("found", room, view), found)
    # Where objects have no names of their own, what looks like scenery may be one of them.
    nameless = not rollout.simulator.has_names
    about = [state for state in states if (state[0].number or nameless) and not state[0].held]
    for thing, which, looks in states:
        held = thing.held
        offer(1, ("one", which, looks, held if thing.number else room), grammar.with_one, thing)
        if limit >= 3:
            # Scenery of one name is mostly one thing, such as the sky, wherever it is seen.
            offer(3, ("rare", which, held), grammar.with_one_rarely, thing)
            offer(3, ("found", which, held), found_with_one, thing)
            offer(8, ("odd", which), odd_with_one, thing)
            offer(40 if held else 20, ("there", which, room), grammar.with_one_rarely, thing)
        if not held:
            continue
        offer(2, ("held", which, room), grammar.with_held, thing)
        for other, whom, their_looks in states if limit >= 4 else about:
            if other is not thing:
                base = 4 if other.held or not (other.number or nameless) else 2
                offer(base, ("two", which, whom, their_looks), grammar.with_two, thing, other)
                if odd_with_two:
                    offer(5 * base, ("odd", which, whom), odd_with_two, thing, other)
    return sorted(offers, key=itemgetter(0))
