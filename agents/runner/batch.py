"""Storing quick turns together, since a commit waits for the disk. None is shown before then."""

import math
import time
from collections.abc import Callable

from kibitz.agents.runner import events
from kibitz.saves.store import Store

SECONDS = 0.05


class Batch:
    def __init__(self, listener: Callable[[events.Event], None]) -> None:
        self._listener = listener
        self._store: Store | None = None
        self._held: list[events.Event] = []
        self._ends_at = -math.inf

    @property
    def is_open(self) -> bool:
        return self._store is not None

    @property
    def seconds_left(self) -> float:
        return max(self._ends_at - time.monotonic(), 0) if self.is_open else math.inf

    def open(self, store: Store) -> None:
        """Unless the last commit was so long ago that this turn is due at once."""
        if not self.is_open and time.monotonic() < self._ends_at:
            store.begin_batch()
            self._store = store

    def emit(self, event: events.Event) -> None:
        if self.is_open:
            self._held.append(event)
        else:
            self._listener(event)

    def commit(self) -> None:
        """If it fails, the turns are lost, and nobody hears of them."""
        store, held, self._store, self._held = self._store, self._held, None, []
        if store:
            store.end_batch()
        self._ends_at = time.monotonic() + SECONDS
        for event in held:
            self._listener(event)
