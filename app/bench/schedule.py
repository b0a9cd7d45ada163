"""Which runs may go side by side, and playing them until all have ended or the user stops them."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

from kibitz.agents.errors import EXPECTED
from kibitz.agents.options import NO_MODEL
from kibitz.app.bench.folder import record
from kibitz.app.bench.progress import Progress
from kibitz.app.bench.sitting import Sitting, in_words
from kibitz.screens.results.runs import Bench, Result, Run


@dataclass(frozen=True)
class Room:
    cores: int
    jobs: int | None
    """As the user gave it."""

    @property
    def timed_cores(self) -> int:
        return max(1, self.cores // (self.jobs or 1))

    def admits(self, run: Run, playing: Sequence[Run]) -> bool:
        timed = bool(run.budget.seconds)
        if len(playing) >= (self.jobs or (1 if timed else self.cores)):
            return False
        if any(bool(other.budget.seconds) != timed for other in playing):
            return False
        # A server has one cache, and two prompts in turn would each evict the other.
        return not (_asks(run) and any(map(_asks, playing)))

    def cores_for(self, run: Run, unfinished: int) -> int:
        return run.budget.cores or max(1, self.cores // min(self.jobs or self.cores, unfinished))


def _asks(run: Run) -> bool:
    return run.player.model != NO_MODEL


def in_order(runs: Sequence[Run]) -> list[Run]:
    """Timed runs last. Models first, as they are slow, and one by one, as loading one is slow.

    Then seed by seed, so that a bench cut short has something for every game.
    """
    return sorted(
        runs,
        key=lambda r: (
            bool(r.budget.seconds),
            not _asks(r),
            r.player.model,
            r.player.context,
            r.seed,
        ),
    )


def play_all(
    bench: Bench, room: Room, server: Callable[[Run], dict[str, Any]], progress: Progress
) -> None:
    waiting = in_order([run for run in bench.runs if run.name not in bench.results])
    playing: list[Sitting] = []
    ended: SimpleQueue[Sitting | None] = SimpleQueue()

    def finish(run: Run, result: Result) -> None:
        record(bench, run, result)
        progress.ended(run)

    def next_run() -> Run | None:
        return next((r for r in waiting if room.admits(r, [s.run for s in playing])), None)

    with _on_signals(lambda: ended.put(None)):
        try:
            while waiting or playing:
                while ended.empty() and (run := next_run()):
                    cores = room.cores_for(run, len(waiting) + len(playing))
                    waiting.remove(run)
                    try:
                        playing.append(Sitting(bench, run, cores, server(run), ended.put))
                    except EXPECTED as problem:
                        finish(run, Result(error=in_words(problem)))
                progress.show(playing)
                with suppress(Empty):
                    if (sitting := ended.get(timeout=0.25)) is None:
                        return
                    playing.remove(sitting)
                    finish(sitting.run, sitting.result())
        finally:
            for sitting in playing:
                sitting.stop()
            for sitting in playing:
                sitting.wait()


@contextmanager
def _on_signals(act: Callable[[], None]) -> Iterator[None]:
    main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if main else ()
    before = {number: signal.signal(number, lambda *_: act()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
