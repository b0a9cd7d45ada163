"""The scout as its caller sees it: probes of one moment, and searches that add to one archive."""

import re
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from kibitz.games.adventure.commands import FILLERS, MetaCommands, clean
from kibitz.games.adventure.interpreter import SHORT_LINE
from kibitz.games.adventure.scout import jobs
from kibitz.games.adventure.scout.archive import Archive
from kibitz.games.adventure.scout.findings import Findings, Probe, Progress, Route
from kibitz.games.adventure.scout.grammar import Repertoire
from kibitz.games.adventure.scout.jobs import (
    ANYWHERE,
    MOST_STEPS_A_TURN,
    ONWARD,
    Line,
    PlayedTurn,
    State,
)
from kibitz.games.adventure.scout.knowledge import Kind, Knowledge
from kibitz.games.adventure.scout.planner import Planner
from kibitz.games.adventure.scout.pool import WorkerPool, usable_cores
from kibitz.games.adventure.scout.replay_cache import ReplayCache
from kibitz.games.adventure.snapshots import SnapshotCodec
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.vocabulary import Vocabulary

ONWARD_EVERY = 32
"""Some jobs always go on from the caller's line, so that there are onward routes to report."""
MOST_ONWARD = 4
STEPS_FOR_ROUTES = 500
PROGRESS_SECONDS = 0.25
PLAIN = re.compile(rf"(?!.*\bthen\b)[a-z]+ (?!(?:{'|'.join(FILLERS)})\b)[a-z]+(?: [a-z]+)*")
"""Surely clean, and surely play. Making sure the long way would take half as long as a step."""


