"""Which runs may go side by side, and playing them until all have ended or the user stops them."""

import signal
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from kibitz.agents.options import NO_MODEL
from kibitz.app.bench.cluster import Cluster
from kibitz.app.bench.folder import record
from kibitz.app.bench.hosts import Host, Hosts
from kibitz.app.bench.process import ActiveRun, Ended, Lost, RunProcess
from kibitz.app.terminal import in_words, say
from kibitz.core.errors import KibitzError
from kibitz.screens.results.runs import Bench, Result, Run

MOST_TRIES = 4
"""A run may be what kills its worker or its host."""


@dataclass(frozen=True)
class LocalMachine:
    cores: int
    jobs: int | None
    """As the user gave it."""
    models_elsewhere: bool = False
    """A run then mostly waits for its host, and needs no core of its own."""

    @property
    def timed_cores(self) -> int:
        return max(1, self.cores // (self.jobs or 1))

    def admits(self, run: Run, playing: Sequence[Run]) -> bool:
        timed = bool(run.budget.seconds)
        if any(bool(other.budget.seconds) != timed for other in playing):
            return False
        if self.jobs or timed:
            return len(playing) < (self.jobs or 1)
        working = [each for each in (run, *playing) if not (self.models_elsewhere and _asks(each))]
        return len(working) <= self.cores

    def cores_for(self, run: Run, unfinished: int) -> int:
        return run.budget.cores or max(1, self.cores // min(self.jobs or self.cores, unfinished))

    def start(
        self, bench: Bench, run: Run, unfinished: int, server: dict[str, Any], ended: Ended
    ) -> ActiveRun:
        return RunProcess(bench, run, self.cores_for(run, unfinished), server, ended)


def _asks(run: Run) -> bool:
    return run.player.model != NO_MODEL


def in_order(runs: Sequence[Run]) -> list[Run]:
    """Timed runs last. Models first, as they are slow, and one by one, as loading one is slow.

    Then seed by seed, so that a bench cut short has something for every game.
    """

    def rank(run: Run) -> tuple[object, ...]:
        player = run.player
        return bool(run.budget.seconds), not _asks(run), player.model, player.context, run.seed

    return sorted(runs, key=rank)


class Watcher(Protocol):
    def show(self, playing: Sequence[ActiveRun]) -> None: ...

    def ended(self, run: Run) -> None: ...


class Schedule:
    """A run is waiting, playing or recorded, and never two of these. So none counts twice."""

    def __init__(
        self,
        bench: Bench,
        backend: LocalMachine | Cluster,
        hosts: Hosts,
        patience: float | None,
    ) -> None:
        self._bench, self._backend, self._hosts = bench, backend, hosts
        self._patience = patience
        self._waiting = in_order([run for run in bench.runs if run.name not in bench.results])
        self._playing: dict[ActiveRun, Host | None] = {}
        self._ended: SimpleQueue[ActiveRun | None] = SimpleQueue()
        self._tries: Counter[str] = Counter()

    def stop(self) -> None:
        """From any thread. `play` returns once no run's process is left."""
        self._ended.put(None)

    def play(self, progress: Watcher) -> None:
        self._progress = progress
        with _on_signals(self.stop):
            try:
                while self._waiting or self._playing:
                    self._hosts.retry()
                    while self._ended.empty() and (run := self._next()):
                        self._start(run)
                    self._progress.show(list(self._playing))
                    with suppress(Empty):
                        if (active := self._ended.get(timeout=0.25)) is None:
                            return
                        self._take(active)
            finally:
                for active in self._playing:
                    active.stop()
                for active in self._playing:
                    active.wait()

    def _next(self) -> Run | None:
        playing, hosts = [each.run for each in self._playing], self._hosts
        judged = set()
        for run in self._waiting:
            model = run.player.model
            if (sort := (model, bool(run.budget.seconds))) in judged:
                continue
            judged.add(sort)
            must_wait = _asks(run) and hosts.serving(model) and not hosts.free(model)
            if not must_wait and self._backend.admits(run, playing):
                return run
        return None

    def _start(self, run: Run) -> None:
        unfinished = len(self._waiting) + len(self._playing)
        self._waiting.remove(run)
        host = self._hosts.free(run.player.model) if _asks(run) else None
        try:
            if _asks(run) and host is None:
                raise self._hosts.none_left()
            address = {host.setting: host.connect()} if host else {}
            server = {"patience": self._patience, **address}
            active = self._backend.start(self._bench, run, unfinished, server, self._ended.put)
        except KibitzError as problem:
            self._record(run, Result(error=in_words(problem)))
            return
        self._playing[active] = host
        self._tries[run.name] += 1
        if host:
            host.busy, host.last = host.busy + 1, run.player.model

    def _take(self, active: ActiveRun) -> None:
        run, host = active.run, self._playing.pop(active)
        if host:
            host.busy -= 1
        try:
            result = active.result()
            again = bool(result.error and host and self._hosts.has_died(host))
        except Lost as loss:
            result, again = Result(error=str(loss)), True
        if again and self._tries[run.name] < MOST_TRIES:
            say(f"{run.words}: {result.error} It is tried again.")
            self._waiting.insert(0, run)
        else:
            self._record(run, result)

    def _record(self, run: Run, result: Result) -> None:
        record(self._bench, run, result)
        self._progress.ended(run)


@contextmanager
def _on_signals(act: Callable[[], None]) -> Iterator[None]:
    main = threading.current_thread() is threading.main_thread()
    numbers = {signal.SIGINT, signal.SIGTERM} if main else set()
    if main and sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        numbers.add(signal.SIGHUP)
    before = {number: signal.signal(number, lambda *_: act()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
