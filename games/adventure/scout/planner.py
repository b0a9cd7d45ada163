"""Choosing the next job: where to explore, which lines to join, and which to shorten."""

import random
from collections import Counter
from itertools import filterfalse

from kibitz.games.adventure.scout import jobs
from kibitz.games.adventure.scout.archive import Archive
from kibitz.games.adventure.scout.jobs import ANYWHERE, ONWARD, Line, State, facts_of
from kibitz.games.adventure.scout.knowledge import MOST_ENTRIES, Fact, Kind, Knowledge
from kibitz.games.adventure.scout.ladder import Ladder

JOB_STEPS = 500
FIRST_JOBS_AHEAD, MOST_JOBS_AHEAD = 8, 64
SIDE_SHARE = 0.25
PATIENCE = 150
"""In jobs: how long a ladder may fail to rise before a new side ladder is begun."""
MOST_WORTH = 20
LOW_THOROUGHNESS = 2.5
SWEEP_SHARE = 0.7
"""Of the steps spent exploring. When batches take less, costlier ones are let in."""
Plan = tuple[jobs.Job, Line]
"""A job, and the line that it starts on."""


class Planner:
    def __init__(self, archive: Archive, known: Knowledge, seed: int) -> None:
        self._archive = archive
        self._known = known
        self._random = random.Random(seed)
        self._thoroughness = 3.0
        self._reviewed = 0

    @property
    def jobs_ahead(self) -> int:
        """How many may be planned before the next report is read, and so how many cores can work.

        A young search learns much from every job, and would repeat itself with more.
        """
        return min(FIRST_JOBS_AHEAD + self._reviewed // 100, MOST_JOBS_AHEAD)

    def plan_onward(self, most: int, here: State, ideas: tuple[str, ...]) -> Plan:
        """A job of at most so many steps that goes on from the end of the caller's line."""
        start = self._after(here)
        if self._random.random() < 0.25 and self._missed(start):
            return self._gather(most, ONWARD, start)
        return self._explore(most, ONWARD, start, ideas)

    def plan(self, most: int, opening: State, ideas: tuple[str, ...]) -> Plan:
        """A job of at most so many steps."""
        archive, rng = self._archive, self._random
        if archive.side.number and rng.random() < SIDE_SHARE:
            return self._climb(most, archive.side, opening, ideas)
        if (roll := rng.random()) < 0.3:
            return self._climb(most, archive.ladder, opening, ideas)
        if roll < 0.36 and archive.points:
            state = archive.least_visited(archive.points, rng)
            budget = self._budget(most, 5 * len(state.line))
            return jobs.Revise(*budget, ANYWHERE, state.line, state.score, (), True), ()
        if 0.36 <= roll < 0.42 and archive.facts:
            # Points are not all that is worth bringing over from another line.
            lines = tuple(archive.least_visited(archive.facts, rng).line for _ in range(3))
            most_done = archive.most_progress(self._known, rng) if roll < 0.39 else None
            state = most_done or archive.leader(archive.ladder, rng) or opening
            done = tuple(facts_of(state.line))
            return jobs.Splice(*self._budget(most), ANYWHERE, state.start, done, lines), state.line
        if roll < 0.62:
            start = archive.most_progress(self._known, rng)
        else:
            start = archive.least_explored(self._known)
        return self._explore(most, ANYWHERE, start or opening, ideas)

    def review(self, job: jobs.Job, report: jobs.Report) -> None:
        self._reviewed += 1
        for fact in report.learned.records:
            if fact[0] == Kind.POINTS:
                report.learned.recipes[fact] = self._archive.states[fact].line
        if self._reviewed % 50 == 0:
            self._value_objects(report.learned)
            self._renew_side(report.learned)
            if len(self._known.records) > MOST_ENTRIES:
                report.learned.forget += filterfalse(
                    self._archive.states.__contains__, self._known.records
                )
        if isinstance(job, jobs.Explore) and report.steps and job.thoroughness > LOW_THOROUGHNESS:
            shortfall = SWEEP_SHARE - report.swept / report.steps
            self._thoroughness = min(max(self._thoroughness * (1 + 0.1 * shortfall), 3), 1e6)

    def _climb(self, most: int, ladder: Ladder, opening: State, ideas: tuple[str, ...]) -> Plan:
        """A job that may raise a high score, or shorten the way to one."""
        archive, rng, scope = self._archive, self._random, ladder.number
        roll = rng.random()
        leader = archive.leader(ladder, rng, short=roll > 0.3 and rng.random() < 0.6) or opening
        other = self._missed(leader)
        if roll < 0.3 or not (other or leader.line):
            return self._explore(most, scope, leader, ideas)
        if other and (roll < 0.85 or not leader.line):
            return self._gather(most, scope, leader)
        budget, other = self._budget(most, 2 * len(leader.line)), other if roll < 0.9 else ()
        return jobs.Revise(*budget, scope, leader.line, leader.score, other, False, ladder.kept), ()

    def _explore(self, most: int, scope: int, state: State, ideas: tuple[str, ...]) -> Plan:
        # Mostly low, so that costly batches in one place do not hold up cheap ones elsewhere.
        is_thorough = scope in (ANYWHERE, ONWARD) and self._random.random() < 0.35
        thoroughness = self._thoroughness if is_thorough else LOW_THOROUGHNESS
        seen = tuple({move.room for move in state.line}) if scope == ONWARD else ()
        job = jobs.Explore(*self._budget(most), scope, state.start, thoroughness, ideas, seen)
        return job, state.line

    def _gather(self, most: int, scope: int, state: State) -> Plan:
        done = tuple(facts_of(state.line))
        return jobs.Gather(*self._budget(most, JOB_STEPS), scope, state.start, done), state.line

    def _budget(self, most: int, extra: int = 0) -> tuple[int, int]:
        """A job's steps and seed. Later jobs are longer, which spreads the cost of sending them."""
        steps = JOB_STEPS + min(self._reviewed // 4, JOB_STEPS) + extra
        return min(most, steps), self._random.getrandbits(32)

    def _renew_side(self, learned: Knowledge) -> None:
        """Once it stalls, start the side ladder again, mostly from points that the best lacks."""
        archive = self._archive
        side, best = archive.side, archive.best()
        if (side if side.number else archive.ladder).idle_jobs < PATIENCE or best is None:
            return
        missed = self._points_not_on(best.line) if self._random.random() < 0.8 else []
        if facts := missed or archive.points:
            learned.forget = archive.start_side(archive.least_visited(facts, self._random))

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

    def _missed(self, state: State) -> Line:
        """The shortest line to some points that a state has not won."""
        missed = self._points_not_on(state.line)
        return self._archive.states[self._random.choice(missed)].line if missed else ()

    def _points_not_on(self, line: Line) -> list[Fact]:
        won = {move.points for move in line}
        return [fact for fact in self._archive.points if fact not in won]
