"""Which batches of commands are worth their cost at a spot. One that is done again costs more."""

from collections.abc import Sequence
from operator import itemgetter

from kibitz.games.adventure.scout.lore import Chore
from kibitz.games.adventure.scout.spot import Spot
from kibitz.games.adventure.scout.things import Thing
from kibitz.games.adventure.scout.walker import Walker

REPEAT_COST = 5
BATCH = 60
Task = tuple[float, Chore, Sequence[str], tuple[Thing, ...]]


def cost(walker: Walker, chore: Chore, base: float) -> float:
    if chore in walker.lesson.chores:
        return float("inf")
    done = walker.lore.chores.get(chore, 0)
    return base * (1 + REPEAT_COST * done * done)


def due(walker: Walker, spot: Spot, things: list[Thing], view: int, limit: float) -> list[Task]:
    """Those that cost no more than `limit`, the cheapest first. `view` is how the room looks."""
    book, lore, room = walker.phrasebook, walker.lore, spot.room
    attributes = walker.world.attributes
    keys = [(t.number or t.name, attributes(spot.table, t.number)) for t in things]
    studied = len(lore.studied) == len(book.verbs)
    odd_ones, odd_twos = list(lore.with_one), [*book.with_two_rarely, *lore.with_two]
    tasks: list[Task] = []

    def offer(base: float, chore: Chore, patterns: Sequence[str], *named: Thing) -> None:
        for start in range(0, len(patterns) if base <= limit else 0, BATCH):
            batch = (*chore, start)
            if (price := cost(walker, batch, base)) <= limit:
                tasks.append((price, batch, patterns[start : start + BATCH], named))

    offer(3 if things else 1, ("verbs", room, view), book.bare_verbs)
    for thing, key in zip(things, keys, strict=True):
        offer(1, ("one", *key, thing.held if thing.number else room), book.with_one, thing)
        # Scenery of one name is mostly one thing, such as the sky, wherever it is seen.
        offer(3, ("rare", key[0], thing.held), book.with_one_rarely, thing)
        if studied:
            offer(8, ("odd", key[0]), odd_ones, thing)
        if not thing.held:
            offer(20, ("there", key[0], room), book.with_one_rarely, thing)
            continue
        offer(2, ("held", key[0], room), book.with_held, thing)
        offer(40, ("anywhere", key[0], room), book.with_one_rarely, thing)
        for other, other_key in zip(things, keys, strict=True):
            base = 4 if other.held or not other.number else 2
            if other is not thing and base <= limit:
                offer(base, ("two", key[0], *other_key), book.with_two, thing, other)
                if studied:
                    offer(5 * base, ("odd", key[0], other_key[0]), odd_twos, thing, other)
    return sorted(tasks, key=itemgetter(0))
