"""One job's play: typing commands into a copy, and reading what came of each."""

import random

from kibitz.games.adventure import endings
from kibitz.games.adventure.opcode_hooks import Stop
from kibitz.games.adventure.scout.jobs import Job, State
from kibitz.games.adventure.scout.knowledge import Fact, Kind, Move
from kibitz.games.adventure.scout.node import Node, is_dark
from kibitz.games.adventure.scout.recorder import Recorder
from kibitz.games.adventure.scout.simulator import Simulator
from kibitz.games.adventure.scout.stepper import OPCODE, PC, Position
from kibitz.games.adventure.snapshots import READ_KEY

MOST_KEYS = 4


class Rollout(Recorder):
    def __init__(self, simulator: Simulator, job: Job) -> None:
        super().__init__(simulator, job)
        self.random = random.Random(job.seed)
        self.printed = b""

    def node(self, position: Position, score: int, length: int) -> Node:
        world, memory = self.world, position.memory
        player = world.player(memory)
        table = int.from_bytes(memory[world.table], "little") & world.mask
        held = world.children(memory, player)
        return Node(position, table, world.room(memory, player), score, held, length)

    def resume(self, state: State) -> Node:
        return self.node(self.stepper.unpack(state.position), state.score, len(state.line))

    def play(self, node: Node, command: str, things: tuple[int, ...] = ()) -> Node | None:
        """None if the game would refuse it. Nothing is recorded until `keep`."""
        self.printed = self.stepper.step(node.position, command)
        return self.outcome(node, command, things)

    def survive(self, node: Node, command: str, things: tuple[int, ...] = ()) -> Node | None:
        """As `play`, but None if it ends the game too."""
        after = self.play(node, command, things)
        return None if after is None or after.over else after

    def at_hand(self, node: Node) -> list[int]:
        return self.world.within(node.position.memory, node.room)

    def outcome(self, node: Node, command: str, things: tuple[int, ...]) -> Node | None:
        """The node that Frotz has just stepped to, past any pauses for a key."""
        stepper = self.stepper
        for _ in range(MOST_KEYS):
            if stepper.stop not in (None, Stop.QUIT):
                return None
            position = stepper.save()
            after = self.arrive(node, position, self.simulator.score(), command, things)
            if after.room != node.room or after.facts:
                still_dark = after.dark and after.move.kind != Kind.ALTERED
                after.dark = still_dark or is_dark(self.printed)
            asked = position.registers[PC] != self.simulator.prompt
            if stepper.stop or asked or b"**" in self.printed:
                text = self.printed.decode("latin-1")
                announced = endings.announced(text)
                final = asked and (endings.offers_restart(text) or endings.asks_to_quit(text))
                after.over = bool(stepper.stop or announced or final)
                after.won = announced == "victory"
            if after.over or position.registers[OPCODE] != READ_KEY:
                return after
            node, command, things = after, "", ()
            self.printed += stepper.step(position, command)
        return None

    def arrive(
        self, node: Node, position: Position, score: int, command: str, things: tuple[int, ...]
    ) -> Node:
        after = self.node(position, score, node.length + 1)
        facts: list[Fact] = []
        if after.room != node.room:
            facts = [(Kind.ROOM, after.room)]
        elif bits := after.table ^ node.table:
            background = self.known.background
            old, new = node.position.memory, position.memory
            facts, far = self.world.changes(old, new, bits, node.room, self.world.player(new))
            for fact in far:
                # A door or a window may be in no room, for it is seen from two.
                if fact[0] == Kind.ALTERED and fact in self.known.records:
                    home = self.world.room_of(new, fact[1])
                    facts += [fact] if home not in self.known.exits and home != fact[1] else []
            facts = [fact for fact in facts if fact not in background or fact[1] in things]
            facts.sort(key=lambda fact: (fact[1] not in things, fact))
        after.dark = node.dark and after.room == node.room
        if position.registers[PC] != node.position.registers[PC]:
            facts.append((Kind.ASKED, position.registers[PC], after.room))
        points: Fact = ()
        if score > node.score:
            cause = facts[0] if facts else (-1, things[0] if things else after.room)
            points = (Kind.POINTS, score - node.score, *cause)
        after.previous, after.facts = node, tuple(facts)
        after.move = Move(command, node.room, after.room, things, facts[0] if facts else (), points)
        return after

    def prepare(self, node: Node, command: str) -> Node:
        """If the command casts a spell, learn the spell."""
        if (word := command.partition(" ")[0]) in self.known.spells:
            for pattern in self.grammar.learning:
                node = self.survive(node, pattern.format(a=word)) or node
        return node

    def is_true(self, node: Node, altered: Fact) -> bool:
        return self.world.attributes(node.table, altered[1]) & altered[2] == altered[3]

    def light_lamp(self, node: Node) -> Node:
        """In the dark, try what has given light before, or else everything carried."""
        known, grammar = self.known, self.grammar
        tries = [(known.lamps[thing], thing) for thing in node.held if thing in known.lamps]
        if not tries and self.random.random() < 0.2:
            named = [thing for thing in node.held if thing in known.names]
            tries = [(p.format(a=known.names[n]), n) for p in grammar.lighting for n in named]
        for command, thing in tries:
            after = self.survive(node, command, (thing,))
            if after and after.facts and self.play(after, "look") and not is_dark(self.printed):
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
