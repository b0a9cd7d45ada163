"""Two branches side by side: where they part, and what was different there."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kibitz.saves.branches import Branch
from kibitz.saves.memory.text import Memory, changed_lines, diff
from kibitz.saves.report import score_with_aids
from kibitz.saves.save import Save
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Remark

_NOT_CAUSES = (
    "order",
    "ideas",
    "rewind",
    "options",
    "playbook",
    "fallback",
    "menu",
    "memory",
    "skill",
    "stuck",
)


@dataclass(frozen=True)
class Side:
    """One branch, as it went into the first turn that was its own."""

    branch: Branch
    options: Mapping[str, Any]
    playbook: str
    memory: Memory
    remarks: tuple[Remark, ...]
    score: int
    best_score: int
    aids: tuple[str, ...]
    pinned_now: str

    @property
    def words(self) -> str:
        score = score_with_aids(self.score, None, self.aids)
        return (
            f"{self.branch.name}: {self.branch.head} turns, score {score}, best {self.best_score}"
        )


@dataclass(frozen=True)
class Comparison:
    left: Side
    right: Side
    last_shared: int
    first_other_action: int | None

    def differences(self) -> dict[str, list[str]]:
        """By topic, as lines that start with `-` for the left branch and `+` for the right."""
        left, right = self.left, self.right
        found = {
            name: [f"-{_words(value)}", f"+{_words(right.options.get(name))}"]
            for name, value in left.options.items()
            if value != right.options.get(name)
        }
        found["memory"] = diff(left.memory, right.memory)
        if (left.pinned_now, right.pinned_now) != (left.memory.pinned, right.memory.pinned):
            found["pinned now"] = changed_lines(
                left.pinned_now.splitlines(), right.pinned_now.splitlines()
            )
        found["playbook"] = changed_lines(left.playbook.splitlines(), right.playbook.splitlines())
        found["steering"] = [
            f"{sign}{remark.labelled}"
            for sign, ours, theirs in (("-", left, right), ("+", right, left))
            for remark in ours.remarks
            if remark not in theirs.remarks and remark.kind not in _NOT_CAUSES
        ]
        return {topic: lines for topic, lines in found.items() if lines}

    def parting(self) -> str:
        if self.left.branch.id == self.right.branch.id:
            return "That is one and the same branch."
        shorter = min(self.left.branch, self.right.branch, key=lambda branch: branch.head)
        if self.first_other_action is not None:
            since = f"they first play differently at turn {self.first_other_action}"
        elif shorter.head == self.last_shared:
            since = f"{shorter.name} has no turns of its own yet"
        else:
            since = f"they play the same actions up to turn {shorter.head}"
        return f"They part after turn {self.last_shared}, and {since}."


def _words(value: Any) -> str:
    return (", ".join(value) or "none") if isinstance(value, list) else str(value)


def compare(save: Save, left: Branch, right: Branch) -> Comparison:
    timeline = save.timeline
    shared = timeline.branches.last_shared(left, right)
    pairs = zip(timeline.turns(left, shared + 1), timeline.turns(right, shared + 1), strict=False)
    first = next((ours.number for ours, theirs in pairs if ours.action != theirs.action), None)
    with save.store.decoding():
        return Comparison(_side(save, left, shared), _side(save, right, shared), shared, first)


def _side(save: Save, branch: Branch, shared: int) -> Side:
    timeline = save.timeline
    now = timeline.state(branch)
    if branch.head > shared:
        turn = timeline.turn(branch, shared + 1)
        state, memory = timeline.restore_points.state_before(turn), turn.memory_seen
        remarks, transitions = turn.remarks, turn.transitions
    else:
        pending = timeline.pending(branch)
        state, memory = now, branch.memory
        remarks, transitions = tuple(pending.remarks), tuple(pending.transitions)
    forced = (Remark("forced tactic", each.target) for each in transitions if each.by == "human")
    return Side(
        branch,
        state.tree["options"],
        save.store.text(state.tree["playbook"]),
        save.versions.get(memory).memory,
        (*remarks, *forced),
        timeline.turn(branch, branch.head).score,
        Totals.of(now).best_score or 0,
        Totals.of(now).aids,
        save.versions.get(branch.memory).memory.pinned,
    )
