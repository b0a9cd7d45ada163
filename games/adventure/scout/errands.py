"""Getting somewhere by the map, and doing again what was done on another line."""

from collections.abc import Collection, Iterator, Sequence

from kibitz.games.adventure.scout.hidden import watch
from kibitz.games.adventure.scout.lore import Fact, Kind, Move
from kibitz.games.adventure.scout.spot import Spot, moves_between
from kibitz.games.adventure.scout.walker import Walker

MOST_DETOURS = 4
MOST_TRIES = 10
MOST_DROPS = 3
MOST_DELAYS = 2
Exit = tuple[int, str]
"""A room, and a command that leaves it."""


def go(walker: Walker, spot: Spot, room: int) -> Spot:
    """As near to the room as the known exits lead."""
    blocked: set[Exit] = set()
    while spot.room != room and len(blocked) < MOST_DETOURS:
        if not (path := _path(walker, spot.room, room, blocked)):
            break
        for command, leads_to in path:
            after = _dare(walker, spot, command)
            if after and not after.over and after.room == spot.room:
                after = _open_up(walker, spot, command)
            if after is None or after.over or after.room != leads_to:
                blocked.add((spot.room, command))
                break
            spot = walker.keep(after)
    return spot


def outwards(
    walker: Walker, start: int, blocked: Collection[Exit] = ()
) -> Iterator[tuple[int, Exit]]:
    """The other rooms that known exits lead to, the nearest first, each with its way in."""
    exits, queue, seen = walker.lore.exits, [start], {start}
    for room in queue:
        for command, leads_to in exits.get(room, {}).items():
            if leads_to not in seen and (way_in := (room, command)) not in blocked:
                seen.add(leads_to)
                queue.append(leads_to)
                yield leads_to, way_in


def follow(walker: Walker, spot: Spot, moves: Sequence[Move]) -> Spot:
    """Do what the moves did, walking between their rooms. What fails is passed over."""
    lost: set[int] = set()
    won: set[Fact] = set()
    for index, move in enumerate(moves):
        room, fact = move.room, move.fact
        if move.points in won:
            continue
        if fact and fact[0] == Kind.HELD:
            if fact[1] in spot.held:
                continue
            lies = walker.world.room_of(spot.position.memory, fact[1])
            room = lies if lies in walker.lore.exits else room
        elif move.things and not move.points and fact and fact[0] == Kind.ALTERED:
            if walker.is_true(spot, fact):
                continue
            room = spot.room if fact[1] in spot.held and len(move.things) == 1 else room
        if room in lost:
            continue
        there = go(walker, spot, room)
        if there.room != room:
            lost.add(room)
        elif (after := _do_plainly(walker, there, move, moves[index + 1 :])) is not None:
            if after.score > spot.score:
                won.update(m.points for m in moves_between(spot, after) if m.points)
            spot = after
            lost.clear()
        elif there.score > spot.score:
            spot = there
    return spot


def _do_plainly(walker: Walker, spot: Spot, move: Move, later: Sequence[Move]) -> Spot | None:
    """Many verbs pick a thing up in passing, but a route reads better if it just takes it."""
    if move.fact[:1] == (Kind.HELD,) and (name := walker.lore.names.get(move.fact[1])):
        plain = move._replace(command=f"take {name}", things=move.fact[1:])
        if plain != move and (after := _repeat(walker, spot, plain, later)):
            return after
    return _repeat(walker, spot, move, later)


