"""The agent's use of the `scout` aid: when to search, how long, and what to do with a find."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

from kibitz.agents.adventure.language.prose import spoken
from kibitz.agents.adventure.strategy.goals import SURE, Goal
from kibitz.agents.adventure.strategy.repertoire import REPERTOIRE
from kibitz.agents.adventure.world.scene import Macro
from kibitz.agents.adventure.world.world import World
from kibitz.agents.protocol import SCOUT, Back, Runtime, Search
from kibitz.games.adventure.commands import clean
from kibitz.games.adventure.game import RESTART, Adventure
from kibitz.games.adventure.scout.findings import Findings, Probe, Progress, Route
from kibitz.saves.state import Model
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Remark

T = TypeVar("T", Probe, Findings)

PROBE_STEPS = 1_000
ADVICE_STEPS = 20_000
"""For each decision of a model's: small beside the time that the model takes."""
SHORTEST, LONGEST = 20_000, 2_000_000
"""With no model, each search is a quarter of all before it, within these."""
REST_TURNS = 50
_BETWEEN_TURNS = 5
_SECONDS_A_TURN = 0.012


class Schedule(Model):
    """By the story's clock."""

    next: int = 0
    stopped_until: int = 0
    ideas: list[str] = []
    """The model's own commands, which the scout tries too."""


