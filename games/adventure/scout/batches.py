"""Which batches of commands are worth their cost at a node. One that is done again costs more."""

from collections.abc import Sequence
from operator import itemgetter

from kibitz.games.adventure.scout.knowledge import BatchKey
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.rollout import Rollout
from kibitz.games.adventure.scout.surroundings import Thing

REPEAT_COST = 5
BATCH_SIZE = 60
Batch = tuple[float, BatchKey, Sequence[str], tuple[Thing, ...]]
"""Its cost, its key, its patterns, and the things that fill them."""


def cost(rollout: Rollout, key: BatchKey, base: float) -> float:
    if key in rollout.learned.batches:
        return float("inf")
    done = rollout.known.batches.get(key, 0)
    return base * (1 + REPEAT_COST * done * done)


def due(rollout: Rollout, node: Node, things: list[Thing], view: int, limit: float) -> list[Batch]:
    """Those that cost no more than `limit`, the cheapest first. `view` is how the room looks."""
    grammar, known, room = rollout.grammar, rollout.known, node.room
    attributes = rollout.world.attributes
    states = [(t.number or t.name, attributes(node.table, t.number)) for t in things]
    studied = len(known.studied) == len(grammar.verbs)
    odd_with_one = list(known.with_one)
    odd_with_two = [*grammar.with_two_rarely, *known.with_two]
    offers: list[Batch] = []

    def offer(base: float, key: BatchKey, patterns: Sequence[str], *named: Thing) -> None:
        for start in range(0, len(patterns) if base <= limit else 0, BATCH_SIZE):
            numbered = (*key, start)
            if (price := cost(rollout, numbered, base)) <= limit:
                offers.append((price, numbered, patterns[start : start + BATCH_SIZE], named))

    offer(3 if things else 1, ("verbs", room, view), grammar.bare_verbs)
    for thing, state in zip(things, states, strict=True):
        offer(1, ("one", *state, thing.held if thing.number else room), grammar.with_one, thing)
        # Scenery of one name is mostly one thing, such as the sky, wherever it is seen.
        offer(3, ("rare", state[0], thing.held), grammar.with_one_rarely, thing)
        if studied:
            offer(8, ("odd", state[0]), odd_with_one, thing)
        if not thing.held:
            offer(20, ("there", state[0], room), grammar.with_one_rarely, thing)
            continue
        offer(2, ("held", state[0], room), grammar.with_held, thing)
        offer(40, ("anywhere", state[0], room), grammar.with_one_rarely, thing)
        for other, other_state in zip(things, states, strict=True):
            base = 4 if other.held or not other.number else 2
            if other is not thing and base <= limit:
                offer(base, ("two", state[0], *other_state), grammar.with_two, thing, other)
                if studied:
                    offer(5 * base, ("odd", state[0], other_state[0]), odd_with_two, thing, other)
    return sorted(offers, key=itemgetter(0))
