"""Watching a save again. It needs no model and no story file, and changes nothing."""

import time
from dataclasses import dataclass
from pathlib import Path

from kibitz.core.errors import KibitzError
from kibitz.screens.diagnosing import DiagnosingScreen
from kibitz.screens.keys import REPLAY_KEYS
from kibitz.screens.save_reader import SaveReader
from kibitz.screens.services import Services


@dataclass(frozen=True)
class ReplayRequest:
    save: Path
    branch: str | None = None
    at: int | None = None
    """With a turn, the replay opens there, paused."""
    speed: float | None = None
    """Turns a second."""


class ReplayScreen(DiagnosingScreen):
    BINDINGS = [*REPLAY_KEYS]

    def __init__(self, services: Services, showing: ReplayRequest) -> None:
        super().__init__(services, None)
        self.speed = showing.speed or 1.0
        self.running = False
        self._showing = showing
        self._moved_at = 0.0

    async def on_mount(self) -> None:
        try:
            self._past = SaveReader(self._showing.save)
            await self._open_branch(self._showing.branch)
        except KibitzError as problem:
            self.call_later(self.dismiss, problem)
            return
        self.go_to(self._showing.at or 0)
        self._set_running(self._showing.at is None)
        self.set_interval(1 / 30, self._advance)

    async def _open_branch(self, name: str | None) -> None:
        await self.open(self.past.opened(self.past.timeline.branches.named(name)))

    def _set_running(self, on: bool) -> None:
        self.running, self._moved_at = on, time.monotonic()
        self.panes.status_bar.replay = f"{'▶' if on else '‖'} replay, {self.speed:g} a second"
        self.update_labels()

    def _advance(self) -> None:
        if not self.running or not self.is_active:
            self._moved_at = time.monotonic()
        elif due := int((time.monotonic() - self._moved_at) * self.speed):
            self._moved_at += due / self.speed
            self.go_to(self.at + due)
            if self.at == self.branch.head:
                self._set_running(False)

    def keys_now(self) -> str:
        return (
            "pause back forward problems faster slower map play_level inspect search branches plan "
            "compare export leave help"
        )

    async def switch_to(self, name: str) -> None:
        at = self.at
        await self._open_branch(name)
        self.go_to(at)

    def action_pause(self) -> None:
        if not self.running and self.at == self.branch.head:
            self.go_to(0)
        self._set_running(not self.running)

    def hold(self) -> None:
        self._set_running(False)

    def action_step(self) -> None:
        self.action_move(1)

    def action_move(self, turns: int) -> None:
        self._set_running(False)
        super().action_move(turns)

    def action_speed(self, step: int) -> None:
        self.speed = min(max(self.speed * 2.0**step, 0.01), 1e6)
        self._set_running(self.running)

    def action_leave(self) -> None:
        self.dismiss(None)
