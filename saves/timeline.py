"""The tree of turns. A branch holds the turns after its fork; earlier ones are its parent's."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from kibitz.core.errors import BadInput
from kibitz.saves.branches import Branch, Branches
from kibitz.saves.calls import Calls
from kibitz.saves.credit import Chooser, points_after
from kibitz.saves.jsontext import from_json, to_json
from kibitz.saves.marks import Marks, marks_of
from kibitz.saves.restore_points import RestorePoints
from kibitz.saves.state import State
from kibitz.saves.store import Store
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Remark, Transition, Turn

_PAGE = 500
_RECENT = 40


@dataclass
class Pending:
    """What has happened since a branch's last turn. It goes into the next one."""

    events: list[str] = field(default_factory=list)
    transitions: list[Transition] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


class Timeline:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.branches = Branches(store)
        self.marks = Marks(store, self.branches)
        self.calls = Calls(store)
        self.restore_points = RestorePoints(store)
        self._old_points: dict[int, Mapping[str, int]] = {}
        self._recalled = lru_cache(maxsize=64)(self._read_recalled)
        self._text_id = lru_cache(maxsize=8)(store.put_text)
        store.on_rollback += [self._recalled.cache_clear, self._text_id.cache_clear]

    def _read_recalled(self, text_id: int) -> tuple[tuple[str, str], ...]:
        return tuple((what, why) for what, why in from_json(self._store.text(text_id)))

    def append(
        self,
        branch: Branch,
        turn: Turn,
        snapshot: bytes,
        state: State,
        *,
        parent: Turn | None = None,
        prelude: int = 0,
    ) -> Turn:
        """Store the branch's next turn, inside the caller's transaction."""
        answer = dict(turn.observation)
        text, score, outcome = map(answer.pop, ("text", "score", "outcome"))
        details = {
            "observation": answer,
            "actions": turn.actions,
            "actor": turn.actor,
            "seen": turn.seen,
            "variables": turn.variables,
            "transitions": turn.transitions,
            "remarks": turn.remarks,
            "timings": turn.timings,
            "memory_seen": turn.memory_seen,
            "recalled": self._text_id(to_json(turn.recalled)),
            "settings": self._text_id(to_json(_settings_in(state))),
            "edition": turn.edition,
            "chosen_by": turn.chosen_by,
            "points": turn.points,
            **({"path": turn.path} if turn.path else {}),
        }
        row = {
            "parent": parent and parent.id,
            "branch": branch.id,
            "number": turn.number,
            "by": turn.by,
            "action": turn.action,
            "observation": text,
            "score": score,
            "outcome": outcome,
            "tactic": turn.tactic,
            "reasoning": turn.reasoning,
            "memory": turn.memory,
            "marks": int(marks_of(parent, turn)),
            "created": time.time(),
            "details": to_json(details),
        }
        made = self._store.insert("turns", row)
        turn = replace(turn, id=made, parent=parent.id if parent else None, branch=branch.id)
        self.restore_points.add(turn, snapshot, state, prelude)
        self._store.run(
            "UPDATE branches SET head = ?, memory = ?, pending = NULL WHERE id = ?",
            [turn.number, turn.memory, branch.id],
        )
        return turn

    def hold(self, branch: Branch, pending: Pending, memory: int) -> None:
        """Keep what has happened since the last turn, so that closing now loses none of it."""
        sql = "UPDATE branches SET pending = ?, memory = ? WHERE id = ?"
        self._store.run(sql, [to_json(pending), memory, branch.id])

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

    def turns(self, branch: Branch, first: int = 0, last: int | None = None) -> Iterator[Turn]:
        last = branch.head if last is None else last
        for owner, start, end in self.branches.spans(branch):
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
                    turns = [_turn(row, self._recalled) for row in rows]
                yield from turns

    def turns_to(self, branch: Branch, number: int) -> tuple[Turn, ...]:
        """A turn and the few before it, as the panes show them."""
        return tuple(self.turns(branch, max(0, number - _RECENT), number))

    def turn(self, branch: Branch, number: int) -> Turn:
        if not 0 <= number <= branch.head:
            raise BadInput(
                "No such turn",
                f"Branch {branch.name!r} has turns 0 to {branch.head}, so no turn {number}.",
            )
        return next(self.turns(branch, number, number))

    def points_by(self, turn: Turn) -> Mapping[str, int]:
        if turn.points is not None:
            return turn.points
        if turn.id not in self._old_points:
            points: Mapping[str, int] = {}
            for each in self.turns(self.branches.get(turn.branch)):
                points = self._old_points[each.id] = points_after(points, each, each.chosen_by)
        return self._old_points[turn.id]

    def settings(self, turn: Turn) -> State:
        """A state with at least the options, the playbook and the aids that were in force."""
        sql = "SELECT details FROM turns WHERE id = ?"
        with self._store.decoding():
            if text_id := from_json(self._store.one(sql, [turn.id])[0]).get("settings"):
                return State({**from_json(self._store.text(text_id))})
        return self.restore_points.state(turn.id)

    def state(self, branch: Branch) -> State:
        """The agent's state now: after the last turn, and all that has happened since."""
        state = self.restore_points.state(self.turn(branch, branch.head).id)
        with self._store.decoding():
            state.redo(self.pending(branch).events)
        return state


def _settings_in(state: State) -> dict[str, object]:
    """A copy of these lies with each turn, so that showing it takes no more of the state."""
    aids = Totals.of(state).aids
    return {key: state.get((key,)) for key in ("options", "playbook")} | {"totals": {"aids": aids}}


def _turn(row: sqlite3.Row, recalled: Callable[[int], tuple[tuple[str, str], ...]]) -> Turn:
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
        memory_seen=details["memory_seen"],
        recalled=recalled(details["recalled"]),
        id=row["id"],
        parent=row["parent"],
        branch=row["branch"],
        path=details.get("path", {}),
        edition=details.get("edition", 1),
        chosen_by=details.get("chosen_by", Chooser.of(row["by"]).value if row["number"] else ""),
        points=details.get("points"),
    )
