"""What one job learns, and the records that its states set."""

from kibitz.games.adventure.scout.jobs import Find, Job, State
from kibitz.games.adventure.scout.lore import Fact, Kind, Lore, Trick
from kibitz.games.adventure.scout.outpost import Outpost
from kibitz.games.adventure.scout.spot import Spot, moves_between

MOST_VALUES = 8
"""A variable that takes more is a counter, and its further values are no news."""
LONGEST_LINE = 1500
WORTH_OF_A_MARK = 5
"""In moves: of a point, or of an attribute that differs from the opening's."""
COST_OF_DARKNESS = 100
WORTH_OF_A_THING = 4
"""Among lines with one score, a thing in hand makes up for at least this many moves."""


class Recorder:
    def __init__(self, outpost: Outpost, job: Job) -> None:
        self.outpost = outpost
        self.stepper, self.world = outpost.stepper, outpost.world
        self.phrasebook = outpost.phrasebook
        self.lore = outpost.lore
        self.lesson = Lore()
        self._onward = job.onward
        self._holders: dict[Fact, Spot] = {}

    def _record_move(self, after: Spot) -> None:
        move = after.move
        if move.points:
            self._claim(move.points, after.length, after)
            if move.fact[:1] in ((Kind.STOWED,), (Kind.DROPPED,)):
                self.lesson.depots[after.room] = None
            elif move.fact[:1] == (Kind.HELD,):
                self.lesson.prizes[move.fact[1]] = None
        known = self.lore.exits.get(move.room, {}).get(move.command, move.room)
        if move.command and move.room != after.room != known:
            self.lesson.exits.setdefault(move.room, {})[move.command] = after.room

    def record(self, after: Spot) -> None:
        """Learn from the move that led here, and claim the records that it sets."""
        length = after.length
        if length > LONGEST_LINE:
            return
        if after.over:
            self._claim((Kind.ENDING, after.score, int(after.won)), length, after)
            return
        self._record_move(after)
        room, facts = after.room, after.facts
        arrived = facts[:1] == ((Kind.ROOM, room),)
        if after.dark:
            self._claim((Kind.DARK, room), length, after)
            facts = facts[1:] if arrived else facts
        for fact in facts:
            if fact[0] != Kind.DROPPED:
                self._claim(fact, length, after)
        worth = self.lore.worth
        cost = length + COST_OF_DARKNESS * after.dark
        for thing in after.held:
            cost -= worth.get(thing, 0) + WORTH_OF_A_THING
        self._claim((Kind.STANDING, after.score, room), cost, after)
        if not after.dark:
            changed = (after.table ^ self.outpost.first_table) & self.world.flags
            progress = changed.bit_count() + after.score
            self._claim((Kind.ADVANCED, room), cost - WORTH_OF_A_MARK * progress, after)
        if arrived and not after.dark:
            records = self.lore.records
            for thing in after.held:
                if (fact := (Kind.BROUGHT, room, thing)) not in records:
                    self._claim(fact, 0, after)

    def note_trick(self, after: Spot, anchor: int) -> None:
        move = after.move
        fact = move.command and (move.points or move.fact)
        if fact and fact not in self.lore.tricks.get(anchor, ()):
            trick = Trick(move.command, move.things)
            self.lesson.tricks.setdefault(anchor, {}).setdefault(fact, trick)

    def finds(self) -> list[Find]:
        finds: dict[int, Find] = {}
        for fact, spot in self._holders.items():
            if id(spot) not in finds:
                packed, moves = self.stepper.pack(spot.position), moves_between(None, spot)
                state = State(packed, moves, spot.score, spot.room, spot.won)
                finds[id(spot)] = Find(state, spot.length - len(moves), {})
            finds[id(spot)].records[fact] = self.lesson.records[fact]
        return list(finds.values())

    def _claim(self, fact: Fact, cost: int, spot: Spot) -> None:
        record = self.lesson.records.get(fact)
        if record is None:
            record = self.lore.records.get(fact)
        if record is None and fact[0] == Kind.VARIABLE:
            mine = self.lesson.values.get(fact[1], 0)
            if mine + self.lore.values.get(fact[1], 0) >= MOST_VALUES:
                return
            self.lesson.values[fact[1]] = mine + 1
        if record is None or cost < record:
            self.lesson.records[fact] = cost
            self._holders[fact] = spot
            spot.novel |= record is None and fact[0] < Kind.STOWED
        if self._onward and fact[0] not in (Kind.ONWARD, Kind.BROUGHT, Kind.STOWED, Kind.ADVANCED):
            self._claim((Kind.ONWARD, *fact), spot.length, spot)
