"""Kibitz's side of the interpreter process: starting it, asking it, and replacing it."""

import json
import os
import signal
import socket
import subprocess
import sys
import weakref
from collections.abc import Sequence

from kibitz.core.errors import Failure
from kibitz.games.adventure.libfrotz import find_libfrotz
from kibitz.games.adventure.messages import Reply, receive, send
from kibitz.games.adventure.story import Story
from kibitz.games.errors import BadGame, GameError

INTERPRETER = "kibitz.games.adventure.child"
TIMEOUT_SECONDS = 60.0
"""For a child that gets no processor time at all. One that loops ends itself much sooner."""


class NoAnswer(Failure):
    """The interpreter gave no answer. Its argument says how: "hung" or "crashed"."""


class GameClosed(GameError):
    def __init__(self) -> None:
        super().__init__("The game is closed", "Open it again to play on.")


class InterpreterProcess:
    def __init__(self, story: Story, seed: int, edition: int) -> None:
        find_libfrotz()
        self._story = story
        self._numbers = seed, edition
        self.child: Child | None = None

    def start(self) -> tuple[int | None, str, bytes]:
        """The story's maximum score, its answer to `version`, and the snapshot of its opening."""
        self.stop()
        try:
            self.child = Child(INTERPRETER, self._numbers)
        except OSError as error:
            raise GameError("Cannot start the interpreter", f"{error}.") from error
        try:
            reply, body = self._ask(self._story.code)
        except NoAnswer as fault:
            raise BadGame(
                "The story does not start",
                f"The interpreter {fault} on its opening. The file may be damaged.",
            ) from None
        if reply is not Reply.READY:
            self.stop()
            raise BadGame("The story does not start", body.decode())
        about, _, snapshot = body.partition(b"\n")
        max_score, version = json.loads(about)
        return max_score, version, snapshot

    def play(self, snapshot: bytes, command: str) -> tuple[Reply, bytes]:
        """Raises Fault if the command hangs or crashes it; the next call then starts another."""
        if self.child is None or self.child.process.poll() is not None:
            self.start()
        child, request = self.child, command.encode() + b"\n" + snapshot
        assert child is not None
        try:
            reply, body = self._ask(request)
        except NoAnswer as fault:
            # One that was killed a moment ago still seems alive, until its last thread has gone.
            if str(fault) == "hung" or child.process.returncode != -signal.SIGKILL:
                raise
            self.start()
            reply, body = self._ask(request)
        if reply is Reply.HALTED:
            self.stop()
            raise NoAnswer("crashed")
        return reply, body

    def stop(self) -> None:
        if self.child:
            self.child.end()
            self.child = None

    def _ask(self, request: bytes) -> tuple[Reply, bytes]:
        child = self.child
        assert child is not None
        try:
            child.channel.settimeout(TIMEOUT_SECONDS)
            send(child.channel, request)
            answer = receive(child.channel)
        except (EOFError, OSError) as error:
            self.stop()
            hung = isinstance(error, TimeoutError) or child.process.returncode == -signal.SIGPROF
            raise NoAnswer("hung" if hung else "crashed") from None
        except BaseException:
            # After Ctrl-C, the late answer would be taken for the next command's.
            self.stop()
            raise
        return Reply(answer[:1]), answer[1:]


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
