"""The village as a game. A turn is one person's, and takes as long as its command does."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace

import msgspec
from pydantic import ValidationError

from kibitz.games.errors import BadGame
from kibitz.games.protocol import (
    REPLACES_AGENT,
    Action,
    GameInfo,
    GameSpec,
    Legal,
    Observation,
    Restores,
)
from kibitz.games.snapshots import pack_snapshot, unpack_snapshot
from kibitz.games.village.actions import played_out
from kibitz.games.village.descriptions import surroundings
from kibitz.games.village.parsing import Impossible
from kibitz.games.village.state import DONE, VillageState
from kibitz.games.village.world import VISITOR, World, time_in_words

_TYPED = Action("").kind


class Village:
    def __init__(self, spec: GameSpec) -> None:
        try:
            self.world = world = World.model_validate(spec.options.get("world"))
        except ValidationError:
            raise BadGame("The world is damaged", "The save's copy of it cannot be read.") from None
        fingerprint = hashlib.sha256(json.dumps(spec.options["world"]).encode()).hexdigest()
        if spec.fingerprint not in ("", fingerprint):
            raise BadGame("That is another world", "The save was not played in it.")
        scenery = {
            "names": world.names,
            "roles": {key: each.role for key, each in world.characters.items()},
            "ways": {key: world.neighbours(key) for key in world.places},
            "quests": {
                k: [who, world.listed(q.wants), world.listed(q.pays)]
                for k, (who, q) in world.quests.items()
            },
        }
        key = "".join(filter(str.isalnum, world.name.lower().encode("ascii", "ignore").decode()))
        about = f"village-{key}"[:40], world.name, f"{len(world.characters) - 1} villagers"
        self.info = GameInfo(*about, len(world.quests), Restores.SNAPSHOT, fingerprint, scenery)
        self.state, self._edition = VillageState.initial(world), spec.edition
        self.state.text = f"{world.about}\n\n{surroundings(world, self.state, VISITOR)}"

    @property
    def played(self) -> str:
        return self.state.played

    def observe(self) -> Observation:
        state = self.state
        return Observation(
            state.text,
            sum(each.status == DONE and each.who == VISITOR for each in state.quests.values()),
            state.turn,
            time_in_words(state.clock),
            actor=state.next,
            state=msgspec.to_builtins(state),
        )

    def legal(self) -> Legal:
        return Legal(open_ended=True)

    def act(self, actions: Sequence[Action]) -> Observation:
        """A person's command is for whom they play, and need not wait for that one's move."""
        old = self.state
        is_agents = any(each.kind != _TYPED or each.args.get(REPLACES_AGENT) for each in actions)
        who = old.next if is_agents else old.played
        texts = [each.text for each in actions] or [""]
        try:
            state = played_out(self.world, old, who, texts, who == old.answering, self._edition)
        except Impossible as fault:
            return replace(self.observe(), text=str(fault), refused=True)
        asked = state.answering
        asker_left = asked and state.people[asked].talks_to not in state.company(asked)
        if who == old.answering or asker_left:
            state.answering = ""
        state.turn += 1
        state.text = "\n".join(event.text for event in state.events if event.verb != "leave")
        if not state.answering:
            state.clock = max(state.clock, min(each.free_at for each in state.people.values()))
        for person in state.people.values():
            person.asleep &= person.free_at > state.clock
        self.state = state
        return self.observe()

    def snapshot(self) -> bytes:
        return pack_snapshot(self.state)

    def restore(self, snapshot: bytes) -> None:
        self.state = unpack_snapshot(snapshot, VillageState)

    def close(self) -> None:
        """It holds nothing open."""
