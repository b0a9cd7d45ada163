"""Episodic recall: its speed in a large memory, and its weights, fitted and tested on LoCoMo."""

import argparse
import asyncio
import time
from contextlib import closing
from itertools import cycle, islice
from statistics import median

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from kibitz.agents.memory.mind import mind_in
from kibitz.agents.memory.ranking import FEATURES, candidates
from kibitz.agents.memory.search import EpisodeSearch
from kibitz.app.bench.locomo import read_locomo
from kibitz.app.models import Models
from kibitz.app.settings import load_settings
from kibitz.app.terminal import agreeing
from kibitz.saves.state import State
from tests.reference_data import FOLDER


class Jittered:
    """Each copy of a turn gets a vector of its own, near the real one."""

    def __init__(self, embedder):
        self.name, self._embedder, self._known = embedder.name, embedder, {}
        self._dice = np.random.default_rng(1)

    async def embed(self, texts):
        new = [text for text in texts if text not in self._known]
        self._known.update(zip(new, await self._embedder.embed(new), strict=True))
        vectors = [self._known[text] for text in texts]
        return [v + self._dice.normal(0, 0.3 * v.std(), len(v)).astype("f4") for v in vectors]


async def speed(conversations, embedder):
    """The turns are repeated, so a word is as common as in real talk."""
    turns = [each for talk in conversations for each in talk.mind.episodes.values()]
    questions = [each.text for talk in conversations for each in talk.questions][::3]
    for size in (10_000, 100_000):
        mind, times = mind_in(State()), []
        for at, turn in enumerate(islice(cycle(turns), size)):
            mind.add_episode(replace(turn, scene=f"{at // len(turns)} {turn.scene}"))
        episodes, began = EpisodeSearch(mind), time.perf_counter()
        await episodes.catch_up(Jittered(embedder))
        built = time.perf_counter() - began
        for question in questions:
            asked, began = await episodes.asked(question, embedder), time.perf_counter()
            assert len(episodes.best(*asked, 10)) == 10
            times.append(1000 * (time.perf_counter() - began))
        print(
            f"{size:,} episodes, indexed in {built:.0f} s: median {median(times):.1f} ms, ", end=""
        )
        print(f"95% {np.percentile(times, 95):.1f} ms, slowest {max(times):.1f} ms", flush=True)


def _fitted(cases):
    cases = [(features, right) for features, right, _ in cases if right.any()]

    def loss(weights):
        total, slope = weights @ weights, 2 * weights
        for features, right in cases:
            scores = features @ weights
            total += logsumexp(scores) - scores[right].mean()
            slope += softmax(scores) @ features - features[right].mean(axis=0)
        return total, slope

    return minimize(loss, np.zeros(len(FEATURES)), jac=True, method="L-BFGS-B", tol=1e-6).x


async def fit(conversations, embedder):
    """Each conversation is tested with weights that were fitted on the others."""
    for used in (embedder, None):
        folds = []
        for talk in conversations:
            episodes = EpisodeSearch(talk.mind)
            await episodes.catch_up(used)
            folds.append([])
            for question in talk.questions:
                found = candidates(episodes.index, *await episodes.asked(question.text, used))
                right = np.array([episodes.index.keys[r] in question.evidence for r in found.rows])
                folds[-1].append((found.features.astype(float), right, len(question.evidence)))
        shares = []
        for fold in folds:
            weights = _fitted([case for other in folds if other is not fold for case in other])
            shares += [right[np.argsort(-s @ weights)[:10]].sum() / of for s, right, of in fold]
        weights = _fitted([case for fold in folds for case in fold]).round(2).tolist()
        print(f"{used and used.name}: {np.mean(shares):.1%} on unseen conversations")
        print(dict(zip(FEATURES, weights, strict=True)), flush=True)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", default="speed,fit")
    parts = parser.parse_args().parts.split(",")
    conversations = read_locomo(FOLDER / "memory/locomo_first5.json")
    with closing(Models(load_settings())) as models:
        models.ready_embedder("minilm", agreeing(False))
        for name in parts:
            await {"speed": speed, "fit": fit}[name](
                conversations, await models.embedder("minilm", False)
            )


if __name__ == "__main__":
    asyncio.run(main())
