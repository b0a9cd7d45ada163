"""A runner on a thread of its own, so that no turn, write or import ever holds up a key."""

import asyncio
from collections import deque
from collections.abc import Iterator
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any

from kibitz.agents.runner.commands import Command, Stop
from kibitz.agents.runner.events import Event
from kibitz.screens.services import Launch

if TYPE_CHECKING:
    from kibitz.agents.runner.runner import Runner

_STOP_SECONDS = 15


class RunnerThread:
    def __init__(self, launch: Launch) -> None:
        self.error: Exception | None = None
        """What ended the runner, if it did not end by being told to."""
        self.summary: dict[str, Any] | None = None
        self._launch = launch
        self._events: deque[Event] = deque()
        self._runner: Runner | None = None
        self._early: list[Command] = []
        self._lock = Lock()
        self._thread = Thread(target=self._run, name="runner", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def _run(self) -> None:
        try:
            runner = self._launch(self._events.append)
            with self._lock:
                self._runner = runner
                for command in self._early:
                    runner.send(command)
            self.summary = asyncio.run(runner.run())
        except Exception as error:
            self.error = error

    def send(self, command: Command) -> None:
        with self._lock:
            if self._runner is None:
                self._early.append(command)
            else:
                self._runner.send(command)

    def drain(self) -> Iterator[Event]:
        for _ in range(len(self._events)):
            yield self._events.popleft()

    def stop(self) -> None:
        """Returns once the save is closed."""
        self.send(Stop())
        if self._thread.is_alive():
            self._thread.join(_STOP_SECONDS)
