"""Getting somewhere by the map, and doing again what was done on another line."""

from collections.abc import Collection, Sequence

from msgspec import structs

from kibitz.games.adventure.scout.hidden_changes import add_variable_change
from kibitz.games.adventure.scout.knowledge import Fact, Kind, Move
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.node import Node, moves_between
from kibitz.games.adventure.scout.rollout import Rollout

MOST_DETOURS = 4
MOST_TRIES = 10
MOST_DROPS = 6
MOST_DELAYS = 2
Exit = tuple[int, str]
"""A room, and a command that leaves it."""


def go(rollout: Rollout, node: Node, room: int) -> Node:
    """As near to the room as the known exits lead."""
    blocked: set[Exit] = set()
    while node.room != room and len(blocked) < MOST_DETOURS:
        if not (path := engine.path(rollout.known.exits, node.room, room, blocked)):
            break
        for command, leads_to in path:
            after = _play_or_delay(rollout, node, command)
            if after and not after.over and after.room == node.room:
                after = _open_and_retry(rollout, node, command)
            if after is None or after.over or after.room != leads_to:
                blocked.add((node.room, command))
                break
            node = rollout.keep(after)
    return node


def follow(rollout: Rollout, node: Node, moves: Sequence[Move]) -> Node:
    """Do what the moves did, walking between their rooms. What fails is passed over."""
    lost: set[int] = set()
    won: set[Fact] = set()
    for index, move in enumerate(moves):
        room, fact = move.room, move.fact
        if move.points in won:
            continue
        if move.kind == Kind.HELD:
            if fact[1] in node.held:
                continue
            lies = engine.room_of(node.position, fact[1])
            room = lies if lies in rollout.known.exits else room
        elif move.things and not move.points and move.kind == Kind.ALTERED:
            if rollout.is_true(node, fact):
                continue
            room = node.room if fact[1] in node.held and len(move.things) == 1 else room
        if room in lost:
            continue
        there = go(rollout, _fetch(rollout, node, move, moves[index:]), room)
        if there.room != room:
            lost.add(room)
        elif (after := _repeat_or_take(rollout, there, move, moves[index + 1 :])) is not None:
            if after.score > node.score:
                won.update(m.points for m in moves_between(node, after) if m.points)
            node = after
            lost.clear()
        elif there.score > node.score:
            node = there
    return node


def _fetch(rollout: Rollout, node: Node, move: Move, later: Sequence[Move]) -> Node:
    """Get what the move needs in hand, from wherever it lies now."""
    known = rollout.known
    is_used = len(move.things) > 1 or (move.things and move.kind == Kind.VARIABLE)
    thing = move.things[0] if is_used else 0
    if thing in node.held or thing not in known.portable or thing not in known.names:
        return node
    if (lies := engine.room_of(node.position, thing)) not in known.exits:
        return node
    take = Move(f"take {known.names[thing]}", lies, lies, (thing,), (Kind.HELD, thing))
    there = go(rollout, node, lies)
    return (there.room == lies and _repeat(rollout, there, take, later)) or node


def _repeat_or_take(rollout: Rollout, node: Node, move: Move, later: Sequence[Move]) -> Node | None:
    """Many verbs pick a thing up in passing, but a route reads better if it just takes it."""
    if move.kind == Kind.HELD and (name := rollout.known.names.get(move.fact[1])):
        plain = structs.replace(move, command=f"take {name}", things=move.fact[1:])
        if plain != move and (after := _repeat(rollout, node, plain, later)):
            return after
    return _repeat(rollout, node, move, later)


def _repeat(rollout: Rollout, node: Node, move: Move, later: Sequence[Move] = ()) -> Node | None:
    """Repeat a move until it does what it did before, as a fight may need."""
    last_reply = None
    node = rollout.prepare(node, move.command)
    repeatable = move.command.startswith(("wait", *rollout.grammar.repeated))
    kind = move.kind
    for _ in range(MOST_TRIES if repeatable else 1):
        if (after := _play_or_delay(rollout, node, move.command, move.things)) is None:
            return None
        reply = rollout.simulator.reply(rollout.printed)
        if kind == Kind.VARIABLE and not after.facts:
            add_variable_change(rollout, after, move.fact[1])
        if after.over:
            rollout.keep(after)
            return None
        if after.score < node.score and not _is_needed(move, later):
            return None
        if after.score > node.score or move.fact in after.facts or kind is None:
            return rollout.keep(after)
        if kind == Kind.HELD and not after.facts:
            return make_room(rollout, node, move, {n for m in later for n in m.things})
        if not repeatable:
            return rollout.keep(after) if after.facts or _is_far(rollout, node, move) else None
        if any(fact[0] == Kind.GONE for fact in after.facts):
            return rollout.keep(after)
        if reply == last_reply and not move.command.startswith("wait"):
            return None
        node, last_reply = after, reply
    return None


def _play_or_delay(
    rollout: Rollout, node: Node, command: str, things: tuple[int, ...] = ()
) -> Node | None:
    """If the command is fatal, try it a turn or two later, when the random numbers differ."""
    late = node
    first = rollout.play(node, command, things)
    if first is None or not first.over or first.won or first.score > node.score:
        return first
    for _ in range(MOST_DELAYS):
        if (waited := rollout.survive(late, "wait")) is None:
            break
        late = waited
        if after := rollout.survive(late, command, things):
            return after
    return first


def _is_far(rollout: Rollout, node: Node, move: Move) -> bool:
    """Whether what the move did was in another room, where it counts as a hidden change."""
    return move.kind in (Kind.ALTERED, Kind.GONE, Kind.APPEARED) and (
        engine.room_of(node.position, move.fact[1]) != node.room
    )


def make_room(
    rollout: Rollout, node: Node, move: Move, needed: Collection[int] = ()
) -> Node | None:
    """Drop things until a move that takes something works."""
    if node.dark or engine.room_of(node.position, move.fact[1]) != node.room:
        return None
    known, roll = rollout.known, rollout.random.random
    spare = [n for n in node.held if n in known.names] if len(node.held) > 2 else []
    spare.sort(key=lambda n: (n in known.lamps, n in needed, (1 + known.worth.get(n, 0)) * roll()))
    for thing in spare[:MOST_DROPS]:
        lighter = rollout.survive(node, f"drop {known.names[thing]}", (thing,))
        if lighter is None or thing in lighter.held:
            continue
        node = lighter
        after = rollout.survive(node, move.command, move.things)
        if after and move.fact in after.facts:
            return rollout.keep(after)
    return None


def _open_and_retry(rollout: Rollout, node: Node, command: str) -> Node | None:
    """A known exit has failed: open what can be opened here, and try it again."""
    start = node
    anchors = (node.room, *engine.children(node.position, node.room))
    for anchor in (anchor for anchor in anchors if anchor not in rollout.known.portable):
        for fact, attempt in rollout.known.successes.get(anchor, {}).items():
            if fact[0] == Kind.ALTERED and attempt.command.startswith("open"):
                after = rollout.survive(node, attempt.command, attempt.things)
                node = after if after and after.facts else node
    return None if node is start else rollout.play(node, command)


def _is_needed(move: Move, later: Sequence[Move]) -> bool:
    """Whether a thing that it names is later used, and not just taken up or put down."""
    carrying = (Kind.HELD, Kind.PUT_AWAY, Kind.DROPPED)
    return any(m.kind not in carrying and set(m.things) & set(move.things) for m in later)
