"""The interpreter process. Each request carries its own snapshot, so it has nothing to lose."""

import json
import os
import signal
import socket
import sys
import tempfile
import threading
import time

from kibitz.games.adventure.interpreter import Halted, Interpreter, Refusal
from kibitz.games.adventure.messages import Reply, receive, send
from kibitz.games.adventure.snapshots import SnapshotCodec
from kibitz.games.adventure.story import Story
from kibitz.games.errors import GameError

TURN_SECONDS = 1.5
OPENING_SECONDS = 5.0
"""Both count processor time, so a busy machine does not make a turn look like a hang."""


def main(descriptor: int, parent: int, seed: int, edition: int) -> None:
    channel = start_up(descriptor, parent)
    story = Story(receive(channel))
    signal.setitimer(signal.ITIMER_PROF, OPENING_SECONDS)
    try:
        enter_deleted_folder()
        interpreter = Interpreter(story, seed, edition)
    except (GameError, OSError) as error:
        send(channel, Reply.FAILED + getattr(error, "message", str(error)).encode())
        return
    snapshots = SnapshotCodec(story, seed)
    reader = interpreter.reader
    introduction = json.dumps((reader.max_score, reader.calibration.version))
    send(channel, Reply.READY + introduction.encode() + b"\n" + snapshots.pack(interpreter.opening))
    while True:
        command, _, snapshot = receive(channel).partition(b"\n")
        signal.setitimer(signal.ITIMER_PROF, TURN_SECONDS)
        try:
            result = interpreter.play(snapshots.unpack(snapshot), command.decode())
        except Halted:
            send(channel, Reply.HALTED)
            return
        if isinstance(result, Refusal):
            send(channel, Reply.REFUSED + result.reason.encode())
        else:
            send(channel, Reply.MOMENT + snapshots.pack(result))


def start_up(descriptor: int, parent: int) -> socket.socket:
    """Set this process's signals and limits. Returns its channel to the parent."""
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


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
