"""Playing one command on a copy: what came of it, and whether that sets a record."""

import random
import re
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
OPCODE = 4
"""Its index among the registers."""
MOST_VALUES = 8
"""A variable that takes more is a counter, and its further values are no news."""
LONGEST_LINE = 1500
COST_OF_DARKNESS = 100
WORTH_OF_A_THING = 4
"""Among lines with one score, a thing in hand makes up for at least this many moves."""
DARKNESS = re.compile(rb"pitch[ -](?:black|dark)|^\s*darkness\b|too dark to see")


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
    won: bool = False
    dark: bool = False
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
            if after.room != spot.room or after.facts:
                after.dark = is_dark(self.printed) or (
                    after.dark and after.facts[0][0] != Kind.ALTERED
                )
            asked = position.registers[0] != self.outpost.prompt
            if stepper.stop or asked or b"**" in self.printed:
                text = self.printed.decode("latin-1")
                announced = endings.announced(text)
                final = asked and (endings.offers_restart(text) or endings.asks_to_quit(text))
                after.over = bool(stepper.stop or announced or final)
                after.won = announced == "victory"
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
            ambient = self.lore.ambient
            old, new = spot.position.memory, position.memory
            facts = self._world.changes(old, new, bits, spot.room, self._world.player(new))[0]
            facts = [fact for fact in facts if fact not in ambient or fact[1] in things]
            facts.sort(key=lambda fact: (fact[1] not in things, fact))
        after.dark = spot.dark and after.room == spot.room
        if position.registers[0] != spot.position.registers[0]:
            facts.append((Kind.ASKED, position.registers[0], after.room))
        points: Fact = ()
        if score > spot.score:
            points = (
                Kind.POINTS,
                score - spot.score,
                *(facts[0] if facts else (-1, *things[:1]) if things else (-1, after.room)),
            )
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
            facts = [fact for fact in facts if fact not in self.lore.ambient]
        for address in self._stirred(old, new, other):
            subjects = self.lesson.stirred.setdefault(address, {})
            subjects[subject] = None
            if len(subjects) < NOISY:
                facts.append((Kind.VARIABLE, address, *new[address : address + 2]))
        if facts:
            after.facts += tuple(facts[:3])
            after.move = after.move._replace(fact=after.facts[0])

    def prepare(self, spot: Spot, command: str) -> Spot:
        """If the command casts a spell, learn the spell."""
        if (word := command.partition(" ")[0]) in self.lore.spells:
            for pattern in self.outpost.phrasebook.learning:
                after = self.play(spot, pattern.format(a=word))
                spot = after if after and not after.over else spot
        return spot

    def is_true(self, spot: Spot, altered: Fact) -> bool:
        return self._world.attributes(spot.table, altered[1]) & altered[2] == altered[3]

    def watch(self, after: Spot, address: int) -> None:
        """Count it as a fact if the move changed this variable."""
        word = slice(address, address + 2)
        now = after.position.memory[word]
        if after.previous and after.move and now != after.previous.position.memory[word]:
            after.facts += ((Kind.VARIABLE, address, *now),)
            after.move = after.move._replace(fact=after.facts[0])

    def note_noise(self, spot: Spot, idle: Spot | None) -> None:
        """The command that Frotz has just played did nothing, so what it changed means nothing."""
        old = spot.position.memory
        other = idle.position.memory if idle else old
        for address in self._stirred(old, bytes(self._stepper.memory), other):
            self.lesson.stirred[address] = dict.fromkeys(range(-NOISY, 0))

    def _stirred(self, old: bytes, new: bytes, idle: bytes) -> list[int]:
        stirred, mine = self.lore.stirred, self.lesson.stirred
        return [
            address
            for address in self._world.variables(idle, new)
            if len(stirred.get(address, ())) < NOISY
            and len(mine.get(address, ())) < NOISY
            and old[address : address + 2] == idle[address : address + 2]
        ]

    def light_up(self, spot: Spot) -> Spot:
        """In the dark, try what has given light before, or else everything carried."""
        lore, book = self.lore, self.outpost.phrasebook
        tries = [(lore.lamps[thing], thing) for thing in spot.held if thing in lore.lamps]
        if not tries and self.random.random() < 0.2:
            named = [thing for thing in spot.held if thing in lore.names]
            tries = [(p.format(a=lore.names[n]), n) for p in book.lighting for n in named]
        for command, thing in tries:
            after = self.play(spot, command, (thing,))
            if after is None or after.over or not after.facts:
                continue
            if self.play(after, "look") and not is_dark(self.printed):
                self.lesson.lamps[thing], after.dark = command, False
                return after
        return spot

    def keep(self, after: Spot) -> Spot:
        """Go on from here: record it, and light a lamp if the move has led into the dark."""
        move = after.move
        if move and after.dark and not after.over and move.room != after.room:
            self._record_move(after, move)
            if (lit := self.light_up(after)) is not after:
                lit.facts = ((Kind.ROOM, lit.room), *lit.facts)
                after = lit
        self.record(after)
        return after

    def _record_move(self, after: Spot, move: Move) -> None:
        if move.points:
            self._claim(move.points, after.length, after)
            if move.fact[:1] in ((Kind.STOWED,), (Kind.DROPPED,)):
                self.lesson.depots[after.room] = None
        known = self.lore.exits.get(move.room, {}).get(move.command, move.room)
        if move.command and move.room != after.room != known:
            self.lesson.exits.setdefault(move.room, {})[move.command] = after.room

    def record(self, after: Spot) -> None:
        """Learn from the move that led here, and claim the records that it sets."""
        move, length = after.move, after.length
        if move is None or length > LONGEST_LINE:
            return
        if after.over:
            self._claim((Kind.ENDING, after.score, after.won), length, after)
            return
        self._record_move(after, move)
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
        if arrived and not after.dark:
            records = self.lore.records
            for thing in after.held:
                if (fact := (Kind.BROUGHT, room, thing)) not in records:
                    self._claim(fact, 0, after)

    def note_trick(self, after: Spot, anchor: int) -> None:
        move = after.move
        fact = move and move.command and (move.points or move.fact)
        if move and fact and fact not in self.lore.tricks.get(anchor, ()):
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
                state = State(packed, tuple(reversed(moves)), spot.score, spot.room, spot.won)
                finds[id(spot)] = Find(state, first.length, {})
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
        if self._onward and fact[0] not in (Kind.ONWARD, Kind.BROUGHT, Kind.STOWED):
            self._claim((Kind.ONWARD, *fact), spot.length, spot)


def is_dark(printed: bytes) -> bool:
    start = printed[:160].lower()
    return (b"dark" in start or b"pitch" in start) and DARKNESS.search(start) is not None
