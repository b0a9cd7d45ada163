"""Recall: answers to an agent's questions, gathered by logic, by meaning and by word."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from kibitz.agents.memory.atoms import Atom
from kibitz.agents.memory.guide import content_words
from kibitz.agents.memory.logic import BadRules, conclusions
from kibitz.agents.memory.mind import EPISODES, FACTS, Mind
from kibitz.agents.protocol import Runtime
from kibitz.saves.state import Model
from kibitz.saves.turn import Remark

if TYPE_CHECKING:
    from kibitz.agents.memory.search import EpisodeSearch

_EMBEDDED_A_TURN = 256


@dataclass(frozen=True)
class Retrieved:
    text: str
    """As it is remembered, which may be less than what happened."""
    why: str
    part: str = ""
    """Empty for what follows from the rules."""
    key: str = ""
    secret: bool = False


@dataclass(frozen=True)
class WorldRules:
    """What a world gives every mind to reason with."""

    program: str = ""
    """For clingo."""
    wording: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    given: Callable[[Mind], Sequence[Atom]] = lambda mind: ()
    """Facts of the moment, such as the hour."""

    def in_words(self, atom: Atom) -> str:
        return atom.in_words(self.wording, self.names)


class _LastWarning(Model):
    warned: str = ""


class Retriever:
    def __init__(self, runtime: Runtime, mind: Mind, rules: WorldRules | None = None) -> None:
        self._runtime, self._mind, self._rules = runtime, mind, rules or WorldRules()
        self._premises: list[Atom] | None = None
        self._conclusions: list[Atom] = []

    @cached_property
    def _episodes(self) -> "EpisodeSearch":
        from kibitz.agents.memory.search import EpisodeSearch

        return EpisodeSearch(self._mind, self._warn)

    def _warn(self, text: str) -> None:
        last = self._runtime.state.model(_LastWarning, "memory")
        if text != last.warned:
            last.warned = text
            self._runtime.remark(Remark("memory", text))

    async def inferred(self) -> list[Atom]:
        mind, rules = self._mind, self._rules
        if not rules.program or mind.rules_failed_at > mind.now - 24:
            return []
        premises = [*mind.beliefs(), *rules.given(mind)]
        if premises != self._premises:
            try:
                self._conclusions = await asyncio.to_thread(conclusions, rules.program, premises)
            except BadRules as fault:
                mind.rules_failed_at = mind.now
                self._warn(f"{mind.title} does without the world's rules for a day: {fault}")
                return []
            self._premises = premises
        mind.inferred = {str(atom): rules.in_words(atom) for atom in self._conclusions[:50]}
        return self._conclusions

    async def _by_logic(self, questions: Sequence[str], most: int) -> list[Retrieved]:
        mind, rules, asked = self._mind, self._rules, content_words(" ".join(questions))
        known = [
            Retrieved(mind.blurred(fact, fact.text), f"the fact {key}", FACTS, key, fact.secret)
            for key, fact in mind.in_reach(FACTS).items()
        ]
        follows = [
            Retrieved(rules.in_words(atom), f"{atom} follows from the rules", "", str(atom))
            for atom in await self.inferred()
        ]
        facts = follows + known
        shared = [asked & content_words(f"{f.text} {f.key.replace('_', ' ')}") for f in facts]
        counts = Counter(chain.from_iterable(shared))  # A rare word weighs more.
        scores = [sum(1 / counts[word] for word in sorted(words)) for words in shared]
        best = sorted(zip(scores, facts, strict=True), key=lambda pair: -pair[0])[:most]
        return [fact for score, fact in best if score and score >= best[0][0] / 2]

    async def _by_search(self, questions: Sequence[str], most: int) -> list[Retrieved]:
        mind = self._mind
        if not mind.episodes:
            return []
        embedder = await self._runtime.model.embedder()
        await self._episodes.catch_up(embedder, _EMBEDDED_A_TURN)
        answers = [
            [
                (key, question, hit)
                for key, hit in (await self._episodes.search(question, embedder, most)).items()
                if hit.is_relevant
            ]
            for question in questions
        ]
        found: dict[str, Retrieved] = {}
        for key, question, hit in filter(None, chain.from_iterable(zip_longest(*answers))):
            record, why = mind.episodes[key], f'for "{question[:60]}": {hit.why}'
            found.setdefault(
                key, Retrieved(mind.as_remembered(record), why, EPISODES, key, record.secret)
            )
        return list(found.values())[:most]

    async def recall(
        self, questions: Sequence[str], *, episodes: int = 4, facts: int = 4
    ) -> list[Retrieved]:
        """The episodes first, the best first. `strengthen` makes it count as a retrieval."""
        return [
            *await self._by_search(questions, episodes),
            *await self._by_logic(questions, facts),
        ]

    def strengthen(self, turn: int, found: Sequence[Retrieved]) -> None:
        mind = self._mind
        for each in found:
            if each.part and each.key in mind.records(each.part):
                mind.strengthen(each.part, each.key)
                mind.why_recalled[f"{each.part} {each.key}"] = f"At turn {turn}, {each.why}"
