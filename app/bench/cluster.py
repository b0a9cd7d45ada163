"""Playing a bench's runs on Ray. Each is one task, on one core."""

import logging
import os
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout, suppress
from pathlib import Path
from threading import Thread, current_thread, main_thread
from typing import Any, TextIO, cast
from urllib.parse import urlsplit

from kibitz.app.bench import remote
from kibitz.app.bench.process import STOP_SECONDS, Ended, Lost
from kibitz.app.terminal import say
from kibitz.core import extras
from kibitz.core.errors import BadInput, KibitzError
from kibitz.core.plaintext import one_line
from kibitz.screens.results.runs import Bench, Result, Run

_CONNECT_SECONDS, _COUNT_EVERY = 5, 10
_ADVICE = (
    "Start one with `ray start --head`. On one of its nodes give --ray auto or HEAD:6379, "
    "and from elsewhere ray://HEAD:10001. For a token, set RAY_AUTH_MODE and RAY_AUTH_TOKEN."
)


def _check_reachable(address: str) -> None:
    """Ray itself would go on trying for minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        port = parts.port
    except ValueError:
        port = None
    if not port or not parts.hostname or parts.scheme not in ("", "ray"):
        raise BadInput("That is no cluster's address", f"{address!r}. {_ADVICE}")
    try:
        socket.create_connection((parts.hostname, port), _CONNECT_SECONDS).close()
    except OSError as error:
        cause = error.strerror or "no answer"
        raise KibitzError("Cannot reach the cluster", f"{address}: {cause}. {_ADVICE}") from None


class _MainThreadsOutput:
    """Ray's threads print news of nodes to standard output, which is for results."""

    def __init__(self) -> None:
        self._output = sys.stdout

    def __getattr__(self, name: str) -> Any:
        return getattr(self._output if current_thread() is main_thread() else sys.stderr, name)


class Cluster:
    """In place of `LocalMachine`. It connects when `open` is called."""

    timed_cores = 1

    def __init__(self, address: str, jobs: int | None) -> None:
        extras.need("cluster", "A cluster")
        self._address, self._jobs = address, jobs
        self._ray: Any = None
        self._stories: dict[str, Any] = {}
        self._cores, self._counted, self._stack = 0, 0.0, ExitStack()

    def open(self) -> None:
        if self._ray:
            return
        if self._address != "auto":
            _check_reachable(self._address)
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        # Or Ray would send the current folder to the workers, when started by `uv run`.
        os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
        import ray

        self._stack.enter_context(redirect_stdout(cast(TextIO, _MainThreadsOutput())))
        try:
            ray.init(self._address, logging_level=logging.CRITICAL, log_to_driver=False)
        except Exception as error:  # Its errors have no family.
            said = one_line(str(error), 300)
            raise KibitzError("Cannot reach the cluster", f"Ray says: {said} {_ADVICE}") from error
        self._ray = ray
        self._task = ray.remote(num_cpus=1, max_retries=0)(remote.play_job)
        wait = "" if self._count() else " The runs wait for a node with some."
        say(f"The cluster has {self._cores} core{'s' * (self._cores != 1)}.{wait}")

    def close(self) -> None:
        if self._ray:
            self._stories.clear()
            self._ray.shutdown()
        self._stack.close()

    def _count(self) -> int:
        if time.monotonic() - self._counted > _COUNT_EVERY:
            with suppress(Exception):  # If it is gone, its runs say so.
                self._cores = int(self._ray.cluster_resources().get("CPU", 0))
            self._counted = time.monotonic()
        return self._cores

    def admits(self, run: Run, playing: Sequence[Run]) -> bool:
        """More than fit, so that no core waits for this machine, and an autoscaler sees a queue."""
        return len(playing) < (self._jobs or 2 * self._count() + 1)

    def start(
        self, bench: Bench, run: Run, unfinished: int, server: dict[str, Any], ended: Ended
    ) -> "Task":
        source, job = run.story.source, remote.job_for(bench, run, server)
        if source not in self._stories:
            is_file = run.story.kind == "adventure" and Path(source).is_absolute()
            story = Path(source).read_bytes() if is_file else b""
        files = remote.files_of(bench, run)
        try:
            if source not in self._stories:
                self._stories[source] = self._ray.put(story)
            reference = self._task.remote(job, self._stories[source], files)
        except Exception as error:
            raise KibitzError("The cluster is gone", one_line(str(error), 200)) from error
        return Task(self._ray, reference, bench, run, ended)


class Task:
    """An `ActiveRun`. Nothing is heard of it until it ends."""

    share, so_far = None, "on the cluster"

    def __init__(self, ray: Any, reference: Any, bench: Bench, run: Run, ended: Ended) -> None:
        self.run, self._ray, self._reference, self._bench = run, ray, reference, bench
        self._answer: tuple[str, remote.Files, bool] | Exception = Lost()
        self._thread = Thread(target=self._follow, args=(ended,), daemon=True)
        self._thread.start()

    def _follow(self, ended: Ended) -> None:
        try:
            self._answer = self._ray.get(self._reference)
        except Exception as error:
            self._answer = error
        ended(self)

    def stop(self) -> None:
        with suppress(Exception):
            self._ray.cancel(self._reference)

    def wait(self) -> None:
        self._thread.join(STOP_SECONDS / 10)

    def result(self) -> Result:
        answer, errors = self._answer, self._ray.exceptions
        if isinstance(answer, Exception):
            said = one_line(str(answer).strip().rpartition("\n")[2], 200)
            if "No module named 'kibitz" in str(answer):
                return Result(error="A worker has no Kibitz. Install it on every node.")
            if isinstance(answer, errors.RayTaskError):
                return Result(error=f"On a worker: {said}")
            raise Lost(f"Its worker was lost ({type(answer).__name__}).")
        text, files, was_killed = answer
        remote.put_files(self._bench, self.run, files)
        result = remote.read_result(text, self._bench, self.run)
        if was_killed:
            raise Lost(result.error)
        return result