class Scouting:
    def __init__(self, runtime: Runtime, world: World) -> None:
        self._runtime, self._world, self._totals = runtime, world, Totals.of(runtime.state)
        self.schedule = runtime.state.model(Schedule, "scouting")
        self._game = cast(Adventure, runtime.game)
        self._stop: threading.Event | None = None
        self._called_off = False

    @property
    def steps_left(self) -> float:
        return (self._runtime.options.scout_steps or math.inf) - self._totals.scout_steps

    @property
    def is_spent(self) -> bool:
        return self.steps_left <= 0

    @property
    def _is_available(self) -> bool:
        return not self.is_spent and self._world.story.clock >= self.schedule.stopped_until

    def stop(self) -> None:
        if self._stop is not None:
            self._called_off = True
            self._stop.set()

    async def probe(self, commands: Sequence[str]) -> Probe | None:
        if not self._is_available:
            return None
        scout, snapshot = self._game.scout(REPERTOIRE), self._game.snapshot()
        steps = int(min(PROBE_STEPS, self.steps_left))
        return await self._on_a_thread(lambda: scout.probe(snapshot, commands, steps))

    async def advise(self, ideas: Sequence[str], effort: int) -> list[Goal]:
        """Routes on from here, for a model to choose among."""
        if not self._is_available:
            return []
        line = self._line()
        findings = await self._search(line, effort * ADVICE_STEPS, ideas, onward=True)
        if findings is None:
            return []
        onward = [route for route in findings.onward if len(route.commands) > len(line) - 1]
        routes = onward[:2] + [findings.best] * (findings.best.score > self._best(onward))
        return [found for route in routes if (found := self._goal(route, line))]

    def _best(self, routes: Sequence[Route]) -> int:
        return max([self._world.story.best, *(route.score for route in routes)])

    def rest(self, turns: int = REST_TURNS) -> None:
        self.schedule.stopped_until = self._world.story.clock + turns

    async def lead(self) -> Goal | None:
        """When code leads: search, and if that beats every score so far, say how to get there."""
        clock = self._world.story.clock
        if not self._is_available or clock < self.schedule.next:
            return None
        line, steps = self._line(), self._totals.scout_steps // 4
        onward = self._runtime.run.undo_limit.blocks_restart
        steps, ideas = min(max(steps, SHORTEST), LONGEST), list(self._world.story.ideas)[-8:]
        findings = await self._search(line, steps, ideas, onward=onward)
        to_beat = self._world.scene.score if onward else self._best(())
        for route in [findings.best, *findings.onward * onward] if findings else ():
            if route.score > to_beat and (found := self._goal(route, line)):
                return found
        self.schedule.next = clock + _BETWEEN_TURNS
        return None

    def _line(self) -> list[tuple[int, str]]:
        """The turn at which the story last began, then each turn since that the story took."""
        line: list[tuple[int, str]] = []
        for turn in self._runtime.run.turns_from(self._world.scene.began):
            if turn.number == 0 or turn.observation["restarted"]:
                line = [(turn.number, "")]
            elif not turn.observation["refused"]:
                line.append((turn.number, clean(turn.action, self._game.vocabulary)))
        return line

    def _goal(self, route: Route, line: list[tuple[int, str]]) -> Goal | None:
        """None if the way there undoes a person's turn."""
        played = [command for _, command in line[1:]]
        pairs = enumerate(zip(played, route.commands, strict=False))
        shared = next(
            (at for at, (ours, theirs) in pairs if ours != theirs),
            min(len(played), len(route.commands)),
        )
        commands, back = list(route.commands[shared:]), None
        if shared < len(played) and ("rewind" not in self._runtime.options.aids or not commands):
            commands = [RESTART.text, *route.commands]
        undo_limit = self._runtime.run.undo_limit
        restarts = commands[:1] == [RESTART.text]
        if undo_limit.blocks_restart if restarts else line[shared][0] < undo_limit.number:
            return None
        gain = route.score - self._world.scene.score
        prize = "the end" if route.won else f"{gain:+d} points" if gain else "a new room"
        why = f"The scout found a way to {prize}, at {route.place or 'an unnamed place'}."
        macro = Macro(SCOUT, why, commands)
        if shared < len(played) and commands[0] != RESTART.text:
            back = Back(self._runtime.run.branch_id, line[shared][0], macro)
        label = f"follow the scout to {spoken(route.place)} ({prize}, {len(commands)} turns)"
        worth = 2 * SURE + gain / 1000 if gain > 0 else SURE / 2
        return Goal(label, worth, why, None if back else macro, back)

    async def _search(
        self, line: list[tuple[int, str]], steps: int, ideas: Sequence[str], *, onward: bool
    ) -> Findings | None:
        run, loop = self._runtime.run, asyncio.get_running_loop()
        # A find is worth nothing unless there is time left to play it.
        seconds = run.seconds_left - 1 - _SECONDS_A_TURN * (len(line) + 150)
        if seconds < 0.5:
            return None
        scout, played = self._game.scout(REPERTOIRE), [command for _, command in line[1:]]
        before, began = self._totals.scout_steps, time.monotonic()
        stop = self._stop = threading.Event()
        self._called_off = False

        def show(now: Progress) -> None:
            speed = now.steps / max(time.monotonic() - began, 1e-3)
            search = Search(before + now.steps, speed, now.states, now.rooms, now.best_score)
            loop.call_soon_threadsafe(run.searching, search)

        def search() -> Findings:
            budget = int(min(steps, self.steps_left))
            return scout.search(
                played, budget, ideas=ideas, onward=onward, stop=stop, progress=show
            )

        # Only the run's last search is cut short, so the others do not depend on the clock.
        timer = loop.call_later(min(seconds, threading.TIMEOUT_MAX), stop.set)
        try:
            findings = await self._on_a_thread(search)
        finally:
            timer.cancel()
            self._stop = None
            run.searching(None)
        if self._called_off:
            self.rest()
            self._runtime.remark(Remark("scout", f"You stopped the scout, for {REST_TURNS} turns."))
        return findings

    async def _on_a_thread(self, work: Callable[[], T]) -> T:
        """If the decision is dropped, the work is ended and its steps still count."""
        began = time.monotonic()
        job = asyncio.get_running_loop().run_in_executor(None, work)
        try:
            return await asyncio.shield(job)
        except asyncio.CancelledError:
            if self._stop is not None:
                self._stop.set()
            await asyncio.wait([job])
            raise
        finally:
            if job.done() and not job.cancelled() and job.exception() is None:
                self._totals.scout_steps += job.result().steps
                self._totals.scout_seconds += round(time.monotonic() - began, 3)