class Scout:
    def __init__(self, story: Story, seed: int, repertoire: Repertoire) -> None:
        self.pool = WorkerPool(story, seed, repertoire, usable_cores())
        self.archive = Archive()
        self._planner = Planner(self.archive, self.pool.known, seed)
        self._vocabulary = Vocabulary(story)
        self._meta_commands = MetaCommands(self._vocabulary)
        self._codec = SnapshotCodec(story, seed)
        self._line: tuple[str, ...] = ()
        self._budget = self._used = 0
        """In steps, of the present search."""

    def probe(self, snapshot: bytes, commands: Sequence[str], steps: int) -> Probe:
        """Which commands do something at a snapshot: the caller's first, then the scout's own."""
        self._codec.unpack(snapshot)
        typed = {command: self._as_typed(command) for command in commands}
        plays = tuple(dict.fromkeys(line for line in typed.values() if line is not None))
        used, found = 0, None
        while found is None and used < steps:
            report = self.pool.run(jobs.Try(steps - used, 0, ANYWHERE, snapshot, plays))
            used, found = used + max(report.steps, 1), report.probe
            if report.halted:
                self.pool.share(Knowledge(banned=report.learned.banned))
        found = found or Probe((), frozenset(), 0)
        given = {line: command for command, line in reversed(typed.items())}
        effects = (replace(e, command=given.get(e.command, e.command)) for e in found.effects)
        idle = (c for c, line in typed.items() if line is None or line in found.idle)
        return Probe(tuple(effects), frozenset(idle), used)

    def search(
        self,
        line: Sequence[str],
        steps: int,
        *,
        ideas: Sequence[str] = (),
        onward: bool = False,
        stop: threading.Event | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> Findings:
        """Search on. `line` is what has been played since the opening."""
        replays, commands = self._replays, self._since_restart(line)
        replays.prune(commands)
        if commands != self._line:
            self._line = commands
            self.pool.share(Knowledge(forget=self.archive.forget_onward(self.pool.known)))
        self._budget, self._used = max(steps, 0), 0
        played = self._replay(commands)
        goes_on = len(played) == len(commands) and not (played and played[-1].done)
        here = replays.state(played) if goes_on else None
        typed = tuple(i for i in map(self._as_typed, ideas) if i and len(i) <= SHORT_LINE)
        if typed and (most := min(self._left // 2, 4 * len(typed) ** 2 + 20)):
            start = here or replays.state([])
            self._run(
                jobs.Suggest(most, 0, ONWARD if goes_on else ANYWHERE, start.start, typed),
                start.line,
            )
        self._explore(here, onward, typed, stop, progress)
        self._confirm_best()
        routes = self._onward_routes(here) if here else ()
        return Findings(self._used, replays.best, routes)

    def close(self) -> None:
        self.pool.close()

    @cached_property
    def _replays(self) -> ReplayCache:
        return ReplayCache(self.pool.run(jobs.Replay(0, 0, ANYWHERE, 0, b"", ())).played[0])

    @property
    def _left(self) -> int:
        return self._budget - self._used

    def _replay(self, commands: tuple[str, ...]) -> list[PlayedTurn]:
        """As much of a line as the game takes and the steps allow."""
        played = self._replays.cached(commands)
        if (rest := commands[len(played) :]) and self._left >= MOST_STEPS_A_TURN:
            snapshot = played[-1].snapshot if played else b""
            line = self._replays.state(played).line
            report = self._run(
                jobs.Replay(self._left, 0, ANYWHERE, len(line), snapshot, rest), line
            )
            played += report.played
            self._replays.add(played)
            if report.refused or report.halted:
                self._drop_lines(commands[: len(played) + 1])
        return played

    def _explore(
        self,
        here: State | None,
        onward: bool,
        ideas: tuple[str, ...],
        stop: threading.Event | None,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        """`here` is the end of the caller's line, if the story can go on from there."""
        pool, archive, opening = self.pool, self.archive, self._replays.state([])
        reported, planned = 0.0, 0
        try:
            while not (stop and stop.is_set()):
                while len(pool.queue) < self._planner.jobs_ahead and (most := self._spare()) > 0:
                    if here and (onward or planned % ONWARD_EVERY == 0):
                        pool.submit(*self._planner.plan_onward(most, here, ideas))
                    else:
                        pool.submit(*self._planner.plan(most, opening, ideas))
                    planned += 1
                if not pool.queue or not (done := pool.collect(stop)):
                    return
                self._merge(*done)
                if progress and (time.monotonic() > reported + PROGRESS_SECONDS or not pool.queue):
                    reported, best = time.monotonic(), archive.best() or opening
                    progress(Progress(self._used, len(archive.states), archive.rooms, best.score))
        finally:
            self._used += pool.cancel()

    def _confirm_best(self) -> None:
        """Play the archive's best line in full, which makes it the cache's best if it holds."""
        for _ in range(3):
            state, best = self.archive.best(), self._replays.best
            if not state or state.merit <= best.merit:
                return
            if (route := self._route(state)) and route.score == state.score:
                return

    def _onward_routes(self, here: State) -> tuple[Route, ...]:
        """To the most points, to the nearest points, then to the nearest new rooms."""
        archive, seen = self.archive, {here.room, *(move.room for move in here.line)}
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
        free = self._left - sum(pending.job.steps for pending in self.pool.queue)
        if free > 20_000:
            return free - 10_000
        best = self.archive.best()
        return free - min((2 * len(best.line) if best else 0) + STEPS_FOR_ROUTES, self._budget // 2)

    def _run(self, job: jobs.Job, line: Line) -> jobs.Report:
        report = self.pool.run(job)
        self._merge(job, line, report)
        return report

    def _merge(self, job: jobs.Job, line: Line, report: jobs.Report) -> None:
        # A job that finds nothing to do costs a step, so that every search ends.
        self._used += max(report.steps, 1)
        report.learned.records = self.archive.merge(report.finds, line, self.pool.known)
        self._planner.review(job, report)
        self.pool.share(report.learned)

    def _route(self, state: State) -> Route | None:
        """The state's line, as the game plays it."""
        commands = tuple(move.command for move in state.line)
        played = self._replay(commands)
        if not played or len(played) < len(commands):
            return None
        if played[-1].score != state.score:
            self._drop_lines(commands)
        return Route(commands, played[-1].score, played[-1].place, played[-1].won)

    def _drop_lines(self, commands: tuple[str, ...]) -> None:
        self.pool.share(Knowledge(forget=self.archive.drop_lines(commands)))

    def _as_typed(self, command: str) -> str | None:
        """None for what the game would turn away."""
        if PLAIN.fullmatch(command):
            return command
        line = clean(command, self._vocabulary)
        refused = any(self._meta_commands.kinds(line)) or (command.strip() and not line)
        return None if refused else line

    def _since_restart(self, line: Sequence[str]) -> tuple[str, ...]:
        commands = tuple(clean(command, self._vocabulary) for command in line)
        for index in reversed(range(len(commands))):
            if self._meta_commands.kinds(commands[index]) == ["restart"]:
                return commands[index + 1 :]
        return commands
