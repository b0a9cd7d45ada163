"""The scout's worker processes: handing them jobs and lessons, and replacing those that fail."""

import os
import select
import signal
import tempfile
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

from msgspec import msgpack

from kibitz.games.adventure.process import Child, GameClosed
from kibitz.games.adventure.scout.jobs import Job, Report
from kibitz.games.adventure.scout.lore import Lore
from kibitz.games.adventure.scout.phrasebook import Repertoire
from kibitz.games.adventure.scout.slate import SIZE, Slate
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.wire import receive, send
from kibitz.games.errors import GameError

WORKER = "kibitz.games.adventure.scout.worker"
FROTZ_FAILURES = [
    each for each in signal.Signals if each.name[3:] in ("PROF", "SEGV", "BUS", "FPE", "ABRT")
]
"""By name, since Windows lacks some."""
POLL_SECONDS = 0.05
LESSONS_PER_SUMMARY = 2000


def usable_cores() -> int:
    if (setting := os.environ.get("KIBITZ_CORES", "")).isdecimal() and int(setting):
        return int(setting)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass
class Ticket:
    job: Job
    lessons: int
    """How many there had been when it was set. Its worker learns those and no more."""
    report: Report | None = None
    started: bool = False
    retried: bool = False


class Worker:
    def __init__(self, seed: int) -> None:
        with tempfile.TemporaryFile(prefix="kibitz-") as file:
            file.truncate(SIZE)
            self.slate = Slate(file.fileno())
            self.child = Child(WORKER, [seed], [file.fileno()])
        self.lessons = 0
        self.ticket: Ticket | None = None

    def fileno(self) -> int:
        return self.child.channel.fileno()


class Crew:
    """Reports come back in the order that the jobs were set, whichever worker finishes first."""

    def __init__(self, story: Story, seed: int, repertoire: Repertoire, size: int) -> None:
        self.lore = Lore()
        self.tickets: deque[Ticket] = deque()
        self.workers: list[Worker] = []
        self._seed = seed
        self._size = size
        self._briefing = msgpack.encode((story.code, repertoire))
        self._closed = False
        self._lock = threading.Lock()
        # A new worker gets a summary of the lore, then the lessons since.
        self._summary, self._summarised = b"", 0
        self._next_summary: tuple[bytes, int] | None = None
        self._lessons: list[bytes] = []

    def teach(self, lesson: Lore) -> None:
        self.lore.learn(lesson)
        self._lessons.append(msgpack.encode(lesson))
        if len(self._lessons) >= LESSONS_PER_SUMMARY and self._next_summary is None:
            self._next_summary = msgpack.encode(self.lore), self._taught
        if self._next_summary and all(t.lessons >= self._next_summary[1] for t in self.tickets):
            del self._lessons[: self._next_summary[1] - self._summarised]
            self._summary, self._summarised = self._next_summary
            self._next_summary = None

    def set(self, job: Job) -> None:
        self.tickets.append(Ticket(job, self._taught))

    def collect(self, stop: threading.Event | None = None) -> tuple[Job, Report] | None:
        """The oldest job and its report, or None if `stop` is set first."""
        first = self.tickets[0]
        while first.report is None:
            if stop and stop.is_set():
                return None
            with self._lock:
                self._attend()
        self.tickets.popleft()
        return first.job, first.report

    def run(self, job: Job) -> Report:
        """Do one job, while no other is set."""
        self.set(job)
        done = self.collect()
        assert done is not None
        return done[1]

    def abandon(self) -> int:
        """Give up the jobs that are set. Returns the most steps that they can have taken."""
        begun = [ticket for ticket in self.tickets if ticket.started]
        self.tickets.clear()
        return sum((ticket.report or ticket.job).steps for ticket in begun)

    def close(self) -> None:
        """Another thread may be collecting."""
        self._closed = True
        with self._lock:
            for worker in list(self.workers):
                self._dismiss(worker)

    @property
    def _taught(self) -> int:
        return self._summarised + len(self._lessons)

    def _attend(self) -> None:
        if self._closed:
            raise GameClosed
        try:
            self._hand_out()
            busy = [worker for worker in self.workers if worker.ticket]
            for worker in select.select(busy, [], [], POLL_SECONDS)[0]:
                self._hear(worker)
            self._hand_out()
        except BaseException:
            # After Ctrl-C, a message may be half sent or half read.
            for worker in list(self.workers):
                self._dismiss(worker)
            self.tickets.clear()
            raise

    def _hand_out(self) -> None:
        for ticket in self.tickets:
            while not ticket.started:
                worker = next((worker for worker in self.workers if not worker.ticket), None)
                if worker is None and len(self.workers) >= self._size:
                    return
                self._assign(worker or self._hire(), ticket)

    def _hire(self) -> Worker:
        try:
            worker = Worker(self._seed)
            self.workers.append(worker)
            send(worker.child.channel, self._briefing)
        except OSError as error:
            raise GameError("Cannot start the scout", f"{error}.") from error
        return worker

    def _assign(self, worker: Worker, ticket: Ticket) -> None:
        summary = self._summary if worker.lessons < self._summarised else b""
        first = max(worker.lessons - self._summarised, 0)
        lessons = self._lessons[first : ticket.lessons - self._summarised]
        worker.ticket, worker.lessons, ticket.started = ticket, ticket.lessons, True
        # If the worker has gone, `_hear` finds out.
        with suppress(OSError):
            send(worker.child.channel, msgpack.encode((summary, lessons, ticket.job)))

    def _hear(self, worker: Worker) -> None:
        ticket, worker.ticket = worker.ticket, None
        assert ticket is not None
        with suppress(EOFError, OSError):
            ticket.report = msgpack.decode(receive(worker.child.channel), type=Report)
        if ticket.report and not ticket.report.halted:
            return
        last = worker.slate.read()
        self._dismiss(worker)
        crashed = -worker.child.process.returncode in FROTZ_FAILURES
        if ticket.report is None and not crashed and not ticket.retried:
            # It may have been killed from outside, through no fault of the command.
            ticket.started, ticket.retried = False, True
            return
        if last is None or not (ticket.report or crashed):
            raise GameError("The scout has failed", "Its copy of the story stopped twice running.")
        if ticket.report is None:
            ticket.report = Report(ticket.job.steps - last.steps_left, halted=True)
        ticket.report.lesson.banned[last.command] = {last.place: None}

    def _dismiss(self, worker: Worker) -> None:
        self.workers.remove(worker)
        worker.child.end()
        worker.slate.close()
