"""Exploring from a state: sweeping it, then roaming with the commands that are known to matter."""

from itertools import islice

from kibitz.games.adventure.scout.jobs import ONWARD, Explore, Suggest
from kibitz.games.adventure.scout.knowledge import Kind
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.navigation import go
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.retry import retry_commands
from kibitz.games.adventure.scout.rollout import Rollout
from kibitz.games.adventure.scout.stepper import steps_left
from kibitz.games.adventure.scout.sweep import Sweep, sweep_key

ROOMS_PER_TRIP = 8
NEAREST = 4


def suggest(rollout: Rollout, job: Suggest) -> None:
    """Any idea may begin a chain, so each is followed by all those after it."""
    start = rollout.resume(job.start)
    for first in range(len(job.ideas)):
        node = start
        for idea in job.ideas[first:]:
            if (after := rollout.play(node, idea)) and not rollout.keep(after).over:
                if after.room == node.room:
                    rollout.note_success(after, node.room)
                node = after


class Explorer:
    def __init__(self, rollout: Rollout, job: Explore) -> None:
        self._rollout = rollout
        self._job = job
        self._random = rollout.random
        self._unreached: set[int] = set()
        self._treasure_chance = self._random.choice((0, 0, 0.2, 0.8))
        self._rooms = list(rollout.known.exits)

    def run(self) -> None:
        """Until the steps run out."""
        rollout = self._rollout
        start = rollout.resume(self._job.start)
        if self._job.scope == ONWARD:
            # Rooms that the archive already has may be new to the caller.
            rooms = engine.distances(rollout.known.exits, start.room)
            unseen = (room for room in rooms if room not in self._job.seen)
            for room in islice(unseen, NEAREST):
                if (Kind.ONWARD, Kind.ROOM, room) not in rollout.known.records:
                    go(rollout, start, room)
        start.novel = True
        while True:
            node = self._sweep(start)
            for _ in range(ROOMS_PER_TRIP):
                node = self._move_on(self._sweep(retry_commands(rollout, node)))

    def _sweep(self, node: Node) -> Node:
        """It goes straight on from anything that no line has seen before."""
        left = steps_left()
        try:
            while self._is_due(node):
                sweep = Sweep(self._rollout, node)
                sweep.run(self._job.thoroughness, self._job.ideas)
                if not (novel := [s for s in sweep.found if s.novel and not s.over]):
                    return node
                node = self._random.choice(novel)
            return node
        finally:
            self._rollout.report.swept += left - steps_left()

    def _is_due(self, node: Node) -> bool:
        rollout, job = self._rollout, self._job
        key = sweep_key(rollout, node)
        if key in rollout.learned.next_sweep:
            return node.novel
        fresh = node.novel or job.ideas or node.prompt != rollout.simulator.prompt
        return bool(fresh) or rollout.known.next_sweep.get(key, 0) <= job.thoroughness

    def _destination(self, node: Node, roll: float) -> int | None:
        rollout, known, memory = self._rollout, self._rollout.known, node.position
        deposits, treasures = known.deposit_rooms, known.treasures
        if deposits and self._random.random() < self._treasure_chance:
            # Where things that win points can be put for more, gather them and bring them.
            places = (engine.room_of(memory, treasure) for treasure in treasures)
            rooms = [r for r in places if r in known.exits and r not in deposits and r != node.room]
            rooms += list(deposits) * 2 * sum(thing in treasures for thing in node.held)
            if rooms := [room for room in rooms if room not in self._unreached]:
                return self._random.choice(rooms)
        if roll < 0.15:
            return self._random.choice(self._rooms) if self._rooms else None
        if roll < 0.3:
            # Something to fetch: the less it has been carried about, the likelier.
            if not (
                loose := [n for n in known.portable if n in known.names and n not in node.held]
            ):
                return None
            thing = min(self._random.choices(loose, k=3), key=lambda n: known.outings.get(n, 0))
            return engine.room_of(memory, thing)
        if roll < 0.38:
            return self._random.choice(list(deposits)) if deposits else None
        held, tried_in = known.names.keys() & node.held, known.tried_in
        for room in engine.distances(known.exits, node.room) if held else ():
            if untried := held.difference(tried_in.get(room, ())):
                untried.difference_update(rollout.learned.tried_in.get(room, ()))
                if untried and room not in self._unreached and self._random.random() < 0.7:
                    return room
        return None

    def _move_on(self, node: Node) -> Node:
        rollout, roll = self._rollout, self._random.random()
        if roll < 0.06:
            for _ in range(self._random.randint(1, 5)):
                if (after := rollout.play(node, "wait")) is None or rollout.keep(after).over:
                    break
                node = after
            return node
        if roll < 0.7 and (room := self._destination(node, roll)) is not None:
            there = go(rollout, node, room)
            if there.room != room:
                self._unreached.add(room)
            if there is not node and (node.dark or not there.dark):
                return there
        ways = list(rollout.known.exits.get(node.room, ()))
        if roll > 0.88 or not ways:
            ways = list(rollout.grammar.ways)
        self._random.shuffle(ways)
        for way in ways:
            after = rollout.play(node, way)
            if after and after.room != node.room:
                after = rollout.keep(after)
                if not after.over and (node.dark or not after.dark or roll > 0.95):
                    return after
        return node
