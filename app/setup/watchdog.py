"""A script that runs a command for as long as its own standard input stays open.

Kibitz holds the other end of that pipe. The system closes it however Kibitz ends, `kill -9`
included, and whichever thread opened it. The watchdog leads a process group, which takes in the
server's model runners too. It is run by path, and so imports nothing of Kibitz.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

GRACE_SECONDS = 3
_PR_SET_PDEATHSIG = 1


def main(command: list[str]) -> None:
    server = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        preexec_fn=_end_with_watchdog if sys.platform == "linux" else None,
    )
    over = threading.Event()

    def watch_kibitz() -> None:
        os.read(0, 1)
        over.set()

    def watch_server() -> None:
        status = server.wait()
        with suppress(OSError):
            print(f"The server ended with status {status}.", flush=True)
        over.set()

    for watch in (watch_kibitz, watch_server):
        threading.Thread(target=watch, daemon=True).start()
    over.wait()
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(os.getpid())], check=False)
    else:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(GRACE_SECONDS)
        os.killpg(os.getpid(), signal.SIGKILL)


def _end_with_watchdog() -> None:
    """Covers the watchdog being killed together with Kibitz, as when every Python process is."""
    with suppress(ImportError, OSError, AttributeError):
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM), 0, 0, 0)


if __name__ == "__main__":
    main(sys.argv[1:])
