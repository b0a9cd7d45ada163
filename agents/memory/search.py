"""Searching a mind's episodes. Every agent and `kibitz bench recall` come through here."""

from collections.abc import Callable
from math import log

from kibitz.agents.memory.index import Floats, Index
from kibitz.agents.memory.mind import Mind
from kibitz.agents.memory.query import Query, parse_query
from kibitz.agents.memory.ranking import Hit, ranked
from kibitz.agents.models.chat import Embedder
from kibitz.agents.models.errors import ModelError

_BATCH = 32
_MOST_FADED_ROUNDS = 4
_IMPORTANCE = 2
"""Its weight. Without it, chatter about a thing buries the thing itself."""


class EpisodeSearch:
    def __init__(self, mind: Mind, warn: Callable[[str], None] = lambda text: None) -> None:
        self._mind, self._warn = mind, warn
        self.index = Index()
        self._built_with: object = None
        self._known = 0
        self._failed = ""

    async def catch_up(self, embedder: Embedder | None, most: int | None = None) -> None:
        """Embeds the newest `most` at most. The rest are found by word until their turn comes."""
        mind = self._mind
        if (built_with := (embedder and embedder.name, mind.amendments)) != self._built_with:
            self.index, self._built_with, self._known = Index(), built_with, 0
        keys = [str(n) for n in range(self._known + 1, mind.last_episode + 1)]
        fresh = ((key, mind.episodes[key]) for key in keys if key in mind.episodes)
        self.index.add(pair for pair in fresh if mind.remembers(pair[1]))
        self._known += len(keys)
        for _ in range(0, most or len(self.index.unembedded), _BATCH):
            texts = [text for _, text in self.index.unembedded[-_BATCH:]]
            if not texts or not (vectors := await self._embedded(embedder, texts)):
                break
            self.index.embed(vectors)

    async def _embedded(self, embedder: Embedder | None, texts: list[str]) -> list[Floats]:
        if embedder is None or embedder.name == self._failed:
            return []
        try:
            return await embedder.embed(texts)
        except ModelError as problem:
            self._failed = embedder.name
            self._warn(f"{problem.title}, so episodes are found by word alone. {problem.message}")
            return []

    async def asked(self, question: str, embedder: Embedder | None) -> tuple[Query, Floats | None]:
        query = parse_query(question, self.index.speakers)
        vectors = await self._embedded(embedder, [query.to_embed]) if self.index.embedded else []
        return query, vectors[0] if vectors else None

    def best(self, query: Query, vector: Floats | None, count: int) -> dict[str, Hit]:
        """By their keys, the best first. One that has faded leaves the index when it is met."""
        mind, index, hits = self._mind, self.index, {}
        for _ in range(_MOST_FADED_ROUNDS):
            found = {index.keys[hit.row]: hit for hit in ranked(index, query, vector, 3 * count)}
            hits = {key: hit for key, hit in found.items() if mind.remembers(mind.episodes[key])}
            index.metadata["faded"][[hit.row for key, hit in found.items() if key not in hits]] = (
                True
            )
            if len(hits) >= min(count, len(found)):
                break

        def weight(key: str) -> float:
            return hits[key].score + _IMPORTANCE * log(mind.episodes[key].importance or 0.01)

        return {key: hits[key] for key in sorted(hits, key=weight, reverse=True)[:count]}

    async def search(self, question: str, embedder: Embedder | None, count: int) -> dict[str, Hit]:
        return self.best(*await self.asked(question, embedder), count)
