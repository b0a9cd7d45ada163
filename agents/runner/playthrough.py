"""The current branch of a save in play: game, agent and memory, moved a turn at a time."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from kibitz.agents.models.asker import Connection
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.chat import Channel
from kibitz.agents.models.prompt_cache import CacheMeter
from kibitz.agents.options import Options
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.protocol import BRIEF, HUMAN, UNDO, Decision, Search, UndoLimit
from kibitz.agents.runner import events, loading
from kibitz.agents.runner.loading import OPTIONS, PLAYBOOK
from kibitz.agents.runner.opening import OpenSave
from kibitz.agents.runner.stops import Stops
from kibitz.agents.runner.undo_limit import WouldUndo, undo_limit_after, undo_limit_at
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import MultiActor, Restores
from kibitz.saves.credit import Chooser, points_after
from kibitz.saves.memory.text import Memory
from kibitz.saves.memory.working_copy import SaveMemory
from kibitz.saves.state import State
from kibitz.saves.timeline import Pending
from kibitz.saves.totals import Totals
from kibitz.saves.turn import REOPENED, Call, Message, Remark, Turn


class Playthrough:
    """It is also the `Watcher` of its agent's model, and its agent's `RunInfo`."""

    def __init__(
        self,
        opened: OpenSave,
        connection: Connection,
        stops: Stops,
        emit: Callable[[events.Event], None],
    ) -> None:
        self.opened = opened
        self.save = opened.save
        self.connection = connection
        self._timeline = opened.save.timeline
        self._stops = stops
        self._emit = emit
        self._multi_actor = opened.game if isinstance(opened.game, MultiActor) else None
        self._meter = CacheMeter()
        self.branch = self._timeline.branches.current()
        self.notebook = SaveMemory(
            self.save.store, self.save.memory_path, self.branch.memory, opened.shared
        )
        self.calls: list[Call] = []
        """Those for the next turn that are not stored yet."""
        self.chosen_with = (0, self.branch.memory)
        """How many of the state's events, and which memory, the decision being made has seen."""
        self._model_seconds = 0.0
        self._late_remarks: list[Remark] | None = None
        """What the agent remarks as it takes in a turn. They follow it, and go with the next."""
        self._storing = False
        self._is_just_stored = False
        """Nothing has been decided since the last turn, so the state has no change to find."""
        self._told: list[events.Event] = []
        """Events that wait for the transaction to commit."""
        self.time_left: Callable[[], float] = lambda: math.inf
        self.undo_limit = UndoLimit()
        self.stale = False
        """A write failed, so what is in memory is ahead of the save: `load` before going on."""

    def begin(self, options: Options, playbook: str) -> None:
        """Store the opening of a new game as turn 0."""
        self.state, self.pending = State(), Pending()
        with self.stored():
            self.state.set(OPTIONS, asdict(loading.fitted(self.opened.spec.kind, options)))
            self.state.set(PLAYBOOK, self.save.store.put_text(playbook))
            self._load_agent()
            self.loaded.agent.learn(0, None, self.loaded.seen())
            self._record(Turn(0, "game", vars(self.opened.game.observe())), None)

    def load(self, *, with_game: bool = True) -> None:
        """Put everything as the save has it. Without the game, nothing more can be played."""
        self.stale = True
        self.branch = self._timeline.branches.current()
        self.head = self._timeline.turn(self.branch, self.branch.head)
        self.undo_limit = undo_limit_at(self._timeline, self.branch, self.branch.head)
        self.pending = self._timeline.pending(self.branch)
        self.state = self._timeline.state(self.branch)
        self.notebook.go_to(self.branch.memory)
        self.calls, self._model_seconds = [], 0.0
        goes_back = self.opened.game.info.restores is not Restores.NEVER
        diverged = self._restore_game() if with_game and goes_back else None
        with self.save.store.decoding():
            self._load_agent()
        self.stale = False
        if with_game and not goes_back and self.opened.game.observe().text != self.head.text:
            words = "The game cannot be put back as it was. Play goes on from where it stands now."
            self._warn(Remark(REOPENED, words), is_heard=True)
        if diverged:
            words = (
                f"The game has diverged: on replay it answered turn {diverged.number} differently. "
                "The later actions were given all the same, and play goes on from where they led."
            )
            self._warn(Remark("diverged", words))

    def _warn(self, remark: Remark, *, is_heard: bool = False) -> None:
        """This comes before `Opened`, which carries the remark."""
        self._emit(events.Diverged(remark.text))
        with self.between_turns(even_within=True):
            if is_heard:
                self.loaded.agent.hear(self.number, remark)
            if remark not in self.pending.remarks:
                self.pending.remarks.append(remark)

    def _restore_game(self) -> Turn | None:
        def progress(number: int) -> None:
            self._emit(events.Replaying(number, self.head.number))

        try:
            return loading.restore_game(
                self.opened.game, self.save, self.branch, self.head, progress
            )
        except BaseException:
            progress(self.head.number)
            raise

    def _load_agent(self) -> None:
        self._is_just_stored = False
        opened, playbook = self.opened, loading.playbook_of(self.save, self.state)
        self.loaded = loading.load_agent(
            opened.spec,
            opened.game,
            self.state,
            self.notebook,
            playbook,
            self.connection,
            self,
            self.remark,
            self,
        )

    @property
    def branch_id(self) -> int:
        return self.branch.id

    @property
    def seconds_left(self) -> float:
        return self.time_left()

    def turns_from(self, number: int) -> Iterator[Turn]:
        return self._timeline.turns(self.branch, number)

    def searching(self, search: Search | None) -> None:
        self._emit(events.Scouting(search))

    @property
    def number(self) -> int:
        """Of the turn being made."""
        return self.branch.head + 1

    def facts(self) -> Mapping[str, Any]:
        loaded = self.loaded
        return {
            **loaded.tactics.facts(self.number, self.head.score),
            **loaded.agent.facts(loaded.seen()),
        }

    def _choosing(self) -> None:
        self.chosen_with = len(self.state.events), self.notebook.version.id

    async def decide(self) -> Decision:
        if self._is_just_stored:
            self.chosen_with = self.state.recorded, self.notebook.version.id
        else:
            self._choosing()
        self._is_just_stored = False
        return await self.loaded.decide(self.number)

    def play(self, decision: Decision, thinking_seconds: float = 0.0) -> Turn:
        """Give the game the decision, and store the turn."""
        game, loaded, number = self.opened.game, self.loaded, self.number
        if decision.by == HUMAN:
            self._choosing()
        may_restart = decision.by == HUMAN or not self.undo_limit.blocks_restart
        # With no snapshot, a restart cannot be taken back.
        if self.head.done and not may_restart and game.info.restores is not Restores.SNAPSHOT:
            raise WouldUndo
        began = time.perf_counter()
        with self.stored():
            before = game.observe()
            actor = before.actor
            if decision.by == HUMAN and self._multi_actor and not decision.actions[0].args:
                actor = self._multi_actor.played
            result = game.act(decision.actions)
            acted = time.perf_counter()
            if result.restarted and not may_restart:
                raise WouldUndo
            if (
                loaded.agent.follows_playbook
                and decision.by != HUMAN
                and not decision.has_own_playbook
            ):
                loaded.tactics.advance(number, decision.transition, decision.variables)
                self.pending.transitions += filter(None, [decision.transition])
            self.pending.remarks += decision.remarks
            self._late_remarks = []
            try:
                loaded.agent.learn(number, decision, loaded.visible(result))
            finally:
                late_remarks, self._late_remarks = self._late_remarks, None
            if result.outcome == "death" or result.restarted:
                why = "emptied This run: " + ("restarted" if result.restarted else "died")
                self.notebook.change(self.notebook.memory.persistent(), "kibitz", why)
            own = max(0.0, thinking_seconds - self._model_seconds) + time.perf_counter() - acted
            timings = {"model": self._model_seconds, "game": acted - began, "agent": own}
            turn = Turn(
                number,
                decision.by,
                vars(result),
                tuple(vars(action) for action in decision.actions),
                actor=actor,
                seen=None if before.text == self.head.text else vars(before),
                reasoning=decision.reasoning,
                timings={name: round(seconds, 5) for name, seconds in timings.items()},
                recalled=decision.recalled,
                path=decision.path,
                chosen_by=decision.chosen_by.value,
            )
            # A command that the search has shown is still the search's if it is reworded.
            was_foreseen = result.score - before.score in decision.foreseen
            earner = Chooser.SEARCH if was_foreseen else loaded.agent.earner(decision)
            self._record(turn, self.head, earner.value)
            self._told.append(events.Played(self.head))
            for remark in late_remarks:
                with self.between_turns(even_within=True):
                    self.remark(remark)
        self._is_just_stored = True
        return self.head

    def _record(self, turn: Turn, parent: Turn | None, earner: str = "") -> None:
        self._keep_calls_and_memory(turn.number)
        shown = self.loaded.configuration(self.state)
        prelude, memory_seen = self.chosen_with
        turn = replace(
            turn,
            tactic=shown.tactic,
            variables=shown.variables,
            transitions=tuple(self.pending.transitions),
            remarks=tuple(self.pending.remarks),
            memory=self.notebook.version.id,
            memory_seen=memory_seen,
            edition=self.opened.spec.edition,
            points=points_after(self._timeline.points_by(parent) if parent else {}, turn, earner),
        )
        totals = Totals.of(self.state)
        totals.count_turn(turn, self.branch.id)
        totals.count_aids(shown.options.aids)
        snapshot = self.opened.game.snapshot()
        self.head = self._timeline.append(
            self.branch, turn, snapshot, self.state, parent=parent, prelude=prelude
        )
        self.branch = replace(self.branch, head=turn.number, memory=turn.memory)
        self.undo_limit = undo_limit_after(self.undo_limit, self.head)
        self.state.stored()
        self.pending, self._model_seconds = Pending(), 0.0

    def _keep_calls_and_memory(self, turn: int) -> None:
        for call in self.calls:
            self._timeline.calls.add(self.branch.id, self.number, call)
        self.calls.clear()
        self._told += [events.MemoryChanged(*change) for change in self.notebook.commit(turn)]

    @contextmanager
    def stored(self) -> Iterator[None]:
        """All or nothing; and nothing is shown until it is in the save."""
        if self._storing:
            yield
            return
        self._storing = True
        try:
            with self.save.store.transaction():
                yield
        except BaseException:
            self.stale = True
            self._told.clear()
            raise
        finally:
            self._storing = False
        told, self._told = self._told, []
        for event in told:
            self._emit(event)

    @contextmanager
    def between_turns(self, *, even_within: bool = False) -> Iterator[None]:
        """For changes that belong to the next turn, but must not wait for it to be safe."""
        outermost = even_within or not self._storing
        with self.stored():
            yield
            if outermost:
                self._keep_calls_and_memory(self.branch.head)
                self.pending.events = self.state.events
                self.branch = replace(self.branch, memory=self.notebook.version.id)
                self._timeline.hold(self.branch, self.pending, self.branch.memory)

    def hold(self) -> None:
        with self.between_turns():
            pass

    def remark(self, remark: Remark) -> None:
        if self._late_remarks is not None:
            self._late_remarks.append(remark)
            return
        with self.between_turns():
            self.pending.remarks.append(remark)
            self._told.append(events.Remarked(remark))
            if remark.kind == BRIEF:
                self._told.append(self.loaded.configuration(self.state))

    def tell(self, remark: Remark) -> None:
        """A remark that the agent hears too."""
        self.loaded.agent.hear(self.number, remark)
        self.remark(remark)

    def undo(self, text: str) -> None:
        """Take back a brief's edits, or put them back."""
        edit = next((each for each in self.loaded.tactics.edits if each.text == text), None)
        if edit is None:
            raise BadInput("No such brief", "It has been changed or deleted since.")
        self.loaded.agent.hear(self.number, Remark(UNDO, text))
        done = "put back" if edit.is_undone else "undid"
        self.remark(Remark(BRIEF, f'You {done} "{one_line(text, 60)}".'))

    def force(self, tactic: str) -> None:
        if not self.loaded.agent.follows_playbook:
            raise BadInput("No tactics", f"The {self.loaded.options.agent} agent has no playbook.")
        transition = self.loaded.tactics.force(tactic, self.number)
        with self.between_turns():
            self.pending.transitions.append(transition)
            self.loaded.agent.hear(self.number, Remark("tactic", tactic))
            self._told.append(events.Forced(transition))

    def configure(self, changes: Mapping[str, Any]) -> None:
        options = loading.fitted(self.opened.spec.kind, replace(self.loaded.options, **changes))
        if changed := options.changes_from(self.loaded.options):
            with self.between_turns():
                self.state.set(OPTIONS, asdict(options))
                self._reload_agent(Remark("options", f"Now with {', '.join(changed)}."))

    def set_playbook(self, text: str, origin: str) -> None:
        """A broken playbook raises, and changes nothing."""
        parse_playbook(text, origin, self.opened.spec.kind)
        if text != self.save.store.text(self.state.get(PLAYBOOK)):
            with self.between_turns():
                self.state.set(PLAYBOOK, self.save.store.put_text(text))
                self._reload_agent(Remark("playbook", "The playbook was changed."))

    def _reload_agent(self, remark: Remark) -> None:
        self._load_agent()
        self.remark(remark)
        self._told.append(self.loaded.configuration(self.state))

    def edit_memory(self, text: str, original: Memory | None) -> None:
        if original is None:
            self.notebook.edit(text, self.notebook.memory, "restored an earlier version")
        else:
            self.notebook.edit(text, original, "edited in the app")
        self.hold()

    async def review(self, sections: Sequence[Message], budget: Budget) -> Sequence[Message]:
        self._choosing()
        reviewed = await self._stops.review(self.number, sections, budget)
        if reviewed is not sections and tuple(reviewed) != tuple(sections):
            self.remark(Remark("prompt", "You edited the prompt."))
        return reviewed

    def began(self, purpose: str, context: int) -> None:
        self._emit(events.Asking(self.number, purpose, context))

    def wrote(self, channel: Channel, text: str) -> None:
        self._emit(events.Wrote(channel, text))

    def ended(self, call: Call) -> None:
        Totals.of(self.state).count_call(call)
        self.take_call(call)
        self._emit(events.Answered(call, self._meter.share(call)))

    def take_call(self, call: Call) -> None:
        self.calls.append(call)
        self._model_seconds += call.seconds
