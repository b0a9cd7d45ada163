"""Pottering in one room: doing again what has worked there, and what nearly did."""

from kibitz.games.adventure.scout.errands import make_room
from kibitz.games.adventure.scout.hidden import look_deeper, watch
from kibitz.games.adventure.scout.lore import RARE, STOCK, Fact, Kind, Move, Trick
from kibitz.games.adventure.scout.spot import Spot
from kibitz.games.adventure.scout.walker import Walker

APPEAL = {
    Kind.POINTS: 1.0,
    Kind.HELD: 0.6,
    Kind.VARIABLE: 0.3,
    Kind.STOWED: 0.02,
    Kind.DROPPED: 0.01,
    Kind.ASKED: 0.05,
    Kind.GONE: 0.15,
}
"""The chance of trying a trick, by what it brings about."""
USUAL_APPEAL = 0.6
HINTS_PER_STOP = 6
MOST_REPEATS = 10


def retry_commands(walker: Walker, spot: Spot) -> Spot:
    lore, chance = walker.lore, walker.random.random
    at_hand = walker.world.within(spot.position.memory, spot.room)
    tricks: list[tuple[Fact, Trick]] = []
    hints: list[Trick] = []
    depots: dict[Trick, None] = {}
    for anchor in (spot.room, *at_hand):
        # What is carried would otherwise be fiddled with in every room.
        damping = 0.25 if anchor in spot.held else 1
        for fact, trick in lore.tricks.get(anchor, {}).items():
            if fact[0] == Kind.POINTS:
                tricks.append((fact, trick))
                depots.update(_likewise(walker, spot, fact, trick))
            elif chance() < APPEAL.get(fact[0], USUAL_APPEAL) * damping and (
                _is_forward(walker, fact) or chance() < 0.1
            ):
                tricks.append((fact, trick))
        if chance() < damping:
            known = lore.hints.get(anchor, {})
            hints += [hint for r, hint in known.items() if lore.replies.get(r, 0) <= RARE]
    walker.random.shuffle(hints)
    tricks += [((), hint) for hint in hints[:HINTS_PER_STOP]]
    walker.random.shuffle(tricks)
    # What wins points often needs something opened first.
    tricks.sort(key=lambda pair: pair[0][:1] == (Kind.POINTS,))
    tricks += [((Kind.POINTS,), trick) for trick in depots]
    room = spot.room
    for fact, trick in tricks:
        if spot.room == room and all(thing in at_hand for thing in trick.things):
            spot = _perform(walker, spot, fact, trick) or spot
    return spot


def _is_forward(walker: Walker, fact: Fact) -> bool:
    """Not a mere undoing, such as shutting what began shut."""
    outpost = walker.outpost
    if fact[0] == Kind.ALTERED:
        return outpost.world.attributes(outpost.first_table, fact[1]) & fact[2] != fact[3]
    return fact[0] != Kind.VARIABLE or not outpost.lore.is_noise(fact[1])


def _is_setback(walker: Walker, spot: Spot, after: Spot) -> bool:
    """Something is lost or undone, to no new end."""
    if after.novel or after.score > spot.score:
        return False
    lost = len(after.held) < len(spot.held) or (after.dark and not spot.dark)
    return lost or not _is_forward(walker, after.facts[0])


def _likewise(walker: Walker, spot: Spot, fact: Fact, trick: Trick) -> dict[Trick, None]:
    """Where putting one thing has won points, putting others may."""
    names = walker.lore.names
    if fact[2:3] != (Kind.STOWED,) or len(trick.things) != 2 or trick.things[0] not in names:
        return {}
    name, place = names[trick.things[0]], trick.things[1]
    return {
        Trick(trick.command.replace(name, names[thing], 1), (thing, place)): None
        for thing in spot.held
        if thing in names
    }


def _perform(walker: Walker, spot: Spot, fact: Fact, trick: Trick) -> Spot | None:
    kind = fact[0] if fact else None
    if kind == Kind.POINTS and fact[2:3] == (Kind.HELD,):
        kind, fact = Kind.HELD, fact[2:]
    if kind == Kind.HELD and fact[1] in spot.held:
        return None
    if kind == Kind.ALTERED and walker.is_true(spot, fact):
        return None
    repeats = MOST_REPEATS if trick.command.startswith(walker.phrasebook.repeated) else 1
    spot, last_reply, reached = walker.prepare(spot, trick.command), None, None
    for _ in range(repeats):
        after = walker.play(spot, *trick)
        if after is None or after.score < spot.score:
            break
        if after.over:
            walker.keep(after)
            break
        if kind == Kind.POINTS and after.score == spot.score and repeats == 1:
            return None
        reply = walker.outpost.reply(walker.printed)
        if kind == Kind.VARIABLE and not after.facts:
            watch(walker, after, fact[1])
        elif not after.facts and reply not in walker.lore.replies:
            walker.lesson.replies[reply] = 1
            look_deeper(walker, after, walker.play(spot, "look"), spot.room)
        if after.facts or after.score > spot.score:
            reached = walker.keep(after)
            if repeats == 1 and _is_setback(walker, spot, after) and walker.random.random() < 0.9:
                return None
            if after.novel and after.room == spot.room:
                walker.note_trick(after, spot.room)
            if after.room != spot.room or any(f[0] == Kind.GONE for f in after.facts):
                break
        elif kind == Kind.HELD and walker.random.random() < 0.5:
            move = Move(trick.command, spot.room, spot.room, trick.things, fact)
            return make_room(walker, spot, move)
        elif reply == last_reply or walker.lore.replies.get(reply, 0) >= STOCK:
            break
        spot, last_reply = after, reply
    return reached