def _repeat(walker: Walker, spot: Spot, move: Move, later: Sequence[Move] = ()) -> Spot | None:
    """Repeat a move until it does what it did before, as a fight may need."""
    last_reply = None
    spot = walker.prepare(spot, move.command)
    stubborn = move.command.startswith(("wait", *walker.phrasebook.repeated))
    kind = move.fact[0] if move.fact else None
    for _ in range(MOST_TRIES if stubborn else 1):
        if (after := _dare(walker, spot, move.command, move.things)) is None:
            return None
        reply = walker.outpost.reply(walker.printed)
        if kind == Kind.VARIABLE and not after.facts:
            watch(walker, after, move.fact[1])
        if after.over:
            walker.keep(after)
            return None
        if after.score < spot.score and not _is_needed(move, later):
            return None
        if after.score > spot.score or move.fact in after.facts or kind is None:
            return walker.keep(after)
        if kind == Kind.HELD and not after.facts:
            return make_room(walker, spot, move, {n for m in later for n in m.things})
        if not stubborn:
            return walker.keep(after) if after.facts or _is_far(walker, spot, move) else None
        if any(fact[0] == Kind.GONE for fact in after.facts):
            return walker.keep(after)
        if reply == last_reply and not move.command.startswith("wait"):
            return None
        spot, last_reply = after, reply
    return None


def _dare(walker: Walker, spot: Spot, command: str, things: tuple[int, ...] = ()) -> Spot | None:
    """If the command is fatal, try it a turn or two later, when the dice fall differently."""
    late = spot
    first = walker.play(spot, command, things)
    if first is None or not first.over or first.won or first.score > spot.score:
        return first
    for _ in range(MOST_DELAYS):
        if (waited := walker.play(late, "wait")) is None or waited.over:
            break
        late = waited
        if (after := walker.play(late, command, things)) and not after.over:
            return after
    return first


def _is_far(walker: Walker, spot: Spot, move: Move) -> bool:
    """Whether what the move did was in another room, where only a deeper look would see it."""
    return move.fact[0] in (Kind.ALTERED, Kind.GONE, Kind.APPEARED) and (
        walker.world.room_of(spot.position.memory, move.fact[1]) != spot.room
    )


def make_room(walker: Walker, spot: Spot, move: Move, needed: Collection[int] = ()) -> Spot | None:
    """Drop things until a move that takes something works."""
    if spot.dark or walker.world.room_of(spot.position.memory, move.fact[1]) != spot.room:
        return None
    spare = [n for n in spot.held if n in walker.lore.names] if len(spot.held) > 2 else []
    worth = walker.lore.worth
    spare.sort(
        key=lambda n: (
            n in walker.lore.lamps,
            n in needed,
            (1 + worth.get(n, 0)) * walker.random.random(),
        )
    )
    for thing in spare[:MOST_DROPS]:
        lighter = walker.play(spot, f"drop {walker.lore.names[thing]}", (thing,))
        if lighter is None or lighter.over or thing in lighter.held:
            continue
        spot = lighter
        after = walker.play(spot, move.command, move.things)
        if after and not after.over and move.fact in after.facts:
            return walker.keep(after)
    return None


def _open_up(walker: Walker, spot: Spot, command: str) -> Spot | None:
    """A known exit has failed: open what can be opened here, and try it again."""
    start = spot
    anchors = (spot.room, *walker.world.children(spot.position.memory, spot.room))
    for anchor in anchors:
        portable = (Kind.HELD, anchor) in walker.lore.records
        for fact, trick in () if portable else walker.lore.tricks.get(anchor, {}).items():
            if fact[0] == Kind.ALTERED and trick.command.startswith("open"):
                after = walker.play(spot, *trick)
                spot = after if after and after.facts and not after.over else spot
    return None if spot is start else walker.play(spot, command)


def _path(walker: Walker, start: int, goal: int, blocked: set[Exit]) -> list[tuple[str, int]]:
    came = {}
    for room, way_in in outwards(walker, start, blocked):
        came[room] = way_in
        if room == goal:
            break
    path = []
    while goal in came:
        path.append((came[goal][1], goal))
        goal = came[goal][0]
    return path[::-1]


def _is_needed(move: Move, later: Sequence[Move]) -> bool:
    """Whether a thing that it names is later used, and not just taken up or put down."""
    carrying = ((Kind.HELD,), (Kind.STOWED,), (Kind.DROPPED,))
    return any(m.fact[:1] not in carrying and set(m.things) & set(move.things) for m in later)
