"""Trying many commands at one node, in batches, the cheapest and least done first."""

import re
import zlib
from collections.abc import Sequence

from kibitz.games.adventure.scout.batches import cost, due
from kibitz.games.adventure.scout.hidden_changes import add_hidden_changes, note_noise
from kibitz.games.adventure.scout.knowledge import RARE, STOCK, Attempt, BatchKey, Kind
from kibitz.games.adventure.scout.node import Node, is_dark
from kibitz.games.adventure.scout.rollout import Rollout
from kibitz.games.adventure.scout.stepper import PC
from kibitz.games.adventure.scout.surroundings import Surroundings, Thing

COMPLAINT = re.compile(
    rb"underst(?:oo|an)d|recogni[sz]e|can'?t see|don't see|too many nouns|noun missing|no verb"
    rb"|don't know|missing|\?",
    re.IGNORECASE,
)
VERBS_AT_ONCE = 6
ANY_NOUN = "me"
"""The one noun that is always at hand."""


def sweep_key(rollout: Rollout, node: Node) -> BatchKey:
    """The room, the things at hand and their attributes."""
    numbers = sorted(rollout.at_hand(node))
    looks = [(n, n in node.held, rollout.world.attributes(node.table, n)) for n in numbers]
    casting = node.score if rollout.known.spells else 0
    return (hash((node.room, node.dark, casting, *looks)),)


