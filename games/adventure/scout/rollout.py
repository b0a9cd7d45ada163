"""One job's play: typing commands into a copy, and reading what came of each."""

import random
from functools import lru_cache

from kibitz.games.adventure import endings
from kibitz.games.adventure.opcode_hooks import Stop
from kibitz.games.adventure.scout.jobs import Job, Start
from kibitz.games.adventure.scout.knowledge import Attempt, Fact, Kind, Move
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.node import Node
from kibitz.games.adventure.scout.recorder import Recorder
from kibitz.games.adventure.scout.simulator import Simulator
from kibitz.games.adventure.status import read_score_answer, read_status

MOST_KEYS = 4
MOVING = (Kind.HELD, Kind.PUT_AWAY, Kind.DROPPED)
STOPPED, BANNER, AWAITS_KEY, DARK = 1, 2, 4, 8
"""The signs that `engine.read` gives."""


class Rollout(Recorder):
    def __init__(self, simulator: Simulator, job: Job) -> None:
        super().__init__(simulator, job)
        self.random = random.Random(job.seed)
        self.printed = b""
        self.rare_misses: dict[int, list[Attempt]] = {}
        self._usual_prompt = -1 if simulator.asks_score else simulator.prompt
        """A turn that begins and ends here needs no second look."""

    def node(self, position: bytes, score: int, length: int) -> Node:
        room, held, prompt, _ = engine.survey(position)
        return Node(position, room, held, prompt, score, length)

    def resume(self, start: Start) -> Node:
        return self.node(engine.unpack(start.position), start.score, start.length)

    def play(self, node: Node, command: str, things: tuple[int, ...] = ()) -> Node | None:
        """None if the game would refuse it. Nothing is recorded until `keep`."""
        self.printed = engine.step(node.position, command)
        return self.outcome(node, command, things)

    def survive(self, node: Node, command: str, things: tuple[int, ...] = ()) -> Node | None:
        """As `play`, but None if it ends the game too."""
        self.printed = engine.step(node.position, command)
        after = self.outcome(node, command, things)
        return None if after is None or after.over else after

    def outcome(
        self, node: Node, command: str, things: tuple[int, ...], keys: int = MOST_KEYS
    ) -> Node | None:
        """The node that the copy has just stepped to, past any pauses for a key."""
        position, room, held, prompt, score, changes, signs = engine.read(
            node.position, self.printed
        )
        usual = prompt == self._usual_prompt == node.prompt and signs | DARK == DARK
        if usual and score <= node.score and not changes:
            # Most steps only walk, or do nothing.
            if room == node.room:
                move, dark = Move(command, room, room, things), node.dark
                return Node(
                    position, room, held, prompt, score, node.length + 1, node, move, (), dark
                )
            fact = (Kind.ROOM, room)
            move, length = Move(command, node.room, room, things, fact), node.length + 1
            return Node(position, room, held, prompt, score, length, node, move, (fact,), signs > 0)
        stop = self.simulator.stepper.stop if signs & STOPPED else None
        if stop not in (None, Stop.QUIT):
            return None
        after = Node(position, room, held, prompt, score, node.length + 1, node)
        if not usual:
            announced, is_final = _ending(self.printed)
            after.over = bool(stop or announced or (is_final and prompt != self.simulator.prompt))
            after.won = announced == "victory"
            if self.simulator.asks_score:
                after.score = self._said_score(node, after)
        self.arrive(after, command, things, changes)
        after.dark |= bool(signs & DARK and after.facts)
        if after.over or not signs & AWAITS_KEY:
            return after
        if keys == 1:
            return None
        self.printed += engine.step(position, "")
        return self.outcome(after, "", (), keys - 1)

    def arrive(
        self, after: Node, command: str, things: tuple[int, ...], changes: list[Fact]
    ) -> None:
        """Say what the move to a new node brought about."""
        node = after.previous
        facts: list[Fact] = []
        assert node is not None
        if after.room != node.room:
            facts = [(Kind.ROOM, after.room)]
        else:
            background = self.known.background
            for fact in changes:
                if (fact not in background or fact[1] in things) and (
                    fact[0] != Kind.ALTERED or self._is_in_sight(node, after, fact)
                ):
                    facts.append(fact)
            if len(facts) > 1:
                facts.sort(key=lambda fact: (fact[1] not in things, fact))
            after.dark = node.dark and not (facts and facts[0][0] == Kind.ALTERED)
        if after.prompt != node.prompt:
            facts.append((Kind.ASKED, after.prompt, after.room))
        points: Fact = ()
        if after.score > node.score:
            cause = facts[0] if facts else (-1, things[0] if things else after.room)
            # Handling a thing may also win or lose the points of others that are inside it.
            gain = 0 if cause[0] in MOVING else after.score - node.score
            points = (Kind.POINTS, gain, *cause)
        after.facts = tuple(facts)
        after.move = Move(command, node.room, after.room, things, facts[0] if facts else (), points)

    def _is_in_sight(self, node: Node, after: Node, altered: Fact) -> bool:
        """A door or a window may be in no room, for it is seen from two."""
        home = engine.room_of(after.position, altered[1])
        if home == node.room or engine.room_of(node.position, altered[1]) == node.room:
            return True
        return home not in self.known.exits and altered in self.known.records

    def _said_score(self, node: Node, after: Node) -> int:
        """Stories say it when they end, and when asked; or else their status line does."""
        asks = not after.over and after.prompt == self.simulator.prompt
        text = (engine.step(after.position, "score") if asks else self.printed).decode("latin-1")
        said = read_score_answer(text).score
        said = read_status((text,)).score if said is None else said
        return node.score if said is None else said

    def prepare(self, node: Node, command: str) -> Node:
        """If the command casts a spell, learn the spell."""
        if (word := command.partition(" ")[0]) in self.known.spells:
            for pattern in self.grammar.learning:
                node = self.survive(node, pattern.format(a=word)) or node
        return node

    def is_true(self, node: Node, altered: Fact) -> bool:
        return engine.attributes(node.position, altered[1]) & altered[2] == altered[3]

    def light_lamp(self, node: Node) -> Node:
        """In the dark, try what has given light before, or else everything carried."""
        known, grammar = self.known, self.grammar
        tries = [(known.lamps[thing], thing) for thing in node.held if thing in known.lamps]
        if not tries and self.random.random() < 0.2:
            named = [thing for thing in node.held if thing in known.names]
            tries = [(p.format(a=known.names[n]), n) for p in grammar.lighting for n in named]
        for command, thing in tries:
            after = self.survive(node, command, (thing,))
            if (
                after
                and after.facts
                and self.play(after, "look")
                and not engine.is_dark(self.printed)
            ):
                self.learned.lamps[thing], after.dark = command, False
                return after
        return node

    def keep(self, after: Node) -> Node:
        """Go on from here: record it, and light a lamp if the move has led into the dark."""
        if after.dark and not after.over and after.move.room != after.room:
            self._record_move(after)
            if (lit := self.light_lamp(after)) is not after:
                lit.facts = ((Kind.ROOM, lit.room), *lit.facts)
                after = lit
        self.record(after)
        return after


@lru_cache(1000)
def _ending(printed: bytes) -> tuple[str, bool]:
    """The outcome that a text announces, and whether it reads like a story's last question."""
    text = printed.decode("latin-1")
    return endings.announced(text), endings.offers_restart(text) or endings.asks_to_quit(text)
