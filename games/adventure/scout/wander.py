"""Exploring from a state: sweeping it, then roaming with the commands that are known to matter."""

from itertools import islice

from kibitz.games.adventure.scout.errands import Errands
from kibitz.games.adventure.scout.hidden import look_deeper, watch
from kibitz.games.adventure.scout.jobs import Explore
from kibitz.games.adventure.scout.lore import RARE, STOCK, Fact, Kind, Move, Trick
from kibitz.games.adventure.scout.spot import Spot
from kibitz.games.adventure.scout.sweep import Sweep, setting
from kibitz.games.adventure.scout.walker import Walker

LEGS = 8
"""How many rooms one outing stops in."""
APPEAL = {
    Kind.POINTS: 1.0,
    Kind.HELD: 0.6,
    Kind.VARIABLE: 0.3,
    Kind.STOWED: 0.02,
    Kind.DROPPED: 0.01,
    Kind.ASKED: 0.05,
    Kind.GONE: 0.15,
}
"""The chance of trying a trick, by what it brings about."""
USUAL_APPEAL = 0.6
NEAREST = 4
HINTS_PER_STOP = 6
MOST_REPEATS = 10


class Wander:
    def __init__(self, walker: Walker, job: Explore) -> None:
        self.swept = 0
        self._walker = walker
        self._job = job
        self._errands = Errands(walker)
        self._random = walker.random
        self._unreached: set[int] = set()
        self._rooms = list(walker.lore.exits)

    def run(self, start: Spot) -> None:
        """Until the steps run out."""
        if self._job.onward:
            # Rooms that are old news to the archive may be new to the caller.
            walker, seen = self._walker, {move.room for move in self._job.start.line}
            unseen = (room for room in self._errands.outwards(start.room) if room not in seen)
            for room in islice(unseen, NEAREST):
                if (Kind.ONWARD, Kind.ROOM, room) not in walker.lore.records:
                    self._errands.go(start, room)
        while True:
            spot = self._sweep(start)
            for _ in range(LEGS):
                spot = self._move_on(self._sweep(self._potter(spot)))

    def _sweep(self, spot: Spot) -> Spot:
        """It goes straight on from anything that no line has seen before."""
        stepper = self._walker.outpost.stepper
        left = stepper.left
        try:
            while self._is_due(spot):
                sweep = Sweep(self._walker, spot)
                sweep.run(self._job.thoroughness, self._job.ideas)
                if not (novel := [s for s in sweep.found if s.novel and not s.over]):
                    return spot
                spot = self._random.choice(novel)
            return spot
        finally:
            self.swept += left - stepper.left

    def _is_due(self, spot: Spot) -> bool:
        walker, job = self._walker, self._job
        key = setting(walker, spot)
        if key in walker.lesson.rests:
            return False
        fresh = spot.novel or job.ideas or spot.position.registers[0] != walker.outpost.prompt
        return bool(fresh) or walker.lore.rests.get(key, 0) <= job.thoroughness

    def _potter(self, spot: Spot) -> Spot:
        """Do some of what has worked here, and try again some of what nearly did."""
        walker, lore, chance = self._walker, self._walker.lore, self._random.random
        at_hand = walker.outpost.world.within(spot.position.memory, spot.room)
        tricks: list[tuple[Fact, Trick]] = []
        hints: list[Trick] = []
        depots: dict[Trick, None] = {}
        for anchor in (spot.room, *at_hand):
            # What is carried would otherwise be fiddled with in every room.
            damping = 0.25 if anchor in spot.held else 1
            for fact, trick in lore.tricks.get(anchor, {}).items():
                if fact[0] == Kind.POINTS:
                    tricks.append((fact, trick))
                    depots.update(self._likewise(spot, fact, trick))
                elif chance() < APPEAL.get(fact[0], USUAL_APPEAL) * damping and (
                    self._is_forward(fact) or chance() < 0.1
                ):
                    tricks.append((fact, trick))
            if chance() < damping:
                known = lore.hints.get(anchor, {})
                hints += [hint for r, hint in known.items() if lore.replies.get(r, 0) <= RARE]
        self._random.shuffle(hints)
        tricks += [((), hint) for hint in hints[:HINTS_PER_STOP]]
        self._random.shuffle(tricks)
        # What wins points often needs something opened first.
        tricks.sort(key=lambda pair: pair[0][:1] == (Kind.POINTS,))
        tricks += [((Kind.POINTS,), trick) for trick in depots]
        room = spot.room
        for fact, trick in tricks:
            if spot.room == room and all(thing in at_hand for thing in trick.things):
                spot = self._perform(spot, fact, trick) or spot
        return spot

    def _is_forward(self, fact: Fact) -> bool:
        """Not a mere undoing, such as shutting what began shut."""
        outpost = self._walker.outpost
        if fact[0] == Kind.ALTERED:
            return outpost.world.attributes(outpost.first_table, fact[1]) & fact[2] != fact[3]
        return fact[0] != Kind.VARIABLE or not outpost.lore.is_noise(fact[1])

    def _is_setback(self, spot: Spot, after: Spot) -> bool:
        """Something is lost or undone, to no new end."""
        if after.novel or after.score > spot.score:
            return False
        lost = len(after.held) < len(spot.held) or (after.dark and not spot.dark)
        return lost or not self._is_forward(after.facts[0])

    def _likewise(self, spot: Spot, fact: Fact, trick: Trick) -> dict[Trick, None]:
        """Where putting one thing has won points, putting others may."""
        names = self._walker.lore.names
        if fact[2:3] != (Kind.STOWED,) or len(trick.things) != 2 or trick.things[0] not in names:
            return {}
        name, place = names[trick.things[0]], trick.things[1]
        return {
            Trick(trick.command.replace(name, names[thing], 1), (thing, place)): None
            for thing in spot.held
            if thing in names
        }

    def _perform(self, spot: Spot, fact: Fact, trick: Trick) -> Spot | None:
        walker, kind = self._walker, fact[0] if fact else None
        if kind == Kind.HELD and fact[1] in spot.held:
            return None
        if kind == Kind.ALTERED and walker.is_true(spot, fact):
            return None
        repeats = (
            MOST_REPEATS if trick.command.startswith(walker.outpost.phrasebook.repeated) else 1
        )
        spot, last_reply, reached = walker.prepare(spot, trick.command), None, None
        for _ in range(repeats):
            after = walker.play(spot, *trick)
            if after is None or after.move is None or after.score < spot.score:
                break
            if after.over:
                walker.keep(after)
                break
            if kind == Kind.POINTS and after.score == spot.score and repeats == 1:
                # The points are won already, but the thing may be of use.
                return walker.keep(after) if after.move.fact[:1] == (Kind.HELD,) else None
            reply = walker.outpost.reply(walker.printed)
            if kind == Kind.VARIABLE and not after.facts:
                watch(walker, after, fact[1])
            elif not after.facts and reply not in walker.lore.replies:
                walker.lesson.replies[reply] = 1
                look_deeper(walker, after, walker.play(spot, "look"), spot.room)
            if after.facts or after.score > spot.score:
                reached = walker.keep(after)
                if repeats == 1 and self._is_setback(spot, after) and self._random.random() < 0.9:
                    return None
                if after.novel and after.room == spot.room:
                    walker.note_trick(after, spot.room)
                if after.room != spot.room or any(f[0] == Kind.GONE for f in after.facts):
                    break
            elif kind == Kind.HELD and self._random.random() < 0.5:
                move = Move(trick.command, spot.room, spot.room, trick.things, fact)
                return self._errands.make_room(spot, move)
            elif reply == last_reply or walker.lore.replies.get(reply, 0) >= STOCK:
                break
            spot, last_reply = after, reply
        return reached

    def _destination(self, spot: Spot, chance: float) -> int | None:
        walker, lore, memory = self._walker, self._walker.lore, spot.position.memory
        if chance < 0.15:
            return self._random.choice(self._rooms) if self._rooms else None
        if chance < 0.3:
            # Something to fetch: the less it has been carried about, the likelier.
            loose = [n for n in lore.names if (Kind.HELD, n) in lore.records and n not in spot.held]
            if not loose:
                return None
            some = self._random.choices(loose, k=3)
            thing = min(
                some, key=lambda n: sum(("held", n, r, 0) in lore.chores for r in self._rooms)
            )
            return walker.outpost.world.room_of(memory, thing)
        if chance < 0.38:
            rewarding = [r for r in self._rooms if r in lore.depots]
            return self._random.choice(rewarding) if rewarding else None
        held = [thing for thing in spot.held if thing in lore.names]
        for room in self._errands.outwards(spot.room):
            if room not in self._unreached and self._random.random() < 0.7:
                for thing in held:
                    chore = ("held", thing, room, 0)
                    if chore not in lore.chores and chore not in walker.lesson.chores:
                        return room
        return None

    def _move_on(self, spot: Spot) -> Spot:
        walker, chance = self._walker, self._random.random()
        if chance < 0.06:
            for _ in range(self._random.randint(1, 5)):
                if (after := walker.play(spot, "wait")) is None or walker.keep(after).over:
                    break
                spot = after
            return spot
        if chance < 0.7 and (room := self._destination(spot, chance)) is not None:
            there = self._errands.go(spot, room)
            if there.room != room:
                self._unreached.add(room)
            if there is not spot and (spot.dark or not there.dark):
                return there
        ways = list(walker.lore.exits.get(spot.room, ()))
        if chance > 0.88 or not ways:
            ways = list(walker.outpost.phrasebook.ways)
        self._random.shuffle(ways)
        for way in ways:
            after = walker.play(spot, way)
            if after and after.room != spot.room:
                after = walker.keep(after)
                if not after.over and (spot.dark or not after.dark or chance > 0.95):
                    return after
        return spot
