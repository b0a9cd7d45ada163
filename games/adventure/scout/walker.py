"""Playing one command on a copy, and reading what came of it."""

import random

from kibitz.games.adventure import endings
from kibitz.games.adventure.moment import READ_KEY
from kibitz.games.adventure.opcodes import Stop
from kibitz.games.adventure.scout.jobs import Job, State
from kibitz.games.adventure.scout.lore import Fact, Kind, Move
from kibitz.games.adventure.scout.outpost import Outpost
from kibitz.games.adventure.scout.recorder import Recorder
from kibitz.games.adventure.scout.spot import Spot, is_dark
from kibitz.games.adventure.scout.stepper import Position

MOST_KEYS = 4
OPCODE = 4
"""Its index among the registers."""


class Walker(Recorder):
    def __init__(self, outpost: Outpost, job: Job) -> None:
        super().__init__(outpost, job)
        self.random = random.Random(job.seed)
        self.printed = b""

    def spot(self, position: Position, score: int, length: int) -> Spot:
        world, memory = self.world, position.memory
        player = world.player(memory)
        table = int.from_bytes(memory[world.table], "little") & world.mask
        held = world.children(memory, player)
        return Spot(position, table, world.room(memory, player), score, held, length)

    def resume(self, state: State) -> Spot:
        return self.spot(self.stepper.unpack(state.position), state.score, len(state.line))

    def play(self, spot: Spot, command: str, things: tuple[int, ...] = ()) -> Spot | None:
        """None if the game would refuse it. Nothing is recorded until `keep`."""
        self.printed = self.stepper.step(spot.position, command)
        return self.outcome(spot, command, things)

    def outcome(self, spot: Spot, command: str, things: tuple[int, ...]) -> Spot | None:
        """The spot that Frotz has just stepped to, past any pauses for a key."""
        stepper = self.stepper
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
            facts, far = self.world.changes(old, new, bits, spot.room, self.world.player(new))
            for fact in far:
                # A door or a window may be in no room, for it is seen from two.
                if fact[0] == Kind.ALTERED and fact in self.lore.records:
                    home = self.world.room_of(new, fact[1])
                    facts += [fact] if home not in self.lore.exits and home != fact[1] else []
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

    def prepare(self, spot: Spot, command: str) -> Spot:
        """If the command casts a spell, learn the spell."""
        if (word := command.partition(" ")[0]) in self.lore.spells:
            for pattern in self.phrasebook.learning:
                after = self.play(spot, pattern.format(a=word))
                spot = after if after and not after.over else spot
        return spot

    def is_true(self, spot: Spot, altered: Fact) -> bool:
        return self.world.attributes(spot.table, altered[1]) & altered[2] == altered[3]

    def light_up(self, spot: Spot) -> Spot:
        """In the dark, try what has given light before, or else everything carried."""
        lore, book = self.lore, self.phrasebook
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
        if after.dark and not after.over and after.move.room != after.room:
            self._record_move(after)
            if (lit := self.light_up(after)) is not after:
                lit.facts = ((Kind.ROOM, lit.room), *lit.facts)
                after = lit
        self.record(after)
        return after
