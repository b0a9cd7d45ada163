"""What the runner does off the straight line: breakpoints, rewinds, and side questions."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from contextlib import aclosing
from typing import Any

from kibitz.agents.models.errors import ModelUnavailable
from kibitz.agents.models.odds import odds_of
from kibitz.agents.protocol import Decision
from kibitz.agents.runner import commands, events
from kibitz.agents.runner.breakpoints import MOST, Breakpoints, parse_breakpoint
from kibitz.agents.runner.loading import PLAYBOOK, check_restorable
from kibitz.agents.runner.playthrough import Playthrough
from kibitz.agents.runner.rewinding import Keep, rewind
from kibitz.agents.runner.undo_limit import WouldUndo
from kibitz.agents.runner.what_if import Try, ask_again
from kibitz.core.errors import BadInput, KibitzError
from kibitz.core.plaintext import one_line
from kibitz.saves.memory.text import Memory
from kibitz.saves.memory.versions import AGENT
from kibitz.saves.timeline import Pending
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Remark


class Debugger:
    def __init__(self, play: Playthrough, emit: Callable[[events.Event], None]) -> None:
        self._play = play
        self._emit = emit
        self._timeline = play.save.timeline
        self.breakpoints = Breakpoints(play.facts)
        self._side: asyncio.Task[None] | None = None
        self._tries: list[Try] = []

    def announce(self) -> None:
        """Say where the save stands: on opening it, and after moving to another branch."""
        play = self._play
        turns = self._timeline.turns_to(play.branch, play.head.number)
        self.breakpoints.go_to(turns)
        self._emit(
            events.Opened(
                play.save.path,
                play.opened.spec.kind,
                play.opened.game.info,
                play.save.memory_path,
                play.notebook.version,
                play.branch,
                turns,
                tuple(play.pending.remarks),
            )
        )
        self._emit(play.loaded.configuration(play.state))

    def notice(self, event: events.Event) -> None:
        if isinstance(event, events.Answered):
            self.breakpoints.invalid |= event.call.fate == "invalid"
        elif isinstance(event, events.MemoryChanged) and event.version.author == AGENT:
            self.breakpoints.rewrote |= event.before.guide != event.version.memory.guide

    def load_breakpoints(self) -> None:
        loaded = self._play.loaded
        for text in self._play.save.store.meta("breakpoints", []):
            try:
                self.breakpoints.set[text] = parse_breakpoint(
                    text, loaded.tactics.playbook, loaded.kind
                )
            except BadInput as problem:
                self._emit(
                    events.Refused(BadInput("A breakpoint is switched off", problem.message))
                )

    def set_breakpoints(self, texts: Iterable[str]) -> None:
        loaded, known = self._play.loaded, self.breakpoints.set
        parsed = (
            known.get(text) or parse_breakpoint(text, loaded.tactics.playbook, loaded.kind)
            for text in texts
        )
        wanted = {each.text: each for each in parsed}
        if len(wanted) > MOST:
            raise BadInput("Too many breakpoints", f"The limit is {MOST}.")
        if list(wanted) != list(known):
            self._play.save.store.set_meta("breakpoints", list(wanted))
        self.breakpoints.set = wanted
        self._emit(events.BreakpointsSet(tuple(wanted)))

    def bookmark(self, number: int, note: str | None) -> None:
        turn = self._timeline.turn(self._play.branch, number)
        with self._play.save.store.transaction():
            self._timeline.marks.set_bookmark(turn, note if note is None else one_line(note, 200))
        self._emit(events.Relabelled())

    def rename(self, old: str, new: str) -> None:
        branches = self._timeline.branches
        branches.rename(branches.named(old), new)
        self._play.branch = branches.current()
        self._emit(events.Relabelled())

    def switch(self, name: str) -> None:
        play, branch = self._play, self._timeline.branches.named(name)
        left, pinned = play.branch.name, play.notebook.memory.pinned
        with play.stored():
            self._timeline.branches.switch(branch)
            play.load()
        self.announce()
        if play.notebook.memory.pinned != pinned:
            words = f"Each branch has its own memory. What was pinned on {left} is still there."
            self._emit(events.Remarked(Remark("rewind", words)))

    def rewind(self, command: commands.Rewind) -> None:
        play, keep = self._play, Keep(command.keep_learned, command.keep_options)
        # Refused inside `stored`, it would leave the game to be restored, which it cannot be.
        check_restorable(play.opened.game.info.title, play.opened.game.info.restores)
        with play.stored():
            rewind(play.save, play.notebook, play.branch, command.number, command.name, keep)
            play.load()
        self.announce()

    def go_back(self, decision: Decision, seconds: float) -> None:
        """The agent's own rewind. The calls that chose it go with the next turn."""
        play, back, branches = self._play, decision.back, self._timeline.branches
        assert back is not None
        if not play.undo_limit.allows(back.branch, back.number):
            raise WouldUndo
        calls, play.calls = play.calls, []
        with play.stored():
            with play.between_turns(even_within=True):
                play.pending.remarks += decision.remarks
            keep, along = Keep(learned=True, options=True, mind=True), branches.get(back.branch)
            why = decision.reasoning
            rewind(
                play.save, play.notebook, play.branch, back.number, "", keep, along=along, why=why
            )
            play.load()
            with play.between_turns(even_within=True):
                Totals.of(play.state).seconds += seconds
                play.loaded.agent.returned(decision, play.loaded.seen())
        self.announce()
        for call in calls:
            play.take_call(call)

    def adopt(self, command: commands.Adopt) -> Try:
        """Start a branch on which a try is about to be the turn that it asked again."""
        if not 0 <= command.at < len(self._tries):
            raise BadInput("No such try", "Ask the turn again first.")
        check_restorable(self._play.opened.game.info.title, self._play.opened.game.info.restores)
        play, notebook, one = self._play, self._play.notebook, self._tries[command.at]
        turn, question, source = one.turn, one.question, self._timeline.branches.get(one.branch.id)
        with play.stored():
            branch = self._timeline.branches.fork(
                source, turn.number - 1, command.name, turn.memory_seen
            )
            notebook.go_to(turn.memory_seen)
            if question.memory is not None:
                notebook.change(Memory.parse(question.memory), "what if", "tried another memory")
            notebook.change(one.memory, AGENT, "revised the guide")
            notebook.commit(turn.number - 1)
            seen = notebook.version.id
            notebook.redo_edits(turn.memory_seen, source.memory)
            notebook.commit(turn.number - 1)
            state = self._timeline.state(branch)
            state.redo(one.state.events[: one.prelude])
            remarks = [
                Remark("rewind", f"Branch {branch.name} starts with a what-if."),
                *one.remarks,
            ]
            if question.playbook is not None:
                state.set(PLAYBOOK, play.save.store.put_text(question.playbook))
                remarks.append(Remark("playbook", "The playbook was changed."))
            Totals.of(state).count_aids(["rewind"])
            prelude = len(state.events)
            state.redo(one.state.events[one.prelude :])
            forced = [each for each in turn.transitions if each.by == "human"]
            self._timeline.hold(branch, Pending(state.events, forced, remarks), notebook.version.id)
            play.load()
        self.announce()
        play.chosen_with = prelude, seen
        for call in one.calls:
            play.take_call(call)
        return one

    def what_if(self, question: commands.WhatIf) -> None:
        async def ask() -> None:
            play, self._tries = self._play, []
            async with aclosing(
                ask_again(play.save, play.branch, question, play.connection)
            ) as tries:
                async for one in tries:
                    self._tries.append(one)
                    made = one.decision
                    tactic = made.transition.target if made.transition else ""
                    at = len(self._tries) - 1
                    self._emit(
                        events.Tried(
                            at, made.action, made.by, made.reasoning, made.chosen_by, tactic
                        )
                    )

        self._start(ask())

    def weigh(self, number: int) -> None:
        async def ask() -> None:
            turn = self._timeline.turn(self._play.branch, number)
            calls = self._timeline.calls.of(turn.branch, number)
            chose = [each for each in calls if each.chose]
            if not chose:
                raise BadInput("No odds", "No model chose this turn.")
            self._emit(
                events.Weighed(
                    number, await odds_of(chose[-1], await self._play.connection.server())
                )
            )

        self._start(ask())

    def _start(self, job: Coroutine[Any, Any, None]) -> None:
        async def run() -> None:
            try:
                await job
            except KibitzError as problem:
                if isinstance(problem, ModelUnavailable):
                    await self._play.connection.close()
                self._emit(events.SideEnded(problem))
            else:
                self._emit(events.SideEnded(None))

        self._side = asyncio.create_task(run())
        self._side.add_done_callback(lambda _: job.close())

    def check_side(self) -> None:
        """Raise what a side question met that nobody expected."""
        if self._side is not None and self._side.done():
            side, self._side = self._side, None
            if not side.cancelled():
                side.result()

    async def interrupt(self) -> None:
        if self._side is not None:
            self._side.cancel()
            await asyncio.wait([self._side])
            self.check_side()
