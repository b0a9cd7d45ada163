"""Winning, from one state, the points that other lines have won: the nearest first."""

from collections import Counter

from kibitz.games.adventure.scout.jobs import Gather, Line, facts_of
from kibitz.games.adventure.scout.knowledge import Fact, Kind, Knowledge, Move
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.navigation import follow
from kibitz.games.adventure.scout.node import Node, moves_between
from kibitz.games.adventure.scout.revision import missing_actions
from kibitz.games.adventure.scout.rollout import Rollout

FAR = 30
"""In moves: a room that no known exit leads to."""


def gather(rollout: Rollout, job: Gather) -> None:
    rng, known = rollout.random, rollout.known
    node, done = rollout.resume(job.start), set(job.done)
    # Some points shut the way to more, so each job goes without a few.
    share, spread = rng.choice((0.6, 0.9, 1)), rng.choice((0.2, 0.5, 1))
    goals = {
        goal: rng.lognormvariate(0, spread)
        for goal in known.recipes
        if rng.random() < share * _chance(known, goal)
    }
    while goals := {goal: wish for goal, wish in goals.items() if goal not in done}:
        goal = _nearest(rollout, node, goals)
        del goals[goal]
        after = _win(rollout, node, known.recipes[goal], done)
        done |= facts_of(moves_between(node, after))
        counts = rollout.learned.goals_won if goal in done else rollout.learned.goals_lost
        counts[goal], node = 1, after


def _chance(known: Knowledge, goal: Fact) -> float:
    """Of going for it. Points that seldom come again were mostly put down to the wrong cause."""
    won, lost = known.goals_won.get(goal, 0), known.goals_lost.get(goal, 0)
    return min(max((4 * won + 10) / (lost + 1), 0.02), 1)


def _nearest(rollout: Rollout, node: Node, goals: dict[Fact, float]) -> Fact:
    """Goals that begin in one room add to its pull."""
    known = rollout.known
    distances = engine.distances(known.exits, node.room) | {node.room: 0}
    stops = {goal: _first_stop(rollout, node, known.recipes[goal][-1]) for goal in goals}
    pull = Counter(stops.values())
    return max(goals, key=lambda g: goals[g] * pull[stops[g]] / (1 + distances.get(stops[g], FAR)))


def _first_stop(rollout: Rollout, node: Node, move: Move) -> int:
    thing = move.fact[1] if move.kind == Kind.HELD else move.things[0] if move.things else 0
    if thing in rollout.known.portable:
        lies = engine.room_of(node.position, thing)
        if lies != node.room or thing not in node.held:
            return lies
    return move.room


def _win(rollout: Rollout, node: Node, recipe: Line, done: set[Fact]) -> Node:
    """With as little of the recipe as will do. `node` itself if no points come of it."""
    actions = missing_actions(rollout, recipe, done)
    counts = (1, rollout.random.randint(2, 6), len(actions))
    for count in dict.fromkeys(min(count, len(actions)) for count in counts):
        end = follow(rollout, node, actions[-count:])
        while end is not node and end.previous and not end.move.points:
            end = end.previous
        if end.score > node.score:
            return end
    return node
