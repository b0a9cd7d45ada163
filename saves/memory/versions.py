"""Every version that a memory has had, and who made it."""

import hashlib
import sqlite3
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kibitz.saves.memory.merge import merge
from kibitz.saves.memory.text import PARTS, Memory, added_lines

if TYPE_CHECKING:  # The screens name versions long before they need a database.
    from kibitz.saves.store import Store

USER = "user"
AGENT = "agent"


@dataclass(frozen=True)
class Version:
    id: int
    parent: int | None
    turn: int
    """The number of the last turn played when it was made."""
    author: str
    reason: str
    memory: Memory

    @property
    def stamp(self) -> str:
        """Names this version in a file. The checksum tells it from another save's."""
        return f"{self.id}.{hashlib.sha256(self.memory.markdown().encode()).hexdigest()[:6]}"


class Versions:
    def __init__(self, store: "Store") -> None:
        self._store = store

    def add(
        self, parent: Version | None, memory: Memory, author: str, reason: str, turn: int = 0
    ) -> Version:
        parent_id = parent.id if parent else None
        row = {"parent": parent_id, "turn": turn, "author": author, "reason": reason}
        parts = {part: self._store.put_text(getattr(memory, part)) for part in PARTS}
        made = self._store.insert("memory_versions", row | parts | {"created": time.time()})
        return Version(made, parent_id, turn, author, reason, memory)

    def get(self, version_id: int) -> Version:
        sql = "SELECT * FROM memory_versions WHERE id = ?"
        return self._version(self._store.one(sql, [version_id]))

    def before(self, version: Version) -> Memory:
        return Memory() if version.parent is None else self.get(version.parent).memory

    def stamped(self, stamp: str) -> Version | None:
        found = self._query("SELECT * FROM memory_versions WHERE id = ?", stamp.split(".")[0])
        return next((each for each in found if each.stamp == stamp), None)

    def newest(self, count: int, below: int | None = None) -> list[Version]:
        sql = "SELECT * FROM memory_versions WHERE id < ? ORDER BY id DESC LIMIT ?"
        return self._query(sql, below or 2**62, count)

    def since(self, version_id: int, author: str) -> list[Version]:
        sql = "SELECT * FROM memory_versions WHERE id > ? AND author = ? ORDER BY id"
        return self._query(sql, version_id, author)

    def agents_lines(self) -> set[str]:
        """Every line that an agent has added. A game's history knows its author by the reason."""
        sql = """
            SELECT * FROM memory_versions WHERE author = ?
            OR author LIKE 'save %' AND reason NOT LIKE 'edited%' AND reason NOT LIKE 'restored%'
            """
        changes = ((self.before(each), each.memory) for each in self._query(sql, AGENT))
        return {line for before, after in changes for line in added_lines(before, after)}

    def edits_between(self, earlier: int, later: int) -> list[Version]:
        """A person's versions on the way from one version to a later one, oldest first."""
        sql = """
            WITH RECURSIVE line(id) AS (
                SELECT ? UNION ALL
                SELECT parent FROM memory_versions JOIN line USING (id)
                WHERE parent > ? AND parent < id
            )
            SELECT memory_versions.* FROM line JOIN memory_versions USING (id)
            WHERE author = ? AND id > ? ORDER BY id
            """
        return self._query(sql, later, earlier, USER, earlier)

    def with_edits(self, memory: Memory, earlier: int, later: int) -> Memory:
        """Any memory, with each edit that a person made between two versions."""
        for edit in self.edits_between(earlier, later):
            memory = merge(self.before(edit), edit.memory, memory)
        return memory

    def lasting_changes_since(self, version_id: int) -> list[Version]:
        return self._query(
            "SELECT new.* FROM memory_versions new JOIN memory_versions old ON old.id = new.parent"
            " WHERE new.id > ? AND (new.pinned != old.pinned OR new.guide != old.guide)"
            " ORDER BY new.id",
            version_id,
        )

    def _query(self, sql: str, *values: object) -> list[Version]:
        return [self._version(row) for row in self._store.run(sql, values)]

    def _version(self, row: sqlite3.Row) -> Version:
        memory = Memory(**{part: self._store.text(row[part]) for part in PARTS})
        return Version(row["id"], row["parent"], row["turn"], row["author"], row["reason"], memory)
