"""Retrying in one room the commands that have worked there, and those that nearly did."""

from functools import lru_cache
from itertools import islice
from math import log

from kibitz.games.adventure.scout.hidden_changes import add_hidden_changes, add_variable_change
from kibitz.games.adventure.scout.knowledge import RARE, STOCK, Attempt, Fact, Kind, Move
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.navigation import make_room
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.rollout import Rollout
from kibitz.games.adventure.scout.simulator import Simulator

RETRY_CHANCES = {
    Kind.POINTS: 1.0,
    Kind.HELD: 0.6,
    Kind.VARIABLE: 0.3,
    Kind.PUT_AWAY: 0.02,
    Kind.DROPPED: 0.01,
    Kind.ASKED: 0.05,
    Kind.GONE: 0.15,
}
"""The chance of retrying a command, by what it brings about."""
USUAL_CHANCE = 0.6
NEAR_MISSES_PER_ROOM = 6
MOST_REPEATS = 10


def retry_commands(rollout: Rollout, node: Node) -> Node:
    known, roll = rollout.known, rollout.random.random
    at_hand = set(in_order := engine.within(node.position, node.room))
    tries: list[tuple[Fact, Attempt]] = []
    near_misses: list[Attempt] = []
    deposits: dict[Attempt, None] = {}
    for anchor in (node.room, *in_order):
        # What is carried would otherwise be retried in every room.
        damping = 0.25 if anchor in node.held else 1
        if successes := known.successes.get(anchor):
            for chance, group in _by_chance(rollout.simulator, anchor, len(successes)):
                if chance == 1:
                    tries += group
                    for fact, attempt in group:
                        deposits.update(_similar_deposits(rollout, node, fact, attempt))
                    continue
                # As a roll for each would, but it skips straight to the next that succeeds.
                failure, at = log(1 - chance * damping), -1
                while (at := at + 1 + int(log(1 - roll()) / failure)) < len(group):
                    tries.append(group[at])
        if anchor in known.near_misses and roll() < damping:
            near_misses += _near_misses(rollout, anchor)
    some = rollout.random.sample(near_misses, min(len(near_misses), NEAR_MISSES_PER_ROOM))
    tries += [((), miss) for miss in some]
    tries = [pair for pair in tries if at_hand.issuperset(pair[1].things)]
    rollout.random.shuffle(tries)
    # What wins points often needs something opened first.
    tries.sort(key=lambda pair: pair[0][:1] == (Kind.POINTS,))
    tries += [((Kind.POINTS,), each) for each in deposits if at_hand.issuperset(each.things)]
    room = node.room
    for fact, attempt in tries:
        if (node := _perform(rollout, node, fact, attempt) or node).room != room:
            break
    return node


@lru_cache(2000)
def _by_chance(
    simulator: Simulator, anchor: int, count: int
) -> list[tuple[float, list[tuple[Fact, Attempt]]]]:
    """The first `count` successes there, which never change, grouped by their chance of a retry."""
    groups: dict[float, list[tuple[Fact, Attempt]]] = {}
    for fact, attempt in islice(simulator.known.successes[anchor].items(), count):
        chance = RETRY_CHANCES.get(fact[0], USUAL_CHANCE)
        undoes = fact[0] == Kind.ALTERED and not _is_forward(simulator, fact)
        groups.setdefault(chance / 10 if undoes else chance, []).append((fact, attempt))
    return list(groups.items())


def _near_misses(rollout: Rollout, anchor: int) -> list[Attempt]:
    """Those whose replies are still rare."""
    if anchor not in rollout.rare_misses:
        replies, misses = rollout.known.replies, rollout.known.near_misses[anchor]
        rollout.rare_misses[anchor] = [m for r, m in misses.items() if replies.get(r, 0) <= RARE]
    return rollout.rare_misses[anchor]


def _is_forward(simulator: Simulator, fact: Fact) -> bool:
    """Not a mere undoing, such as shutting what began shut."""
    if fact[0] == Kind.ALTERED:
        return engine.attributes(simulator.opening, fact[1]) & fact[2] != fact[3]
    return fact[0] != Kind.VARIABLE or not simulator.known.is_noise(fact[1])


def _is_setback(rollout: Rollout, node: Node, after: Node) -> bool:
    """Something is lost or undone, to no new end."""
    if after.novel or after.score > node.score:
        return False
    lost = len(after.held) < len(node.held) or (after.dark and not node.dark)
    return lost or not _is_forward(rollout.simulator, after.facts[0])


def _similar_deposits(
    rollout: Rollout, node: Node, fact: Fact, attempt: Attempt
) -> dict[Attempt, None]:
    """Where putting one thing has won points, putting others may."""
    names = rollout.known.names
    if fact[2:3] != (Kind.PUT_AWAY,) or len(attempt.things) != 2 or attempt.things[0] not in names:
        return {}
    name, place = names[attempt.things[0]], attempt.things[1]
    return {
        Attempt(attempt.command.replace(name, names[thing], 1), (thing, place)): None
        for thing in node.held
        if thing in names and thing != place
    }


def _perform(rollout: Rollout, node: Node, fact: Fact, attempt: Attempt) -> Node | None:
    kind = fact[0] if fact else None
    if kind == Kind.POINTS and fact[2:3] == (Kind.HELD,):
        kind, fact = Kind.HELD, fact[2:]
    if kind == Kind.HELD and fact[1] in node.held:
        return None
    if kind == Kind.VARIABLE and rollout.known.is_noise(fact[1]) and rollout.random.random() < 0.9:
        return None
    if kind == Kind.ALTERED and rollout.is_true(node, fact):
        return None
    repeats = MOST_REPEATS if attempt.command.startswith(rollout.grammar.repeated) else 1
    node, last_reply, reached = rollout.prepare(node, attempt.command), None, None
    for _ in range(repeats):
        after = rollout.play(node, attempt.command, attempt.things)
        if after is None or after.score < node.score:
            break
        if after.over:
            rollout.keep(after)
            break
        if kind == Kind.POINTS and after.score == node.score and repeats == 1:
            return None
        reply = rollout.simulator.reply(rollout.printed)
        if kind == Kind.VARIABLE and not after.facts:
            add_variable_change(rollout, after, fact[1])
        elif not after.facts and reply not in rollout.known.replies:
            rollout.learned.replies[reply] = 1
            add_hidden_changes(rollout, after, rollout.play(node, "look"), node.room)
        if after.facts or after.score > node.score:
            reached = rollout.keep(after)
            if repeats == 1 and _is_setback(rollout, node, after) and rollout.random.random() < 0.9:
                return None
            if after.novel and after.room == node.room:
                rollout.note_success(after, node.room)
            if after.room != node.room or any(f[0] == Kind.GONE for f in after.facts):
                break
        elif kind == Kind.HELD and rollout.random.random() < 0.5:
            move = Move(attempt.command, node.room, node.room, attempt.things, fact)
            return make_room(rollout, node, move)
        elif reply == last_reply or rollout.known.replies.get(reply, 0) >= STOCK:
            break
        node, last_reply = after, reply
    return reached
