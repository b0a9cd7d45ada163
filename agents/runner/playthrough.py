"""The current branch of a save in play: game, agent and memory, moved a turn at a time."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from kibitz.agents.models.asker import Line
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.cache import CacheMeter
from kibitz.agents.models.chat import Channel
from kibitz.agents.options import Options
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.protocol import HUMAN, REOPENED, Decision, Search, Stake
from kibitz.agents.runner import events, seating
from kibitz.agents.runner.opening import Table
from kibitz.agents.runner.seating import OPTIONS, PLAYBOOK
from kibitz.agents.runner.stake import WouldUndo, stake_after, stake_at
from kibitz.agents.runner.stops import Stops
from kibitz.core.errors import BadInput
from kibitz.games.protocol import Peopled, Restores
from kibitz.saves.credit import points_after
from kibitz.saves.memory.notebook import Notebook
from kibitz.saves.memory.text import Memory
from kibitz.saves.state import State
from kibitz.saves.timeline import Pending
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Call, Message, Remark, Turn


class Playthrough:
    """It is also the `Watcher` of its agent's model, and its agent's `Course`."""

    def __init__(
        self, table: Table, line: Line, stops: Stops, emit: Callable[[events.Event], None]
    ) -> None:
        self.table = table
        self.save = table.save
        self.line = line
        self._timeline = table.save.timeline
        self._stops = stops
        self._emit = emit
        self._peopled = table.game if isinstance(table.game, Peopled) else None
        self._meter = CacheMeter()
        self.branch = self._timeline.branches.current()
        self.notebook = Notebook(
            self.save.store, self.save.memory_path, self.branch.memory, table.shared
        )
        self.calls: list[Call] = []
        """Those for the next turn that are not stored yet."""
        self.chosen_with = (0, self.branch.memory)
        """How many of the state's events, and which memory, the decision being made has seen."""
        self._model_seconds = 0.0
        self._afterthoughts: list[Remark] | None = None
        """What the agent remarks as it takes in a turn. They follow it, and go with the next."""
        self._storing = False
        self._told: list[events.Event] = []
        """Events that wait for the transaction to commit."""
        self.time_left: Callable[[], float] = lambda: math.inf
        self.stake = Stake()
        self.stale = False
        """A write failed, so what is in memory is ahead of the save: `load` before going on."""

    def begin(self, options: Options, playbook: str) -> None:
        """Store the opening of a new game as turn 0."""
        self.state, self.pending = State(), Pending()
        with self.stored():
            self.state.set(OPTIONS, asdict(seating.fitted(self.table.spec.kind, options)))
            self.state.set(PLAYBOOK, self.save.store.put_text(playbook))
            self._seat()
            self.seated.agent.learn(0, None, self.seated.seen())
            self._record(Turn(0, "game", vars(self.table.game.observe())), None)

    def load(self, *, with_game: bool = True) -> None:
        """Put everything as the save has it. Without the game, nothing more can be played."""
        self.stale = True
        self.branch = self._timeline.branches.current()
        self.head = self._timeline.turn(self.branch, self.branch.head)
        self.stake = stake_at(self._timeline, self.branch, self.branch.head)
        self.pending = self._timeline.pending(self.branch)
        self.state = self._timeline.state(self.branch)
        self.notebook.go_to(self.branch.memory)
        self.calls, self._model_seconds = [], 0.0
        goes_back = self.table.game.info.restores is not Restores.NEVER
        diverged = self._restore_game() if with_game and goes_back else None
        with self.save.store.decoding():
            self._seat()
        self.stale = False
        if with_game and not goes_back and self.table.game.observe().text != self.head.text:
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
                self.seated.agent.hear(self.number, remark)
            if remark not in self.pending.remarks:
                self.pending.remarks.append(remark)

    def _restore_game(self) -> Turn | None:
        def progress(number: int) -> None:
            self._emit(events.Replaying(number, self.head.number))

        try:
            return seating.restore_game(
                self.table.game, self.save, self.branch, self.head, progress
            )
        except BaseException:
            progress(self.head.number)
            raise

    def _seat(self) -> None:
        table, playbook = self.table, seating.playbook_of(self.save, self.state)
        self.seated = seating.seat(
            table.spec,
            table.game,
            self.state,
            self.notebook,
            playbook,
            self.line,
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
        seated = self.seated
        return {
            **seated.tactics.facts(self.number, self.head.score),
            **seated.agent.facts(seated.seen()),
        }

    def _choosing(self) -> None:
        self.chosen_with = len(self.state.events), self.notebook.version.id

    async def decide(self) -> Decision:
        self._choosing()
        return await self.seated.decide(self.number)

    def play(self, decision: Decision, thinking_seconds: float = 0.0) -> Turn:
        """Give the game the decision, and store the turn."""
        game, seated, number = self.table.game, self.seated, self.number
        if decision.by == HUMAN:
            self._choosing()
        may_restart = decision.by == HUMAN or not self.stake.in_this_life
        # With no snapshot, a restart cannot be taken back.
        if self.head.done and not may_restart and game.info.restores is not Restores.SNAPSHOT:
            raise WouldUndo
        began = time.perf_counter()
        with self.stored():
            before = game.observe()
            actor = before.actor
            if decision.by == HUMAN and self._peopled and not decision.actions[0].args:
                actor = self._peopled.played
            result = game.act(decision.actions)
            acted = time.perf_counter()
            if result.restarted and not may_restart:
                raise WouldUndo
            if seated.agent.follows_playbook and decision.by != HUMAN and not decision.aside:
                seated.tactics.advance(number, decision.transition, decision.variables)
                self.pending.transitions += filter(None, [decision.transition])
            self.pending.remarks += decision.remarks
            self._afterthoughts = []
            try:
                seated.agent.learn(number, decision, seated.visible(result))
            finally:
                afterthoughts, self._afterthoughts = self._afterthoughts, None
            if result.outcome == "death" or result.restarted:
                why = "emptied This run: " + ("restarted" if result.restarted else "died")
                self.notebook.change(self.notebook.memory.lasting(), "kibitz", why)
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
            self._record(turn, self.head, seated.agent.earner(decision).value)
            self._told.append(events.Played(self.head))
            for remark in afterthoughts:
                with self.between_turns(even_within=True):
                    self.remark(remark)
        return self.head

    def _record(self, turn: Turn, parent: Turn | None, earner: str = "") -> None:
        self._keep_calls_and_memory(turn.number)
        shown = self.seated.configuration(self.state)
        prelude, memory_seen = self.chosen_with
        turn = replace(
            turn,
            tactic=shown.tactic,
            variables=shown.variables,
            transitions=tuple(self.pending.transitions),
            remarks=tuple(self.pending.remarks),
            memory=self.notebook.version.id,
            memory_seen=memory_seen,
            edition=self.table.spec.edition,
            points=points_after(self._timeline.points_by(parent) if parent else {}, turn, earner),
        )
        totals = Totals.of(self.state)
        totals.count_turn(turn, self.branch.id)
        totals.count_aids(shown.options.aids)
        snapshot = self.table.game.snapshot()
        self.head = self._timeline.append(
            self.branch, turn, snapshot, self.state, parent=parent, prelude=prelude
        )
        self.branch = replace(self.branch, head=turn.number, memory=turn.memory)
        self.stake = stake_after(self.stake, self.head)
        self.state.events.clear()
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
        if self._afterthoughts is not None:
            self._afterthoughts.append(remark)
            return
        with self.between_turns():
            self.pending.remarks.append(remark)
            self._told.append(events.Remarked(remark))

    def tell(self, remark: Remark) -> None:
        """A remark that the agent hears too."""
        self.seated.agent.hear(self.number, remark)
        self.remark(remark)

    def force(self, tactic: str) -> None:
        if not self.seated.agent.follows_playbook:
            raise BadInput("No tactics", f"The {self.seated.options.agent} agent has no playbook.")
        transition = self.seated.tactics.force(tactic, self.number)
        with self.between_turns():
            self.pending.transitions.append(transition)
            self.seated.agent.hear(self.number, Remark("tactic", tactic))
            self._told.append(events.Forced(transition))

    def configure(self, changes: Mapping[str, Any]) -> None:
        options = seating.fitted(self.table.spec.kind, replace(self.seated.options, **changes))
        if changed := options.changes_from(self.seated.options):
            with self.between_turns():
                self.state.set(OPTIONS, asdict(options))
                self._reseat(Remark("options", f"Now with {', '.join(changed)}."))

    def set_playbook(self, text: str, origin: str) -> None:
        """A broken playbook raises, and changes nothing."""
        parse_playbook(text, origin, self.table.spec.kind)
        if text != self.save.store.text(self.state.get(PLAYBOOK)):
            with self.between_turns():
                self.state.set(PLAYBOOK, self.save.store.put_text(text))
                self._reseat(Remark("playbook", "The playbook was changed."))

    def _reseat(self, remark: Remark) -> None:
        self._seat()
        self.remark(remark)
        self._told.append(self.seated.configuration(self.state))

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
