"""Which episodes answer a question: a weighted sum of features, over the likeliest few hundred.

`make bench NAME=recall ARGS="--parts fit"` fits the weights, and tests them on unseen talk.
"""

from dataclasses import dataclass

import numpy as np

from kibitz.agents.memory.index import Floats, Index, Rows
from kibitz.agents.memory.query import Query

FEATURES = {
    "words": (1.17, 2.17),
    "words around it": (2.06, 2.56),
    "answers a question with the words": (0.32, 1.71),
    "words in its scene": (1.51, 2.4),
    "meaning": (0.49, 0),
    "answers a question of that meaning": (0.26, 0),
    "meaning in its scene": (0.36, 0),
    "the speaker": (2.32, 2.43),
    "the first speaker named": (1.11, 1.15),
    "the month": (3.07, 3.28),
    "the day": (2.1, 2.0),
    "tells a time, as asked": (1.66, 1.62),
    "tells a time": (0.59, 0.5),
    "opens a scene": (1.24, 1.09),
    "is long": (0.52, 0.61),
    "is a question": (-0.58, -0.6),
}
"""Each with its weight beside an embedder, and with none."""
_OF_THE_QUESTION = 12
"""The features before this one depend on what is asked."""
_BY_WORD, _BY_MEANING, _SAMPLE = 150, 150, 128
_AROUND = (1, 2, -1)
_CLOSE, _WORDS_AROUND = 0.33, 0.6


@dataclass(frozen=True)
class Hit:
    row: int
    score: float
    why: str
    is_relevant: bool
    """Something in it, or just around it, has to do with the question."""


@dataclass(frozen=True)
class Candidates:
    rows: Rows
    features: Floats
    """A row for each candidate, and a column for each of `FEATURES`."""
    cosines: Floats


def _best_in_scene(values: Floats, scenes: Rows) -> Floats:
    best, rows = np.zeros(len(values), np.float32), np.flatnonzero(values > 0)
    np.maximum.at(best, scenes[rows], values[rows])
    found: Floats = best[scenes]
    return found


def _by_words(index: Index, query: Query, scenes: Rows) -> tuple[Floats, Floats]:
    """Its own score, and that of it and its neighbours as one text. The best own score is 1."""
    own, around = np.zeros((2, len(scenes)), np.float32)
    for word in query.words:
        scores = index.by_word(word)
        own += scores
        matched = np.flatnonzero(scores)
        values = scores[matched]
        for by in _AROUND:
            near = np.clip(matched + by, 0, len(scenes) - 1)
            same = scenes[near] == scenes[matched]
            np.maximum.at(scores, near[same], values[same])
        around += scores
    top = own.max() or 1
    return own / top, around / top


def candidates(index: Index, query: Query, vector: Floats | None) -> Candidates:
    metadata = index.metadata
    size, scenes = len(metadata), metadata["scene"].astype(np.intp)
    words, around = _by_words(index, query, scenes)
    named = [index.speakers[name] for name in query.speakers]
    speaks = metadata["speaker"] == (named[0] if named else -2)
    month = np.isin(metadata["month"], query.months) if query.months else np.zeros(size, bool)
    month &= np.isin(metadata["year"], query.years) if query.months and query.years else True
    rough = (
        words + around + month + 0.5 * speaks + 0.1 * metadata["length"] - 99 * metadata["faded"]
    )
    rows = np.argpartition(-rough, min(_BY_WORD, size - 1))[:_BY_WORD]
    cosines, meaning = np.zeros((2, size), np.float32)
    if vector is not None and index.embedded:
        near = index.nearest(vector, _BY_MEANING)
        rows = np.union1d(rows, np.concatenate([near, np.minimum(near[:30] + 1, size - 1)]))
        sample = np.arange(0, size, -(-size // _SAMPLE))
        cosines = index.cosines(
            vector, np.union1d(sample, np.union1d(rows, np.maximum(rows - 1, 0)))
        )
        usual = cosines[sample][~np.isnan(cosines[sample])]
        # Embedders differ in their range, so it counts in deviations from the usual.
        middle, spread = (usual.mean(), usual.std() + 1e-3) if len(usual) > 20 else (0.15, 0.1)
        meaning, cosines = np.nan_to_num((cosines - middle) / spread), np.nan_to_num(cosines)
    rows = rows[~metadata["faded"][rows]]
    own, asked = metadata[rows], np.maximum(rows - 1, 0)
    answers = metadata["has_question"][asked] & (scenes[asked] == scenes[rows]) & (rows > 0)
    told_in_the_week = [(own["day"] >= day) & (own["day"] <= day + 7) for day in query.days]
    columns = (
        *(words[rows], around[rows], words[asked] * answers, _best_in_scene(words, scenes)[rows]),
        *(
            meaning[rows],
            np.maximum(meaning[asked], 0) * answers,
            _best_in_scene(meaning, scenes)[rows],
        ),
        *(speaks[rows] * (len(named) == 1), speaks[rows] * (len(named) > 1)),
        *(month[rows], month[rows] & np.any(told_in_the_week, axis=0)),
        *(own["tells_time"] * query.asks_when, own["tells_time"]),
        *(own["opening"], own["length"], own["is_question"]),
    )
    return Candidates(rows, np.stack(columns, axis=1).astype(np.float32), cosines[rows])


def ranked(index: Index, query: Query, vector: Floats | None, count: int) -> list[Hit]:
    if not index.keys:
        return []
    found = candidates(index, query, vector)
    weights = np.array([pair[vector is None or not index.embedded] for pair in FEATURES.values()])
    parts = found.features * weights
    scores, names, hits = parts.sum(axis=1), list(FEATURES), []
    for at in np.lexsort((-found.rows, -scores))[:count]:
        words, around, *_ = found.features[at]
        strongest = np.argsort(-parts[at, :_OF_THE_QUESTION])[:3]
        why = ", ".join(f"{names[n]} {parts[at, n]:.1f}" for n in strongest if parts[at, n] > 0.05)
        is_close = found.cosines[at] >= _CLOSE and found.features[at, names.index("meaning")] > 1
        is_relevant = bool(words > 0 or is_close or around >= _WORDS_AROUND)
        hits.append(Hit(int(found.rows[at]), float(scores[at]), why, is_relevant))
    return hits
