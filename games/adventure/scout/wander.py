"""Exploring from a state: sweeping it, then roaming with the commands that are known to matter."""

from itertools import islice

from kibitz.games.adventure.scout.errands import go, outwards
from kibitz.games.adventure.scout.jobs import Explore
from kibitz.games.adventure.scout.lore import Kind
from kibitz.games.adventure.scout.potter import retry_commands
from kibitz.games.adventure.scout.spot import Spot
from kibitz.games.adventure.scout.sweep import Sweep, setting
from kibitz.games.adventure.scout.walker import Walker

LEGS = 8
"""How many rooms one outing stops in."""
NEAREST = 4


class Wander:
    def __init__(self, walker: Walker, job: Explore) -> None:
        self.swept = 0
        self._walker = walker
        self._job = job
        self._random = walker.random
        self._unreached: set[int] = set()
        self._greed = self._random.choice((0, 0, 0.2, 0.8))
        self._rooms = list(walker.lore.exits)

    def run(self, start: Spot) -> None:
        """Until the steps run out."""
        if self._job.onward:
            # Rooms that are old news to the archive may be new to the caller.
            walker, seen = self._walker, {move.room for move in self._job.start.line}
            unseen = (room for room, _ in outwards(walker, start.room) if room not in seen)
            for room in islice(unseen, NEAREST):
                if (Kind.ONWARD, Kind.ROOM, room) not in walker.lore.records:
                    go(walker, start, room)
        start.novel = True
        while True:
            spot = self._sweep(start)
            for _ in range(LEGS):
                spot = self._move_on(self._sweep(retry_commands(self._walker, spot)))

    def _sweep(self, spot: Spot) -> Spot:
        """It goes straight on from anything that no line has seen before."""
        stepper = self._walker.stepper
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
            return spot.novel
        fresh = spot.novel or job.ideas or spot.position.registers[0] != walker.outpost.prompt
        return bool(fresh) or walker.lore.rests.get(key, 0) <= job.thoroughness

    def _destination(self, spot: Spot, chance: float) -> int | None:
        walker, lore, memory = self._walker, self._walker.lore, spot.position.memory
        if lore.depots and self._random.random() < self._greed:
            # Where things that win points can be put for more, gather them and bring them.
            places = (walker.world.room_of(memory, prize) for prize in lore.prizes)
            rooms = [
                r for r in places if r in lore.exits and r not in lore.depots and r != spot.room
            ]
            rooms += list(lore.depots) * 2 * sum(thing in lore.prizes for thing in spot.held)
            if rooms := [room for room in rooms if room not in self._unreached]:
                return self._random.choice(rooms)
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
            return walker.world.room_of(memory, thing)
        if chance < 0.38:
            rewarding = [r for r in self._rooms if r in lore.depots]
            return self._random.choice(rewarding) if rewarding else None
        held = [thing for thing in spot.held if thing in lore.names]
        for room, _ in outwards(walker, spot.room):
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
            there = go(walker, spot, room)
            if there.room != room:
                self._unreached.add(room)
            if there is not spot and (spot.dark or not there.dark):
                return there
        ways = list(walker.lore.exits.get(spot.room, ()))
        if chance > 0.88 or not ways:
            ways = list(walker.phrasebook.ways)
        self._random.shuffle(ways)
        for way in ways:
            after = walker.play(spot, way)
            if after and after.room != spot.room:
                after = walker.keep(after)
                if not after.over and (spot.dark or not after.dark or chance > 0.95):
                    return after
        return spot
