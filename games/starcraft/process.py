"""Kibitz's side of the match process: one JSON object a line, each way."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import weakref
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from kibitz.games.errors import BadGame, GameError

_TIMEOUT_SECONDS = 900
"""The process has shorter timeouts of its own for the game. This one is for itself."""
_GRACE_SECONDS = 12


class MatchProcess:
    def __init__(self, source: str) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                # -P keeps the user's current folder off the import path.
                [sys.executable, "-P", "-m", "kibitz.games.starcraft.bot", source],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env=os.environ | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
                # Out of reach of the terminal's Ctrl-C, and in one group with the game.
                start_new_session=True,
            )
        except OSError as error:
            raise GameError("Cannot start the match", f"{error}.") from error
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=_read, args=(self._process.stdout, self._lines), daemon=True).start()
        self.end = weakref.finalize(self, _end, self._process, self._log)

    @property
    def is_alive(self) -> bool:
        return self.end.alive

    def ask(self, do: str, **arguments: Any) -> dict[str, Any]:
        """After any failure the process is gone."""
        if not self.is_alive:
            raise GameError("The match has stopped", "Resume it, and it is replayed to here.")
        try:
            return self._exchange({"do": do, **arguments})
        except BaseException:
            self.end()
            raise

    def _exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        assert self._process.stdin
        with suppress(OSError):  # If it has died, its log says why.
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        try:
            line = self._lines.get(timeout=_TIMEOUT_SECONDS)
        except Empty:
            cause = "Its process did not answer, and was ended."
            raise GameError("The match has hung", cause) from None
        if not line.endswith(b"\n"):
            self._log.seek(0)
            last = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            cause = last[:300] or f"It ended with status {self._process.wait()}"
            raise GameError("The match's process stopped", f"{cause}. The match so far is saved.")
        answer: dict[str, Any] = json.loads(line)
        if "error" in answer:
            raise (BadGame if answer["bad_input"] else GameError)(*answer["error"])
        return answer


def _read(stream: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")


def _end(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    """Once its input is closed, it closes the game and ends. The rest is for when it does not."""
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE_SECONDS)
    if process.returncode != 0:
        with suppress(OSError):
            if sys.platform == "win32":
                tree = ["taskkill", "/T", "/F", "/PID", str(process.pid)]
                subprocess.run(tree, capture_output=True, check=False)
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    log.close()
