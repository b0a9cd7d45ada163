"""Trying many commands at one node, in batches, the cheapest and least done first."""

import zlib
from collections.abc import Sequence

from kibitz.games.adventure.scout.batches import cost, due
from kibitz.games.adventure.scout.hidden_changes import add_hidden_changes, note_noise
from kibitz.games.adventure.scout.knowledge import RARE, STOCK, Attempt, BatchKey, Kind, Move
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.navigation import make_room
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.rollout import Rollout
from kibitz.games.adventure.scout.stepper import steps_left
from kibitz.games.adventure.scout.surroundings import Surroundings, Thing
from kibitz.games.adventure.scout.verbs import study_verbs


def sweep_key(rollout: Rollout, node: Node) -> BatchKey:
    """The room, the things at hand and their attributes."""
    casting = node.score if rollout.known.spells else 0
    return (engine.scene(node.position, node.room) + 2 * casting + node.dark,)


class Sweep:
    def __init__(self, rollout: Rollout, node: Node) -> None:
        self.found: list[Node] = []
        """Where the commands that did something led."""
        self._rollout = rollout
        self._node = node
        self._around = Surroundings(rollout, node)
        rollout.printed = engine.step(node.position, "look")
        self._quiet = {
            engine.digest(node.position),
            0 if rollout.simulator.asks_score else node.score,
        }
        """The digests that mean that nothing has happened."""
        self._idle = rollout.outcome(node, "look", ())
        self._description = rollout.printed
        node.dark = engine.is_dark(rollout.printed)
        if self._idle and self._idle.room == node.room and not self._idle.over:
            rollout.learned.background.update(dict.fromkeys(self._idle.facts))

    def run(self, thoroughness: float, ideas: Sequence[str] = ()) -> None:
        rollout, node, grammar = self._rollout, self._node, self._rollout.grammar
        must_answer = False
        if (prompt := node.prompt) != rollout.simulator.prompt:
            for answer in (*grammar.answers, ""):
                self.attempt(answer)
            must_answer = self._idle is not None and self._idle.prompt == prompt
        view = zlib.crc32(self._description.lstrip()[:60].translate(None, b"0123456789"))
        attributes = engine.attributes
        about = engine.children(node.position, node.room)
        fixtures = [n for n in about if n not in rollout.known.portable]
        looks = sum(attributes(node.position, n) for n in (node.room, *fixtures))
        can_look = not node.dark and not must_answer
        ways, key = (*grammar.ways, *grammar.alone), ("ways", node.room, view, looks)
        if cost(rollout, key, 1, len(ways)) <= thoroughness:
            # First, for the job may run out of steps, and only an unfinished batch is done again.
            if can_look:
                self._around.read(self._description)
            self._do(key, ways, ())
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
            study_verbs(rollout, node)
        for _, batch, patterns, named in due(rollout, node, things, view, thoroughness):
            if all(self._around.is_present(thing.name) for thing in named):
                self._do(batch, patterns, named)
        self._cast(things, view, thoroughness)
        rollout.learned.next_sweep[sweep_key(rollout, node)] = thoroughness * 1.5

    def attempt(self, command: str, named: tuple[Thing, ...] = (), first: bool = False) -> None:
        """`first` says that the command is new here, so that its reply is to be counted."""
        rollout, node = self._rollout, self._node
        simulator, known = rollout.simulator, rollout.known
        printed = engine.step(node.position, command)
        reply = simulator.reply_to(engine.first_sentence(printed))
        count = known.replies.get(reply, 0)
        if count < STOCK:
            count += (mine := rollout.learned.replies.get(reply, 0))
            if first and count < STOCK:
                rollout.learned.replies[reply] = mine + 1
        usual, digest = count > 2 * RARE, engine.digest(node.position)
        if usual and digest in self._quiet:
            if first and count >= STOCK and not steps_left() % 32:
                note_noise(rollout, node, self._idle)
            return
        rollout.printed = printed
        if b" spell" in printed:
            spells = rollout.grammar.spells(printed.decode("latin-1"))
            rollout.learned.spells.update(dict.fromkeys(spells))
        numbers = tuple(thing.number for thing in named if thing.number)
        if (after := rollout.outcome(node, command, numbers)) is None:
            return
        if self._idle and after.facts and after.room == self._idle.room == node.room:
            after.set_facts(tuple(fact for fact in after.facts if fact not in self._idle.facts))
        if not after.facts and not after.over and after.score == node.score:
            self._quiet.add(digest)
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

    def _follow_up(self, node: Node) -> None:
        """Something new may have opened a way. Look now, before the job runs out."""
        rollout = self._rollout
        for way in rollout.grammar.ways:
            if (after := rollout.play(node, way)) and after.room != node.room:
                self.found.append(rollout.keep(after))

    def _do(self, batch: BatchKey, patterns: Sequence[str], named: tuple[Thing, ...]) -> None:
        """From where an earlier job left off."""
        learned = self._rollout.learned
        done = self._rollout.known.batches.get(batch, 0)
        first = done < len(patterns)
        a, b = (named[0].name, named[-1].name) if named else ("", "")
        try:
            for pattern in patterns[done % len(patterns) :]:
                self.attempt(pattern.replace("{a}", a).replace("{b}", b), named, first)
                done += 1
        finally:
            learned.batches[batch] = done
        if batch[0] == "one":
            self._take_with_free_hands(named[0])
        if first and batch[0] == "held":
            thing = named[0].number
            learned.tried_in.setdefault(self._node.room, {})[thing] = None
            learned.outings[thing] = learned.outings.get(thing, 0) + 1

    def _take_with_free_hands(self, thing: Thing) -> None:
        """What has never been taken may only be too heavy."""
        rollout, node, known = self._rollout, self._node, self._rollout.known
        if not thing.number or thing.number in known.portable or len(node.held) < 2:
            return
        command, taken = f"take {thing.name}", (Kind.HELD, thing.number)
        if taken in rollout.learned.records or not (lighter := rollout.survive(node, "drop all")):
            return
        if (after := rollout.survive(lighter, command, (thing.number,))) and taken in after.facts:
            move = Move(command, node.room, node.room, (thing.number,), taken)
            after = make_room(rollout, node, move) or rollout.keep(after)
            rollout.note_success(after, thing.number)
            self.found.append(after)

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
            casts = [
                (batch, named) for batch, named in targets if cost(rollout, batch, 1, 1) <= limit
            ]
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
