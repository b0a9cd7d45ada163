"""The turn loop. It takes typed commands and emits typed events, for the screen and for scripts."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any

from kibitz.agents.errors import EXPECTED, Problem
from kibitz.agents.models.asker import Line
from kibitz.agents.models.chat import ChatServer
from kibitz.agents.protocol import Decision
from kibitz.agents.runner import commands, events, totals
from kibitz.agents.runner.events import Mode
from kibitz.agents.runner.memory_watch import MemoryWatch
from kibitz.agents.runner.opening import open_table
from kibitz.agents.runner.plan import NewGame, OldGame, Plan
from kibitz.agents.runner.playthrough import Playthrough
from kibitz.saves.errors import BadInput
from kibitz.saves.plaintext import one_line, straighten

MAX_HINT = 500
TURNS_ON_OPENING = 60
_LOOK_AROUND_EVERY = 0.25


class Runner:
    """`run` and all else happen on one event loop; `send` may be called from any thread."""

    def __init__(
        self,
        request: NewGame | OldGame,
        plan: Plan,
        connect: Callable[[], Awaitable[ChatServer]],
        emit: Callable[[events.Event], None],
    ) -> None:
        self._request = request
        self._plan = plan
        self._line = Line(connect)
        self._emit = emit
        self._inbox: SimpleQueue[commands.Command] = SimpleQueue()
        self._wake: Callable[[], object] = lambda: None
        self._script = deque(plan.commands)
        self._mode = Mode.PAUSED if plan.paused else Mode.PLAYING
        self._stepping = self._stopped = False
        self._pace = 0.0
        self._last_turn_at = -math.inf
        self._thinking: asyncio.Task[Decision] | None = None
        self._began = 0.0
        self._won = 0

    def send(self, command: commands.Command) -> None:
        self._inbox.put(command)
        with suppress(RuntimeError):  # The loop has ended, and there is nobody to tell.
            self._wake()

    async def run(self) -> dict[str, Any]:
        """Play until told to stop, and return the summary. Raises if the game cannot be opened."""
        self._woken = asyncio.Event()
        loop = asyncio.get_running_loop()
        self._wake = lambda: loop.call_soon_threadsafe(self._woken.set)
        with ExitStack() as stack:
            play = self._open(stack)
            started, earlier = time.monotonic(), totals.seconds_played(play.state)
            turns, seconds = self._plan.turns, self._plan.seconds
            self._last_number = math.inf if turns is None else play.branch.head + turns
            self._deadline = math.inf if seconds is None else started + seconds
            try:
                while not self._stopped:
                    await self._go_round()
            finally:
                await self._interrupt()
                await self._line.close()
            if play.stale:
                play.load()
            self._watch.catch_up()
            return totals.summary(
                play.save, play.head, play.state, earlier + time.monotonic() - started
            )

    def _open(self, stack: ExitStack) -> Playthrough:
        request = self._request
        table = open_table(request, stack)
        play = self.play = Playthrough(table, self._line, self._emit)
        if isinstance(request, NewGame):
            play.begin(request.options, request.playbook)
        else:
            play.load()
        first = max(0, play.branch.head - TURNS_ON_OPENING)
        self._emit(
            events.Opened(
                play.save.path,
                table.spec.kind,
                table.game.info,
                play.save.memory_path,
                play.notebook.version,
                tuple(play.save.timeline.turns(play.branch, first)),
                play.remarks,
            )
        )
        self._emit(play.configuration())
        if isinstance(request, OldGame):
            play.configure(request.changes, request.playbook)
        self._watch = MemoryWatch(play, self._emit)
        self._emit(events.ModeChanged(self._mode))
        return play

    async def _go_round(self) -> None:
        self._woken.clear()
        while not self._inbox.empty() and not self._stopped:
            try:
                await self._obey(self._inbox.get())
            except BadInput as problem:
                self._emit(events.Refused(problem))
            except EXPECTED as problem:
                await self._fail(problem)
        if self._stopped:
            return
        try:
            wait = await self._advance()
        except EXPECTED as problem:
            await self._fail(problem)
            return
        if wait > 0:
            timer = asyncio.get_running_loop().call_later(wait, self._woken.set)
            await self._woken.wait()
            timer.cancel()
        else:
            await asyncio.sleep(0)

    async def _advance(self) -> float:
        """Do what is due. Returns how long there will be nothing to do, unless woken."""
        play = self.play
        if play.stale:
            if self._mode is not Mode.PLAYING:
                return _LOOK_AROUND_EVERY
            play.load()
        if self._thinking is not None and self._thinking.done():
            thinking, self._thinking = self._thinking, None
            self._take_turn(thinking.result(), self._began)
        self._watch.catch_up()
        if self._mode is not Mode.PLAYING:
            return _LOOK_AROUND_EVERY
        if why := self._reason_to_finish():
            await self._interrupt()
            self._set_mode(Mode.PAUSED, why)
            self._emit(events.Finished(why))
            return 0
        now = time.monotonic()
        if self._thinking is None:
            if self._script:
                self._take_turn(play.human(self._script[0]), time.perf_counter())
                self._script.popleft()
                return 0
            if not self._stepping and (rest := self._last_turn_at + self._pace - now) > 0:
                return min(rest, _LOOK_AROUND_EVERY)
            self._began = time.perf_counter()
            self._thinking = asyncio.create_task(play.decide())
            self._thinking.add_done_callback(lambda _: self._woken.set())
        return min(self._deadline - now, _LOOK_AROUND_EVERY)

    def _reason_to_finish(self) -> str:
        """Each reason is given once, so that a person can choose to play on."""
        head = self.play.head
        if head.number >= self._last_number:
            self._last_number = math.inf
            return "the turns are played"
        if time.monotonic() >= self._deadline:
            self._deadline = math.inf
            return "the time is up"
        if head.done and head.outcome == "victory" and not self._script and self._won != head.id:
            self._won = head.id
            return "the game is won"
        return ""

    def _take_turn(self, decision: Decision, began: float) -> None:
        self.play.play(decision, began)
        self._last_turn_at = time.monotonic()
        if self._stepping:
            self._set_mode(Mode.PAUSED)

    async def _obey(self, command: commands.Command) -> None:
        play = self.play
        if not isinstance(
            command, commands.Resume | commands.Step | commands.Pace | commands.EditMemory
        ):
            await self._interrupt()
        if play.stale and not isinstance(command, commands.Stop):
            play.load()
        match command:
            case commands.Stop():
                self._stopped = True
            case commands.Pause():
                self._set_mode(Mode.PAUSED)
            case commands.Resume() | commands.Step():
                self._set_mode(Mode.PLAYING)
                self._stepping = isinstance(command, commands.Step)
            case commands.Pace(seconds):
                self._pace = seconds
            case commands.TakeOver():
                self._set_mode(Mode.HUMAN)
                self._offer_completions()
            case commands.Play(text):
                self._set_mode(Mode.HUMAN)
                self._take_turn(play.human(one_line(straighten(text))), time.perf_counter())
                self._offer_completions()
            case commands.Hint(text):
                play.hint(checked_hint(text))
            case commands.Force(tactic):
                play.force(tactic)
            case commands.Configure(changes):
                play.configure(changes)
            case commands.EditMemory(text, original):
                play.edit_memory(text, original)

    def _offer_completions(self) -> None:
        agent = self.play.agent
        actions = agent.suggestions(self.play.seen())
        self._emit(events.Completions(tuple(actions), tuple(agent.words())))

    def _set_mode(self, mode: Mode, why: str = "") -> None:
        self._stepping = False
        if mode is not self._mode:
            self._mode = mode
            self._emit(events.ModeChanged(mode, why))

    async def _interrupt(self) -> None:
        """Drop the decision being made. If play goes on, it is made anew with what has changed."""
        thinking, self._thinking = self._thinking, None
        if thinking is not None:
            thinking.cancel()
            await asyncio.wait([thinking])
            if not thinking.cancelled() and not isinstance(
                thinking.exception(), (*EXPECTED, type(None))
            ):
                thinking.result()
        if not self.play.stale:
            with suppress(*EXPECTED):  # The next write meets the same fault, and reports it.
                self.play.hold()

    async def _fail(self, problem: Problem) -> None:
        await self._interrupt()
        if self._mode is Mode.PLAYING:
            self._set_mode(Mode.PAUSED, problem.title)
        self._emit(events.Failed(problem))


def checked_hint(text: str) -> str:
    hint = one_line(straighten(text))
    if not hint or len(hint) > MAX_HINT:
        raise BadInput(
            "Cannot whisper that",
            f"A hint has 1 to {MAX_HINT} characters. Longer advice belongs under Pinned.",
        )
    return hint
