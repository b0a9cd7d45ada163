"""The scout's worker processes: sending them jobs and updates, and replacing those that fail."""

import os
import select
import signal
import tempfile
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

from msgspec import msgpack

from kibitz.games.adventure.child import Child, receive, send
from kibitz.games.adventure.process import GameClosed
from kibitz.games.adventure.scout.command_page import LAYOUT, STARTING, CommandPage
from kibitz.games.adventure.scout.grammar import Repertoire
from kibitz.games.adventure.scout.jobs import Job, Line, Report
from kibitz.games.adventure.scout.knowledge import Knowledge
from kibitz.games.adventure.scout.native import HOW_TO_BUILD, is_built
from kibitz.games.adventure.story import Story
from kibitz.games.errors import GameError

WORKER = "kibitz.games.adventure.scout.worker"
FROTZ_FAILURES = [
    each for each in signal.Signals if each.name[3:] in ("PROF", "SEGV", "BUS", "FPE", "ABRT")
]
"""By name, since Windows lacks some."""
POLL_SECONDS = 0.05
UPDATES_PER_SUMMARY = 1000


def usable_cores() -> int:
    if (setting := os.environ.get("KIBITZ_CORES", "")).isdecimal() and int(setting):
        return int(setting)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass
class PendingJob:
    job: Job
    line: Line
    """The one that it starts on."""
    updates: int
    """How many there had been when it was submitted. Its worker gets those and no more."""
    report: Report | None = None
    started: bool = False
    retried: bool = False


class Worker:
    def __init__(self, seed: int, avoided: tuple[str, ...]) -> None:
        self.avoided = avoided
        with tempfile.TemporaryFile(prefix="kibitz-") as file:
            file.truncate(LAYOUT.size)
            self.command_page = CommandPage(file.fileno())
            self.child = Child(WORKER, [seed], [file.fileno()])
        self.updates = 0
        self.pending: PendingJob | None = None

    def fileno(self) -> int:
        return self.child.channel.fileno()


class WorkerPool:
    """Reports come back in the order of submission, whichever worker finishes first."""

    def __init__(self, story: Story, seed: int, repertoire: Repertoire, size: int) -> None:
        self.known = Knowledge()
        self.queue: deque[PendingJob] = deque()
        self.workers: list[Worker] = []
        self._seed = seed
        self._size = size
        self._setup = story.code, repertoire
        self._avoided: tuple[str, ...] = ()
        """The commands that have brought down a worker as it was starting."""
        self._closed = False
        self._lock = threading.Lock()
        # A new worker gets a summary of the knowledge, then the updates since.
        self._summary, self._summarised = b"", 0
        self._next_summary: tuple[bytes, int] | None = None
        self._updates: list[bytes] = []

    def share(self, learned: Knowledge) -> None:
        self.known.merge(learned)
        self._updates.append(msgpack.encode(learned))
        if len(self._updates) >= UPDATES_PER_SUMMARY and self._next_summary is None:
            self._next_summary = msgpack.encode(self.known), self._update_count
        if self._next_summary and all(p.updates >= self._next_summary[1] for p in self.queue):
            del self._updates[: self._next_summary[1] - self._summarised]
            self._summary, self._summarised = self._next_summary
            self._next_summary = None

    def submit(self, job: Job, line: Line = ()) -> None:
        self.queue.append(PendingJob(job, line, self._update_count))

    def collect(self, stop: threading.Event | None = None) -> tuple[Job, Line, Report] | None:
        """The oldest job, its line and its report, or None if `stop` is set first."""
        first = self.queue[0]
        while first.report is None:
            if stop and stop.is_set():
                return None
            with self._lock:
                self._poll()
        self.queue.popleft()
        return first.job, first.line, first.report

    def run(self, job: Job) -> Report:
        """Do one job, while no other is pending."""
        self.submit(job)
        done = self.collect()
        assert done is not None
        return done[2]

    def cancel(self) -> int:
        """Drop the pending jobs. Returns the most steps that they can have taken."""
        begun = [pending for pending in self.queue if pending.started]
        self.queue.clear()
        return sum((pending.report or pending.job).steps for pending in begun)

    def close(self) -> None:
        """Another thread may be collecting."""
        self._closed = True
        with self._lock:
            for worker in list(self.workers):
                self._stop_worker(worker)

    @property
    def _update_count(self) -> int:
        return self._summarised + len(self._updates)

    def _poll(self) -> None:
        if self._closed:
            raise GameClosed
        try:
            self._dispatch()
            busy = [worker for worker in self.workers if worker.pending]
            for worker in select.select(busy, [], [], POLL_SECONDS)[0]:
                self._receive(worker)
            self._dispatch()
        except BaseException:
            # After Ctrl-C, a message may be half sent or half read.
            for worker in list(self.workers):
                self._stop_worker(worker)
            self.queue.clear()
            raise

    def _dispatch(self) -> None:
        for pending in self.queue:
            while not pending.started:
                # A job that is tried again cannot go to a worker that has learned more since.
                idle = (each for each in self.workers if not each.pending)
                worker = next((each for each in idle if each.updates <= pending.updates), None)
                if worker is None and len(self.workers) >= self._size:
                    return
                self._assign(worker or self._start_worker(), pending)

    def _start_worker(self) -> Worker:
        if not is_built():
            raise GameError("The scout is not built", HOW_TO_BUILD)
        try:
            worker = Worker(self._seed, self._avoided)
            self.workers.append(worker)
            send(worker.child.channel, msgpack.encode((*self._setup, self._avoided)))
        except OSError as error:
            raise GameError("Cannot start the scout", f"{error}.") from error
        return worker

    def _assign(self, worker: Worker, pending: PendingJob) -> None:
        summary = self._summary if worker.updates < self._summarised else b""
        first = max(worker.updates - self._summarised, 0)
        updates = self._updates[first : pending.updates - self._summarised]
        worker.pending, worker.updates, pending.started = pending, pending.updates, True
        # If the worker has gone, `_receive` finds out.
        with suppress(OSError):
            send(worker.child.channel, msgpack.encode((summary, updates, pending.job)))

    def _receive(self, worker: Worker) -> None:
        pending, worker.pending = worker.pending, None
        assert pending is not None
        with suppress(EOFError, OSError):
            pending.report = msgpack.decode(receive(worker.child.channel), type=Report)
        if pending.report and not pending.report.halted:
            return
        last = worker.command_page.read()
        self._stop_worker(worker)
        crashed = -worker.child.process.returncode in FROTZ_FAILURES
        if crashed and last and last[2] == STARTING and last[0] not in worker.avoided:
            self._avoided, pending.started = (*self._avoided, last[0]), False
            return
        if pending.report is None and not crashed and not pending.retried:
            # It may have been killed from outside, through no fault of the command.
            pending.started, pending.retried = False, True
            return
        if last is None or last[2] == STARTING or not (pending.report or crashed):
            raise GameError("The scout has failed", "Its copy of the story stopped twice running.")
        command, place, steps_left = last
        pending.report = pending.report or Report(pending.job.steps - steps_left, halted=True)
        pending.report.learned.banned[command] = {place: None}

    def _stop_worker(self, worker: Worker) -> None:
        self.workers.remove(worker)
        worker.child.end()
        worker.command_page.page.close()
