"""The states worth going back to: for each fact, the one that reached it at the lowest cost."""

import heapq
import random
from itertools import filterfalse
from operator import attrgetter

from kibitz.games.adventure.scout.jobs import Find, Line, State
from kibitz.games.adventure.scout.knowledge import Fact, Kind, Knowledge
from kibitz.games.adventure.scout.ladder import Ladder

WEIGHTS = {
    Kind.ROOM: 4.0,
    Kind.POINTS: 3.0,
    Kind.HELD: 2.0,
    Kind.APPEARED: 2.0,
    Kind.VARIABLE: 3.0,
    Kind.ASKED: 0.5,
    Kind.DARK: 0.3,
    Kind.PUT_AWAY: 0.15,
    Kind.BROUGHT: 0.1,
}
"""How often a fact's state is explored, next to others."""
FIRST_VISIT = 0.3
"""Below 1, so that a first visit to one state comes before a second to another."""
MOST_STATES = 16_000
"""Of those to explore from, and of those that go on from the caller's line."""


class Archive:
    def __init__(self) -> None:
        self.states: dict[Fact, State] = {}
        self.rooms = 0
        self.points: list[Fact] = []
        self.facts: list[Fact] = []
        """The rooms reached, and the things found."""
        self.ladder = Ladder()
        self.side = Ladder()
        """Where lines that would fall off the main ladder get a chance to catch up."""
        self.endings: list[Fact] = []
        self.progress: list[Fact] = []
        self.onward: list[Fact] = []
        self._queue: list[tuple[float, int, Fact]] = []
        self._visits: dict[Fact, int] = {}

    def merge(self, finds: list[Find], line: Line, known: Knowledge) -> dict[Fact, int]:
        """`line` is the one that the job began on. Returns the records that stand."""
        records: dict[Fact, int] = {}
        lines: list[Line] = []
        for find in finds:
            lines.append((line if find.after < 0 else lines[find.after]) + find.moves)
            state = State(find.position, lines[-1], find.score, find.room, find.won)
            for fact, cost in find.records:
                is_stale = fact[0] == Kind.SCORE_IN_ROOM and 0 < fact[3] < self.side.number
                if cost < known.records.get(fact, cost + 1) and not is_stale:
                    records[fact] = cost
                    self.add(fact, state)
        return records

    def add(self, fact: Fact, state: State) -> None:
        if fact in self.states or self._admit(fact):
            self.states[fact] = state
            if fact[0] == Kind.SCORE_IN_ROOM:
                (self.side if fact[3] else self.ladder).note_length(state.score, len(state.line))

    def start_side(self, state: State) -> list[Fact]:
        """Begin the side ladder anew, from a state. Returns the facts of the old one."""
        facts = [fact for rung in self.side.by_score.values() for fact in rung]
        self._forget(facts)
        self.side = Ladder(self.side.number + 1, len(state.line))
        self.add((Kind.SCORE_IN_ROOM, state.score, state.room, self.side.number), state)
        return facts

    def forget_onward(self, known: Knowledge) -> list[Fact]:
        """Returns their records, with those for whose states there was no room."""
        facts, self.onward = [fact for fact in known.records if fact[0] == Kind.ONWARD], []
        self._forget(facts)
        return facts

    def drop_lines(self, commands: tuple[str, ...]) -> list[Fact]:
        """Drop the scores of the lines that begin so, which the game plays differently."""

        def begins_so(fact: Fact) -> bool:
            return tuple(m.command for m in self.states[fact].line[: len(commands)]) == commands

        dropped = [
            fact for rung in self.ladder.by_score.values() for fact in rung if begins_so(fact)
        ]
        for fact in dropped:
            self.ladder.remove(fact)
        for facts in (self.endings, self.onward):
            dropped += filter(begins_so, facts)
            facts[:] = filterfalse(begins_so, facts)
        self._forget(dropped)
        return dropped

    def best(self) -> State | None:
        by_score = self.ladder.by_score
        facts = self.endings + (by_score[max(by_score)] if by_score else [])
        states = (self.states[fact] for fact in facts)
        return max(states, key=attrgetter("merit"), default=None)

    def least_explored(self, known: Knowledge) -> State | None:
        while self._queue:
            due, order, fact = heapq.heappop(self._queue)
            if fact[0] != Kind.VARIABLE or not known.is_noise(fact[1]):
                # A counter's many values share one variable's weight.
                sharing = known.values.get(fact[1], 1) if fact[0] == Kind.VARIABLE else 1
                heapq.heappush(self._queue, (due + sharing / WEIGHTS.get(fact[0], 1), order, fact))
                return self.states[fact]
        return None

    def leader(self, ladder: Ladder, rng: random.Random, *, short: bool = False) -> State | None:
        """A state with a high score, or with a high one for its length."""
        if not ladder.by_score:
            return None
        if not short:
            return self.least_visited(ladder.choose(rng), rng)
        some = rng.choices(ladder.choose_short(rng), k=rng.choice((3, 10, 100)))
        return min((self.states[fact] for fact in some), key=lambda state: len(state.line))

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

    def _admit(self, fact: Fact) -> bool:
        """List a new fact, if there is room for its state."""
        kind = fact[0]
        if kind == Kind.SCORE_IN_ROOM:
            dropped = (self.side if fact[3] else self.ladder).add(fact)
            self._forget(dropped)
            return fact not in dropped
        apart = {Kind.ENDING: self.endings, Kind.PROGRESS: self.progress, Kind.ONWARD: self.onward}
        if kind in apart:
            if has_room := len(apart[kind]) < MOST_STATES:
                apart[kind].append(fact)
            return has_room
        if len(self._queue) >= MOST_STATES and kind not in (Kind.ROOM, Kind.POINTS):
            return False
        self.rooms += kind == Kind.ROOM
        if kind == Kind.POINTS:
            self.points.append(fact)
        elif kind in (Kind.ROOM, Kind.HELD, Kind.APPEARED):
            self.facts.append(fact)
        heapq.heappush(self._queue, (FIRST_VISIT / WEIGHTS.get(kind, 1), -len(self.states), fact))
        return True

    def _forget(self, facts: list[Fact]) -> None:
        for fact in facts:
            self.states.pop(fact, None)
            self._visits.pop(fact, None)
