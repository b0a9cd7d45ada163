"""The turns worth finding again: points, deaths, changes of tactic, a person's turns, bookmarks."""

from collections.abc import Iterable
from enum import IntFlag

from kibitz.saves.branches import Branch, Branches, Span
from kibitz.saves.store import Store
from kibitz.saves.turn import Turn


class Mark(IntFlag):
    SCORE = 1
    DEATH = 2
    TRANSITION = 4
    HUMAN = 8
    BOOKMARK = 16


def marks_of(parent: Turn | None, turn: Turn) -> Mark:
    holds = (
        (Mark.SCORE, parent is not None and turn.score != parent.score),
        (Mark.DEATH, turn.outcome == "death"),
        (Mark.TRANSITION, turn.transitions),
        (Mark.HUMAN, turn.by == "human"),
    )
    return Mark(sum(mark.value for mark, present in holds if present))


_ALL = sum(Mark)
_MARKED = "FROM turns WHERE marks != 0 AND branch = ? AND number BETWEEN ? AND ?"


class Marks:
    """Every question here is answered from an index of the marked turns alone."""

    def __init__(self, store: Store, branches: Branches) -> None:
        self._store = store
        self._branches = branches

    def _spans(self, branch: Branch, first: int, last: int) -> list[Span]:
        spans = ((o, max(a, first), min(b, last)) for o, a, b in self._branches.spans(branch))
        return [span for span in spans if span[1] <= span[2]]

    def between(self, branch: Branch, first: int, last: int) -> dict[int, int]:
        """The bits of `Mark` for each turn that has any."""
        return {
            number: int(marks) & _ALL
            for span in self._spans(branch, first, last)
            for number, marks in self._store.run(f"SELECT number, marks {_MARKED}", span)
        }

    def next(self, branch: Branch, number: int, mark: Mark, step: int) -> int | None:
        """The nearest such turn after this one, or with a `step` of -1, before it."""
        first, last = (number + 1, branch.head) if step > 0 else (0, number - 1)
        order = "ASC" if step > 0 else "DESC"
        for span in self._spans(branch, first, last)[::step]:
            sql = f"SELECT number {_MARKED} AND marks & ? ORDER BY number {order} LIMIT 1"
            if rows := self._store.run(sql, [*span, mark.value]):
                return int(rows[0][0])
        return None

    def scores(self, branch: Branch, numbers: Iterable[int]) -> list[int]:
        spans, found = self._branches.spans(branch), []
        for number in numbers:
            owner = next(owner for owner, _, last in spans if number <= last)
            sql = "SELECT score FROM turns WHERE branch = ? AND number = ?"
            found.append(int(self._store.one(sql, [owner, number])[0]))
        return found

    def bookmark(self, turn: Turn) -> str | None:
        rows = self._store.run("SELECT note FROM bookmarks WHERE turn = ?", [turn.id])
        return str(rows[0][0]) if rows else None

    def set_bookmark(self, turn: Turn, note: str | None) -> None:
        """With None, remove it."""
        self._store.run("DELETE FROM bookmarks WHERE turn = ?", [turn.id])
        if note is not None:
            self._store.insert("bookmarks", {"turn": turn.id, "note": note})
        mark = Mark.BOOKMARK.value
        self._store.run(
            "UPDATE turns SET marks = marks & ~? | ? WHERE id = ?",
            [mark, 0 if note is None else mark, turn.id],
        )
