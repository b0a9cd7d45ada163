"""Running a game with no screen: print each turn, retry a little, and end with a summary."""

import asyncio
import signal
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from kibitz.agents.models.errors import ModelUnavailable
from kibitz.agents.runner import commands, events
from kibitz.app.terminal import in_words, print_json, say
from kibitz.core.errors import KibitzError
from kibitz.saves.report import summary_text, turn_object, turn_text
from kibitz.screens.services import Launch

RETRY_AFTER = (0.5, 2.0)
"""Seconds to wait before each new try at a turn that the server failed."""


class Headless:
    def __init__(self, launch: Launch, *, json: bool, flags: Sequence[str] = ()) -> None:
        """`flags` are those that going on with the save will need."""
        self._json, self._flags = json, flags
        self._runner = launch(self._hear)
        self._failures = 0
        self._begun = False
        self._problem: KibitzError | OSError | None = None
        self._ended = ""
        self._hit: tuple[str, ...] = ()

    def run(self, then: Callable[[Mapping[str, Any]], None] = lambda summary: None) -> None:
        summary = asyncio.run(self._play()) | {"ended": self._ended, "breakpoints": self._hit}
        if not isinstance(self._problem, OSError):
            self._print_summary(summary)
        then(summary)
        if self._problem:
            raise self._problem

    async def _play(self) -> dict[str, Any]:
        interrupted = KibitzError("Interrupted", "Every turn shown is saved.")
        for number in (signal.SIGINT, signal.SIGTERM):
            # Windows has no such handlers, and only the main thread may set them.
            with suppress(NotImplementedError, RuntimeError):
                asyncio.get_running_loop().add_signal_handler(number, self._give_up, interrupted)
        return await self._runner.run()

    def _give_up(self, problem: KibitzError | OSError) -> None:
        self._problem = problem
        self._ended = problem.strerror or "" if isinstance(problem, OSError) else problem.title
        self._runner.send(commands.Stop())

    def _hear(self, event: events.Event) -> None:
        try:
            self._show(event)
        except OSError as error:
            self._give_up(error)

    def _show(self, event: events.Event) -> None:
        match event:
            case events.Opened() if not self._begun:
                self._begun = True
                say(f"{event.game.title} ({event.game.release}), saved as {event.save.stem}")
                if not self._json:
                    print(turn_text(event.turns[-1]), flush=True)
            case events.Played(turn):
                self._failures = 0
                if self._json:
                    print_json(turn_object(turn))
                else:
                    print(turn_text(turn), flush=True)
            case events.Diverged(words):
                say(words)
            case events.Refused(problem):
                say(in_words(problem))
            case events.Failed(ModelUnavailable() as problem) if self._failures < len(RETRY_AFTER):
                say(f"{problem.title}. Trying again.")
                wait = RETRY_AFTER[self._failures]
                self._failures += 1
                asyncio.get_running_loop().call_later(wait, self._runner.send, commands.Resume())
            case events.Failed(problem):
                self._give_up(problem)
            case events.Finished(why, breakpoints):
                self._ended, self._hit = why, breakpoints
                if breakpoints:
                    say(f"Stopped at {why}.")
                self._runner.send(commands.Stop())

    def _print_summary(self, summary: dict[str, Any]) -> None:
        if self._json:
            print_json({"summary": summary})
            if summary["warning"]:
                say(summary["warning"])
        else:
            say(summary_text(summary, self._flags))
