"""The tables of a save and of a game's memory history, as lists of migrations.

A file's schema version is the number of migrations that it has had. A released migration is
never changed: add another to the end. docs/saves.md describes the tables.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database


@dataclass(frozen=True)
class Schema:
    what: str
    application_id: int
    migrations: Sequence[Callable[["Database"], None]]


def _memory_tables(db: "Database") -> None:
    db.create_table("meta", {"key": str, "value": str}, pk="key")
    db.create_table("texts", {"id": int, "hash": bytes, "body": bytes}, pk="id")
    db.table("texts").create_index(["hash"], unique=True)
    parts = ("pinned", "guide", "run")
    db.create_table(
        "memory_versions",
        {"id": int, "parent": int, "turn": int, "author": str, "reason": str, "created": float}
        | dict.fromkeys(parts, int),
        pk="id",
        foreign_keys=[(part, "texts", "id") for part in parts],
    )


def _timeline_tables(db: "Database") -> None:
    _memory_tables(db)
    db.create_table(
        "branches",
        {
            "id": int,
            "name": str,
            "parent": int,
            "fork": int,
            "head": int,
            "memory": int,
            "pending": str,
        },
        pk="id",
    )
    db.table("branches").create_index(["name"], unique=True)
    db.create_table(
        "turns",
        {
            "id": int,
            "parent": int,
            "branch": int,
            "number": int,
            "by": str,
            "action": str,
            "observation": str,
            "score": int,
            "outcome": str,
            "tactic": str,
            "reasoning": str,
            "memory": int,
            "marks": int,
            "created": float,
            "details": str,
        },
        pk="id",
        foreign_keys=[("branch", "branches", "id"), ("memory", "memory_versions", "id")],
    )
    db.table("turns").create_index(["branch", "number"], unique=True)
    db.execute("CREATE INDEX marked_turns ON turns (branch, number, marks, score) WHERE marks != 0")
    db.create_table(
        "bookmarks", {"turn": int, "note": str}, pk="turn", foreign_keys=[("turn", "turns", "id")]
    )
    db.create_table(
        "restore_points",
        {"turn": int, "keyframe": int, "snapshot": bytes, "state": bytes, "prelude": bytes},
        pk="turn",
        foreign_keys=[("turn", "turns", "id"), ("keyframe", "turns", "id")],
    )
    db.create_table(
        "sections",
        {"id": int, "previous": int, "role": str, "name": str, "text": int},
        pk="id",
        foreign_keys=[("text", "texts", "id")],
    )
    db.table("sections").create_index(["previous", "text"])
    db.create_table(
        "calls",
        {
            "id": int,
            "branch": int,
            "number": int,
            "purpose": str,
            "model": str,
            "prompt": int,
            "schema": int,
            "reply": int,
            "thinking": int,
            "fate": str,
            "problem": str,
            "prompt_tokens": int,
            "reply_tokens": int,
            "seconds": float,
            "details": str,
        },
        pk="id",
        foreign_keys=[("branch", "branches", "id"), ("prompt", "sections", "id")]
        + [(column, "texts", "id") for column in ("schema", "reply", "thinking")],
    )
    db.table("calls").create_index(["branch", "number"])


SAVE = Schema("save", 0x4B425A53, [_timeline_tables])
MEMORY_HISTORY = Schema("memory history", 0x4B425A4D, [_memory_tables])
