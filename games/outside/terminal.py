"""A line-based program, played through a pseudo-terminal."""

import os
import re
import select
import shlex
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from kibitz.core.api_keys import KEYS
from kibitz.core.encoding import decode
from kibitz.games.adventure.game import RESTART
from kibitz.games.adventure.prose import tidy
from kibitz.games.errors import BadGame, GameError
from kibitz.games.outside.game import ExternalGame
from kibitz.games.outside.settings import pattern
from kibitz.games.protocol import GameSpec, Legal, Observation

_SIZE = 1000, 200
"""Tall, so that no pager stops, and wide, so that no echo wraps."""
_FIRST_OUTPUT_SECONDS, _LONGEST_SECONDS, _AFTER_A_PROMPT = 10.0, 15.0, 0.02
_MOST_BYTES, _FLOOD_BYTES, _TAIL_BYTES = 64 * 1024, 2**20, 4096
"""Of an answer: what is kept, what no game prints at once, and where a prompt is looked for."""
_LONGEST_LINE_BYTES = 16 * 1024
_USUAL_PROMPT = r"(?:>|[?:] ) ?$"
_ESCAPES = re.compile(
    rb"\x1b\[[0-9;?]*[ -/]*[@-~]"  # colours and cursor movement
    rb"|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"  # titles
    rb"|\x1b[()][0-9A-B]|\x1b[=>78]"  # character sets and modes
)
_OVERWRITTEN = re.compile(
    rb"(?<![^\n\r])[^\n\r]*\r(?=[^\n\r])"  # a line, after a carriage return
    rb"|(?:[\xc2-\xf4][\x80-\xbf]{1,3}|[^\n\x08])\x08"  # a character, after a backspace
)
_CONTROL_CODES = b"\0\a\b\r\x0e\x0f\x1b"


def _split_command(command: str) -> list[str]:
    """As a shell would split it. No shell runs it."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise BadGame("Bad command", f"{command!r}: {str(error).lower()}.") from None
    if not words:
        raise BadGame("Bad command", 'It is empty. Try: --exec "advent"')
    return words


def readable(printed: bytes) -> str:
    # The terminal's codes go first, for with them the text would be taken for binary data.
    shown = _OVERWRITTEN.sub(b"", _ESCAPES.sub(b"", printed))
    return decode(shown.translate(None, _CONTROL_CODES)).expandtabs()


def _environment() -> dict[str, str]:
    """What the program prints is saved, and a model types into it. So it gets no key to print."""
    kept = {name: value for name, value in os.environ.items() if name not in KEYS}
    return kept | {"TERM": "dumb", "PAGER": "cat", "NO_COLOR": "1"}


def _endless() -> BadGame:
    return BadGame(
        "The game never stops printing",
        "It went on without waiting for a command, so it was stopped. "
        "--exec plays programs that print some lines, and then read one.",
    )


def _without_echo(printed: bytes, echo: str) -> str:
    first, _, rest = (text := readable(printed)).partition("\n")
    return rest if echo and first.rstrip().endswith(echo.rstrip()) else text


class Terminal(ExternalGame):
    def __init__(self, spec: GameSpec) -> None:
        words = _split_command(spec.source)
        self._words = [each.replace("{seed}", str(spec.seed)) for each in words]
        names = [Path(each).name for each in words if not each.startswith("-")]
        super().__init__(spec, " ".join(dict.fromkeys(names[:1] + names[-1:])), "in a terminal")
        self._prompt = pattern(self.settings.prompt or _USUAL_PROMPT)
        self._start()

    def _start(self) -> None:
        if sys.platform == "win32":
            raise BadGame("Windows has no pseudo-terminals", "Run Kibitz in WSL.")
        from ptyprocess import PtyProcess

        folder, program = self.settings.folder or ".", os.path.expanduser(self._words[0])  # noqa: PTH111
        words = [str(Path(folder, program)) if "/" in program else program, *self._words[1:]]
        try:
            self._process = PtyProcess.spawn(words, folder, _environment(), dimensions=_SIZE)
        except OSError as error:
            cause = error.strerror or "it is not installed, or not on PATH"
            raise BadGame("Cannot start the game", f"{program}: {cause}.") from None
        self._process.delayafterclose = 0.01
        self._ended = False
        os.set_blocking(self._process.fd, False)
        with self._interruptible():
            opening = tidy(self._read(_FIRST_OUTPUT_SECONDS))
        if self._ended:
            self.close()
            said = f"It said: {opening[-400:]}" if opening else "It said nothing."
            raise BadGame("The game ended before it began", said)
        self._observe_text(opening, 0)

    @contextmanager
    def _interruptible(self) -> Iterator[None]:
        """An event loop would put Ctrl-C off until the wait is over, which may be many seconds."""
        is_main = threading.current_thread() is threading.main_thread()
        numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
        before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
        try:
            yield
        except KeyboardInterrupt:
            self.close()
            raise GameError("Interrupted", "Every turn shown is saved.") from None
        except GameError:
            self.close()
            raise
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _read(self, timeout: float, echo: str = "") -> str:
        """Until it prompts, falls quiet or ends."""
        printed, wait = b"", timeout
        deadline = time.monotonic() + _LONGEST_SECONDS + timeout
        while time.monotonic() < deadline:
            if not select.select([self._process.fd], [], [], wait)[0]:
                break
            try:
                more = os.read(self._process.fd, _MOST_BYTES)
            except BlockingIOError:
                continue
            except OSError:  # How Linux says that the other end has closed.
                more = b""
            if not more:
                self._ended = True
                break
            printed += more
            unended = len(printed) - max(printed.rfind(b"\n"), printed.rfind(b"\r"))
            if len(printed) > _FLOOD_BYTES or unended > _LONGEST_LINE_BYTES:
                raise _endless()
            text = _without_echo(printed[-_TAIL_BYTES:], echo)
            if self._prompt.search(text[-200:]):
                wait = _AFTER_A_PROMPT
            elif text.strip() and not self.settings.prompt:
                wait = self.settings.quiet
        else:
            if b"\n" not in printed.removeprefix(echo.encode() + b"\r\n"):
                raise _endless()
        return _without_echo(printed, echo)[-_MOST_BYTES:]

    def _answer(self, line: str) -> str:
        if self._process.closed:
            raise GameError("The game has stopped", "Resume the save to start it again.")
        timeout = _FIRST_OUTPUT_SECONDS if self.settings.prompt else 4 * self.settings.quiet
        with self._interruptible():
            late = self._read(0)
            if not self._ended:
                with suppress(OSError):  # It has ended or reads nothing: its answer shows which.
                    os.write(self._process.fd, line.encode() + b"\n")
            return tidy(f"{tidy(late)}\n{self._read(timeout, line)}")

    def legal(self) -> Legal:
        return Legal((RESTART,)) if self._seen.done else super().legal()

    def _play(self, line: str) -> Observation:
        if not self._seen.done:
            return super()._play(line)
        if line.lower() != RESTART.text:
            return self._refuse("The program has ended. Type restart to run it again.")
        self.restore(b"")
        self._seen = replace(self._seen, restarted=True)
        return self._seen

    def restore(self, snapshot: bytes) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        if not self._process.closed:
            with suppress(OSError):  # What it started goes with it.
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.close(force=True)
