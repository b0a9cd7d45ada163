"""Trying many commands at one spot, in batches called chores, the cheapest and least done first."""

import re
import zlib
from collections.abc import Sequence

from kibitz.games.adventure.scout.chores import cost, due
from kibitz.games.adventure.scout.hidden import look_deeper, note_noise
from kibitz.games.adventure.scout.lore import RARE, STOCK, Chore, Kind, Trick
from kibitz.games.adventure.scout.spot import Spot, is_dark
from kibitz.games.adventure.scout.things import Surroundings, Thing
from kibitz.games.adventure.scout.walker import Walker

COMPLAINT = re.compile(
    rb"underst(?:oo|an)d|recogni[sz]e|can'?t see|don't see|too many nouns|noun missing|no verb"
    rb"|don't know|missing|\?",
    re.IGNORECASE,
)
VERBS_AT_ONCE = 6
STAND_IN = "me"
"""The one noun that is always at hand."""


def setting(walker: Walker, spot: Spot) -> Chore:
    """The room, the things at hand and their attributes."""
    world = walker.world
    numbers = sorted(world.within(spot.position.memory, spot.room))
    looks = [(n, n in spot.held, world.attributes(spot.table, n)) for n in numbers]
    casting = spot.score if walker.lore.spells else 0
    return (hash((spot.room, spot.dark, casting, *looks)),)


