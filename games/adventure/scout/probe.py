"""Finding which commands do something at one moment."""

from collections.abc import Iterator
from contextlib import suppress

from kibitz.core.plaintext import one_line
from kibitz.games.adventure.interpreter import SHORT_LINE
from kibitz.games.adventure.scout.findings import Effect, Probe
from kibitz.games.adventure.scout.jobs import Try
from kibitz.games.adventure.scout.knowledge import Kind
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.rollout import Rollout
from kibitz.games.adventure.scout.stepper import OutOfSteps, position_of
from kibitz.games.adventure.scout.surroundings import Surroundings


def probe(rollout: Rollout, job: Try) -> None:
    """The scout fills in the steps, for a probe may take several jobs."""
    simulator = rollout.simulator
    moment = simulator.snapshots.unpack(job.snapshot)
    if moment.observation.done:
        rollout.report.probe = Probe((), frozenset(job.commands), 0)
        return
    node = rollout.node(position_of(moment.state), moment.observation.score, 0)
    limit = max(simulator.interpreter.machine.line_limit(moment.state), SHORT_LINE)
    # Most commands leave the world as another has, so the verdict on that one will do.
    verdicts = {0 if simulator.asks_score else node.score: False}
    effects: dict[object, tuple[tuple[bool, int, int], Effect]] = {}
    idle = []
    with suppress(OutOfSteps):
        baseline = rollout.play(node, "look")
        description = rollout.printed
        anyway = baseline.facts if baseline and baseline.room == node.room else ()

        def judge(command: str) -> bool:
            if (after := rollout.outcome(node, command, ())) is None:
                return False
            facts = tuple(fact for fact in after.facts if fact not in anyway)
            if not (facts or after.over or after.score != node.score):
                return False
            if (key := (facts, after.score, after.over)) not in effects:
                effects[key] = _rated(rollout, node, after, command)
            return True

        for index, command in enumerate(_candidates(rollout, node, job, description)):
            useful = False
            if len(command) <= limit:
                rollout.printed = printed = engine.step(node.position, command)
                if b"**" in printed:
                    useful = judge(command)
                elif (outcome := engine.digest(node.position)) in verdicts:
                    useful = verdicts[outcome]
                else:
                    useful = verdicts[outcome] = judge(command)
            if not useful and index < len(job.commands):
                idle.append(command)
    ranked = sorted(effects.values(), key=lambda rated: rated[0])
    rollout.report.probe = Probe(tuple(effect for _, effect in ranked), frozenset(idle), 0)


def _rated(
    rollout: Rollout, node: Node, after: Node, command: str
) -> tuple[tuple[bool, int, int], Effect]:
    points, place = after.score - node.score, None
    text = rollout.printed.decode("latin-1")
    fatal = after.over and not after.won
    if after.room != node.room and not after.over:
        place = _place(rollout, after, text)
    kind = min((fact[0] for fact in after.facts), default=Kind.ROOM)
    return (fatal, -points, kind), Effect(command, points, place, fatal)


def _place(rollout: Rollout, after: Node, text: str) -> str:
    """The room's name if the story has just said it, for a dark room keeps its name to itself."""
    name = one_line(rollout.simulator.objects.name(after.position, after.room))
    if name and name.lower() in text.lower():
        return name
    heading = one_line(text.strip().partition("\n")[0])
    return heading if 0 < len(heading) < SHORT_LINE and heading[-1] not in ".!?>" else "somewhere"


def _candidates(rollout: Rollout, node: Node, job: Try, description: bytes) -> Iterator[str]:
    yield from job.commands
    tried = set(job.commands)
    for command in _own(rollout, node, description):
        if command not in tried:
            tried.add(command)
            yield command


def _own(rollout: Rollout, node: Node, description: bytes) -> Iterator[str]:
    grammar, known = rollout.grammar, rollout.known
    if node.prompt != rollout.simulator.prompt:
        yield from grammar.answers
    yield from grammar.ways
    around = Surroundings(rollout, node)
    around.read(description)
    things = [thing for thing in around.things() if around.is_present(thing.name)]
    numbers = [thing.number for thing in things]
    for pattern in grammar.with_one:
        yield from (pattern.format(a=thing.name) for thing in things)
    for anchor in (node.room, *numbers):
        for attempt in known.successes.get(anchor, {}).values():
            if all(number in numbers for number in attempt.things):
                yield attempt.command
    yield from grammar.alone
    pairs = [(a.name, b.name) for a in things if a.held for b in things if b is not a]
    for pattern in grammar.with_two:
        yield from (pattern.format(a=a, b=b) for a, b in pairs)
    yield from grammar.bare_verbs
    for pattern in grammar.with_one_rarely:
        yield from (pattern.format(a=thing.name) for thing in things)
