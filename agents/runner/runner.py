"""The turn loop. It takes typed commands and emits typed events, for the screen and for scripts."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any

from kibitz.agents.models.asker import Connection, FindEmbedder
from kibitz.agents.models.chat import ChatServer
from kibitz.agents.protocol import HUMAN, RULE, SCOUT, SKILL, WALK, Decision
from kibitz.agents.runner import commands, events
from kibitz.agents.runner.batch import Batch
from kibitz.agents.runner.debugger import Debugger
from kibitz.agents.runner.events import Mode
from kibitz.agents.runner.fallbacks import Fallbacks
from kibitz.agents.runner.file_watch import FileWatch
from kibitz.agents.runner.limits import Limits
from kibitz.agents.runner.live_game import LiveGame
from kibitz.agents.runner.mind_files import change_mind
from kibitz.agents.runner.opening import open_save
from kibitz.agents.runner.plan import NewGame, OldGame, Plan
from kibitz.agents.runner.playthrough import Playthrough
from kibitz.agents.runner.stops import Stops
from kibitz.agents.runner.summary import summary_of
from kibitz.agents.runner.undo_limit import WouldUndo
from kibitz.core.errors import BadInput, KibitzError, StorageError
from kibitz.core.plaintext import one_line, straighten
from kibitz.games.protocol import REPLACES_AGENT, Action, Restores
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Remark

_LOOK_AROUND_EVERY = 0.25
_HURRY = 5
"""Turns that nobody had to think about go by this much faster."""
_TOUCH_NOTES = (
    commands.EditMemory,
    commands.Hint,
    commands.Amend,
    commands.Configure,
    commands.Travel,
)


class Runner:
    """`run` and all else happen on one event loop; `send` may be called from any thread."""

    def __init__(
        self,
        request: NewGame | OldGame,
        plan: Plan,
        connect: Callable[[], Awaitable[ChatServer]],
        emit: Callable[[events.Event], None],
        find_embedder: FindEmbedder | None = None,
    ) -> None:
        self._request = request
        self._plan = plan
        self._connection = Connection(connect, find_embedder)
        self._batch = Batch(emit)
        self._stops = Stops(self._batch.emit)
        self._fallbacks = Fallbacks()
        self._inbox: SimpleQueue[commands.Command] = SimpleQueue()
        self._wake: Callable[[], object] = lambda: None
        self._script = deque(plan.commands)
        self._mode = Mode.PAUSED if plan.paused else Mode.PLAYING
        self._stepping = self._stopped = False
        self._may_have_notes = plan.paused
        """A person has done something after which the agent may have notes to read."""
        self._resting = ""
        self._pace = 0.0
        self._last_turn_at = -math.inf
        self._thinking: asyncio.Task[Decision | None] | None = None
        self._began = self._thought_for = 0.0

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
            started, earlier = time.monotonic(), Totals.of(play.state).seconds
            self._limits = Limits(self._plan)
            play.time_left = lambda: self._limits.seconds_left
            try:
                while not self._stopped:
                    await self._go_round()
            finally:
                with suppress(KibitzError):  # A batch is open only if something else has failed.
                    self._commit()
                await self._interrupt()
                await self._connection.close()
            if play.stale:
                play.load(with_game=False)
            else:
                self._live.keep_recording()
            with suppress(KibitzError):  # An edit that cannot be taken now stays in its file.
                self._files.catch_up()
            seconds = earlier + time.monotonic() - started
            summary = summary_of(play.save, play.branch, play.head, play.state, seconds)
            if recording := self._live.recording:
                summary["replay"] = str(recording) if recording.exists() else None
            return summary | {"warning": self._fallbacks.warning or None}

    def _open(self, stack: ExitStack) -> Playthrough:
        request, plan = self._request, self._plan
        opened = open_save(request, plan, stack)
        play = self.play = Playthrough(opened, self._connection, self._stops, self._tell)
        debugger = self._debugger = Debugger(play, self._emit)
        self._live = LiveGame(play, self._emit)
        if isinstance(request, NewGame):
            play.begin(request.options, opened.playbook or "")
        else:
            play.load()
        debugger.load_breakpoints()
        debugger.announce()
        if isinstance(request, OldGame):
            play.configure(request.changes)
            if opened.playbook is not None:
                play.set_playbook(opened.playbook, str(request.playbook))
        kept = [] if plan.clear_breakpoints else debugger.breakpoints.set
        debugger.set_breakpoints([*kept, *plan.breakpoints])
        if plan.brief:
            play.tell(Remark("hint", plan.brief))
        self._files = FileWatch(play, self._emit)
        self._set_approval(plan.approve)
        self._emit(events.ModeChanged(self._mode))
        return play

    def _tell(self, event: events.Event) -> None:
        if not isinstance(event, events.Wrote | events.Scouting | events.Replaying):
            self._debugger.notice(event)
        self._emit(event)

    def _emit(self, event: events.Event) -> None:
        self._batch.emit(event)
        if news := self._fallbacks.notice(event):
            self._batch.emit(news)

    def _commit(self) -> None:
        try:
            self._batch.commit()
        except KibitzError:
            self.play.stale = True
            raise

    async def _go_round(self) -> None:
        self._woken.clear()
        while not self._inbox.empty() and not self._stopped:
            try:
                self._commit()
                await self._obey(self._inbox.get())
            except BadInput as problem:
                self._emit(events.Refused(problem))
            except KibitzError as problem:
                await self._fail(problem)
        if self._stopped:
            return
        try:
            wait = min(await self._advance(), self._batch.seconds_left)
        except KibitzError as problem:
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
        self._debugger.check_side()
        if play.stale:
            if self._mode is not Mode.PLAYING:
                return _LOOK_AROUND_EVERY
            play.load()
        if self._thinking is not None and self._thinking.done():
            thinking, self._thinking = self._thinking, None
            decision = thinking.result()
            self._thought_for += time.perf_counter() - self._began
            if decision and (
                self._mode is Mode.HUMAN or not self._stops.propose(play.number, decision)
            ):
                self._take_turn(decision)
        if not self._batch.is_open or not self._batch.seconds_left:
            # The files beside a save are never ahead of it.
            self._commit()
            await self._take_outside_edits()
        await self._read_notes()
        due = self._live.look()
        if self._live.has_ended_unseen:
            await self._interrupt()
            self._take_turn(Decision((Action("wait"),), RULE, "The game has ended."))
        anothers = self._live.is_anothers_move
        is_answering = self._plan.only_commands and self._mode is Mode.PLAYING
        if anothers and (self._mode is Mode.HUMAN or is_answering):
            if self._thinking is None:
                self._decide()
            return _LOOK_AROUND_EVERY
        if self._mode is not Mode.PLAYING:
            return _LOOK_AROUND_EVERY
        if self._resting:
            if self._thinking is None:
                self._finish(self._resting)
            return _LOOK_AROUND_EVERY
        if over := self._live.is_over:
            if self._thinking is None and self._live.wants_review:
                self._think(self._live.review())
            if self._thinking is not None:
                return _LOOK_AROUND_EVERY
        spent = bool(play.loaded.options.scout_steps) and play.loaded.agent.has_spent_its_budget()
        spent = spent and self._thinking is None
        more = bool(self._script)
        if why := self._limits.reached(play.head, more_commands=more, spent=spent, over=over):
            await self._interrupt()
            self._finish(why)
            return 0
        if due and self._thinking is None and self._stops.proposal is None:
            if self._script and not anothers:
                self._take_turn(_typed(self._script[0]))
                self._script.popleft()
                return 0
            hurried = anothers or play.head.by in (WALK, SKILL, SCOUT)
            pace = self._pace / _HURRY if hurried else self._pace
            rest = self._last_turn_at + pace - time.monotonic()
            if rest > 0 and not self._stepping and not self._stops.approval:
                return min(rest, _LOOK_AROUND_EVERY)
            self._decide()
        return min(self._limits.seconds_left, _LOOK_AROUND_EVERY)

    def _decide(self) -> None:
        self._began, self._thought_for = time.perf_counter(), 0.0
        self._think(self.play.decide())

    def _offer_completions(self) -> None:
        loaded = self.play.loaded
        actions = loaded.agent.suggestions(loaded.seen())
        self._emit(events.Completions(tuple(actions), tuple(loaded.agent.words())))

    def _think(self, thought: Coroutine[Any, Any, Decision | None]) -> None:
        self._thinking = asyncio.create_task(thought)
        self._thinking.add_done_callback(lambda _: self._woken.set())

    async def _take_outside_edits(self) -> None:
        loaded = self.play.loaded
        edited = self._files.catch_up()
        self._may_have_notes |= edited
        # A waiting prompt is built anew, and no decision outlives the playbook it was made under.
        if (edited and self._stops.at_prompt) or self.play.loaded is not loaded:
            await self._interrupt()

    async def _read_notes(self) -> None:
        """At once, even in a pause. No decision outlives the orders that it was made under."""
        agent, is_due, self._may_have_notes = self.play.loaded.agent, self._may_have_notes, False
        if is_due and agent.has_notes_to_read():
            if self._thinking is not None or self._stops.proposal is not None:
                await self._interrupt()
            if self._mode is not Mode.PLAYING:
                self._think(agent.read_notes())

    def _take_turn(self, decision: Decision) -> None:
        # What any other game has done cannot be taken back, so it is recorded at once.
        if self._plan.batched and self.play.opened.game.info.restores is Restores.SNAPSHOT:
            self._batch.open(self.play.save.store)
        try:
            if decision.back:
                self._debugger.go_back(decision, self._thought_for)
                return
            turn = self.play.play(decision, 0.0 if decision.by == HUMAN else self._thought_for)
        except WouldUndo:
            if self.play.stale:
                self.play.load()
            self._finish(WouldUndo.words)
            return
        self._last_turn_at = time.monotonic()
        self._limits.turns_left -= decision.by == HUMAN or not self._plan.only_commands
        if self._mode is Mode.HUMAN and decision.by != HUMAN:
            self._offer_completions()
        self._resting = "" if len(self._script) > 1 else self.play.loaded.kind.rests(turn)
        if self._resting or (turn.outcome and self._live.is_over):
            self._live.keep_recording()
            if self._live.wants_review and self._thinking is None:
                self._think(self._live.review())
        if hit := self._debugger.breakpoints.after(turn):
            self._finish(f"breakpoint {' and '.join(hit)}, at turn {turn.number}", tuple(hit))
        elif self._stepping:
            self._set_mode(Mode.PAUSED)

    def _finish(self, why: str, breakpoints: tuple[str, ...] = ()) -> None:
        self._commit()
        if self._mode is Mode.PLAYING:
            self._set_mode(Mode.PAUSED, why)
        self._emit(events.Finished(why, breakpoints))

    async def _obey(self, command: commands.Command) -> None:
        if isinstance(command, commands.Interrupting):
            await self._interrupt()
        if isinstance(command, commands.Stop):
            self._stopped = True
            return
        if self.play.stale:
            self.play.load()
        if isinstance(command, commands.Travel):
            self._set_mode(Mode.PAUSED)
            await self._take_outside_edits()  # They belong to the branch that is being left.
            self._live.keep_recording()
        self._may_have_notes |= isinstance(command, _TOUCH_NOTES)
        match command:
            case commands.Resume() | commands.Step() | commands.StepInside():
                await self._debugger.interrupt()
                self._set_mode(Mode.PLAYING)
                self._stepping = not isinstance(command, commands.Resume)
                self._stops.inside = isinstance(command, commands.StepInside)
                self._go_on()
            case commands.EditMemory(text, original):
                self.play.edit_memory(text, original)
                if self._stops.at_prompt:
                    await self._interrupt()
            case commands.Reject(reason, instead):
                kind, reason = "rejected" if instead is None else "edited", commands.short(reason)
                self.play.tell(Remark(kind, reason, self._stops.take_proposal().action))
                if instead is not None:
                    self._take_turn(_typed(instead, self._live.is_anothers_move))
            case _:
                self._steer(command)

    def _go_on(self) -> None:
        if self._stops.at_prompt:
            self._send_prompt(commands.SendPrompt(None))
        elif self._stops.proposal is not None:
            self._take_turn(self._stops.take_proposal())

    def _send_prompt(self, command: commands.SendPrompt) -> None:
        self._stops.send_prompt(command.sections)
        self._began = time.perf_counter()  # The person's time is not the agent's.

    def _steer(self, command: commands.Command) -> None:
        play, debugger = self.play, self._debugger
        match command:
            case commands.Pause():
                self._set_mode(Mode.PAUSED)
            case commands.Pace(seconds):
                self._pace = seconds
            case commands.StopScout():
                play.loaded.agent.stop_search()
            case commands.Play(text, in_passing=True):
                self._take_turn(_typed(text))
            case commands.TakeOver() | commands.Play():
                self._set_mode(Mode.HUMAN)
                if isinstance(command, commands.Play):
                    if self._live.is_over:
                        raise BadInput(
                            "The game is over", "Rewind to play on from an earlier turn."
                        )
                    self._take_turn(_typed(command.text))
                self._offer_completions()
            case commands.Hint(text):
                if not (hint := commands.short(text)):
                    raise BadInput("Cannot whisper that", "The hint is empty.")
                play.tell(Remark("hint", hint))
            case commands.Undo(text):
                play.undo(text)
            case commands.Force(tactic):
                play.force(tactic)
            case commands.Configure(changes):
                play.configure(changes)
            case commands.EditPlaybook(text):
                play.set_playbook(text, "the playbook")
            case commands.Amend(change):
                change_mind(play, change)
            case commands.Approve():
                self._go_on()
            case commands.SendPrompt():
                self._send_prompt(command)
            case commands.SetApproval(on):
                self._set_approval(on)
            case commands.SetBreakpoints(texts):
                debugger.set_breakpoints(texts)
            case commands.Bookmark(number, note):
                debugger.bookmark(number, note)
            case commands.Rename(old, new):
                debugger.rename(old, new)
            case commands.Switch(name):
                debugger.switch(name)
            case commands.Rewind():
                debugger.rewind(command)
            case commands.WhatIf():
                debugger.what_if(command)
            case commands.Weigh(number):
                debugger.weigh(number)
            case commands.Adopt():
                self._thought_for = 0.0
                self._take_turn(debugger.adopt(command).decision)

    def _set_approval(self, on: bool) -> None:
        self._stops.approval = on
        self._emit(events.ApprovalSet(on))

    def _set_mode(self, mode: Mode, why: str = "") -> None:
        self._stepping, self._stops.inside, self._resting = False, False, ""
        if mode is not self._mode:
            self._mode = mode
            self._emit(events.ModeChanged(mode, why))

    async def _interrupt(self) -> None:
        """Drop the decision being made. If play goes on, it is made anew with what has changed."""
        thinking, self._thinking = self._thinking, None
        if thinking is not None:
            thinking.cancel()
            with suppress(asyncio.CancelledError, KibitzError):
                await thinking
        self._stops.leave()
        await self._debugger.interrupt()
        if (self.play.calls or self._scouted(thinking)) and not self.play.stale:
            with suppress(KibitzError):  # The next write meets the same fault, and reports it.
                self.play.hold()

    def _scouted(self, thinking: object) -> bool:
        """The steps of a search that was cut short still count."""
        return thinking is not None and "scout" in self.play.loaded.options.aids

    async def _fail(self, problem: KibitzError) -> None:
        try:
            self._commit()
        except KibitzError as lost:
            problem = problem if isinstance(problem, StorageError) else lost
        await self._interrupt()
        if self._mode is Mode.PLAYING or self._live.is_anothers_move:
            self._set_mode(Mode.PAUSED, problem.title)
        self._emit(events.Failed(problem))


def _typed(text: str, for_another: bool = False) -> Decision:
    arguments = {REPLACES_AGENT: True} if for_another else {}
    return Decision((Action(one_line(straighten(text)), args=arguments),), HUMAN)
