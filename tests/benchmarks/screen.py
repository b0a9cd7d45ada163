"""Start-up and key times of the real program, as seen from the other end of a terminal."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.benchmarks.playing import scripted_model

KIBITZ = str(Path(sys.executable).with_name("kibitz"))


class Terminal:
    def __init__(self, descriptor):
        self._descriptor = descriptor
        self._since = time.perf_counter()

    def press(self, keys):
        self.idle(0)
        self._since = time.perf_counter()
        os.write(self._descriptor, keys.encode())

    def idle(self, seconds):
        until = time.perf_counter() + seconds
        while select.select([self._descriptor], [], [], max(0, until - time.perf_counter()))[0]:
            os.read(self._descriptor, 1 << 16)

    def time_to_quiet(self):
        """Seconds from the last key until the last byte that is drawn for it."""
        last = None
        while select.select([self._descriptor], [], [], 0.2 if last else 30)[0]:
            os.read(self._descriptor, 1 << 16)
            last = time.perf_counter()
        return last - self._since

    def time_to(self, text):
        """Seconds from the start, or from the last key, until `text` is drawn."""
        seen = b""
        while text.encode() not in seen:
            if not select.select([self._descriptor], [], [], 30)[0]:
                raise SystemExit(f"{text!r} never came")
            seen = seen[-100:] + os.read(self._descriptor, 1 << 16)
        return time.perf_counter() - self._since


@contextmanager
def running(arguments, environment, size):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
    terminal = Terminal(ours)
    process = subprocess.Popen(
        [KIBITZ, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )
    try:
        yield terminal
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def report(what, times):
    print(
        f"{what}: median {median(times) * 1000:.0f} ms, "
        f"slowest {max(times) * 1000:.0f} ms of {len(times)}"
    )


def starts(arguments, text, environment):
    times = []
    for _ in range(7):
        with running(arguments, environment, (80, 24)) as terminal:
            times.append(terminal.time_to(text))
    return times


def keys(environment, size):
    typing, pausing = [], []
    with running(["play", "--model", "fake", "--lead", "model"], environment, size) as terminal:
        terminal.time_to("▌")
        for _ in range(15):
            terminal.idle(0.6)
            terminal.press(" ")
            pausing.append(terminal.time_to("paused"))
            terminal.idle(0.1)
            terminal.press(" ")
        terminal.press("m")
        terminal.idle(0.5)
        for letter in map(chr, range(0x410, 0x44C)):  # Letters that nothing else draws.
            terminal.idle(0.11)
            terminal.press(letter)
            typing.append(terminal.time_to(letter))
    report(f"{size[0]}x{size[1]}, pause while a reply streams", pausing)
    report(f"{size[0]}x{size[1]}, typing in the memory while replies stream", typing)


def main():
    with tempfile.TemporaryDirectory() as home, scripted_model(delay=0.015) as url:
        environment = os.environ | {
            "KIBITZ_HOME": home,
            "OLLAMA_HOST": url,
            "TERM": "xterm-256color",
        }
        report("--help", starts(["--help"], "doctor", environment))
        report("first frame, home screen", starts([], "Watch a local", environment))
        play = ["play", "--model", "fake", "--lead", "model"]
        report("first frame, kibitz play", starts(play, "getting ready", environment))
        report("kibitz play, until the story shows", starts(play, "Causeway", environment))
        for size in ((80, 24), (200, 60)):
            keys(environment, size)


if __name__ == "__main__":
    main()
