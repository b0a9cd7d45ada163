"""Telling a server that is slow from one that has stopped."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from kibitz.agents.models.faults import Faults

_TICKS = 4


@dataclass(frozen=True)
class Timeouts:
    """Seconds of silence to put up with."""

    first_token: float = 1800.0
    """A CPU may read a long prompt for many minutes."""
    next_token: float = 60.0
    ping: float = 20.0
    """For answers that need no model, which a server gives at once even while it reads."""

    @classmethod
    def of(cls, patience: float | None) -> "Timeouts":
        return cls(patience, patience, patience) if patience else cls()


class StallTimer:
    """How long one request has gone unanswered.

    It counts ticks rather than reading a clock, so that the time which Kibitz itself spent
    suspended is not held against the server, and a chunk costs two assignments.
    """

    def __init__(
        self, timeouts: Timeouts, is_alive: Callable[[], Awaitable[bool]], faults: Faults
    ) -> None:
        self._timeouts, self._is_alive, self._faults = timeouts, is_alive, faults
        self._begun = self._heard = False

    def reset(self) -> None:
        self._begun = self._heard = True

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Cancels its body, and raises `ModelUnavailable`, when the silence is too long."""
        try:
            async with asyncio.timeout(None) as deadline:
                watcher = asyncio.create_task(self._watch(deadline))
                try:
                    yield
                finally:
                    watcher.cancel()
        except TimeoutError:
            if not deadline.expired():
                raise
            raise self._faults.stalled(watcher.result()) from None

    async def _watch(self, deadline: asyncio.Timeout) -> str:
        reason = await self._until_stalled()
        deadline.reschedule(asyncio.get_running_loop().time())
        return reason

    async def _until_stalled(self) -> str:
        timeouts = self._timeouts
        tick = min(timeouts.first_token, timeouts.next_token, timeouts.ping) / _TICKS
        quiet = 0.0
        while True:
            await asyncio.sleep(tick)
            quiet = 0.0 if self._heard else quiet + tick
            self._heard = False
            limit = timeouts.next_token if self._begun else timeouts.first_token
            if quiet >= limit:
                when = "in the middle of a reply" if self._begun else "after the prompt"
                return (
                    f"It said nothing for {limit:g} s {when}. "
                    "If the machine is only slow, raise KIBITZ_PATIENCE."
                )
            if not self._begun and not await self._is_alive() and not self._begun:
                return "The server has stopped answering altogether. Restart it."
