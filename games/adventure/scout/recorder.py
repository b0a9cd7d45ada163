"""What one job learns, and the records that its states set."""

from kibitz.games.adventure.scout.jobs import Find, Job, Report, State
from kibitz.games.adventure.scout.knowledge import Attempt, Fact, Kind, Knowledge
from kibitz.games.adventure.scout.node import Node, moves_between
from kibitz.games.adventure.scout.simulator import Simulator

MOST_VALUES = 8
"""A variable that takes more is a counter, and its further values do not count."""
LONGEST_LINE = 1500
WORTH_OF_PROGRESS = 5
"""In moves: of a point, or of an attribute that differs from the opening's."""
COST_OF_DARKNESS = 100
WORTH_OF_A_THING = 4
"""Among lines with one score, a thing in hand makes up for at least this many moves."""
NEVER_ONWARD = (Kind.ONWARD, Kind.BROUGHT, Kind.PUT_AWAY, Kind.PROGRESS)


class Recorder:
    def __init__(self, simulator: Simulator, job: Job) -> None:
        self.simulator = simulator
        self.stepper, self.world = simulator.stepper, simulator.world
        self.grammar = simulator.grammar
        self.known = simulator.known
        self.learned = Knowledge()
        self.report = Report(0, self.learned)
        self._onward = job.onward
        self._holders: dict[Fact, Node] = {}

    def _record_move(self, after: Node) -> None:
        move = after.move
        if move.points:
            self._claim(move.points, after.length, after)
            if move.kind in (Kind.PUT_AWAY, Kind.DROPPED):
                self.learned.deposit_rooms[after.room] = None
            elif move.kind == Kind.HELD:
                self.learned.treasures[move.fact[1]] = None
        known_exit = self.known.exits.get(move.room, {}).get(move.command, move.room)
        if move.command and move.room != after.room != known_exit:
            self.learned.exits.setdefault(move.room, {})[move.command] = after.room

    def record(self, after: Node) -> None:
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
        worth = self.known.worth
        cost = length + COST_OF_DARKNESS * after.dark
        for thing in after.held:
            cost -= worth.get(thing, 0) + WORTH_OF_A_THING
        self._claim((Kind.SCORE_IN_ROOM, after.score, room), cost, after)
        if not after.dark:
            changed = (after.table ^ self.simulator.first_table) & self.world.flags
            progress = changed.bit_count() + after.score
            self._claim((Kind.PROGRESS, room), cost - WORTH_OF_PROGRESS * progress, after)
        if arrived and not after.dark:
            records = self.known.records
            for thing in after.held:
                if (fact := (Kind.BROUGHT, room, thing)) not in records:
                    self._claim(fact, 0, after)

    def note_success(self, after: Node, anchor: int) -> None:
        move = after.move
        fact = move.command and (move.points or move.fact)
        if fact and fact not in self.known.successes.get(anchor, ()):
            attempt = Attempt(move.command, move.things)
            self.learned.successes.setdefault(anchor, {}).setdefault(fact, attempt)

    def finds(self) -> list[Find]:
        finds: dict[int, Find] = {}
        for fact, node in self._holders.items():
            if id(node) not in finds:
                packed, moves = self.stepper.pack(node.position), moves_between(None, node)
                state = State(packed, moves, node.score, node.room, node.won)
                finds[id(node)] = Find(state, node.length - len(moves), {})
            finds[id(node)].records[fact] = self.learned.records[fact]
        return list(finds.values())

    def _claim(self, fact: Fact, cost: int, node: Node) -> None:
        record = self.learned.records.get(fact)
        if record is None:
            record = self.known.records.get(fact)
        if record is None and fact[0] == Kind.VARIABLE:
            mine = self.learned.values.get(fact[1], 0)
            if mine + self.known.values.get(fact[1], 0) >= MOST_VALUES:
                return
            self.learned.values[fact[1]] = mine + 1
        if record is None or cost < record:
            self.learned.records[fact] = cost
            self._holders[fact] = node
            node.novel |= record is None and fact[0] < Kind.PUT_AWAY
        if self._onward and fact[0] not in NEVER_ONWARD:
            self._claim((Kind.ONWARD, *fact), node.length, node)
