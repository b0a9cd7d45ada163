"""One SQLite file: opening and migrating it, transactions, and its failures in plain words."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from kibitz.core.errors import BadInput, KibitzError, StorageError
from kibitz.saves.jsontext import from_json, to_json
from kibitz.saves.schema import Schema
from kibitz.saves.textfile import disk_full

MAX_UNPACKED = 64 * 1024 * 1024


def compress(data: bytes, level: int = -1) -> bytes:
    """zlib clears 256 KB of tables by default, which takes longer than packing a turn does."""
    bits = min(max(len(data).bit_length(), 9), zlib.MAX_WBITS)
    stream = zlib.compressobj(level, wbits=bits, memLevel=bits - 8)
    return stream.compress(data) + stream.flush()


class Store:
    def __init__(self, path: Path, schema: Schema, *, create: bool = False) -> None:
        self.path = path
        self.schema = schema
        self.on_rollback: list[Callable[[], None]] = []
        """Whoever keeps row ids in memory forgets them here."""
        self._in_transaction = False
        uri = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
        try:
            with ExitStack() as on_failure:
                self._connection = sqlite3.connect(uri, uri=True, timeout=10, isolation_level=None)
                on_failure.callback(self._connection.close)
                self._connection.row_factory = sqlite3.Row
                self._prepare(create)
                on_failure.pop_all()
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def _prepare(self, create: bool) -> None:
        # A save may come from a stranger: its views and triggers get no powers.
        self.run("PRAGMA trusted_schema = OFF")
        version, newest = self._version(), len(self.schema.migrations)
        ours = self.one("PRAGMA application_id")[0] == self.schema.application_id
        if not ours and not (create and version == 0):
            raise self.damaged("it is empty, or some other program's file")
        if version > newest:
            raise BadInput(
                f"This {self.schema.what} is from a newer Kibitz",
                f"{self.path} has format {version}, and this Kibitz reads up to {newest}. "
                "Upgrade Kibitz to open it. The file was not changed.",
            )
        # A commit waits for the disk. On macOS only `fullfsync` gets past the drive's own cache.
        self.run("PRAGMA synchronous = FULL")
        self.run("PRAGMA fullfsync = ON")
        self._checkpoint()
        if version < newest:
            from sqlite_utils import Database  # Slow to import, so not for every look at a save.

            self.run("PRAGMA journal_mode = WAL")
            with self.transaction():
                database = Database(self._connection, execute_plugins=False)
                for migrate in self.schema.migrations[self._version() :]:
                    migrate(database)
                self.run(f"PRAGMA application_id = {self.schema.application_id}")
                self.run(f"PRAGMA user_version = {newest}")

    def _checkpoint(self) -> None:
        """Move the log into the file. SQLite itself waits until the last reader has closed."""
        with suppress(sqlite3.Error):  # The log keeps what cannot be moved now.
            self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def _version(self) -> int:
        return int(self.one("PRAGMA user_version")[0])

    def check(self) -> None:
        """Read the whole file, and raise if any of it is damaged."""
        if (verdict := self.one("PRAGMA quick_check(1)")[0]) != "ok":
            raise self.damaged(" ".join(verdict.split()))

    def close(self) -> None:
        self._checkpoint()
        self._connection.close()

    def damaged(self, cause: str) -> BadInput:
        return BadInput(
            f"Cannot read the {self.schema.what}",
            f"{self.path} is damaged or is not a Kibitz {self.schema.what}: {cause}. "
            "The file was not changed.",
        )

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Around code that takes stored values apart: what does not fit is damage."""
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, zlib.error) as error:
            raise self.damaged("a record is missing or garbled") from error

    def _explain(self, error: sqlite3.Error) -> KibitzError:
        name = getattr(error, "sqlite_errorname", "")
        if name in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"):
            return disk_full(self.path)
        if name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")):
            return StorageError(f"Cannot use the {self.schema.what}", f"{self.path}: {error}.")
        return self.damaged(str(error))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Within a batch, it is on disk only once the batch has ended."""
        if self._in_transaction:
            yield
            return
        is_batched = self._connection.in_transaction
        self.run("SAVEPOINT part" if is_batched else "BEGIN IMMEDIATE")
        self._in_transaction = True
        try:
            yield
            self.run("RELEASE part" if is_batched else "COMMIT")
        except BaseException:
            self._roll_back(part=is_batched)
            raise
        finally:
            self._in_transaction = False

    def begin_batch(self) -> None:
        self.run("BEGIN IMMEDIATE")

    def end_batch(self) -> None:
        try:
            if not self._connection.in_transaction:  # SQLite gives it up when the disk fails.
                raise StorageError(f"Cannot use the {self.schema.what}", f"{self.path}: no commit.")
            self.run("COMMIT")
        except BaseException:
            self._roll_back(part=False)
            raise

    def _roll_back(self, *, part: bool) -> None:
        if part and self._connection.in_transaction:
            self.run("ROLLBACK TO part")
            self.run("RELEASE part")
        else:
            self._connection.rollback()
        for forget in self.on_rollback:
            forget()

    def run(self, sql: str, values: Sequence[Any] = ()) -> list[sqlite3.Row]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def one(self, sql: str, values: Sequence[Any] = ()) -> sqlite3.Row:
        """A row that must be there."""
        rows = self.run(sql, values)
        if not rows:
            raise self.damaged("a record is missing")
        return rows[0]

    def insert(self, table: str, row: Mapping[str, Any]) -> int:
        # sqlite-utils' insert looks the table up on every call, which a turn has no time for.
        columns = ", ".join(f'"{column}"' for column in row)
        sql = f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})"
        try:
            return self._connection.execute(sql, tuple(row.values())).lastrowid or 0
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def meta(self, key: str, default: Any = None) -> Any:
        rows = self.run("SELECT value FROM meta WHERE key = ?", [key])
        with self.decoding():
            return from_json(rows[0][0]) if rows else default

    def set_meta(self, key: str, value: Any) -> None:
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, to_json(value)])

    def put_text(self, text: str) -> int:
        """Store a text once, however often it is given, and return its id."""
        data = text.encode("utf-8", "replace")
        digest = hashlib.sha256(data).digest()[:16]
        rows = self.run("SELECT id FROM texts WHERE hash = ?", [digest])
        if rows:
            return int(rows[0][0])
        packed = compress(data)
        body = packed if len(packed) < 0.8 * len(data) else data.decode()
        return self.insert("texts", {"hash": digest, "body": body})

    def text(self, text_id: int) -> str:
        return self.unpack_text(self.one("SELECT body FROM texts WHERE id = ?", [text_id])[0])

    def unpack_text(self, body: str | bytes) -> str:
        if isinstance(body, str):
            return body
        with self.decoding():
            return self.unpack(body).decode()

    def unpack(self, packed: bytes) -> bytes:
        with self.decoding():
            stream = zlib.decompressobj()
            data = stream.decompress(packed, MAX_UNPACKED)
        if not stream.eof:
            raise self.damaged("a record is cut short or absurdly large")
        return data