class Sweep:
    def __init__(self, rollout: Rollout, node: Node) -> None:
        self.found: list[Node] = []
        """Where the commands that did something led."""
        self._rollout = rollout
        self._node = node
        self._around = Surroundings(rollout, node)
        self._idle = rollout.play(node, "look")
        self._description = rollout.printed
        node.dark = is_dark(rollout.printed)
        if self._idle and self._idle.room == node.room and not self._idle.over:
            rollout.learned.background.update(dict.fromkeys(self._idle.facts))
        self._table = table = rollout.stepper.memory[rollout.world.table]
        self._quiet = {bytes(table), node.position.memory[rollout.world.table]}
        """Object tables that mean that nothing has happened."""

    def run(self, thoroughness: float, ideas: Sequence[str] = ()) -> None:
        rollout, node, grammar = self._rollout, self._node, self._rollout.grammar
        must_answer = False
        if (prompt := node.position.registers[PC]) != rollout.simulator.prompt:
            for answer in (*grammar.answers, ""):
                self.attempt(answer)
            must_answer = self._idle is not None and self._idle.position.registers[PC] == prompt
        view = zlib.crc32(self._description.lstrip()[:60].translate(None, b"0123456789"))
        attributes = rollout.world.attributes
        fixtures = rollout.world.children(node.position.memory, node.room)
        fixtures = [n for n in fixtures if not rollout.known.is_portable(n)]
        looks = sum(attributes(node.table, n) for n in (node.room, *fixtures))
        can_look = not node.dark and not must_answer
        if cost(rollout, ways := ("ways", node.room, view, looks), 1) <= thoroughness:
            # First, for the job may run out of steps, and only an unfinished batch is done again.
            if can_look:
                self._around.read(self._description)
            self._do(ways, (*grammar.ways, *grammar.alone), ())
        elif node.novel:
            # What has just happened may have opened a way, without changing how the room looks.
            for way in grammar.ways:
                self.attempt(way)
            if node.previous and can_look:
                self._around.read(self._description)
        node.novel = False
        things = [] if must_answer else self._around.things()
        things = [thing for thing in things if thing.held or not node.dark]
        self._try_ideas(ideas, things)
        if thoroughness >= 3 and things and not node.dark:
            self._study_verbs()
        for _, batch, patterns, named in due(rollout, node, things, view, thoroughness):
            if all(self._around.is_present(thing.name) for thing in named):
                self._do(batch, patterns, named)
        self._cast(things, view, thoroughness)
        rollout.learned.next_sweep[sweep_key(rollout, node)] = thoroughness * 1.5

    def attempt(self, command: str, named: tuple[Thing, ...] = (), first: bool = False) -> None:
        """`first` says that the command is new here, so that its reply is to be counted."""
        rollout, node = self._rollout, self._node
        simulator, known = rollout.simulator, rollout.known
        rollout.printed = printed = rollout.stepper.step(node.position, command)
        reply = simulator.reply(printed)
        count = known.replies.get(reply, 0)
        if count < STOCK:
            count += (mine := rollout.learned.replies.get(reply, 0))
            if first and count < STOCK:
                rollout.learned.replies[reply] = mine + 1
        usual = count > 2 * RARE
        if usual and bytes(self._table) in self._quiet and simulator.score() == node.score:
            if count >= STOCK and first and not rollout.stepper.left % 32:
                note_noise(rollout, node, self._idle)
            return
        table = bytes(self._table)
        if b" spell" in printed:
            spells = rollout.grammar.spells(printed.decode("latin-1"))
            rollout.learned.spells.update(dict.fromkeys(spells))
        numbers = tuple(thing.number for thing in named if thing.number)
        if (after := rollout.outcome(node, command, numbers)) is None:
            return
        if self._idle and after.facts and after.room == self._idle.room == node.room:
            after.set_facts(tuple(fact for fact in after.facts if fact not in self._idle.facts))
        if not after.facts and not after.over and after.score == node.score:
            self._quiet.add(table)
        if not usual and not after.over:
            add_hidden_changes(rollout, after, self._idle, named[-1].name if named else node.room)
        anchor = numbers[-1] if named and len(numbers) == len(named) else node.room
        if after.facts or after.over or after.score != node.score:
            self.found.append(rollout.keep(after))
            if not after.over and after.room == node.room:
                rollout.note_success(after, anchor)
                if after.novel and after.facts and after.facts[0][0] != Kind.HELD:
                    self._follow_up(after)
            if not after.over:
                return
        # What is fatal or refused now may work with something else in hand.
        if count < RARE and not command.startswith(("examine", "read", "look")):
            misses = rollout.learned.near_misses.setdefault(anchor, {})
            misses.setdefault(reply, Attempt(command, numbers))

    def _study_verbs(self) -> None:
        """Find which patterns the parser takes with a few more of its verbs, if any are left."""
        rollout = self._rollout
        grammar, known, learned = rollout.grammar, rollout.known, rollout.learned
        if len(known.studied) == len(grammar.verbs) or learned.studied:
            return
        verbs = [verb for verb in grammar.verbs if verb not in known.studied]
        for verb in rollout.random.sample(verbs, min(len(verbs), VERBS_AT_ONCE)):
            for pattern in grammar.patterns_of(verb):
                command = pattern.format(a=ANY_NOUN, b=ANY_NOUN)
                printed = rollout.stepper.step(self._node.position, command)
                if not COMPLAINT.search(printed.lstrip().partition(b"\n")[0]):
                    (learned.with_two if "{b}" in pattern else learned.with_one)[pattern] = None
            learned.studied[verb] = None

    def _follow_up(self, node: Node) -> None:
        """Something new may have opened a way. Look now, before the job runs out."""
        rollout = self._rollout
        for way in rollout.grammar.ways:
            if (after := rollout.play(node, way)) and after.room != node.room:
                self.found.append(rollout.keep(after))

    def _do(self, batch: BatchKey, patterns: Sequence[str], named: tuple[Thing, ...]) -> None:
        rollout = self._rollout
        first = batch not in rollout.known.batches
        a, b = (named[0].name, named[-1].name) if named else ("", "")
        for pattern in patterns:
            self.attempt(pattern.replace("{a}", a).replace("{b}", b), named, first)
        rollout.learned.batches[batch] = 1

    def _cast(self, things: list[Thing], view: int, limit: float) -> None:
        """Try each spell alone and on each thing."""
        rollout, node = self._rollout, self._node
        for spell in rollout.known.spells:
            if (ready := rollout.prepare(node, spell)) is node:
                continue
            # The reply shows whether the spell could be learned.
            key = ("cast", spell, rollout.simulator.reply(rollout.printed))
            targets: list[tuple[BatchKey, tuple[Thing, ...]]] = [((*key, node.room, view), ())]
            targets += [((*key, t.number or t.name), (t,)) for t in things]
            casts = [(batch, named) for batch, named in targets if cost(rollout, batch, 1) <= limit]
            if not casts:
                continue
            sweep = Sweep(rollout, ready)
            for batch, named in casts:
                sweep._do(batch, (f"{spell} {{a}}" if named else spell,), named)
            self.found += sweep.found

    def _try_ideas(self, ideas: Sequence[str], things: list[Thing]) -> None:
        grammar = self._rollout.grammar
        for idea in ideas:
            words = {grammar.stem(word) for word in idea.split()[1:] if grammar.names(word)}
            named = tuple(t for t in things if grammar.stem(t.name.split()[-1]) in words)
            if named or not words:
                self.attempt(idea, named)
