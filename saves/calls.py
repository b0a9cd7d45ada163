"""Model calls, stored whole but small: a prompt is a chain of sections, shared between calls."""

import sqlite3

from kibitz.saves.jsontext import from_json, to_json
from kibitz.saves.store import Store
from kibitz.saves.turn import Call, Message

_COLUMNS = ("purpose", "model", "fate", "problem", "prompt_tokens", "reply_tokens", "seconds")
_DETAILS = ("options", "prompt_seconds", "reply_seconds")


class Calls:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._chain: list[tuple[Message, int]] = []
        """The last prompt stored. The next one nearly always starts with it."""
        store.on_rollback.append(self._chain.clear)

    def add(self, branch: int, number: int, call: Call) -> None:
        put = self._store.put_text
        row = {
            "branch": branch,
            "number": number,
            "prompt": self._put_prompt(call.messages),
            "schema": put(to_json(call.schema)),
            "reply": put(call.reply),
            "thinking": put(call.thinking),
            "details": to_json({name: getattr(call, name) for name in _DETAILS}),
        }
        self._store.insert("calls", row | {name: getattr(call, name) for name in _COLUMNS})

    def _put_prompt(self, messages: tuple[Message, ...]) -> int:
        chain, shared = self._chain, 0
        for (stored, _), message in zip(chain, messages, strict=False):
            if stored is not message and stored != message:
                break
            shared += 1
        del chain[shared:]
        for message in messages[shared:]:
            row = {
                "previous": chain[-1][1] if chain else 0,
                "text": self._store.put_text(message.content),
                "role": message.role,
                "name": message.section,
            }
            found = self._store.run(
                "SELECT id FROM sections WHERE previous = ? AND text = ? AND role = ? AND name = ?",
                list(row.values()),
            )
            chain.append((message, found[0][0] if found else self._store.insert("sections", row)))
        return chain[-1][1]

    def of(self, branch: int, number: int) -> list[Call]:
        """The calls that went into a turn, in order."""
        rows = self._store.run(
            "SELECT * FROM calls WHERE branch = ? AND number = ? ORDER BY id", [branch, number]
        )
        with self._store.decoding():
            return [self._call(row) for row in rows]

    def thoughts(self, branch: int, number: int) -> str:
        """What a thinking model thought on its way to the reply that was played."""
        rows = self._store.run(
            "SELECT thinking FROM calls WHERE branch = ? AND number = ? AND fate = 'used'"
            " AND purpose != 'revise' ORDER BY id DESC LIMIT 1",
            [branch, number],
        )
        return self._store.text(rows[0][0]) if rows else ""

    def _call(self, row: sqlite3.Row) -> Call:
        text = self._store.text
        return Call(
            messages=self._prompt(row["prompt"]),
            schema=from_json(text(row["schema"])),
            reply=text(row["reply"]),
            thinking=text(row["thinking"]),
            **{name: row[name] for name in _COLUMNS},
            **from_json(row["details"]),
        )

    def _prompt(self, last: int) -> tuple[Message, ...]:
        rows = self._store.run(
            """
            WITH RECURSIVE chain(id) AS (
                SELECT ? UNION ALL
                SELECT previous FROM sections JOIN chain USING (id) WHERE previous < id
            )
            SELECT role, body, name FROM chain JOIN sections USING (id)
            JOIN texts ON texts.id = sections.text ORDER BY sections.id
            """,
            [last],
        )
        return tuple(
            Message(role, self._store.unpack_text(body), name) for role, body, name in rows
        )
