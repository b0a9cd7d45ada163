"""Choosing the next job: where to explore, which lines to join, and which to shorten."""

import random
from collections import Counter

from kibitz.games.adventure.scout import jobs
from kibitz.games.adventure.scout.archive import Archive
from kibitz.games.adventure.scout.jobs import Line, State
from kibitz.games.adventure.scout.knowledge import Kind, Knowledge

JOB_STEPS = 500
MOST_WORTH = 20
LOW_THOROUGHNESS = 2.5
SWEEP_SHARE = 0.7
"""Of the steps spent exploring. When batches take less, costlier ones are let in."""


class Planner:
    def __init__(self, archive: Archive, known: Knowledge, seed: int) -> None:
        self._archive = archive
        self._known = known
        self._random = random.Random(seed)
        self._thoroughness = 3.0
        self._reviewed = 0

    def plan_onward(self, most: int, here: State, ideas: tuple[str, ...]) -> jobs.Job:
        """A job of at most so many steps that goes on from the end of the caller's line."""
        steps, seed, start = min(most, JOB_STEPS), self._random.getrandbits(32), self._after(here)
        if self._random.random() < 0.25 and (others := self._missed(start)):
            return jobs.Splice(steps, seed, True, start, others)
        return jobs.Explore(steps, seed, True, start, self._some_thoroughness(), ideas)

    def plan(self, most: int, opening: State, ideas: tuple[str, ...]) -> jobs.Job:
        """A job of at most so many steps."""
        archive, rng = self._archive, self._random
        steps, seed, roll = min(most, JOB_STEPS), rng.getrandbits(32), rng.random()
        leader = archive.leader(rng) or opening
        if roll < 0.15 and (others := self._missed(leader)):
            return jobs.Splice(steps, seed, False, leader, others)
        longer = min(most, JOB_STEPS + 2 * len(leader.line))
        if 0.15 <= roll < 0.19 and (others := self._missed(leader)):
            return jobs.Revise(longer, seed, False, leader.line, leader.score, others[0])
        if (0.19 <= roll < 0.23 or roll < 0.15) and leader.line:
            return jobs.Revise(longer, seed, False, leader.line, leader.score)
        if 0.23 <= roll < 0.25 and (others := self._reordered(leader)):
            return jobs.Splice(longer, seed, False, opening, others)
        if 0.25 <= roll < 0.3 and archive.points:
            state = archive.least_visited(archive.points, rng)
            return jobs.Revise(steps, seed, False, state.line, state.score, last_points_only=True)
        if 0.3 <= roll < 0.36 and archive.facts:
            # Points are not all that is worth bringing over from another line.
            lines = (archive.least_visited(archive.facts, rng).line for _ in range(3))
            start = archive.most_progress(self._known, rng) if roll < 0.33 else None
            return jobs.Splice(steps, seed, False, start or leader, tuple(lines))
        if roll > 0.84:
            start = leader
        elif roll > 0.66:
            start = archive.most_progress(self._known, rng)
        else:
            start = archive.least_explored(self._known)
        return jobs.Explore(steps, seed, False, start or opening, self._some_thoroughness(), ideas)

    def review(self, job: jobs.Job, report: jobs.Report) -> None:
        self._reviewed += 1
        if self._reviewed % 50 == 0:
            self._value_objects(report.learned)
        if isinstance(job, jobs.Explore) and report.steps and job.thoroughness > LOW_THOROUGHNESS:
            shortfall = SWEEP_SHARE - report.swept / report.steps
            self._thoroughness = min(max(self._thoroughness * (1 + 0.1 * shortfall), 3), 1e6)

    def _some_thoroughness(self) -> float:
        """Mostly low, so that costly batches in one place do not hold up cheap ones elsewhere."""
        return self._thoroughness if self._random.random() < 0.35 else LOW_THOROUGHNESS

    def _value_objects(self, learned: Knowledge) -> None:
        """A thing is worth more, in moves, the more of the ways to points it is used on."""
        uses: Counter[int] = Counter()
        for fact in self._archive.points:
            line = self._archive.states[fact].line
            learned.useful.update(dict.fromkeys(move.fact for move in line))
            uses.update({n for m in line if m.kind != Kind.HELD for n in m.things})
        if self._known.deposit_rooms:
            uses.update(dict.fromkeys(self._known.treasures, 2))
        learned.worth = {thing: min(4 * count, MOST_WORTH) for thing, count in uses.items()}

    def _after(self, here: State) -> State:
        archive, rng = self._archive, self._random
        facts = [fact for fact in archive.onward if fact[1] != Kind.ENDING]
        if not facts or rng.random() < 0.1:
            return here
        if rng.random() < 0.5:
            top = max(archive.states[fact].score for fact in facts)
            facts = [fact for fact in facts if archive.states[fact].score == top]
        return archive.least_visited(facts, rng)

    def _reordered(self, state: State) -> tuple[Line, ...]:
        """The shortest lines to the points that a state has won, and to others, in a new order."""
        states, rng = self._archive.states, self._random
        order = {move.points: float(at) for at, move in enumerate(state.line) if move.points}
        noise = rng.choice((0, 0, 0.2)) * len(state.line)
        for fact in self._archive.points:
            if fact not in order and rng.random() < 0.2:
                order[fact] = rng.uniform(len(states[fact].line), len(state.line))
        facts = sorted(order, key=lambda fact: order[fact] + rng.gauss(0, noise))
        return tuple(states[fact].line for fact in facts if fact in states)

    def _missed(self, state: State) -> tuple[Line, ...]:
        """The shortest lines to some of the points that a state has not won."""
        won = {move.points for move in state.line}
        missed = [fact for fact in self._archive.points if fact not in won]
        chosen = self._random.sample(missed, min(len(missed), 6))
        return tuple(self._archive.states[fact].line for fact in chosen)
