"""Exploring from a state: sweeping it, then roaming with the commands that are known to matter."""

from kibitz.games.adventure.scout.errands import Errands
from kibitz.games.adventure.scout.jobs import Explore
from kibitz.games.adventure.scout.lore import Fact, Kind, Move, Trick
from kibitz.games.adventure.scout.sweep import RARE, Sweep
from kibitz.games.adventure.scout.walker import Spot, Walker

LEGS = 8
"""How many rooms one outing stops in."""
APPEAL = {
    Kind.POINTS: 1.0,
    Kind.HELD: 0.6,
    Kind.APPEARED: 0.6,
    Kind.STOWED: 0.02,
    Kind.DROPPED: 0.01,
    Kind.ASKED: 0.05,
}
"""The chance of trying a trick, by what it brings about."""
USUAL_APPEAL = 0.3
HINTS_PER_STOP = 6
MOST_REPEATS = 6


class Wander:
    def __init__(self, walker: Walker, job: Explore) -> None:
        self.swept = 0
        self._walker = walker
        self._job = job
        self._errands = Errands(walker)
        self._random = walker.random
        self._rooms = list(walker.lore.exits)

    def run(self, start: Spot) -> None:
        """Until the steps run out."""
        while True:
            spot = start
            for _ in range(LEGS):
                spot = self._sweep(spot)
                spot = self._move_on(self._potter(spot))

    def _sweep(self, spot: Spot) -> Spot:
        """It goes straight on from anything that no line has seen before."""
        stepper = self._walker.outpost.stepper
        left = stepper.left
        try:
            while True:
                sweep = Sweep(self._walker, spot)
                sweep.run(self._job.thoroughness, self._job.ideas)
                if not (novel := [s for s in sweep.found if s.novel and not s.over]):
                    return spot
                spot = self._random.choice(novel)
        finally:
            self.swept += left - stepper.left

    def _potter(self, spot: Spot) -> Spot:
        """Do some of what has worked here, and try again some of what nearly did."""
        walker, lore, chance = self._walker, self._walker.lore, self._random.random
        at_hand = walker.outpost.world.within(spot.position.memory, spot.room)
        tricks: list[tuple[Fact, Trick]] = []
        hints: list[Trick] = []
        for anchor in (spot.room, *at_hand):
            # What is carried would otherwise be fiddled with in every room.
            damping = 0.25 if anchor in spot.held else 1
            for fact, trick in lore.tricks.get(anchor, {}).items():
                if chance() < APPEAL.get(fact[0], USUAL_APPEAL) * damping or fact[0] == Kind.POINTS:
                    tricks.append((fact, trick))
            if chance() < damping:
                known = lore.hints.get(anchor, {})
                hints += [hint for r, hint in known.items() if lore.replies.get(r, 0) <= RARE]
        self._random.shuffle(hints)
        tricks += [((), hint) for hint in hints[:HINTS_PER_STOP]]
        self._random.shuffle(tricks)
        room = spot.room
        for fact, trick in tricks:
            if spot.room == room and all(thing in at_hand for thing in trick.things):
                spot = self._perform(spot, fact, trick) or spot
        return spot

    def _perform(self, spot: Spot, fact: Fact, trick: Trick) -> Spot | None:
        walker, start, replies = self._walker, spot, set()
        kind = fact[0] if fact else None
        if kind == Kind.HELD and fact[1] in spot.held:
            return None
        for _ in range(MOST_REPEATS):
            after = walker.play(spot, *trick)
            if after is None or after.move is None or after.score < start.score:
                return None
            if after.over:
                walker.keep(after)
                return None
            if (
                kind == Kind.VARIABLE
                and after.position.memory[fact[1] : fact[1] + 2]
                != (spot.position.memory[fact[1] : fact[1] + 2])
            ):
                after.facts += ((Kind.VARIABLE, fact[1], after.position.memory[fact[1] + 1]),)
                after.move = after.move._replace(fact=after.facts[0])
            if after.facts or after.score > spot.score:
                walker.keep(after)
                if after.novel and after.room == spot.room:
                    walker.note_trick(after, spot.room)
                return after
            if kind == Kind.HELD:
                move = Move(trick.command, spot.room, spot.room, trick.things, fact)
                return self._errands.make_room(spot, move) if self._random.random() < 0.5 else None
            # A fight, or digging, answers differently each time until it is done.
            if (reply := walker.outpost.reply(walker.printed)) in replies or (
                walker.lore.replies.get(reply, 0) > RARE
            ):
                return None
            replies.add(reply)
            spot = after
        return None

    def _move_on(self, spot: Spot) -> Spot:
        walker, chance = self._walker, self._random.random()
        if chance < 0.06:
            for _ in range(self._random.randint(1, 5)):
                if (after := walker.play(spot, "wait")) is None or walker.keep(after).over:
                    break
                spot = after
            return spot
        if chance < 0.3 and self._rooms:
            return self._errands.go(spot, self._random.choice(self._rooms))
        ways = list(walker.lore.exits.get(spot.room, ()))
        if chance > 0.7 or not ways:
            ways = list(walker.outpost.phrasebook.ways)
        self._random.shuffle(ways)
        for way in ways:
            after = walker.play(spot, way)
            if after and after.room != spot.room and not walker.keep(after).over:
                return after
        return spot
