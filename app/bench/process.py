"""The bench's side of a run's process: starting it, following it, and taking its result."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from threading import Thread
from typing import Any, Protocol

from kibitz.app.bench.designs import judged
from kibitz.app.bench.saved_run import curve_of
from kibitz.app.terminal import in_words
from kibitz.core.errors import Failure, KibitzError
from kibitz.screens.results.runs import Bench, Curve, Result, Run

STOP_SECONDS = 5


class Lost(Failure):
    """A run ended through no fault of its own, and may be tried again."""


class ActiveRun(Protocol):
    run: Run

    @property
    def share(self) -> float | None:
        """Of its budget that is spent, where that is known."""

    @property
    def so_far(self) -> str: ...

    def stop(self) -> None: ...

    def wait(self) -> None: ...

    def result(self) -> Result:
        """Once it has ended. It may raise `Lost`."""


Ended = Callable[[ActiveRun], None]


class RunProcess:
    def __init__(
        self, bench: Bench, run: Run, cores: int, server: dict[str, Any], ended: Ended
    ) -> None:
        """`server` has the settings that reach a model. `ended` is called on another thread."""
        self.run = run
        self.turns = self.best_score = 0
        self._began: float | None = None
        self._said: dict[str, Any] = {}
        self._save = bench.save(run)
        self._log = self._save.with_suffix(".log")
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                # -P keeps the user's current folder off the import path.
                [sys.executable, "-P", "-m", "kibitz.app.bench.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                # A fixed hash seed makes the order of sets the same in every run.
                env=os.environ | {"KIBITZ_CORES": str(cores), "PYTHONHASHSEED": "0"},
                # Out of reach of the terminal's Ctrl-C.
                start_new_session=True,
            )
        job = {"folder": str(bench.folder), "run": asdict(run), **server}
        Thread(target=self._follow, args=(job, ended), daemon=True).start()

    def _follow(self, job: dict[str, Any], ended: Ended) -> None:
        process = self._process
        assert process.stdin and process.stdout
        try:
            with suppress(OSError, ValueError):  # It died, or was stopped, before it could listen.
                process.stdin.write(json.dumps(job).encode() + b"\n")
                process.stdin.flush()
            with process.stdout:
                for line in process.stdout:
                    with suppress(ValueError):  # A line cut short by its death.
                        self._hear(json.loads(line))
            process.wait()
        finally:
            self.stop()
            ended(self)

    def _hear(self, said: dict[str, Any]) -> None:
        if "turn" in said:
            self.turns += 1
            self.best_score = max(self.best_score, said["score"])
            return
        if spent := said.get("began"):
            self.turns, self._began = spent["turns"], time.monotonic() - spent["seconds"]
        self._said |= said

    @property
    def share(self) -> float | None:
        budget = self.run.budget
        seconds = 0.0 if self._began is None else time.monotonic() - self._began
        limits = (self.turns, budget.turns), (seconds, budget.seconds)
        return max((min(1.0, spent / most) for spent, most in limits if most), default=None)

    @property
    def so_far(self) -> str:
        return f"turn {self.turns:,}, best {self.best_score}"

    @property
    def was_killed(self) -> bool:
        return (self._process.returncode or 0) < 0

    def stop(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def wait(self) -> None:
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def result(self) -> Result:
        status = self._process.returncode
        if status == 0 and "summary" in self._said:
            self._log.unlink(missing_ok=True)
            try:
                result = _finished(self._said["summary"], curve_of(self._save), self._said["code"])
                return judged(self.run, self._save, result) if self.run.story.is_design else result
            except KibitzError as problem:
                return Result(error=in_words(problem))
        if "error" in self._said:
            return Result(error=self._said["error"])
        if self.was_killed:
            return Result(error=f"Its process was ended by signal {-status}.")
        last = self._log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        return Result(error=f"Unexpected {last[:300]}. {self._log} shows where.")


def _finished(summary: dict[str, Any], curve: Curve, code: str) -> Result:
    figures = {key: summary[key] for key in ("best_score", "turns", "best_branch", "best_turn")}
    by_model = summary["chosen_by"].get("model", 0)
    return Result(**figures, model_turns=by_model, curve=curve, summary=summary, code=code)
