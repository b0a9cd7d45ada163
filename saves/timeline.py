"""The tree of turns. A branch holds the turns after its fork; earlier ones are its parent's."""

import sqlite3
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from kibitz.saves.calls import Calls
from kibitz.saves.errors import BadInput
from kibitz.saves.jsontext import from_json, to_json
from kibitz.saves.restore_points import RestorePoints
from kibitz.saves.state import State
from kibitz.saves.store import Store
from kibitz.saves.turn import Remark, Transition, Turn

FIRST_BRANCH = "main"
_PAGE = 500


@dataclass(frozen=True)
class Branch:
    id: int
    name: str
    parent: int | None
    fork: int
    """The number of the last turn that it shares with its parent; -1 for the first branch."""
    head: int
    """The number of its last turn."""
    memory: int
    """Its version of memory.md, edits since its last turn included."""


@dataclass
class Pending:
    """What has happened since a branch's last turn. It goes into the next one."""

    events: list[str] = field(default_factory=list)
    transitions: list[Transition] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


class Timeline:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.calls = Calls(store)
        self.restore_points = RestorePoints(store)

    def plant(self, memory: int) -> Branch:
        """Make the first branch, which has no turns yet."""
        row = {"name": FIRST_BRANCH, "fork": -1, "head": -1, "memory": memory}
        branch = self.branch(self._store.insert("branches", row))
        self._store.set_meta("branch", branch.id)
        return branch

    def current(self) -> Branch:
        return self.branch(self._store.meta("branch"))

    def branch(self, branch_id: int) -> Branch:
        return _branch(self._store.one("SELECT * FROM branches WHERE id = ?", [branch_id]))

    def branches(self) -> list[Branch]:
        return [_branch(row) for row in self._store.run("SELECT * FROM branches ORDER BY id")]

    def append(self, branch: Branch, turn: Turn, snapshot: bytes, state: State) -> Turn:
        """Store the branch's next turn, inside the caller's transaction."""
        answer = dict(turn.observation)
        row = {
            "parent": turn.parent,
            "branch": branch.id,
            "number": turn.number,
            "by": turn.by,
            "action": turn.action,
            "observation": answer.pop("text"),
            "score": answer.pop("score"),
            "outcome": answer.pop("outcome"),
            "tactic": turn.tactic,
            "reasoning": turn.reasoning,
            "memory": turn.memory,
            "created": time.time(),
            "details": to_json(
                {
                    "observation": answer,
                    "actions": turn.actions,
                    "actor": turn.actor,
                    "seen": turn.seen,
                    "variables": turn.variables,
                    "transitions": [vars(each) for each in turn.transitions],
                    "remarks": [vars(each) for each in turn.remarks],
                    "timings": turn.timings,
                }
            ),
        }
        turn = replace(turn, id=self._store.insert("turns", row), branch=branch.id)
        self.restore_points.add(turn, snapshot, state)
        self._store.run(
            "UPDATE branches SET head = ?, memory = ?, pending = NULL WHERE id = ?",
            [turn.number, turn.memory, branch.id],
        )
        return turn

    def hold(self, branch: Branch, pending: Pending, memory: int) -> None:
        """Keep what has happened since the last turn, so that closing now loses none of it."""
        held = {
            "events": pending.events,
            "transitions": [vars(each) for each in pending.transitions],
            "remarks": [vars(each) for each in pending.remarks],
        }
        self._store.run(
            "UPDATE branches SET pending = ?, memory = ? WHERE id = ?",
            [to_json(held), memory, branch.id],
        )

    def pending(self, branch: Branch) -> Pending:
        text = self._store.one("SELECT pending FROM branches WHERE id = ?", [branch.id])[0]
        if text is None:
            return Pending()
        with self._store.decoding():
            held = from_json(text)
            return Pending(
                held["events"],
                [Transition(**each) for each in held["transitions"]],
                [Remark(**each) for each in held["remarks"]],
            )

    def spans(self, branch: Branch) -> list[tuple[int, int, int]]:
        """Where a branch's turns lie, oldest first: (branch id, first number, last number)."""
        spans, last = [], branch.head
        while True:
            if last > branch.fork:
                spans.append((branch.id, branch.fork + 1, last))
                last = branch.fork
            if branch.parent is None:
                return spans[::-1]
            if branch.parent >= branch.id:
                raise self._store.damaged("its branches form a ring")
            branch = self.branch(branch.parent)

    def turns(self, branch: Branch, first: int = 0, last: int | None = None) -> Iterator[Turn]:
        last = branch.head if last is None else last
        for owner, start, end in self.spans(branch):
            for page in range(max(start, first), min(end, last) + 1, _PAGE):
                upto = min(page + _PAGE - 1, end, last)
                rows = self._store.run(
                    "SELECT * FROM turns WHERE branch = ? AND number BETWEEN ? AND ?"
                    " ORDER BY number",
                    [owner, page, upto],
                )
                if len(rows) != upto - page + 1:
                    raise self._store.damaged(f"a turn between {page} and {upto} is missing")
                with self._store.decoding():
                    turns = [_turn(row) for row in rows]
                yield from turns

    def turn(self, branch: Branch, number: int) -> Turn:
        if not 0 <= number <= branch.head:
            raise BadInput(
                "No such turn",
                f"Branch {branch.name!r} has turns 0 to {branch.head}, so no turn {number}.",
            )
        return next(self.turns(branch, number, number))


def _branch(row: sqlite3.Row) -> Branch:
    return Branch(row["id"], row["name"], row["parent"], row["fork"], row["head"], row["memory"])


def _turn(row: sqlite3.Row) -> Turn:
    details = from_json(row["details"])
    answer = {"text": row["observation"], "score": row["score"], "outcome": row["outcome"]}
    return Turn(
        number=row["number"],
        by=row["by"],
        observation=answer | details["observation"],
        actions=tuple(details["actions"]),
        actor=details["actor"],
        seen=details["seen"],
        reasoning=row["reasoning"],
        tactic=row["tactic"],
        variables=details["variables"],
        transitions=tuple(Transition(**each) for each in details["transitions"]),
        remarks=tuple(Remark(**each) for each in details["remarks"]),
        timings=details["timings"],
        memory=row["memory"],
        id=row["id"],
        parent=row["parent"],
        branch=row["branch"],
    )
