"""Named paths through the tree of turns. A branch owns the turns after its fork."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import count

from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line
from kibitz.saves.store import Store

FIRST = "main"
LONGEST_NAME = 40
_COLUMNS = ("id", "name", "parent", "fork", "head", "memory")

Span = tuple[int, int, int]
"""The branch that owns some turns, and the first and last of their numbers."""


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


def _own_span(branch: Branch, last: int) -> list[Span]:
    return [(branch.id, branch.fork + 1, last)] if last > branch.fork else []


class Branches:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._spans_before = lru_cache(maxsize=64)(self._find_spans_before)
        store.on_rollback.append(self._spans_before.cache_clear)

    def create_first(self, memory: int) -> Branch:
        """Make the first branch, which has no turns yet."""
        return self._add({"name": FIRST, "fork": -1, "head": -1, "memory": memory})

    def fork(self, source: Branch, number: int, name: str, memory: int) -> Branch:
        """A new current branch that goes on after turn `number`. With no name, it gets one."""
        taken = {row[0] for row in self._store.run("SELECT name FROM branches")}
        fresh = (f"try-{at}" for at in count(len(taken)))
        name = self.check_name(name) if name else next(each for each in fresh if each not in taken)
        # Its parent is the branch that played that turn, which keeps the way to the root short.
        owner = next(owner for owner, first, last in self.spans(source) if first <= number <= last)
        row = {"name": name, "parent": owner, "fork": number, "head": number, "memory": memory}
        return self._add(row)

    def _add(self, row: dict[str, object]) -> Branch:
        branch = self.get(self._store.insert("branches", row))
        self.switch(branch)
        return branch

    def switch(self, branch: Branch) -> None:
        self._store.set_meta("branch", branch.id)

    def rename(self, branch: Branch, name: str) -> None:
        if name != branch.name:
            sql = "UPDATE branches SET name = ? WHERE id = ?"
            self._store.run(sql, [self.check_name(name), branch.id])

    def check_name(self, name: str) -> str:
        if not name or name != one_line(name) or len(name) > LONGEST_NAME:
            raise BadInput(
                "That cannot be a branch's name",
                f"A name is one line of 1 to {LONGEST_NAME} characters, with single spaces.",
            )
        if self._store.run("SELECT 1 FROM branches WHERE name = ?", [name]):
            raise BadInput("That branch already exists", f"Choose another name than {name!r}.")
        return name

    def current(self) -> Branch:
        return self.get(self._store.meta("branch"))

    def get(self, branch_id: int) -> Branch:
        return self._branch(self._store.one("SELECT * FROM branches WHERE id = ?", [branch_id]))

    def all(self) -> list[Branch]:
        return [self._branch(row) for row in self._store.run("SELECT * FROM branches ORDER BY id")]

    def named(self, name: str | None) -> Branch:
        """With no name, the current one."""
        if name is None:
            return self.current()
        branches = {branch.name: branch for branch in self.all()}
        if name not in branches:
            close = get_close_matches(name, branches, n=1)
            advice = f"Did you mean {close[0]}?" if close else "`kibitz branches SAVE` lists them."
            raise BadInput("No such branch", f"This save has no branch {name!r}. {advice}")
        return branches[name]

    def spans(self, branch: Branch) -> list[Span]:
        """Where a branch's turns lie, oldest first."""
        return [*self._spans_before(branch.parent, branch.fork), *_own_span(branch, branch.head)]

    def _find_spans_before(self, parent: int | None, fork: int) -> list[Span]:
        """They never change, so a long chain of branches is walked only once."""
        spans: list[Span] = []
        while parent is not None:
            branch = self.get(parent)
            spans += _own_span(branch, fork)
            parent, fork = branch.parent, min(fork, branch.fork)
        return spans[::-1]

    def last_shared(self, one: Branch, other: Branch) -> int:
        """The number of the last turn that two branches have in common."""
        pairs = zip(self.spans(one), self.spans(other), strict=False)
        return max(min(ours[2], theirs[2]) for ours, theirs in pairs if ours[0] == theirs[0])

    def tree(self) -> Iterator[tuple[str, Branch]]:
        """Every branch below its parent, each with the lines that draw its place in the tree."""
        children: dict[int | None, list[Branch]] = {}
        for branch in self.all():
            children.setdefault(branch.parent, []).append(branch)
        stack = [("", "", branch) for branch in children.get(None, ())]
        while stack:
            lead, indent, branch = stack.pop()
            yield lead, branch
            below = sorted(children.get(branch.id, ()), key=lambda each: each.fork)[::-1]
            for at, child in enumerate(below):
                joint, under = ("├ ", "│ ") if at else ("└ ", "  ")
                stack.append((indent + joint, indent + under, child))

    def _branch(self, row: sqlite3.Row) -> Branch:
        with self._store.decoding():
            branch = Branch(*(row[key] for key in _COLUMNS))
            if (branch.parent or 0) >= branch.id or branch.head < branch.fork:
                raise ValueError(f"branch {branch.id} has no place in the tree")
        return branch
