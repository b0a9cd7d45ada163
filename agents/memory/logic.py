"""What follows from facts and rules, by clingo.

Grounding cannot be interrupted and need not end, so it runs in a worker process with a timeout.
"""

import atexit
import json
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock, Timer

from kibitz.agents.memory.atoms import Atom, parse_atom
from kibitz.core import extras
from kibitz.core.errors import Failure

SECONDS = 3
"""Of the processor's time. A busy machine may take far longer by the clock."""
_SECONDS_BY_THE_CLOCK = 60
_FORBIDDEN = re.compile(r"#(?!count\b|sum\b|min\b|max\b)\s*\w*|@\w*|&\w*")
_QUOTED_OR_FOREIGN = re.compile(r'(?s)%\*.*?\*%|%[^\n]*|"(?:[^"\\\n]|\\.)*"|([^\t\n\r -~])')


class BadRules(Failure, ValueError):
    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.line = line
        """Of the rules, from 1. With 0 it is not known."""


class Endless(BadRules):
    pass


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = Lock()
        atexit.register(self._end)

    def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError):
                process.communicate()

    def ask(self, program: str) -> bytes:
        """Nothing, if it had to be stopped."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._end()
                script = Path(__file__).with_name("logic_worker.py")
                self._process = subprocess.Popen(
                    [sys.executable, "-P", str(script), str(SECONDS)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            process, answer = self._process, b""
            assert process.stdin
            assert process.stdout
            deadline = Timer(_SECONDS_BY_THE_CLOCK, process.kill)
            deadline.daemon = True
            deadline.start()
            with suppress(OSError):
                process.stdin.write(json.dumps(program).encode() + b"\n")
                process.stdin.flush()
                answer = process.stdout.readline()
            deadline.cancel()
            if not answer.endswith(b"\n"):
                self._end()
                return b""
            return answer


_WORKER = _Worker()


@lru_cache(maxsize=64)
def _solved(program: str) -> bytes:
    return _WORKER.ask(program)


def conclusions(rules: str, facts: Sequence[Atom]) -> list[Atom]:
    """What holds in every answer set, and is not among the facts. It blocks."""
    if not rules.strip():
        return []
    if not extras.is_installed("village"):
        raise BadRules(f"they need kibitz[village]. {extras.how_to_install('village')}")
    # Directives can run code and read files. They are refused in comments and strings too.
    if found := _FORBIDDEN.search(rules):
        raise BadRules(f"{found[0]} is not allowed.", rules.count("\n", 0, found.start()) + 1)
    # clingo dies while it reports half of such a character.
    if found := next((each for each in _QUOTED_OR_FOREIGN.finditer(rules) if each[1]), None):
        cause = f"{found[1]!r} is not allowed: names have only a to z, digits and _."
        raise BadRules(cause, rules.count("\n", 0, found.start()) + 1)
    if not (reply := _solved(rules + "\n" + "".join(f"{fact}." for fact in facts))):
        raise Endless("a rule never finishes, so it was stopped.")
    answer = json.loads(reply)
    if "error" in answer:
        raise BadRules(answer["error"], min(answer["line"], rules.rstrip().count("\n") + 1))
    atoms = []
    for text in answer["atoms"]:
        with suppress(ValueError):  # Nested terms serve the rules alone.
            atoms.append(parse_atom(text))
    return sorted({*atoms} - {*facts})


def check_rules(rules: str, facts: Sequence[Atom]) -> None:
    """As `conclusions`, but it also finds the line from which on the rules never finish."""
    if rules.strip():
        extras.need("village", "A world with rules")
    try:
        conclusions(rules, facts)
    except Endless as fault:
        lines = rules.split("\n")
        for count in range(1, len(lines) + 1):
            try:
                conclusions("\n".join(lines[:count]), facts)
            except Endless:
                raise Endless(str(fault), count) from None
            except BadRules:
                continue
        raise
