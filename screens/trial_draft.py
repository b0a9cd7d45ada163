"""A trial that is being put together on the screen."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kibitz.agents.orders.following import HINT_LIFE
from kibitz.agents.problems import DEATH, LOST_POINTS, Problem
from kibitz.agents.runner import commands
from kibitz.agents.runner.continuing import setup_after
from kibitz.agents.runner.plan import Setup
from kibitz.games.protocol import Restores
from kibitz.saves.memory.merge import merge
from kibitz.saves.memory.text import Memory
from kibitz.screens.results.trial import Trial, TrialPlan, usual_turns
from kibitz.screens.results.verdict import BEST, FINAL
from kibitz.screens.save_reader import SaveReader


class Draft:
    """The change is all that the person has changed since that turn, and what they add here."""

    def __init__(self, past: SaveReader, branch: int, turn: int, problem: Problem | None) -> None:
        self.past, self.branch, self.turn = past, branch, turn
        self.kind: str = past.save.about("spec")["kind"]
        self.runs, self.turns = 10, usual_turns(self.kind)
        self.measure = FINAL if problem and problem.kind in (DEATH, LOST_POINTS) else BEST
        self.options: dict[str, Any] = {}
        self.playbook = self.hint = ""
        self._memory_edit = Memory(), Memory()
        self.trial: Trial | None = None
        self.basis = branch, turn, self._setups(turn)
        """While this stays the same, the draft is worth coming back to."""

    def _setups(self, turn: int) -> tuple[Setup, Setup]:
        """As it was then, and with what has been changed since."""
        save, timeline = self.past.save, self.past.timeline
        branch = timeline.branches.get(self.branch)
        then, now = (setup_after(save, branch, number) for number in (turn, branch.head))
        if turn < branch.head:
            version = timeline.turn(branch, turn + 1).memory_seen
        else:
            last = timeline.turn(branch, turn)
            state, version = timeline.restore_points.state(last.id), last.memory
            options, playbook = self.past.options(state), self.past.playbook_text(state)
            then = Setup(options, playbook, save.versions.get(version).memory, then.learned)
        memory = save.versions.with_edits(then.memory, version, branch.memory)
        later = [
            each
            for one in timeline.turns(branch, max(turn + 2, branch.head - HINT_LIFE))
            for each in one.remarks
        ]
        later += timeline.pending(branch).remarks if turn < branch.head else []
        hints = [each.text for each in later if each.kind == "hint"]
        return then, replace(now, memory=memory, hint="".join(hints[-1:]))

    @property
    def plan(self) -> TrialPlan:
        before, since = self._setups(self.turn)
        after = replace(
            since,
            options=replace(since.options, **self.options),
            playbook=self.playbook or since.playbook,
            memory=merge(*self._memory_edit, since.memory),
            hint=self.hint or since.hint,
        )
        where = self.past.save.path, self.branch, self.turn
        return TrialPlan(*where, before, after, self.runs, self.turns, self.measure)

    @property
    def has_own_change(self) -> bool:
        """One that the save does not have yet."""
        return self.plan.after != self._setups(self.turn)[1]

    def set_memory(self, text: str) -> None:
        self._memory_edit = self._setups(self.turn)[1].memory, Memory.parse(text)

    def to_apply(self) -> Iterator[commands.Command]:
        """What makes the change in the save itself, on a new branch from that turn."""
        after, head = self.plan.after, self.past.timeline.branches.get(self.branch).head
        if self.turn < head and self.past.save.about("game")["restores"] != Restores.NEVER:
            yield commands.Rewind(self.turn, keep_options=True)
        yield commands.Configure(vars(after.options))
        yield commands.EditPlaybook(after.playbook)
        original, edited = self._memory_edit
        yield commands.EditMemory(edited.markdown(), original)
        if after.hint:
            yield commands.Hint(after.hint)
