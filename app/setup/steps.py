"""Long jobs are generators of steps, so that the caller's `Progress` runs outside them.

A job can then turn any failure of its own into a message, while whatever `Progress` raises to
cancel it comes out unchanged.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path

from kibitz.app.setup.errors import writing_to
from kibitz.screens.offer import Progress

Steps = Generator[tuple[str, int, int | None], None, None]


def reporting(job: Callable[[], Steps]) -> Callable[[Progress], None]:
    def accept(progress: Progress) -> None:
        with closing(job()) as steps:
            for step in steps:
                progress(*step)

    return accept


def with_lock(lock_file: Path, job: Steps) -> Steps:
    """Runs `job` once no other copy of Kibitz holds the lock."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file)
    with writing_to(lock_file.parent):
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.2)
            except Timeout:
                yield "Waiting for another Kibitz", 0, None
    try:
        yield from job
    finally:
        lock.release()
