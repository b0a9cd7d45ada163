"""One search: replaying the caller's line, running jobs while steps last, and checking routes."""

import threading
import time
from collections.abc import Callable

from kibitz.games.adventure.scout import jobs
from kibitz.games.adventure.scout.archive import Archive
from kibitz.games.adventure.scout.findings import Progress, Route
from kibitz.games.adventure.scout.jobs import PlayedTurn, State
from kibitz.games.adventure.scout.knowledge import Kind, Knowledge
from kibitz.games.adventure.scout.planner import Planner
from kibitz.games.adventure.scout.pool import WorkerPool
from kibitz.games.adventure.scout.replay import MOST_STEPS_A_TURN
from kibitz.games.adventure.scout.replay_cache import ReplayCache

JOBS_AHEAD = 8
"""A job is planned once the one this far before it is in. So this many cores can work at once."""
ONWARD_EVERY = 32
"""Some jobs always go on from the caller's line, so that there are onward routes to report."""
MOST_ONWARD = 4
STEPS_FOR_ROUTES = 500
PROGRESS_SECONDS = 0.25


class Search:
    def __init__(
        self, pool: WorkerPool, archive: Archive, planner: Planner, replays: ReplayCache, steps: int
    ) -> None:
        self._pool = pool
        self._archive = archive
        self._planner = planner
        self._replays = replays
        self._steps = self._left = steps

    @property
    def used(self) -> int:
        return self._steps - self._left

    def replay(self, commands: tuple[str, ...]) -> list[PlayedTurn]:
        """As much of a line as the game takes and the steps allow."""
        played = self._replays.cached(commands)
        if (rest := commands[len(played) :]) and self._left >= MOST_STEPS_A_TURN:
            snapshot = played[-1].snapshot if played else b""
            line = self._replays.state(played).line
            report = self._run(jobs.Replay(self._left, 0, False, line, snapshot, rest))
            played += report.played
            self._replays.add(played)
            if report.refused or report.halted:
                self._drop_lines(commands[: len(played) + 1])
        return played

    def suggest(self, start: State, ideas: tuple[str, ...], onward: bool) -> None:
        if ideas and (most := min(self._left // 2, 4 * len(ideas) ** 2 + 20)):
            self._run(jobs.Suggest(most, 0, onward, start, ideas))

    def explore(
        self,
        here: State | None,
        onward: bool,
        ideas: tuple[str, ...],
        stop: threading.Event | None,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        """`here` is the end of the caller's line, if the story can go on from there."""
        pool, archive, opening = self._pool, self._archive, self._replays.state([])
        reported, planned = 0.0, 0
        try:
            while not (stop and stop.is_set()):
                while len(pool.queue) < JOBS_AHEAD and (most := self._spare()) > 0:
                    if here and (onward or planned % ONWARD_EVERY == 0):
                        pool.submit(self._planner.plan_onward(most, here, ideas))
                    else:
                        pool.submit(self._planner.plan(most, opening, ideas))
                    planned += 1
                if not pool.queue or not (done := pool.collect(stop)):
                    return
                self._merge(*done)
                if progress and (time.monotonic() > reported + PROGRESS_SECONDS or not pool.queue):
                    reported, best = time.monotonic(), archive.best() or opening
                    progress(Progress(self.used, len(archive.states), archive.rooms, best.score))
        finally:
            self._left -= pool.cancel()

    def confirm_best(self) -> None:
        """Play the archive's best line in full, which makes it the cache's best if it holds."""
        for _ in range(3):
            state, best = self._archive.best(), self._replays.best
            if not state or state.merit <= best.merit:
                return
            if (route := self._route(state)) and route.score == state.score:
                return

    def onward_routes(self, here: State) -> tuple[Route, ...]:
        """To the most points, to the nearest points, then to the nearest new rooms."""
        archive, seen = self._archive, {here.room, *(move.room for move in here.line)}
        facts = sorted(archive.onward, key=lambda fact: len(archive.states[fact].line))
        richer, rooms = [], []
        for fact in facts:
            state = archive.states[fact]
            if state.score > here.score and (fact[1] != Kind.ENDING or state.won):
                richer.append(state)
            elif fact[1] == Kind.ROOM and state.room not in seen and state.score == here.score:
                rooms.append(state)
        chosen = [max(richer, key=lambda s: (s.score, s.won)), richer[0]] if richer else []
        routes = dict.fromkeys(self._route(state) for state in (chosen + rooms)[:MOST_ONWARD])
        return tuple(route for route in routes if route)

    def _spare(self) -> int:
        """The steps that are not promised to jobs, or kept for checking routes at the end."""
        free = self._left - sum(pending.job.steps for pending in self._pool.queue)
        if free > 20_000:
            return free - 10_000
        best = self._archive.best()
        return free - min((2 * len(best.line) if best else 0) + STEPS_FOR_ROUTES, self._steps // 2)

    def _run(self, job: jobs.Job) -> jobs.Report:
        report = self._pool.run(job)
        self._merge(job, report)
        return report

    def _merge(self, job: jobs.Job, report: jobs.Report) -> None:
        # A job that finds nothing to do costs a step, so that every search ends.
        self._left -= max(report.steps, 1)
        report.learned.records = self._archive.merge(report.finds, job.moves, self._pool.known)
        self._planner.review(job, report)
        self._pool.share(report.learned)

    def _route(self, state: State) -> Route | None:
        """The state's line, as the game plays it."""
        commands = tuple(move.command for move in state.line)
        played = self.replay(commands)
        if not played or len(played) < len(commands):
            return None
        if played[-1].score != state.score:
            self._drop_lines(commands)
        return Route(commands, played[-1].score, played[-1].place, played[-1].won)

    def _drop_lines(self, commands: tuple[str, ...]) -> None:
        self._pool.share(Knowledge(forget=self._archive.drop_lines(commands)))
