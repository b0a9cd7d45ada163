"""Recall: answers to an agent's questions, gathered by logic, by meaning and by word."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING

from kibitz.agents.memory.atoms import Atom
from kibitz.agents.memory.guide import content_words
from kibitz.agents.memory.logic import BadRules, conclusions
from kibitz.agents.memory.mind import EPISODES, FACTS, Mind
from kibitz.agents.protocol import Seat
from kibitz.saves.turn import Remark

if TYPE_CHECKING:
    from kibitz.agents.memory.episodes import Episodes

_EMBEDDED_A_TURN = 256


@dataclass(frozen=True)
class Recollection:
    text: str
    """As it is remembered, which may be less than what happened."""
    why: str
    part: str = ""
    """Empty for what follows from the rules."""
    key: str = ""
    secret: bool = False


@dataclass(frozen=True)
class Lore:
    """What a world gives every mind to reason with."""

    rules: str = ""
    wording: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    given: Callable[[Mind], Sequence[Atom]] = lambda mind: ()
    """Facts of the moment, such as the hour."""


class Recaller:
    def __init__(self, seat: Seat, mind: Mind, lore: Lore | None = None) -> None:
        self._seat, self._mind, self._lore = seat, mind, lore or Lore()

    @cached_property
    def _episodes(self) -> "Episodes":
        from kibitz.agents.memory.episodes import Episodes

        return Episodes(self._mind, self._warn)

    def _warn(self, text: str) -> None:
        if text != self._seat.state.get(("memory", "warned")):
            self._seat.state.set(("memory", "warned"), text)
            self._seat.remark(Remark("memory", text))

    async def inferred(self) -> list[Atom]:
        mind, lore = self._mind, self._lore
        if not lore.rules or mind.get("rules_failed", default=-99) > mind.now - 24:
            return []
        try:
            atoms = await asyncio.to_thread(
                conclusions, lore.rules, [*mind.beliefs(), *lore.given(mind)]
            )
        except BadRules as fault:
            mind.state.set(mind.at("rules_failed"), mind.now)
            self._warn(f"{mind.title} does without the world's rules for a day: {fault}")
            return []
        mind.state.set(
            mind.at("inferred"), {str(a): a.in_words(lore.wording, lore.names) for a in atoms[:50]}
        )
        return atoms

    async def _by_logic(self, questions: Sequence[str], most: int) -> list[Recollection]:
        mind, lore, asked = self._mind, self._lore, content_words(" ".join(questions))
        known = [
            Recollection(mind.blurred(fact, fact.text), f"the fact {key}", FACTS, key, fact.secret)
            for key, fact in mind.in_reach(FACTS).items()
        ]
        follows = [
            Recollection(
                atom.in_words(lore.wording, lore.names),
                f"{atom} follows from the rules",
                "",
                str(atom),
            )
            for atom in await self.inferred()
        ]
        words = [
            content_words(f"{each.text} {each.key.replace('_', ' ')}") for each in follows + known
        ]
        rarity = {
            word: 1 / sum(word in each for each in words)
            for word in asked
            if any(word in w for w in words)
        }
        scored = [(sum(rarity[w] for w in sorted(each & asked)), n) for n, each in enumerate(words)]
        best = sorted(scored, key=lambda pair: -pair[0])[:most]
        return [(follows + known)[n] for score, n in best if score and score >= best[0][0] / 2]

    async def _by_search(self, questions: Sequence[str], most: int) -> list[Recollection]:
        mind = self._mind
        if not mind.part(EPISODES):
            return []
        embedder = await self._seat.model.embedder()
        await self._episodes.catch_up(embedder, _EMBEDDED_A_TURN)
        answers = [
            [
                (key, question, hit)
                for key, hit in (await self._episodes.search(question, embedder, most)).items()
                if hit.is_relevant
            ]
            for question in questions
        ]
        found: dict[str, Recollection] = {}
        for key, question, hit in filter(
            None, (each for row in zip_longest(*answers) for each in row)
        ):
            trace, why = mind.trace(EPISODES, key), f'for "{question[:60]}": {hit.why}'
            found.setdefault(
                key, Recollection(mind.as_remembered(trace), why, EPISODES, key, trace.secret)
            )
        return list(found.values())[:most]

    async def recall(
        self, questions: Sequence[str], *, episodes: int = 4, facts: int = 4
    ) -> list[Recollection]:
        """The episodes first, the best first. `strengthen` makes it count as a retrieval."""
        return [
            *await self._by_search(questions, episodes),
            *await self._by_logic(questions, facts),
        ]

    def strengthen(self, turn: int, found: Sequence[Recollection]) -> None:
        mind = self._mind
        for each in found:
            if each.key in mind.part(each.part):
                mind.retrieve(each.part, each.key)
                mind.state.set(
                    mind.at("why", f"{each.part} {each.key}"), f"At turn {turn}, {each.why}"
                )
