"""What one job learns, and the records that its states set."""

from operator import attrgetter

from kibitz.games.adventure.scout.jobs import ONWARD, Find, Job, Report
from kibitz.games.adventure.scout.knowledge import Attempt, Fact, Kind, Knowledge
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.simulator import Simulator

MOST_VALUES = 8
"""A variable that takes more is a counter, and its further values do not count."""
LONGEST_LINE = 1500
WORTH_OF_PROGRESS = 5
"""In moves: of a point, or of an attribute that differs from the opening's."""
COST_OF_DARKNESS = 100
WORTH_OF_A_THING = 4
"""Among lines with one score, a thing in hand makes up for at least this many moves."""
NO_RECORD = 1 << 29
NEVER_ONWARD = (Kind.ONWARD, Kind.BROUGHT, Kind.PUT_AWAY, Kind.PROGRESS)


class Recorder:
    def __init__(self, simulator: Simulator, job: Job) -> None:
        self.simulator = simulator
        self.grammar = simulator.grammar
        self.known = simulator.known
        self.learned = Knowledge()
        self.report = Report(0, self.learned)
        self._onward, self._side = job.scope == ONWARD, max(job.scope, 0)
        self._holders: dict[Fact, Node] = {}
        self._to_beat = {} if self._onward else self.known.records
        """Most claims fail, and a look here is quicker than a call of `_claim`."""
        self._loads: dict[tuple[int, ...], int] = {}

    def _record_move(self, after: Node) -> None:
        move = after.move
        if move.points:
            self._claim(move.points, after.length, after)
            if move.kind in (Kind.PUT_AWAY, Kind.DROPPED):
                self.learned.deposit_rooms[after.room] = None
            elif move.kind == Kind.HELD:
                self.learned.treasures[move.fact[1]] = None
        if move.room != after.room and move.command:
            exits = self.known.exits.get(move.room)
            if exits is None or exits.get(move.command) != after.room:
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
        room, held, dark, to_beat = after.room, after.held, after.dark, self._to_beat
        for fact in after.facts:
            beats = length < to_beat.get(fact, NO_RECORD)
            if beats and fact[0] != Kind.DROPPED and not (dark and fact[0] == Kind.ROOM):
                self._claim(fact, length, after)
        if (load := self._loads.get(held)) is None:
            worth = self.known.worth
            load = self._loads[held] = sum([worth.get(n, 0) + WORTH_OF_A_THING for n in held])
        cost = length - load + COST_OF_DARKNESS * dark
        if cost < to_beat.get(fact := (Kind.SCORE_IN_ROOM, after.score, room, 0), NO_RECORD):
            self._claim(fact, cost, after)
        if self._side and cost < to_beat.get(fact := (*fact[:3], self._side), NO_RECORD):
            self._claim(fact, cost, after)
        if dark:
            self._claim((Kind.DARK, room), length, after)
            return
        cost -= WORTH_OF_PROGRESS * (engine.progress(after.position) + after.score)
        if cost < to_beat.get(fact := (Kind.PROGRESS, room), NO_RECORD):
            self._claim(fact, cost, after)
        brought = self.known.brought.get(room, ())
        for thing in held:
            if thing not in brought:
                self.learned.brought.setdefault(room, {})[thing] = None
                self._claim((Kind.BROUGHT, room, thing), 0, after)

    def note_success(self, after: Node, anchor: int) -> None:
        move, known = after.move, self.known.successes.get(anchor, ())
        variables = (fact for fact in after.facts if fact[0] == Kind.VARIABLE)
        for fact in (move.points or move.fact, *variables) if move.command else ():
            if fact and fact[0] != Kind.DROPPED and fact not in known:
                attempt = Attempt(move.command, move.things)
                self.learned.successes.setdefault(anchor, {}).setdefault(fact, attempt)

    def finds(self) -> list[Find]:
        """The shortest first, so that each can be told as the moves since an earlier one."""
        records: dict[Node, list[tuple[Fact, int]]] = {}
        for fact, node in self._holders.items():
            records.setdefault(node, []).append((fact, self.learned.records[fact]))
        finds: list[Find] = []
        indexes: dict[Node, int] = {}
        for node in sorted(records, key=attrgetter("length")):
            moves, earlier = [], node
            while earlier.previous and earlier not in indexes:
                moves.append(earlier.move)
                earlier = earlier.previous
            packed, after, line = engine.pack(node.position), indexes.get(earlier, -1), moves[::-1]
            finds.append(
                Find(packed, node.score, node.room, node.won, after, (*line,), records[node])
            )
            indexes[node] = len(finds) - 1
        return finds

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
            if record is None and fact[0] < Kind.PUT_AWAY:
                node.novel = True
                if fact[0] == Kind.HELD:
                    self.learned.portable[fact[1]] = None
        if self._onward and fact[0] not in NEVER_ONWARD:
            self._claim((Kind.ONWARD, *fact), node.length, node)
