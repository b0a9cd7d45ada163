"""The states worth going back to: for each fact, the one that reached it at the lowest cost."""

import heapq
import random
from operator import attrgetter

from kibitz.games.adventure.scout.jobs import Find, Line, State
from kibitz.games.adventure.scout.knowledge import Fact, Kind, Knowledge

WEIGHTS = {
    Kind.ROOM: 4.0,
    Kind.POINTS: 3.0,
    Kind.HELD: 2.0,
    Kind.APPEARED: 2.0,
    Kind.VARIABLE: 0.7,
    Kind.ASKED: 0.5,
    Kind.DARK: 0.3,
    Kind.PUT_AWAY: 0.15,
    Kind.BROUGHT: 0.2,
}
"""How often a fact's state is explored, next to others."""
FIRST_VISIT = 0.3
"""Below 1, so that a first visit to one state comes before a second to another."""
MOST_STATES = 40_000
MOST_SCORES = 100
"""Only so many of the highest scores keep a state in each room."""


class Archive:
    def __init__(self) -> None:
        self.states: dict[Fact, State] = {}
        self.rooms = 0
        self.points: list[Fact] = []
        self.facts: list[Fact] = []
        """The rooms reached, and the things found."""
        self.by_score: dict[int, list[Fact]] = {}
        self.endings: list[Fact] = []
        self.progress: list[Fact] = []
        self.onward: list[Fact] = []
        self._queue: list[tuple[float, int, Fact]] = []
        self._visits: dict[Fact, int] = {}
        self._shortest: dict[int, int] = {}
        self._effort: dict[int, int] = {}

    def merge(self, finds: list[Find], line: Line, known: Knowledge) -> dict[Fact, int]:
        """`line` is the one that the job began on. Returns the records that stand."""
        records = {}
        for state, kept, claims in finds:
            beaten = {f: c for f, c in claims.items() if c < known.records.get(f, c + 1)}
            if beaten:
                records.update(beaten)
                state = state._replace(line=line[:kept] + state.line)
                for fact in beaten:
                    self.add(fact, state)
        return records

    def add(self, fact: Fact, state: State) -> None:
        kind = fact[0]
        if fact not in self.states:
            if kind == Kind.SCORE_IN_ROOM:
                if not self._admit_score(fact):
                    return
            elif kind == Kind.ENDING:
                self.endings.append(fact)
            elif kind == Kind.PROGRESS:
                self.progress.append(fact)
            elif kind == Kind.ONWARD:
                self.onward.append(fact)
            elif len(self.states) >= MOST_STATES and kind not in (Kind.ROOM, Kind.POINTS):
                return
            else:
                self.rooms += kind == Kind.ROOM
                if kind == Kind.POINTS:
                    self.points.append(fact)
                elif kind in (Kind.ROOM, Kind.HELD, Kind.APPEARED):
                    self.facts.append(fact)
                due = FIRST_VISIT / WEIGHTS.get(kind, 1)
                heapq.heappush(self._queue, (due, -len(self.states), fact))
        self.states[fact] = state
        if kind == Kind.SCORE_IN_ROOM:
            length = len(state.line)
            self._shortest[state.score] = min(self._shortest.get(state.score, length), length)

    def forget_onward(self) -> list[Fact]:
        facts, self.onward = self.onward, []
        for fact in facts:
            del self.states[fact]
            self._visits.pop(fact, None)
        return facts

    def drop_lines(self, commands: tuple[str, ...]) -> list[Fact]:
        """Drop the scores of the lines that begin so, which the game plays differently."""
        dropped = []
        for facts in (self.endings, self.onward, *self.by_score.values()):
            for fact in list(facts):
                if tuple(m.command for m in self.states[fact].line[: len(commands)]) == commands:
                    facts.remove(fact)
                    del self.states[fact]
                    dropped.append(fact)
        self.by_score = {score: facts for score, facts in self.by_score.items() if facts}
        return dropped

    def best(self) -> State | None:
        facts = self.endings + (self.by_score[max(self.by_score)] if self.by_score else [])
        states = (self.states[fact] for fact in facts)
        return max(states, key=attrgetter("merit"), default=None)

    def least_explored(self, known: Knowledge) -> State | None:
        while self._queue:
            due, order, fact = heapq.heappop(self._queue)
            if fact[0] != Kind.VARIABLE or not known.is_noise(fact[1]):
                heapq.heappush(self._queue, (due + 1 / WEIGHTS.get(fact[0], 1), order, fact))
                return self.states[fact]
        return None

    def leader(self, rng: random.Random) -> State | None:
        """A state with a high score. Effort moves down from a score that leads nowhere."""
        if not (scores := sorted(self.by_score, reverse=True)):
            return None
        if rng.random() < 0.5:
            # A long line has used up lamp and time, so a lower score may be the better start.
            price = rng.choice((0.2, 0.5, 1)) * abs(scores[0]) / (self._shortest[scores[0]] + 1)
            scores.sort(key=lambda score: price * self._shortest[score] - score)
        weights = [0.6**rank / (10 + self._effort.get(s, 0)) for rank, s in enumerate(scores)]
        score = rng.choices(scores, weights)[0]
        self._effort[score] = self._effort.get(score, 0) + 1
        return self.least_visited(self.by_score[score], rng)

    def most_progress(self, known: Knowledge, rng: random.Random) -> State | None:
        """A state in which much has been done, whether or not it has scored."""
        if not self.progress:
            return None
        some = rng.choices(self.progress, k=rng.choice((1, 4, 16)))
        return self.states[min(some, key=known.records.__getitem__)]

    def least_visited(self, facts: list[Fact], rng: random.Random) -> State:
        fact = min(rng.choices(facts, k=3), key=lambda fact: self._visits.get(fact, 0))
        self._visits[fact] = self._visits.get(fact, 0) + 1
        return self.states[fact]

    def _admit_score(self, fact: Fact) -> bool:
        self.by_score.setdefault(fact[1], []).append(fact)
        if len(self.by_score) > MOST_SCORES:
            for dropped in self.by_score.pop(min(self.by_score)):
                self.states.pop(dropped, None)
        return fact[1] in self.by_score
