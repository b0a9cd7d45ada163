"""Answers each line of JSON, a logic program, with a line of JSON. It is run as a script."""

import json
import re
import signal
import sys
from contextlib import suppress
from typing import Any

import clingo

_MOST_BYTES, _MOST_ATOMS = 2 << 30, 20_000


def solve(program: str) -> dict[str, Any]:
    messages: list[str] = []
    control = clingo.Control(
        ["--enum-mode=cautious", "--models=0", "--warn=none"],
        logger=lambda code, message: messages.append(message),
    )
    try:
        control.add("base", [], program)
        control.ground([("base", [])])
    except RuntimeError as error:
        message = " ".join((messages or [str(error)])[0].split())
        line = re.search(r"<block>:(\d+)", message)
        cause = re.sub(r"<block>:[\d:-]+ (error: |note: )?", "", message)
        return {"error": cause[:200], "line": int(line[1]) if line else 0}
    symbols = None
    with control.solve(yield_=True) as models:
        for model in models:
            symbols = model.symbols(shown=True)
    if symbols is None:
        return {"error": "the rules and the facts contradict each other.", "line": 0}
    if len(symbols) > _MOST_ATOMS:
        return {"error": f"more than {_MOST_ATOMS:,} facts follow from the rules.", "line": 0}
    return {"atoms": [str(symbol) for symbol in symbols]}


def main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
    for line in sys.stdin:
        # With no handler the signal ends the process, even if its parent is gone.
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, float(sys.argv[1]))
        print(json.dumps(solve(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
