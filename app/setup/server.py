"""An Ollama server that Kibitz starts, on loopback, and that stops when Kibitz does."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from kibitz.agents.models.errors import ModelError
from kibitz.agents.models.faults import OllamaFaults
from kibitz.agents.models.host import connection_options
from kibitz.agents.models.keys import authorization
from kibitz.app.setup import watchdog
from kibitz.app.setup.errors import writing_to
from kibitz.core.api_keys import KEYS, OLLAMA_KEY
from kibitz.core.errors import KibitzError

ANSWER_SECONDS = 10.0
START_SECONDS = 60.0
LOGS_KEPT = 10


def version_at(url: str) -> str:
    """The version of the Ollama at `url`. Raises `ModelError` if there is none."""
    import httpx

    faults = OllamaFaults(url)
    try:
        with httpx.Client(timeout=ANSWER_SECONDS, **connection_options(url)) as client:
            response = client.get(f"{url}/api/version", headers=authorization(url, OLLAMA_KEY))
    except httpx.HTTPError as error:
        raise faults.unreachable(error) from error
    if response.status_code not in (200, 404):
        raise faults.refusal("", response.status_code, response.content)
    try:
        return str(response.json()["version"])
    except (ValueError, TypeError, KeyError):
        raise faults.wrong_server() from None


def answers(url: str) -> bool:
    try:
        version_at(url)
    except ModelError:
        return False
    return True


def _may_have_gpu() -> bool:
    return sys.platform != "linux" or any(
        Path(device).exists() for device in ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")
    )


class Server:
    """Keeps its port from one start to the next, so that clients can carry on."""

    def __init__(self, program: Path, logs: Path, settings: Mapping[str, str]) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self.log = logs / f"ollama-{port}.log"
        self._program = program
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._environment = {
            # On a CPU, flash attention doubles the time to read the few new tokens of a turn.
            **({} if _may_have_gpu() else {"OLLAMA_FLASH_ATTENTION": "0"}),
            **{name: value for name, value in os.environ.items() if name not in KEYS},
            **settings,
            "OLLAMA_HOST": self.url,
            # At start-up Ollama deletes the files that no model uses yet, and those may be
            # the half-done download of another server on the same store.
            "OLLAMA_NOPRUNE": "1",
        }

    @property
    def store(self) -> Path:
        """The folder that holds its models."""
        return Path(self._environment.get("OLLAMA_MODELS") or Path.home() / ".ollama" / "models")

    def ensure_running(self) -> None:
        """Starts it, or starts it again if it has died or frozen."""
        if self._watchdog and self._watchdog.poll() is None and answers(self.url):
            return
        self.stop()
        process = self._watchdog = self._spawn()
        deadline = time.monotonic() + START_SECONDS
        while not answers(self.url):
            if process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise KibitzError(
                    "Ollama did not start",
                    f"{self._program} said: {self._log_tail()}\nIts log is {self.log}.",
                )
            time.sleep(0.03)

    def stop(self) -> None:
        process, self._watchdog = self._watchdog, None
        if process is None:
            return
        assert process.stdin is not None
        process.stdin.close()
        try:
            process.wait(watchdog.GRACE_SECONDS + 2)
        except subprocess.TimeoutExpired:
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _spawn(self) -> "subprocess.Popen[bytes]":
        logs = self.log.parent
        with writing_to(logs):
            logs.mkdir(parents=True, exist_ok=True)
            _drop_old_logs(logs)
            with self.log.open("ab") as log:
                return subprocess.Popen(
                    [sys.executable, "-I", "-S", watchdog.__file__, str(self._program), "serve"],
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                    env=self._environment,
                    # Out of the terminal's reach: Ctrl+C is for Kibitz, which then stops it.
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )

    def _log_tail(self) -> str:
        try:
            lines = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
        except OSError:
            lines = []
        return " ".join(line.strip()[:300] for line in lines[-2:]) or "nothing"


def _drop_old_logs(logs: Path) -> None:
    # Another copy of Kibitz may be doing the same.
    with suppress(OSError):
        for log in sorted(logs.glob("ollama-*.log"), key=os.path.getmtime)[: 1 - LOGS_KEPT]:
            log.unlink()
