"""One branch of a save in play: the game, the agent and the memory, moved a turn at a time."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from kibitz.agents.kinds import kind_named
from kibitz.agents.models.asker import Asker, Line, Watcher
from kibitz.agents.models.cache import CacheMeter
from kibitz.agents.models.errors import PromptTooLong
from kibitz.agents.options import Options
from kibitz.agents.playbook.reading import fact_samples, parse_playbook
from kibitz.agents.playbook.tactics import Tactics
from kibitz.agents.protocol import HUMAN, Decision, Seat
from kibitz.agents.runner import events, totals
from kibitz.agents.runner.opening import Table, check_agent, checked_playbook
from kibitz.games.protocol import Action, Observation, Restores
from kibitz.saves.errors import BadInput
from kibitz.saves.memory.notebook import Notebook
from kibitz.saves.memory.text import Memory
from kibitz.saves.state import State
from kibitz.saves.timeline import Pending
from kibitz.saves.turn import Call, Remark, Turn

_OPTIONS = ("options",)
_PLAYBOOK = ("playbook",)
_OVERFLOW_TRIES = 4


class Playthrough:
    def __init__(self, table: Table, line: Line, emit: Callable[[events.Event], None]) -> None:
        self.table = table
        self.save = table.save
        self._timeline = table.save.timeline
        self._line = line
        self._emit = emit
        self._meter = CacheMeter()
        self.branch = self._timeline.current()
        self.notebook = Notebook(
            self.save.store, self.save.memory_path, self.branch.memory, table.shared
        )
        self._calls: list[Call] = []
        self._model_seconds = 0.0
        self._storing = False
        self._told: list[events.Event] = []
        """Events that wait for the transaction to commit."""
        self.stale = False
        """A write failed, so what is in memory is ahead of the save: `load` before going on."""

    def begin(self, options: Options, playbook: Path | None) -> None:
        """Store the opening of a new game as turn 0."""
        self.state, self._pending = State(), Pending()
        with self._stored():
            self.state.set(_OPTIONS, asdict(options))
            self._set_playbook(playbook)
            self._seat()
            opening = self.table.game.observe()
            self.agent.learn(0, None, self._visible(opening))
            self._record(Turn(0, "game", vars(opening)), opening)

    def load(self) -> None:
        """Put everything as the save has it."""
        self.branch = self._timeline.current()
        self.head = self._timeline.turn(self.branch, self.branch.head)
        self._pending = self._timeline.pending(self.branch)
        self.state = self._timeline.restore_points.state(self.head.id)
        self.notebook.go_to(self.branch.memory)
        self._calls.clear()
        self._restore_game()
        with self.save.store.decoding():
            self.state.redo(self._pending.events)
            self._seat()
        self.stale = False

    def _restore_game(self) -> None:
        game = self.table.game
        if game.info.restores is not Restores.SNAPSHOT:
            raise BadInput("Cannot go back", f"{game.info.title} cannot return to a stored turn.")
        game.restore(self._timeline.restore_points.snapshot(self.head.id))

    def _seat(self) -> None:
        """Build the agent from the state, which is all that it has."""
        spec, state = self.table.spec, self.state
        kind = kind_named(spec.kind)
        self.options = Options(**state.get(_OPTIONS))
        check_agent(spec.kind, self.options.agent)
        text = self.save.store.text(state.get((*_PLAYBOOK, "text")))
        playbook = parse_playbook(text, f"the playbook in {self.save.name}", spec.kind)
        self.tactics = Tactics(playbook, fact_samples(playbook, kind), state)
        watcher = Watcher(
            self._asking, lambda *text: self._emit(events.Wrote(*text)), self._answered
        )
        self.asker = Asker(self._line, self.options, state, spec.seed, watcher)
        seat = Seat(
            self.table.game,
            spec.seed,
            self.options,
            state,
            self.notebook,
            self.tactics,
            self.asker,
            self.remark,
        )
        self.agent = kind.agents[self.options.agent](seat)

    def _set_playbook(self, path: Path | None) -> None:
        text = self.save.store.put_text(checked_playbook(path, self.table.spec.kind))
        self.state.set(_PLAYBOOK, {"text": text, "path": str(path.absolute()) if path else ""})

    @property
    def number(self) -> int:
        """Of the turn being made."""
        return self.branch.head + 1

    @property
    def remarks(self) -> tuple[Remark, ...]:
        return tuple(self._pending.remarks)

    def configuration(self) -> events.Configured:
        if not self.agent.follows_playbook:
            return events.Configured(self.options, None, "", {})
        tactics = self.tactics
        return events.Configured(self.options, tactics.playbook, tactics.name, tactics.variables)

    def seen(self) -> Observation:
        return self._visible(self.table.game.observe())

    def _visible(self, observation: Observation) -> Observation:
        return observation if "state" in self.options.aids else replace(observation, state={})

    async def decide(self) -> Decision:
        for _ in range(_OVERFLOW_TRIES):
            try:
                return await self.agent.decide(self.number, self.seen())
            except PromptTooLong:
                continue  # The asker now counts tokens more warily, so the next prompt is shorter.
        return await self.agent.decide(self.number, self.seen())

    def human(self, text: str) -> Decision:
        return Decision((Action(text),), HUMAN)

    def play(self, decision: Decision, began: float) -> Turn:
        """Give the game the decision and store the turn. `began` is when work on it started."""
        game, number = self.table.game, self.number
        with self._stored():
            before = game.observe()
            acting = time.perf_counter()
            result = game.act(decision.actions)
            acted = time.perf_counter()
            if self.agent.follows_playbook and decision.by != HUMAN:
                self.tactics.advance(number, decision.transition, decision.variables)
                self._pending.transitions += filter(None, [decision.transition])
            self._pending.remarks += decision.remarks
            self.agent.learn(number, decision, self._visible(result))
            if result.outcome == "death" or result.restarted:
                why = "restarted" if result.restarted else "died"
                self.notebook.change(self.notebook.memory.lasting(), "kibitz", f"emptied: {why}")
            model, whole = self._model_seconds, time.perf_counter() - began
            timings = {"model": model, "game": acted - acting}
            timings["agent"] = max(0.0, whole - sum(timings.values()))
            turn = Turn(
                number,
                decision.by,
                vars(result),
                tuple(vars(action) for action in decision.actions),
                actor=before.actor,
                seen=None if before.text == self.head.text else vars(before),
                reasoning=decision.reasoning,
                timings={name: round(seconds, 5) for name, seconds in timings.items()},
                parent=self.head.id,
            )
            self._record(turn, result)
            self._told.append(events.Played(self.head))
        return self.head

    def _record(self, turn: Turn, result: Observation) -> None:
        self._keep_calls_and_memory(turn.number)
        shown = self.configuration()
        turn = replace(
            turn,
            tactic=shown.tactic,
            variables=shown.variables,
            transitions=tuple(self._pending.transitions),
            remarks=tuple(self._pending.remarks),
            memory=self.notebook.version.id,
        )
        totals.count_turn(self.state, turn, self.options.aids)
        self.head = self._timeline.append(self.branch, turn, self.table.game.snapshot(), self.state)
        self.branch = replace(self.branch, head=turn.number, memory=turn.memory)
        self.state.events.clear()
        self._pending, self._model_seconds = Pending(), 0.0

    def _keep_calls_and_memory(self, turn: int) -> None:
        for call in self._calls:
            self._timeline.calls.add(self.branch.id, self.number, call)
        self._calls.clear()
        self._told += [events.MemoryChanged(*change) for change in self.notebook.commit(turn)]

    @contextmanager
    def _stored(self) -> Iterator[None]:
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
    def between_turns(self) -> Iterator[None]:
        """For changes that belong to the next turn, but must not wait for it to be safe."""
        outermost = not self._storing
        with self._stored():
            yield
            if outermost:
                self._keep_calls_and_memory(self.branch.head)
                self._pending.events = self.state.events
                self._timeline.hold(self.branch, self._pending, self.notebook.version.id)

    def hold(self) -> None:
        if self._calls:
            with self.between_turns():
                pass

    def remark(self, remark: Remark) -> None:
        with self.between_turns():
            self._pending.remarks.append(remark)
            self._told.append(events.Remarked(remark))

    def hint(self, text: str) -> None:
        self.agent.hear(self.number, Remark("hint", text))
        self.remark(Remark("hint", text))

    def force(self, tactic: str) -> None:
        if not self.agent.follows_playbook:
            raise BadInput("No tactics", f"The {self.options.agent} agent follows no playbook.")
        transition = self.tactics.force(tactic, self.number)
        with self.between_turns():
            self._pending.transitions.append(transition)
            self.agent.hear(self.number, Remark("tactic", tactic))
            self._told.append(events.Forced(transition))

    def configure(self, changes: Mapping[str, Any], playbook: Path | None = None) -> None:
        options = replace(self.options, **changes)
        check_agent(self.table.spec.kind, options.agent)
        changed = options.changes_from(self.options)
        if playbook:
            checked_playbook(playbook, self.table.spec.kind)
            changed.append(f"playbook {playbook.name}")
        if not changed:
            return
        with self.between_turns():
            self.state.set(_OPTIONS, asdict(options))
            if playbook:
                self._set_playbook(playbook)
            self._seat()
            self.remark(Remark("options", f"Now with {', '.join(changed)}."))
            self._told.append(self.configuration())

    def edit_memory(self, text: str, original: Memory | None) -> None:
        if original is None:
            self.notebook.edit(text, self.notebook.memory, "restored an earlier version")
        else:
            self.notebook.edit(text, original, "edited in the app")
        with self.between_turns():
            pass

    def _asking(self, purpose: str, context: int) -> None:
        self._emit(events.Asking(self.number, purpose, context))

    def _answered(self, call: Call) -> None:
        self._calls.append(call)
        self._model_seconds += call.seconds
        totals.count_call(self.state, call)
        self._emit(events.Answered(call, self._meter.share(call)))
