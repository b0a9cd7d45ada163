"""The scout as its caller sees it: probes of one moment, and searches that add to one archive."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from kibitz.games.adventure.commands import Housekeeping, clean
from kibitz.games.adventure.interpreter import SHORT_LINE
from kibitz.games.adventure.moment import Snapshots
from kibitz.games.adventure.scout import jobs
from kibitz.games.adventure.scout.archive import Archive
from kibitz.games.adventure.scout.crew import Crew, usable_cores
from kibitz.games.adventure.scout.findings import Findings, Probe, Progress, Route
from kibitz.games.adventure.scout.jobs import Played, State
from kibitz.games.adventure.scout.lore import Kind, Lore
from kibitz.games.adventure.scout.phrasebook import Repertoire
from kibitz.games.adventure.scout.planner import Planner
from kibitz.games.adventure.scout.replay import MOST_STEPS_A_TURN
from kibitz.games.adventure.scout.trail import Trail
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.vocabulary import Vocabulary

JOBS_AHEAD = 8
"""A job is planned once the one this far before it is in. So this many cores can work at once."""
MOST_ONWARD = 4
PROGRESS_SECONDS = 0.25


class Scout:
    def __init__(
        self, story: Story, seed: int, repertoire: Repertoire, workers: int | None = None
    ) -> None:
        self.crew = Crew(story, seed, repertoire, min(workers or usable_cores(), JOBS_AHEAD))
        self.archive = Archive()
        self._planner = Planner(self.archive, self.crew.lore, seed)
        self._housekeeping = Housekeeping(Vocabulary(story))
        self._snapshots = Snapshots(story, seed)
        self._trail = Trail()
        self._opening: Played | None = None
        self._best: Route | None = None
        self._line: tuple[str, ...] = ()
        self._left = 0

    def probe(self, snapshot: bytes, commands: Sequence[str], steps: int) -> Probe:
        """Which commands do something at a snapshot: the caller's first, then the scout's own."""
        self._snapshots.unpack(snapshot)
        typed = {command: clean(command) for command in commands}
        plays = tuple(dict.fromkeys(line for line in typed.values() if self._is_play(line)))
        used, found = 0, None
        while found is None and used < steps:
            report = self._run(jobs.Try(steps - used, 0, False, snapshot, plays))
            used, found = used + report.steps, report.probe
            if report.halted:
                self.crew.teach(Lore(banned=report.lesson.banned))
        found = found or Probe((), frozenset(), 0)
        given = {line: command for command, line in reversed(typed.items())}
        effects = (replace(e, command=given.get(e.command, e.command)) for e in found.effects)
        idle = (c for c, line in typed.items() if line in found.idle or line not in plays)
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
        self._left = steps
        line = self._since_restart(line)
        if self._opening is None:
            self._opening = self._run(jobs.Replay(0, 0, False, b"", (), ())).opening
        assert self._opening is not None
        self._best = self._best or Route((), self._opening.score, self._opening.place)
        self._trail.prune(line, self._best.commands)
        played = self._replay(line)
        live = len(played) == len(line) and not (played and played[-1].done)
        here = self._state(played if live else [])
        if line != self._line:
            self._line = line
            self.crew.teach(Lore(forget=self.archive.forget_onward()))
        tips = tuple(i for i in map(clean, ideas) if self._is_play(i) and 0 < len(i) <= SHORT_LINE)
        self._explore(here, live, onward and live, tips, steps, stop, progress)
        self._confirm_best()
        routes = self._onward_routes(played) if live else ()
        return Findings(steps - self._left, self._best, routes)

    def close(self) -> None:
        self.crew.close()

    def _explore(
        self,
        here: State,
        live: bool,
        onward: bool,
        ideas: tuple[str, ...],
        steps: int,
        stop: threading.Event | None,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        crew, archive = self.crew, self.archive
        if ideas and (most := min(self._left // 2, 2 * len(ideas) ** 2)):
            self._take_in(job := jobs.Suggest(most, 0, live, here, ideas), self._run(job))
        told, planned = 0.0, 0
        try:
            while True:
                while len(crew.tickets) < JOBS_AHEAD and (most := self._spare(here, steps)) > 0:
                    # Some effort always goes on from the caller's line, for `Findings.onward`.
                    ahead = onward or (live and planned % 32 == 0)
                    crew.set(self._planner.plan(most, here, ahead, ideas))
                    planned += 1
                if not crew.tickets or (stop and stop.is_set()) or not (done := crew.collect(stop)):
                    return
                self._take_in(*done)
                if not done[1].steps:
                    self._left -= 1
                if progress and time.monotonic() > told + PROGRESS_SECONDS:
                    told, best = time.monotonic(), archive.best() or here
                    used = steps - self._left
                    progress(Progress(used, len(archive.states), archive.rooms, best.score))
        finally:
            self._left -= crew.abandon()

    def _spare(self, here: State, steps: int) -> int:
        """The steps that are not promised to jobs, or kept for checking routes at the end."""
        promised = sum(ticket.job.steps for ticket in self.crew.tickets)
        if self._left - promised > 20_000:
            return self._left - promised - 10_000
        best = self.archive.best() or here
        return self._left - promised - min(2 * len(best.line) + 600, steps // 2)

    def _take_in(self, job: jobs.Job, report: jobs.Report) -> None:
        self._left -= report.steps
        line = job.line if isinstance(job, jobs.Replay | jobs.Revise) else job.start.line
        report.lesson.records = self.archive.take_in(report.finds, line, self.crew.lore)
        self._planner.review(job, report)
        self.crew.teach(report.lesson)

    def _run(self, job: jobs.Job) -> jobs.Report:
        self.crew.set(job)
        done = self.crew.collect()
        assert done is not None
        return done[1]

    def _replay(self, commands: tuple[str, ...]) -> list[Played]:
        """As much of a line as the game takes and the steps allow. It may be the best so far."""
        played = self._trail.known(commands)
        if (rest := commands[len(played) :]) and self._left >= MOST_STEPS_A_TURN:
            snapshot, line = played[-1].snapshot if played else b"", self._state(played).line
            most = min(self._left, 3 * len(rest) + 2 * MOST_STEPS_A_TURN)
            job = jobs.Replay(most, 0, False, snapshot, line, rest)
            self._take_in(job, report := self._run(job))
            played += report.played
            self._trail.add(played)
            if report.refused or report.halted:
                self._strike(commands[: len(played) + 1])
        for length, last in enumerate(played, 1):
            route, best = Route(commands[:length], last.score, last.place, last.won), self._best
            if not best or (last.score, last.won, -length) > _merit(best):
                self._best = route
        return played

    def _confirm_best(self) -> None:
        for _ in range(3):
            state, best = self.archive.best(), self._best
            if not state or not best or (state.score, True, -len(state.line)) <= _merit(best):
                return
            if state.score == best.score and len(state.line) >= len(best.commands):
                return
            if self._route(state):
                return

    def _route(self, state: State) -> Route | None:
        """The state's line, if the game plays it as the scout did."""
        commands = tuple(move.command for move in state.line)
        played = self._replay(commands)
        if not played or len(played) < len(commands):
            return None
        if played[-1].score != state.score:
            self._strike(commands)
        return Route(commands, played[-1].score, played[-1].place, played[-1].won)

    def _strike(self, commands: tuple[str, ...]) -> None:
        self.crew.teach(Lore(forget=self.archive.strike(commands)))

    def _onward_routes(self, played: list[Played]) -> tuple[Route, ...]:
        here, archive = self._state(played), self.archive
        seen = {here.room, *(move.room for move in here.line)}
        states = [archive.states[fact] for fact in archive.onward if fact[1] != Kind.ENDING]
        states += [
            archive.states[f]
            for f in archive.onward
            if f[1] == Kind.ENDING
            and f[2] > max((state.score for state in states), default=here.score)
        ]
        states.sort(key=lambda state: len(state.line))
        richer = {s.score: s for s in reversed(states) if s.score > here.score}
        rooms = [
            archive.states[f] for f in archive.onward if f[1] == Kind.ROOM and f[2] not in seen
        ]
        chosen = [richer[score] for score in sorted(richer, reverse=True)]
        chosen[1:] = chosen[1:][-1:]
        chosen += sorted((s for s in rooms if s.score >= here.score), key=lambda s: len(s.line))
        routes = dict.fromkeys(self._route(state) for state in chosen[:MOST_ONWARD])
        return tuple(route for route in routes if route)

    def _state(self, played: list[Played]) -> State:
        last = played[-1] if played else self._opening
        assert last is not None
        return State(last.position, tuple(p.move for p in played), last.score, last.move.leads_to)

    def _is_play(self, command: str) -> bool:
        return not any(self._housekeeping.kinds(command))

    def _since_restart(self, line: Sequence[str]) -> tuple[str, ...]:
        commands = tuple(map(clean, line))
        for index in reversed(range(len(commands))):
            if self._housekeeping.kinds(commands[index]) == ["restart"]:
                return commands[index + 1 :]
        return commands


def _merit(route: Route) -> tuple[int, bool, int]:
    return route.score, route.won, -len(route.commands)
