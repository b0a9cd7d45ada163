"""Choosing the next job: where to explore, which lines to join, and which to shorten."""

import random

from kibitz.games.adventure.scout import jobs
from kibitz.games.adventure.scout.archive import Archive
from kibitz.games.adventure.scout.jobs import Line, State
from kibitz.games.adventure.scout.lore import Kind, Lore

JOB_STEPS = 500
SWEEP_SHARE = 0.6
"""Of the steps spent exploring. When chores take less, dearer ones are let in."""


class Planner:
    def __init__(self, archive: Archive, lore: Lore, seed: int) -> None:
        self._archive = archive
        self._lore = lore
        self._random = random.Random(seed)
        self._thoroughness = 1.0

    def plan(self, most: int, here: State, onward: bool, ideas: tuple[str, ...]) -> jobs.Job:
        """A job of at most so many steps. `here` is the end of the caller's line."""
        archive, chance = self._archive, self._random
        steps, seed, roll = min(most, JOB_STEPS), chance.getrandbits(32), chance.random()
        if onward:
            start = self._after(here)
            if roll < 0.25 and (others := self._missed(start)):
                return jobs.Splice(steps, seed, True, start, others)
            return jobs.Explore(steps, seed, True, start, self._thoroughness, ideas)
        leader = archive.leader(chance) or here
        if roll < 0.15 and (others := self._missed(leader)):
            return jobs.Splice(steps, seed, False, leader, others)
        steps_to_revise = min(most, JOB_STEPS + 2 * len(leader.line))
        if 0.15 <= roll < 0.2 and (others := self._missed(leader)):
            return jobs.Revise(steps_to_revise, seed, False, leader.line, others[0])
        if 0.2 <= roll < 0.26 and leader.line:
            return jobs.Revise(steps_to_revise, seed, False, leader.line)
        if 0.26 <= roll < 0.3 and archive.points:
            line = archive.least_visited(archive.points, chance).line
            return jobs.Revise(steps, seed, False, line)
        start = leader if roll > 0.72 else archive.least_explored(self._lore) or here
        return jobs.Explore(steps, seed, False, start, self._thoroughness, ideas)

    def review(self, job: jobs.Job, report: jobs.Report) -> None:
        if isinstance(job, jobs.Explore) and report.steps:
            shortfall = SWEEP_SHARE - report.swept / report.steps
            self._thoroughness = min(max(self._thoroughness * (1 + 0.1 * shortfall), 1), 1e6)

    def _after(self, here: State) -> State:
        archive, chance = self._archive, self._random
        facts = [fact for fact in archive.onward if fact[1] != Kind.ENDING]
        if not facts or chance.random() < 0.1:
            return here
        if chance.random() < 0.5:
            top = max(archive.states[fact].score for fact in facts)
            facts = [fact for fact in facts if archive.states[fact].score == top]
        return archive.least_visited(facts, chance)

    def _missed(self, state: State) -> tuple[Line, ...]:
        """The shortest lines to some of the points that a state has not won."""
        won = {move.points for move in state.line}
        missed = [fact for fact in self._archive.points if fact not in won]
        chosen = self._random.sample(missed, min(len(missed), 6))
        return tuple(self._archive.states[fact].line for fact in chosen)
