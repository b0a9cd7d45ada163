"""Playing one command on a copy: what came of it, and whether that sets a record."""

import random
from dataclasses import dataclass
from typing import Optional

from kibitz.games.adventure import endings
from kibitz.games.adventure.moment import READ_KEY
from kibitz.games.adventure.opcodes import Stop
from kibitz.games.adventure.scout.jobs import Find, Job, State
from kibitz.games.adventure.scout.lore import NOISY, Fact, Kind, Lore, Move, Trick
from kibitz.games.adventure.scout.outpost import Outpost
from kibitz.games.adventure.scout.stepper import Position

MOST_KEYS = 4
LONGEST_LINE = 1500
WORTH_OF_A_THING = 6
"""Among lines with one score, a thing in hand makes up for this many moves."""
OPCODE = 4


@dataclass(slots=True)
class Spot:
    """A state while a job is at work on it."""

    position: Position
    table: int
    """The bits of the object table that count."""
    room: int
    score: int
    held: list[int]
    length: int
    previous: Optional["Spot"] = None
    move: Move | None = None
    facts: tuple[Fact, ...] = ()
    """What the move brought about."""
    over: bool = False
    """The player has died, or the story has ended."""
    novel: bool = False
    """Something is true here that has been true on no other line."""


class Walker:
    def __init__(self, outpost: Outpost, job: Job) -> None:
        self.outpost = outpost
        self.lore = outpost.lore
        self.lesson = Lore()
        self.random = random.Random(job.seed)
        self.printed = b""
        self._onward = job.onward
        self._stepper = outpost.stepper
        self._world = outpost.world
        self._holders: dict[Fact, Spot] = {}

    def spot(self, position: Position, score: int, length: int) -> Spot:
        world, memory = self._world, position.memory
        player = world.player(memory)
        table = int.from_bytes(memory[world.table], "little") & world.mask
        held = world.children(memory, player)
        return Spot(position, table, world.room(memory, player), score, held, length)

    def resume(self, state: State) -> Spot:
        return self.spot(self._stepper.unpack(state.position), state.score, len(state.line))

    def play(self, spot: Spot, command: str, things: tuple[int, ...] = ()) -> Spot | None:
        """None if the game would refuse it. Nothing is recorded until `keep`."""
        if command in self.lore.banned:
            return None
        self.printed = self._stepper.step(spot.position, command)
        return self.outcome(spot, command, things)

    def outcome(self, spot: Spot, command: str, things: tuple[int, ...]) -> Spot | None:
        """The spot that Frotz has just stepped to, past any pauses for a key."""
        stepper = self._stepper
        for _ in range(MOST_KEYS):
            if stepper.stop not in (None, Stop.QUIT):
                return None
            position = stepper.save()
            after = self.arrive(spot, position, self.outpost.score(), command, things)
            asked = position.registers[0] != self.outpost.prompt
            if stepper.stop or asked or b"**" in self.printed:
                text = self.printed.decode("latin-1")
                if asked and (endings.asks_to_quit(text) or endings.asks_to_restart(text)):
                    after.over = True
                if stepper.stop or endings.announced(text):
                    after.over = True
                after.over |= asked and endings.offers_restart(text)
            if after.over or position.registers[OPCODE] != READ_KEY:
                return after
            spot, command, things = after, "", ()
            self.printed += stepper.step(position, command)
        return None

    def arrive(
        self, spot: Spot, position: Position, score: int, command: str, things: tuple[int, ...]
    ) -> Spot:
        after = self.spot(position, score, spot.length + 1)
        facts: list[Fact] = []
        if after.room != spot.room:
            facts = [(Kind.ROOM, after.room)]
        elif bits := after.table ^ spot.table:
            old, new = spot.position.memory, position.memory
            facts = self._world.changes(old, new, bits, spot.room, self._world.player(new))[0]
            facts.sort()
        if position.registers[0] != spot.position.registers[0]:
            facts.append((Kind.ASKED, position.registers[0], after.room))
        points: Fact = ()
        if score > spot.score:
            points = (Kind.POINTS, score - spot.score, *(facts[0] if facts else (after.room,)))
        after.previous, after.facts = spot, tuple(facts)
        after.move = Move(command, spot.room, after.room, things, facts[0] if facts else (), points)
        return after

    def look_deeper(self, after: Spot, idle: Spot | None, subject: int | str) -> None:
        """Add what changed out of sight, less what changes on an `idle` turn too."""
        spot, world = after.previous, self._world
        if spot is None or after.move is None or after.room != spot.room:
            return
        old, new = spot.position.memory, after.position.memory
        other = idle.position.memory if idle else old
        facts: list[Fact] = []
        if bits := (after.table ^ spot.table) & (after.table ^ (idle or spot).table):
            facts = world.changes(old, new, bits, spot.room, world.player(new))[1]
        stirred = self.lore.stirred
        for address in world.variables(other, new):
            known = stirred.get(address & ~1, ())
            if len(known) < NOISY and new[address] != old[address] == other[address]:
                subjects = self.lesson.stirred.setdefault(address & ~1, {})
                subjects[subject] = None
                if len(subjects) < NOISY:
                    facts.append((Kind.VARIABLE, address & ~1, new[address]))
        if facts:
            after.facts += tuple(facts[:3])
            after.move = after.move._replace(fact=after.facts[0])

    def keep(self, after: Spot) -> Spot:
        """Learn from the move that led here, and claim the records that it sets."""
        move, length = after.move, after.length
        if move is None or length > LONGEST_LINE:
            return after
        if after.over:
            self._claim((Kind.ENDING, after.score), length, after)
            return after
        room = after.room
        if move.points:
            self._claim(move.points, length, after)
        for fact in after.facts:
            if fact[0] != Kind.DROPPED:
                self._claim(fact, length, after)
        cost = length - WORTH_OF_A_THING * len(after.held)
        self._claim((Kind.STANDING, after.score, room), cost, after)
        if room != move.room:
            if move.command and self.lore.exits.get(move.room, {}).get(move.command) != room:
                self.lesson.exits.setdefault(move.room, {})[move.command] = room
            records = self.lore.records
            for thing in after.held:
                if (fact := (Kind.BROUGHT, room, thing)) not in records:
                    self._claim(fact, 0, after)
        return after

    def note_trick(self, after: Spot, anchor: int) -> None:
        if (move := after.move) and move.command and (fact := move.points or move.fact):
            if fact not in self.lore.tricks.get(anchor, ()):
                trick = Trick(move.command, move.things)
                self.lesson.tricks.setdefault(anchor, {}).setdefault(fact, trick)

    def finds(self) -> list[Find]:
        finds: dict[int, Find] = {}
        for fact, spot in self._holders.items():
            if id(spot) not in finds:
                moves, first = [], spot
                while first.previous and first.move:
                    moves.append(first.move)
                    first = first.previous
                packed = self._stepper.pack(spot.position)
                state = State(packed, tuple(reversed(moves)), spot.score, spot.room)
                finds[id(spot)] = Find(state, first.length, {})
            finds[id(spot)].records[fact] = self.lesson.records[fact]
        return list(finds.values())

    def _claim(self, fact: Fact, cost: int, spot: Spot) -> None:
        record = self.lesson.records.get(fact)
        if record is None:
            record = self.lore.records.get(fact)
        if record is None or cost < record:
            self.lesson.records[fact] = cost
            self._holders[fact] = spot
            spot.novel |= record is None and fact[0] < Kind.STOWED
        if self._onward and fact[0] not in (Kind.ONWARD, Kind.BROUGHT, Kind.STOWED):
            self._claim((Kind.ONWARD, *fact), spot.length, spot)
