"""Finding which commands do something at one moment."""

from collections.abc import Iterator
from contextlib import suppress

from kibitz.core.plaintext import one_line
from kibitz.games.adventure.interpreter import SHORT_LINE
from kibitz.games.adventure.scout.findings import Effect, Probe
from kibitz.games.adventure.scout.jobs import Try
from kibitz.games.adventure.scout.lore import Kind
from kibitz.games.adventure.scout.spot import Spot
from kibitz.games.adventure.scout.stepper import Spent, position_of
from kibitz.games.adventure.scout.things import Surroundings
from kibitz.games.adventure.scout.walker import Walker


def probe(walker: Walker, job: Try) -> Probe:
    outpost, stepper, world = walker.outpost, walker.stepper, walker.world
    moment = outpost.snapshots.unpack(job.snapshot)
    if moment.observation.done:
        return Probe((), frozenset(job.commands), 0)
    spot = walker.spot(position_of(moment.state), moment.observation.score, 0)
    limit = max(outpost.interpreter.machine.line_limit(moment.state), SHORT_LINE)
    table = stepper.memory[world.table]
    # Most commands leave the world as another has, so the verdict on that one will do.
    verdicts = {(spot.position.memory[world.table], spot.score): False}
    effects: dict[object, tuple[tuple[bool, int, int], Effect]] = {}
    idle = []
    with suppress(Spent):
        baseline = walker.play(spot, "look")
        description = walker.printed
        anyway = baseline.facts if baseline and baseline.room == spot.room else ()

        def judge(command: str) -> bool:
            if (after := walker.outcome(spot, command, ())) is None:
                return False
            facts = tuple(fact for fact in after.facts if fact not in anyway)
            if not (facts or after.over or after.score != spot.score):
                return False
            if (key := (facts, after.score, after.over)) not in effects:
                effects[key] = _rated(walker, spot, after, command)
            return True

        for index, command in enumerate(_candidates(walker, spot, job, description)):
            useful = False
            if len(command) <= limit:
                walker.printed = printed = stepper.step(spot.position, command)
                if stepper.stop or b"**" in printed or stepper.reads_elsewhere(spot.position):
                    useful = judge(command)
                elif (outcome := (bytes(table), outpost.score())) in verdicts:
                    useful = verdicts[outcome]
                else:
                    useful = verdicts[outcome] = judge(command)
            if not useful and index < len(job.commands):
                idle.append(command)
    ranked = sorted(effects.values(), key=lambda rated: rated[0])
    return Probe(tuple(effect for _, effect in ranked), frozenset(idle), job.steps - stepper.left)


def _rated(
    walker: Walker, spot: Spot, after: Spot, command: str
) -> tuple[tuple[bool, int, int], Effect]:
    points, place = after.score - spot.score, None
    text = walker.printed.decode("latin-1")
    fatal = after.over and not after.won
    if after.room != spot.room and not after.over:
        place = _place(walker, after, text)
    kind = min((fact[0] for fact in after.facts), default=Kind.ROOM)
    return (fatal, -points, kind), Effect(command, points, place, fatal)


def _place(walker: Walker, after: Spot, text: str) -> str:
    """The room's name if the story has just said it, for a dark room keeps its name to itself."""
    name = one_line(walker.world.objects.name(after.position.memory, after.room))
    if name and name.lower() in text.lower():
        return name
    heading = one_line(text.strip().partition("\n")[0])
    return heading if 0 < len(heading) < SHORT_LINE and heading[-1] not in ".!?>" else "somewhere"


def _candidates(walker: Walker, spot: Spot, job: Try, description: bytes) -> Iterator[str]:
    yield from job.commands
    tried = set(job.commands)
    for command in _own(walker, spot, description):
        if command not in tried:
            tried.add(command)
            yield command


def _own(walker: Walker, spot: Spot, description: bytes) -> Iterator[str]:
    book, lore = walker.phrasebook, walker.lore
    if spot.position.registers[0] != walker.outpost.prompt:
        yield from book.answers
    yield from book.ways
    around = Surroundings(walker, spot)
    around.read(description)
    things = [thing for thing in around.things() if around.is_present(thing.name)]
    numbers = [thing.number for thing in things]
    for pattern in book.with_one:
        yield from (pattern.format(a=thing.name) for thing in things)
    for anchor in (spot.room, *numbers):
        for trick in lore.tricks.get(anchor, {}).values():
            if all(number in numbers for number in trick.things):
                yield trick.command
    yield from book.alone
    pairs = [(a.name, b.name) for a in things if a.held for b in things if b is not a]
    for pattern in book.with_two:
        yield from (pattern.format(a=a, b=b) for a, b in pairs)
    yield from book.bare_verbs
    for pattern in book.with_one_rarely:
        yield from (pattern.format(a=thing.name) for thing in things)
