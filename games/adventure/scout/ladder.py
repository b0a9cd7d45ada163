"""The best-equipped state in each room at each of the highest scores, and which to go on from."""

import random
from math import inf

from kibitz.games.adventure.scout.knowledge import Fact

MOST_STATES = 16_000
"""Beyond this, the lowest score loses its states."""


class Ladder:
    def __init__(self, number: int = 0, kept: int = 0) -> None:
        self.number = number
        """0 for the ladder of all lines. Another has only lines that begin in one way."""
        self.kept = kept
        """How many moves they have in common."""
        self.by_score: dict[int, list[Fact]] = {}
        self.idle_jobs = 0
        """How many have started from it since its top score last rose."""
        self._size = 0
        self._shortest: dict[int, int] = {}
        self._effort: dict[int, int] = {}
        self._tries: dict[int, int] = {}
        """For each score, the jobs since the way to it was last shortened."""

    def add(self, fact: Fact) -> list[Fact]:
        """Returns those that have to make way, which may include it."""
        if fact[1] > max(self.by_score, default=fact[1] - 1):
            self.idle_jobs = 0
        self.by_score.setdefault(fact[1], []).append(fact)
        self._size += 1
        dropped = self.by_score.pop(min(self.by_score)) if self._size > MOST_STATES else []
        self._size -= len(dropped)
        return dropped

    def remove(self, fact: Fact) -> None:
        self.by_score[fact[1]].remove(fact)
        self._size -= 1
        if not self.by_score[fact[1]]:
            del self.by_score[fact[1]]

    def note_length(self, score: int, length: int) -> None:
        if length < self._shortest.get(score, length + 1):
            self._shortest[score] = length
            self._tries.pop(score, None)

    def choose(self, rng: random.Random) -> list[Fact]:
        """Those of a high score. Effort moves down from a score that leads nowhere."""
        if not (scores := sorted(self.by_score, reverse=True)):
            return []
        if rng.random() < 0.5:
            # A long line has used up lamp and time, so a lower score may be the better start.
            price = rng.choice((0.2, 0.5, 1)) * abs(scores[0]) / (self._shortest[scores[0]] + 1)
            scores.sort(key=lambda score: price * self._shortest[score] - score)
        weights = [0.6**rank / (10 + self._effort.get(s, 0)) for rank, s in enumerate(scores[:20])]
        score = rng.choices(scores[:20], weights)[0]
        self._effort[score] = self._effort.get(score, 0) + 1
        self.idle_jobs += 1
        return self.by_score[score]

    def choose_short(self, rng: random.Random) -> list[Fact]:
        """Those of a score that is quicker to reach than any higher. New savings come first."""
        scores, limit = [], inf
        for score in sorted(self.by_score, reverse=True):
            if self._shortest[score] < limit:
                scores.append(score)
                limit = self._shortest[score]
        weights = [1 / (2 + self._tries.get(score, 0)) for score in scores]
        score = rng.choices(scores, weights)[0]
        self._tries[score] = self._tries.get(score, 0) + 1
        self.idle_jobs += 1
        return self.by_score[score]
