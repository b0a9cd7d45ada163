"""Episodes by word and by meaning: FTS5 and sqlite-vec, in memory.

It is worked out from the episodes and never stored, so it cannot disagree with a branch.
"""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

import apsw
import numpy as np
import sqlite_vec
from numpy.typing import NDArray

from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.query import tells_a_time, without_address

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]
METADATA = np.dtype(
    [
        *((name, np.int32) for name in ("scene", "speaker", "year", "month", "day")),
        *((name, np.float32) for name in ("length", "opening")),
        *((name, np.bool_) for name in ("is_question", "has_question", "tells_time", "faded")),
    ]
)
_MOST_MATCHES = 2000
"""A word that is in more episodes says little, and only the latest are scored for it."""


def hours_of(moment: datetime) -> float:
    """Game time, for a game that has a calendar."""
    return (moment - datetime.min) / timedelta(hours=1)


def _packed(vector: Floats) -> tuple[bytes, bytes]:
    """As a byte for each dimension, and as a bit."""
    scaled = np.round(vector * (127 / (np.abs(vector).max() or 1))).astype(np.int8)
    return scaled.tobytes(), np.packbits(vector > 0).tobytes()


class Index:
    def __init__(self) -> None:
        self.keys: list[str] = []
        """By row."""
        self.speakers: dict[str, int] = {}
        self.unembedded: list[tuple[int, str]] = []
        self.embedded = 0
        self._metadata = np.zeros(256, METADATA)
        self._scene, self._scene_start = "", 0
        self._db = apsw.Connection(":memory:")
        self._db.enable_load_extension(True)
        self._db.load_extension(sqlite_vec.loadable_path())
        self._db.execute(
            "CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='porter unicode61');"
            "CREATE TABLE vectors (row INTEGER PRIMARY KEY, vector BLOB)"
        )

    @property
    def metadata(self) -> NDArray[np.void]:
        return self._metadata[: len(self.keys)]

    def add(self, episodes: Iterable[tuple[str, Record]]) -> None:
        with self._db:
            for key, episode in episodes:
                row, text = len(self.keys), without_address(episode.text)
                if row == len(self._metadata):
                    self._metadata = np.concatenate([self._metadata, np.zeros_like(self._metadata)])
                if not episode.scene or episode.scene != self._scene:
                    self._scene, self._scene_start = episode.scene, row
                self._metadata[row] = self._metadata_of(episode, row)
                self._db.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (row, text))
                self.keys.append(key)
                self.unembedded.append((row, text))

    def _metadata_of(self, episode: Record, row: int) -> tuple[float, ...]:
        text, date = episode.text, datetime.min + timedelta(hours=min(max(episode.time, 0), 8e7))
        speaker = self.speakers.setdefault(episode.who, len(self.speakers)) if episode.who else -1
        return (
            *(self._scene_start, speaker, date.year, date.month, date.day),
            *(math.log(min(len(text.split()), 100) + 1), 1 / (1 + (row - self._scene_start) / 3)),
            *(text.rstrip().endswith("?"), "?" in text, tells_a_time(text), False),
        )

    def embed(self, vectors: Sequence[Floats]) -> None:
        """They are for the last so many of `unembedded`."""
        rows = [row for row, _ in self.unembedded[len(self.unembedded) - len(vectors) :]]
        with self._db:
            for row, vector in zip(rows, vectors, strict=True):
                scaled, signs = _packed(vector)
                if not self.embedded:
                    self._db.execute(
                        f"CREATE VIRTUAL TABLE signs USING vec0(v bit[{8 * len(signs)}])"
                    )
                self._db.execute("INSERT INTO vectors VALUES (?, ?)", (row, scaled))
                self._db.execute(
                    "INSERT INTO signs (rowid, v) VALUES (?, vec_bit(?))", (row, signs)
                )
                self.embedded += 1
        del self.unembedded[len(self.unembedded) - len(vectors) :]

    def by_word(self, word: str) -> Floats:
        """Its BM25 score in every episode."""
        found = self._db.execute(
            "SELECT rowid, -bm25(words) FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?",
            ('"' + word.replace('"', "") + '"', _MOST_MATCHES),
        ).fetchall()
        scores = np.zeros(len(self.keys), np.float32)
        if found:
            rows, values = zip(*found, strict=True)
            scores[list(rows)] = values
        return scores

    def nearest(self, vector: Floats, count: int) -> Rows:
        """Roughly: by the signs of the dimensions alone."""
        found = self._db.execute(
            "SELECT rowid FROM signs WHERE v MATCH vec_bit(?) AND k = ?",
            (_packed(vector)[1], count),
        )
        return np.array([row for (row,) in found], np.intp)

    def cosines(self, vector: Floats, rows: Rows) -> Floats:
        """For every episode. It is NaN but for these rows, and for one with no vector yet."""
        found = self._db.execute(
            "SELECT row, 1 - vec_distance_cosine(vec_int8(vector), vec_int8(?)) FROM vectors "
            "WHERE row IN (SELECT value FROM json_each(?))",
            (_packed(vector)[0], str(rows.tolist())),
        ).fetchall()
        cosines = np.full(len(self.keys), np.nan, np.float32)
        cosines[np.array([row for row, _ in found], np.intp)] = [cosine or 0 for _, cosine in found]
        return cosines