class Sweep:
    def __init__(self, walker: Walker, spot: Spot) -> None:
        self.found: list[Spot] = []
        """Where the commands that did something led."""
        self._walker = walker
        self._spot = spot
        self._around = Surroundings(walker, spot)
        self._idle = walker.play(spot, "look")
        self._description = walker.printed
        spot.dark = is_dark(walker.printed)
        if self._idle and self._idle.room == spot.room and not self._idle.over:
            walker.lesson.ambient.update(dict.fromkeys(self._idle.facts))
        self._table = table = walker.stepper.memory[walker.world.table]
        self._quiet = {bytes(table), spot.position.memory[walker.world.table]}
        """Object tables that mean that nothing has happened."""

    def run(self, thoroughness: float, ideas: Sequence[str] = ()) -> None:
        walker, spot, book = self._walker, self._spot, self._walker.phrasebook
        cornered = False
        if (prompt := spot.position.registers[0]) != walker.outpost.prompt:
            for answer in (*book.answers, ""):
                self.attempt(answer)
            cornered = self._idle is not None and self._idle.position.registers[0] == prompt
        view = zlib.crc32(self._description.lstrip()[:60].translate(None, b"0123456789"))
        attributes = walker.world.attributes
        fixtures = walker.world.children(spot.position.memory, spot.room)
        looks = attributes(spot.table, spot.room) + sum(
            attributes(spot.table, n) for n in fixtures if (Kind.HELD, n) not in walker.lore.records
        )
        if cost(walker, ways := ("ways", spot.room, view, looks), 1) <= thoroughness:
            # First, for the job may run out of steps, and only an unfinished chore is done again.
            if not spot.dark and not cornered:
                self._around.read(self._description)
            self._do(ways, (*book.ways, *book.alone), ())
        elif spot.novel:
            # What has just happened may have opened a way, without changing how the room looks.
            for way in book.ways:
                self.attempt(way)
            if spot.previous and not spot.dark and not cornered:
                self._around.read(self._description)
        spot.novel = False
        things = [] if cornered else self._around.things()
        things = [thing for thing in things if thing.held or not spot.dark]
        self._try_ideas(ideas, things)
        if thoroughness >= 3 and things and not spot.dark:
            self._study_verbs()
        for _, chore, patterns, named in due(walker, spot, things, view, thoroughness):
            if all(self._around.is_present(thing.name) for thing in named):
                self._do(chore, patterns, named)
        self._cast(things, view, thoroughness)
        walker.lesson.rests[setting(walker, spot)] = thoroughness * 1.5

    def attempt(self, command: str, named: tuple[Thing, ...] = (), first: bool = False) -> None:
        """`first` says that the command is new here, so that its reply is to be counted."""
        walker, spot = self._walker, self._spot
        outpost, lore = walker.outpost, walker.lore
        walker.printed = printed = walker.stepper.step(spot.position, command)
        reply = outpost.reply(printed)
        count = lore.replies.get(reply, 0)
        if count < STOCK:
            count += (mine := walker.lesson.replies.get(reply, 0))
            if first and count < STOCK:
                walker.lesson.replies[reply] = mine + 1
        usual = count > 2 * RARE
        if usual and bytes(self._table) in self._quiet and outpost.score() == spot.score:
            if count >= STOCK and first and not walker.stepper.left % 32:
                note_noise(walker, spot, self._idle)
            return
        table = bytes(self._table)
        if b" spell" in printed:
            spells = walker.phrasebook.spells(printed.decode("latin-1"))
            walker.lesson.spells.update(dict.fromkeys(spells))
        numbers = tuple(thing.number for thing in named if thing.number)
        if (after := walker.outcome(spot, command, numbers)) is None:
            return
        if self._idle and after.facts and after.room == self._idle.room == spot.room:
            after.set_facts(tuple(fact for fact in after.facts if fact not in self._idle.facts))
        if not after.facts and not after.over and after.score == spot.score:
            self._quiet.add(table)
        if not usual and not after.over:
            look_deeper(walker, after, self._idle, named[-1].name if named else spot.room)
        anchor = numbers[-1] if named and len(numbers) == len(named) else spot.room
        if after.facts or after.over or after.score != spot.score:
            self.found.append(walker.keep(after))
            if not after.over and after.room == spot.room:
                walker.note_trick(after, anchor)
                if after.novel and after.facts[:1] and after.facts[0][0] != Kind.HELD:
                    self._follow_up(after)
            if not after.over:
                return
        # What is fatal or refused now may work with something else in hand.
        if count < RARE and not command.startswith(("examine", "read", "look")):
            walker.lesson.hints.setdefault(anchor, {}).setdefault(reply, Trick(command, numbers))

    def _study_verbs(self) -> None:
        """Find which patterns the parser takes with a few more of its verbs, if any are left."""
        walker = self._walker
        book, lore, lesson = walker.phrasebook, walker.lore, walker.lesson
        if len(lore.studied) == len(book.verbs) or lesson.studied:
            return
        verbs = [verb for verb in book.verbs if verb not in lore.studied]
        for verb in walker.random.sample(verbs, min(len(verbs), VERBS_AT_ONCE)):
            for pattern in book.patterns_of(verb):
                command = pattern.format(a=STAND_IN, b=STAND_IN)
                printed = walker.stepper.step(self._spot.position, command)
                if not COMPLAINT.search(printed.lstrip().partition(b"\n")[0]):
                    (lesson.with_two if "{b}" in pattern else lesson.with_one)[pattern] = None
            lesson.studied[verb] = None

    def _follow_up(self, spot: Spot) -> None:
        """Something new may have opened a way. Look now, before the job runs out."""
        walker = self._walker
        for way in walker.phrasebook.ways:
            if (after := walker.play(spot, way)) and after.room != spot.room:
                self.found.append(walker.keep(after))

    def _do(self, chore: Chore, patterns: Sequence[str], named: tuple[Thing, ...]) -> None:
        walker = self._walker
        first = chore not in walker.lore.chores
        a, b = (named[0].name, named[-1].name) if named else ("", "")
        for pattern in patterns:
            self.attempt(pattern.replace("{a}", a).replace("{b}", b), named, first)
        walker.lesson.chores[chore] = 1

    def _cast(self, things: list[Thing], view: int, limit: float) -> None:
        """Try each spell alone and on each thing."""
        walker, spot = self._walker, self._spot
        for spell in walker.lore.spells:
            if (ready := walker.prepare(spot, spell)) is spot:
                continue
            # The reply shows whether the spell could be learned.
            key = ("cast", spell, walker.outpost.reply(walker.printed))
            targets: list[tuple[Chore, tuple[Thing, ...]]] = [((*key, spot.room, view), ())]
            targets += [((*key, t.number or t.name), (t,)) for t in things]
            casts = [(chore, named) for chore, named in targets if cost(walker, chore, 1) <= limit]
            if not casts:
                continue
            sweep = Sweep(walker, ready)
            for chore, named in casts:
                sweep._do(chore, (f"{spell} {{a}}" if named else spell,), named)
            self.found += sweep.found

    def _try_ideas(self, ideas: Sequence[str], things: list[Thing]) -> None:
        book = self._walker.phrasebook
        for idea in ideas:
            words = {book.stem(word) for word in idea.split()[1:] if book.names(word)}
            named = tuple(t for t in things if book.stem(t.name.split()[-1]) in words)
            if named or not words:
                self.attempt(idea, named)
