"""Trying many commands at one spot, in batches called chores, the cheapest and least done first."""

import zlib
from collections.abc import Iterator, Sequence
from operator import itemgetter

from kibitz.games.adventure.scout.lore import Chore, Kind, Trick
from kibitz.games.adventure.scout.things import Surroundings, Thing
from kibitz.games.adventure.scout.walker import Spot, Walker

RARE = 3
"""A reply that more commands than this have had is a stock reply."""
REPEAT_COST = 5
"""How much dearer a chore is each time that it has been done."""
BATCH = 40
Task = tuple[float, Chore, Sequence[str], tuple[Thing, ...]]


class Sweep:
    def __init__(self, walker: Walker, spot: Spot) -> None:
        self.found: list[Spot] = []
        """Where the commands that did something led."""
        self._walker = walker
        self._spot = spot
        self._around = Surroundings(walker, spot)
        self._idle = walker.play(spot, "look")
        self._description = walker.printed
        self._table = table = walker.outpost.stepper.memory[walker.outpost.world.table]
        self._quiet = {bytes(table), spot.position.memory[walker.outpost.world.table]}
        """Object tables that mean that nothing has happened."""

    def run(self, thoroughness: float, ideas: Sequence[str] = ()) -> None:
        walker, spot, book = self._walker, self._spot, self._walker.outpost.phrasebook
        if spot.position.registers[0] != walker.outpost.prompt:
            for answer in (*book.answers, ""):
                self.attempt(answer)
            if self._idle and self._idle.position.registers[0] == spot.position.registers[0]:
                return
        view = zlib.crc32(self._description.lstrip()[:60].translate(None, b"0123456789"))
        fixtures = walker.outpost.world.children(spot.position.memory, spot.room)
        looks = self._looks(spot.room) + sum(
            self._looks(n) for n in fixtures if (Kind.HELD, n) not in walker.lore.records
        )
        if self._cost(chore := ("ways", spot.room, view, looks), 1) <= thoroughness:
            self._do(chore, (*book.ways, *book.alone), ())
            self._around.read(self._description)
        things = self._around.things()
        self._try_ideas(ideas, things)
        tasks = self._tasks(things, view, thoroughness)
        for _, chore, patterns, named in sorted(tasks, key=itemgetter(0)):
            if all(self._around.is_present(thing.name) for thing in named):
                self._do(chore, patterns, named)

    def attempt(self, command: str, named: tuple[Thing, ...] = (), first: bool = False) -> None:
        """`first` says that the command is new here, so that its reply is to be counted."""
        walker, spot = self._walker, self._spot
        outpost, lore = walker.outpost, walker.lore
        if command in lore.banned:
            return
        walker.printed = printed = outpost.stepper.step(spot.position, command)
        reply = outpost.reply(printed)
        count = lore.replies.get(reply, 0)
        if count <= RARE:
            count += (mine := walker.lesson.replies.get(reply, 0))
            if first and count <= RARE:
                walker.lesson.replies[reply] = mine + 1
        if count > RARE and bytes(self._table) in self._quiet and outpost.score() == spot.score:
            return
        table = bytes(self._table)
        numbers = tuple(thing.number for thing in named if thing.number)
        if (after := walker.outcome(spot, command, numbers)) is None or after.move is None:
            return
        if self._idle and after.facts and after.room == self._idle.room == spot.room:
            after.facts = tuple(fact for fact in after.facts if fact not in self._idle.facts)
            after.move = after.move._replace(fact=after.facts[0] if after.facts else ())
        if not after.facts and not after.over and after.score == spot.score:
            self._quiet.add(table)
        if count <= RARE and not after.over:
            walker.look_deeper(after, self._idle, named[-1].name if named else spot.room)
        anchor = numbers[-1] if named and len(numbers) == len(named) else spot.room
        if after.facts or after.over or after.score != spot.score:
            self.found.append(walker.keep(after))
            if not after.over and after.room == spot.room:
                walker.note_trick(after, anchor)
        elif count < RARE and not command.startswith(("examine", "read", "look")):
            walker.lesson.hints.setdefault(anchor, {}).setdefault(reply, Trick(command, numbers))

    def _do(self, chore: Chore, patterns: Sequence[str], named: tuple[Thing, ...]) -> None:
        walker = self._walker
        first = chore not in walker.lore.chores
        a, b = (named[0].name, named[-1].name) if named else ("", "")
        for pattern in patterns:
            self.attempt(pattern.replace("{a}", a).replace("{b}", b), named, first)
        walker.lesson.chores[chore] = 1

    def _try_ideas(self, ideas: Sequence[str], things: list[Thing]) -> None:
        book = self._walker.outpost.phrasebook
        for idea in ideas:
            words = {book.stem(word) for word in idea.split()[1:] if book.names(word)}
            named = tuple(t for t in things if book.stem(t.name.split()[-1]) in words)
            if named or not words:
                self.attempt(idea, named)

    def _tasks(self, things: list[Thing], view: int, limit: float) -> Iterator[Task]:
        book, room = self._walker.outpost.phrasebook, self._spot.room
        keys = [(t.number, self._looks(t.number)) if t.number else (t.name, room) for t in things]

        def offer(
            base: float, chore: Chore, patterns: Sequence[str], *named: Thing
        ) -> Iterator[Task]:
            for start in range(0, len(patterns), BATCH):
                if (cost := self._cost((*chore, start), base)) <= limit:
                    yield cost, (*chore, start), patterns[start : start + BATCH], named

        yield from offer(3, ("verbs", room, view), book.verbs)
        for thing, key in zip(things, keys, strict=True):
            yield from offer(1, ("one", *key, thing.held), book.with_one, thing)
            rarely = 3 if thing.number else 4
            yield from offer(
                rarely, ("rare", key[0], thing.held or room), book.with_one_rarely, thing
            )
            if not thing.held:
                continue
            if limit >= 3:
                yield from offer(3, ("held", key[0], room), book.with_held, thing)
            if limit >= 40:
                yield from offer(40, ("anywhere", key[0], room), book.with_one_rarely, thing)
            for other, other_key in zip(things, keys, strict=True):
                base = 4 if other.held or not other.number else 2
                if other is not thing and base <= limit:
                    yield from offer(base, ("two", key[0], *other_key), book.with_two, thing, other)
                    if 10 * base <= limit:
                        chore = ("odd", key[0], other_key[0])
                        yield from offer(10 * base, chore, book.with_two_rarely, thing, other)

    def _cost(self, chore: Chore, base: float) -> float:
        if chore in self._walker.lesson.chores:
            return float("inf")
        done = self._walker.lore.chores.get(chore, 0)
        return base * (1 + REPEAT_COST * done * done)

    def _looks(self, number: int) -> int:
        return self._walker.outpost.world.attributes(self._spot.table, number) if number > 0 else 0
