"""A child process that runs Frotz, from both ends. A message is a length, then that many bytes."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Sequence

TURN_SECONDS = 1.5
OPENING_SECONDS = 5.0
"""Both count processor time, so a busy machine does not make a turn look like a hang."""
SIZE_BYTES = 4


class Child:
    def __init__(self, module: str, numbers: Sequence[int], files: Sequence[int] = ()) -> None:
        """Its arguments end with `numbers`, then `files`: descriptors for it to inherit."""
        self.channel, theirs = socket.socketpair()
        with theirs:
            arguments = map(str, (theirs.fileno(), os.getpid(), *numbers, *files))
            self.process = subprocess.Popen(
                # -P keeps the user's current folder off the import path.
                [sys.executable, "-P", "-m", module, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno(), *files],
                # Out of reach of the terminal's Ctrl-C.
                start_new_session=True,
            )
        self.end = weakref.finalize(self, _end, self.process, self.channel)


def _end(process: subprocess.Popen[bytes], channel: socket.socket) -> None:
    process.kill()
    process.wait()
    channel.close()


def send(channel: socket.socket, message: bytes) -> None:
    channel.sendall(len(message).to_bytes(SIZE_BYTES) + message)


def receive(channel: socket.socket) -> bytes:
    """Raises EOFError once the other side has gone."""
    return _exactly(channel, int.from_bytes(_exactly(channel, SIZE_BYTES)))


def _exactly(channel: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := channel.recv(size - len(data))):
            raise EOFError
        data += more
    return data


def start_up(descriptor: int, parent: int) -> socket.socket:
    """In the child: set its signals and limits. Returns its channel to the parent."""
    import resource  # Windows has none.

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The default action ends the process even while it is stuck in C, where no handler would run.
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    threading.Thread(target=_exit_with_parent, args=(parent,), daemon=True).start()
    channel = socket.socket(fileno=descriptor)
    channel.setblocking(True)
    return channel


def enter_deleted_folder() -> None:
    """Nothing can be written there, and a kill leaves nothing behind."""
    with tempfile.TemporaryDirectory(prefix="kibitz-") as folder:
        os.chdir(folder)


def _exit_with_parent(parent: int) -> None:
    """ctypes releases the GIL, so this runs while Frotz is hung."""
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(0)
