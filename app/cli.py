"""The `kibitz` command. It imports only the command that was asked for, so that it starts fast."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from kibitz.app.arguments import parser
from kibitz.core.errors import KibitzError
from kibitz.core.plaintext import plain

_MODULES = {
    "play": ("home", "play", "resume", "replay"),
    "saves": ("saves", "show", "branches", "compare", "export", "fork", "verify"),
    "finding": ("problems", "search"),
    "bench": ("bench", "results"),
    "other_benches": ("recall", "village", "picks"),
    "downloads": ("games", "models"),
    "files": ("playbook", "world"),
}
"""The commands in each module of `commands`. Any other has a module of its own name."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run Kibitz as the command line would, and return the exit status."""
    arguments = parser().parse_args(argv)
    debug = getattr(arguments, "debug", False)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Turns and drawing make objects by the thousand, and a full collection takes 0.1 s.
    gc.set_threshold(50_000, 10, 10)
    try:
        from kibitz.app.settings import load_settings

        name = arguments.run
        module = next((module for module, names in _MODULES.items() if name in names), name)
        run = getattr(import_module(f"kibitz.app.commands.{module}"), f"run_{name}")
        settings = load_settings(server=getattr(arguments, "server", ""))
        if getattr(arguments, "sc2_url", None):
            from kibitz.app.matches import trust_client

            trust_client(settings.home, arguments.sc2_url, getattr(arguments, "map", None))
        status: int = run(arguments, settings) or 0
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _complain("Interrupted.", 1)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again while exiting.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if debug:
            raise
        if isinstance(error, KibitzError):
            return _complain(f"{error.title}. {error.message}", error.exit_status)
        if isinstance(error, OSError):
            return _complain(f"{error.strerror or error}. {error.filename or ''}".strip(), 1)
        return _complain(f"Unexpected {type(error).__name__}: {error}. --debug shows where.", 1)
    return status


def _complain(text: str, status: int) -> int:
    print(f"kibitz: {plain(text)}", file=sys.stderr)
    return status
