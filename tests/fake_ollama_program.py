"""A stand-in for the `ollama` program: `serve` runs the fake server and one model runner."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

from tests.fake_ollama import FakeOllama

SCRIPT = f"""#!/bin/sh
PYTHONPATH='{Path(__file__).parent.parent}' exec '{sys.executable}' -m tests.fake_ollama_program
"""


def put_program(folder: Path, script: str = SCRIPT) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ollama").write_text(script)
    (folder / "ollama").chmod(0o755)


def started(home: Path, url: str) -> dict:
    """What the last server at `url` wrote in its log: its process ids and its settings."""
    log = home / "ollama" / "logs" / f"ollama-{urlsplit(url).port}.log"
    return json.loads([line for line in log.read_text().splitlines() if line[:1] == "{"][-1])


def serve() -> None:
    # Like a real runner, this outlives a server that is killed.
    runner = subprocess.Popen(["sleep", "120"])
    settings = {k: v for k, v in os.environ.items() if k.startswith("OLLAMA_")}
    ids = {"watchdog": os.getppid(), "server": os.getpid(), "runner": runner.pid}
    print(json.dumps(ids | settings), flush=True)
    with FakeOllama(urlsplit(os.environ["OLLAMA_HOST"]).port or 0):
        threading.Event().wait(120)


if __name__ == "__main__":
    serve()
