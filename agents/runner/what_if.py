"""Asking a stored turn again, on copies of the game and the agent. The save is not touched."""

from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace

from kibitz.agents.kinds import kind_named
from kibitz.agents.models.asker import Connection
from kibitz.agents.models.budget import Budget
from kibitz.agents.options import Options
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.protocol import Decision, UndoLimit
from kibitz.agents.runner.commands import WhatIf
from kibitz.agents.runner.loading import OPTIONS, load_agent, playbook_of, restore_game, spec_of
from kibitz.agents.runner.offline import Offline, StoredGame
from kibitz.agents.runner.undo_limit import undo_limit_at
from kibitz.core.errors import BadInput, KibitzError
from kibitz.games.protocol import RealTime
from kibitz.games.registry import open_game
from kibitz.saves.branches import Branch
from kibitz.saves.memory.text import Memory
from kibitz.saves.memory.working_copy import agents_lines_in
from kibitz.saves.save import Save
from kibitz.saves.state import State
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Call, Message, Remark, Turn

MOST_TRIES = 50
CAME_BEFORE = ("hint", "rejected", "options", "playbook", "guide", "memory")


@dataclass
class Try(Offline):
    """One asking."""

    save: Save
    question: WhatIf
    branch: Branch
    turn: Turn
    state: State
    memory: Memory
    remarks: list[Remark]
    undo_limit: UndoLimit
    calls: list[Call] = field(default_factory=list)
    prelude: int = 0
    decision: Decision = field(init=False)

    def __post_init__(self) -> None:
        self.branch_id, self.agents_lines = self.branch.id, agents_lines_in(self.save.store)

    def turns_from(self, number: int) -> Iterator[Turn]:
        return self.save.timeline.turns(self.branch, number, self.turn.number - 1)

    async def review(self, sections: Sequence[Message], budget: Budget) -> Sequence[Message]:
        self.prelude = len(self.state.events)
        return sections

    def ended(self, call: Call) -> None:
        self.calls.append(call)
        Totals.of(self.state).count_call(call)


async def ask_again(
    save: Save, branch: Branch, question: WhatIf, connection: Connection
) -> AsyncGenerator[Try, None]:
    if not 1 <= question.tries <= MOST_TRIES:
        raise BadInput("Cannot ask that often", f"Ask from 1 to {MOST_TRIES} times.")
    if question.number == 0:
        raise BadInput("Nothing to ask", "Turn 0 is the game's opening: nobody chose it.")
    timeline, spec = save.timeline, spec_of(save)
    turn = timeline.turn(branch, question.number)
    then = save.versions.get(turn.memory_seen).memory
    before, needs_game = timeline.turn(branch, turn.number - 1), kind_named(spec.kind).needs_game
    with closing(open_game(spec) if needs_game else StoredGame(save, before, turn)) as game:
        if needs_game and (diverged := restore_game(game, save, branch, before)):
            raise KibitzError(
                "The game has diverged",
                f"Replaying it gave another answer at turn {diverged.number}.",
            )
        if turn.seen and isinstance(game, RealTime):
            game.run_to(turn.seen["moves"])
        undo_limit = undo_limit_at(timeline, branch, before.number)
        for at in range(1, question.tries + 1):
            state = timeline.restore_points.state_before(turn)
            original = Options.stored(state.get(OPTIONS))
            options = replace(original, **question.changes)
            state.set(OPTIONS, asdict(options))
            remarks = [remark for remark in turn.remarks if remark.kind in CAME_BEFORE]
            if changed := options.changes_from(original):
                remarks.append(Remark("options", f"Now with {', '.join(changed)}."))
            playbook = playbook_of(save, state)
            if question.playbook is not None:
                playbook = parse_playbook(question.playbook, "the playbook", spec.kind)
            memory = then if question.memory is None else Memory.parse(question.memory)
            one = Try(
                save,
                question,
                branch,
                turn,
                state,
                memory,
                remarks,
                undo_limit,
                prelude=len(state.events),
            )
            # The seed is all that differs between tries.
            reseeded = replace(spec, seed=spec.seed + at * 1_000_003)
            loaded = load_agent(
                reseeded, game, state, one, playbook, connection, one, remarks.append, one
            )
            one.decision = await loaded.decide(turn.number)
            yield one
