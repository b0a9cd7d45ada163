"""One character: its mind, playbook and model, and who its prompts say that it is."""

from dataclasses import replace
from functools import cached_property, lru_cache

from kibitz.agents.kinds import kind_named
from kibitz.agents.memory.forgetting import Record
from kibitz.agents.memory.mind import MINDS, Note, mind_in
from kibitz.agents.memory.reflection import add_note
from kibitz.agents.memory.retrieval import Retriever, WorldRules
from kibitz.agents.models.asker import Asker
from kibitz.agents.models.errors import NoSuchModel
from kibitz.agents.options import NO_MODEL
from kibitz.agents.playbook.checking import fact_samples
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.playbook.tactics import Tactics
from kibitz.agents.prompts import render
from kibitz.agents.protocol import MemoryAccess, Runtime
from kibitz.agents.villager.state import state_of
from kibitz.games.village.game import Village
from kibitz.games.village.state import Person
from kibitz.games.village.world import KIND, VISITOR
from kibitz.saves.memory.text import Memory
from kibitz.saves.turn import Message, Remark


class Character:
    def __init__(self, runtime: Runtime, game: Village, rules: WorldRules, key: str) -> None:
        self.runtime, self.game, self.key, self._rules = runtime, game, key, rules
        self.profile = game.world.characters[key]
        self.mind = mind_in(runtime.state, key)
        self.state = state_of(self.mind)
        self._tactics_for = lru_cache(maxsize=1)(self._read_tactics)

    @cached_property
    def retriever(self) -> Retriever:
        return Retriever(self.runtime, self.mind, self._rules)

    @property
    def person(self) -> Person:
        return self.game.state.people[self.key]

    @property
    def tactics(self) -> Tactics:
        """The visitor has the run's own playbook and memory.md."""
        if self.key == VISITOR:
            return self.runtime.tactics
        return self._tactics_for(self.mind.playbook or "")

    def _read_tactics(self, text: str) -> Tactics:
        playbook = parse_playbook(text, f"the playbook of {self.key}", KIND)
        samples = fact_samples(playbook, kind_named(KIND))
        return Tactics(playbook, samples, self.runtime.state, home=(MINDS, self.key))

    def note_thought(self, turn: int, text: str, importance: float) -> None:
        add_note(self.mind, Note(Record(text, self.mind.now, importance, [turn])))

    @property
    def has_model(self) -> bool:
        return self.runtime.options.has_model and self.profile.model != NO_MODEL

    @property
    def model_name(self) -> str:
        return self.profile.model * (not self.state.lacks_model) or self.runtime.options.model

    @property
    def notebook(self) -> MemoryAccess:
        return self.runtime.notebook if self.key == VISITOR else self

    async def model(self) -> Asker | None:
        """Its own if it has one, and else the run's."""
        runtime, own = self.runtime, self.profile.model
        if not self.has_model:
            return None
        try:
            await (asker := runtime.model.using(own or runtime.options.model)).budget()
        except NoSuchModel:
            if not own:
                raise
            if not self.state.lacks_model:
                self.state.lacks_model = True
                words = (
                    f"{own} is not installed, so {runtime.options.model} plays {self.profile.name}."
                )
                runtime.remark(Remark("options", words))
            return runtime.model
        return asker

    @cached_property
    def introduction(self) -> list[Message]:
        """What all share comes first, so that a server's cache of it serves the next one too."""
        return [
            Message("system", render("villager/rules", world=self.game.world), "rules"),
            Message("system", render("villager/persona", me=self.profile), "persona"),
        ]

    def own_runtime(self, model: Asker | None = None) -> Runtime:
        """For its run of the decision loop."""
        runtime = self.runtime
        return replace(
            runtime,
            options=runtime.options if model else replace(runtime.options, model=NO_MODEL),
            model=model or runtime.model,
            tactics=self.tactics,
            notebook=self.notebook,
            home=(MINDS, self.key, "loop"),
        )

    @property
    def memory(self) -> Memory:
        return Memory.parse(self.mind.memory or "")

    @property
    def agents_lines(self) -> tuple[str, ...]:
        return ()

    def change(self, memory: Memory, author: str, reason: str) -> None:
        self.mind.memory = memory.markdown()
