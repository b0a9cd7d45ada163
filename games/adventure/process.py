"""The interpreter process. Each request carries its own snapshot, so it has nothing to lose."""

import json
import os
import signal
import sys
from dataclasses import dataclass

from kibitz.core.errors import Failure
from kibitz.games.adventure import child
from kibitz.games.adventure.child import Child, receive, send
from kibitz.games.adventure.interpreter import Halted, Interpreter, Refusal
from kibitz.games.adventure.libfrotz import find_libfrotz
from kibitz.games.adventure.snapshots import SnapshotCodec
from kibitz.games.adventure.story import Story
from kibitz.games.errors import BadGame, GameError

TIMEOUT_SECONDS = 60.0
"""For a child that gets no processor time at all. One that loops ends itself much sooner."""
DONE, REFUSED = b"D", b"R"
"""The first byte of a reply. The result or the reason follows."""


class NoAnswer(Failure):
    """The interpreter gave no answer. Its argument says how: "hung" or "crashed"."""


class GameClosed(GameError):
    def __init__(self) -> None:
        super().__init__("The game is closed", "Open it again to play on.")


@dataclass
class InterpreterProcess:
    story: Story
    seed: int
    edition: int
    child: Child | None = None

    def start(self) -> tuple[int | None, str, bytes]:
        """The story's maximum score, its answer to `version`, and the snapshot of its opening."""
        find_libfrotz()
        self.stop()
        try:
            self.child = Child(__name__, [self.seed, self.edition])
        except OSError as error:
            raise GameError("Cannot start the interpreter", f"{error}.") from error
        try:
            about, _, snapshot = self._ask(self.story.code).partition(b"\n")
        except NoAnswer as fault:
            cause = f"The interpreter {fault} on its opening. The file may be damaged."
            raise BadGame("The story does not start", cause) from None
        except Refusal as refusal:
            self.stop()
            raise BadGame("The story does not start", str(refusal)) from None
        max_score, version = json.loads(about)
        return max_score, version, snapshot

    def play(self, snapshot: bytes, command: str) -> bytes:
        """The next snapshot. After `NoAnswer`, the next call starts another process."""
        if self.child is None or self.child.process.poll() is not None:
            self.start()
        assert self.child is not None
        process, request = self.child.process, command.encode() + b"\n" + snapshot
        try:
            return self._ask(request)
        except NoAnswer as fault:
            # One that was killed a moment ago still seems alive, until its last thread has gone.
            if str(fault) == "hung" or process.returncode != -signal.SIGKILL:
                raise
            self.start()
            return self._ask(request)

    def stop(self) -> None:
        if self.child:
            self.child.end()
            self.child = None

    def _ask(self, request: bytes) -> bytes:
        assert self.child is not None
        process, channel = self.child.process, self.child.channel
        try:
            channel.settimeout(TIMEOUT_SECONDS)
            send(channel, request)
            reply = receive(channel)
        except (EOFError, OSError) as error:
            self.stop()
            hung = isinstance(error, TimeoutError) or process.returncode == -signal.SIGPROF
            raise NoAnswer("hung" if hung else "crashed") from None
        except BaseException:
            # After Ctrl-C, the late answer would be taken for the next command's.
            self.stop()
            raise
        if reply.startswith(REFUSED):
            raise Refusal(reply[1:].decode())
        return reply[1:]


def serve(descriptor: int, parent: int, seed: int, edition: int) -> None:
    """The child's side."""
    channel = child.start_up(descriptor, parent)
    story = Story(receive(channel))
    signal.setitimer(signal.ITIMER_PROF, child.OPENING_SECONDS)
    try:
        child.enter_deleted_folder()
        interpreter = Interpreter(story, seed, edition)
    except (GameError, OSError) as error:
        send(channel, REFUSED + getattr(error, "message", str(error)).encode())
        return
    snapshots = SnapshotCodec(story, seed)
    about = json.dumps((interpreter.reader.max_score, interpreter.reader.version))
    send(channel, DONE + about.encode() + b"\n" + snapshots.pack(interpreter.opening))
    last, moment = b"", interpreter.opening
    while True:
        command, _, snapshot = receive(channel).partition(b"\n")
        signal.setitimer(signal.ITIMER_PROF, child.TURN_SECONDS)
        try:
            before = moment if snapshot == last else snapshots.unpack(snapshot)
            moment = interpreter.play(before, command.decode())
            send(channel, DONE + (last := snapshots.pack(moment)))
        except Refusal as refusal:
            send(channel, REFUSED + str(refusal).encode())
        except Halted:
            os._exit(1)


if __name__ == "__main__":
    serve(*map(int, sys.argv[1:]))
