"""Making new lines out of old ones: joining what two have done, and leaving parts out."""

from math import ceil

from msgspec import structs

from kibitz.games.adventure.scout.jobs import Line, Revise, Splice, facts_of
from kibitz.games.adventure.scout.knowledge import Fact, Kind, Move
from kibitz.games.adventure.scout.navigation import follow
from kibitz.games.adventure.scout.node import moves_between
from kibitz.games.adventure.scout.rollout import Rollout

MOST_MISSES = 10


def splice(rollout: Rollout, job: Splice) -> None:
    node, done = rollout.resume(job.start), set(job.done)
    for other in job.others:
        after = follow(rollout, node, missing_actions(rollout, other, done))
        done |= facts_of(moves_between(node, after))
        node = after


def revise(rollout: Rollout, job: Revise) -> None:
    rng, line = rollout.random, job.line
    opening = rollout.simulator.interpreter.opening.observation
    node = rollout.node(rollout.simulator.opening, opening.score, 0)
    span = max(len(line) - job.kept, 0)
    # A change upsets every later fight, so the end of a line is the easiest to mend.
    cut = len(line) - ceil(span * (rng.random() ** 2 if rng.random() < 0.8 else 1))
    for move in line[:cut]:
        if (after := rollout.survive(node, move.command, move.things)) is None:
            return
        after.move = structs.replace(after.move, fact=move.fact)
        node = after
    if not (rest := _actions(rollout, line[cut:])):
        return
    if job.other:
        follow(rollout, node, missing_actions(rollout, job.other, facts_of(line[:cut])) + rest)
        return
    best, misses = (job.score, -len(line)), 0
    while misses < MOST_MISSES:
        end = follow(rollout, node, _with_moves_removed(rollout, rest, job.last_points_only))
        if job.last_points_only:
            better = end.previous and end.move.points == rest[-1].points and -end.length > best[1]
        else:
            better = (end.score, -end.length) > best
        if better:
            best, misses = (end.score, -end.length), 0
            if not (rest := _actions(rollout, moves_between(node, end))):
                return
        else:
            misses += 1


def _with_moves_removed(rollout: Rollout, moves: list[Move], last_points_only: bool) -> list[Move]:
    """Without some moves, and without all that is done with some things."""
    rng, worth = rollout.random, rollout.known.worth
    rate = rng.choice((0.05, 0.15, 0.4, 1))
    things = dict.fromkeys(thing for move in moves for thing in move.things)
    omitted = {thing for thing in things if rng.random() < rate * (0.3 if thing in worth else 2)}
    scoring = [move for move in moves if move.points and not last_points_only] + moves[-1:]
    omitted -= {thing for move in scoring for thing in move.things}
    omitted -= rollout.known.lamps.keys()
    kept, seen = [], set()
    for move in moves[:-1]:
        idle = move.kind in (None, Kind.DROPPED, Kind.PUT_AWAY) or move.fact in seen
        odds = rate * (0.05 if move.fact in rollout.known.useful and not idle else 3 if idle else 1)
        scores = move.points and not last_points_only
        if scores or (omitted.isdisjoint(move.things) and rng.random() >= odds):
            kept.append(move)
        seen.add(move.fact)
    return [*kept, moves[-1]]


def _actions(rollout: Rollout, line: Line) -> list[Move]:
    """The moves that are more than walking, and the last. Spells are learned anew as needed."""
    learning = tuple(p.partition("{")[0] for p in rollout.grammar.learning)
    return [
        move
        for index, move in enumerate(line, 1)
        if move.command
        and not (move.command.startswith(learning) and not move.points)
        and (move.room == move.leads_to or move.points or index == len(line))
    ]


def missing_actions(rollout: Rollout, other: Line, done: set[Fact]) -> list[Move]:
    """What the other line did that is not done here, and its last move."""
    actions = _actions(rollout, other)
    used = {thing for move in actions if move.points not in done for thing in move.things}
    used.update(n for move in actions if move.fact not in done for n in move.things)
    again = rollout.random.choice((0, 0, 0.5, 1))
    return [
        move
        for move in actions[:-1]
        if not move.fact
        or move.fact not in done
        or (move.kind == Kind.HELD and move.fact[1] in used)
        or rollout.random.random() < again
    ] + actions[-1:]
