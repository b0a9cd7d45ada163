"""Scores with a model, with one that answers at random, and with none, while code leads."""

import argparse
import asyncio
import random
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from statistics import mean

from kibitz.agents.options import parse_aids
from tests.benchmarks.unsaved import TEN, TUNING, RandomModel, add_model_flags, asking, unsaved
from tests.stories import SUITE


async def play(game, seed, model, connect, arguments):
    with closing(unsaved(game, seed, connect, model=model, aids=arguments.aids)) as run:
        for _ in range(arguments.turns):
            await run.step()
        await run.connection.close()
        if arguments.logs:
            (arguments.logs / f"{game}-{model}-{seed}.txt").write_text("\n".join(run.log))
        share, calls = run.best / run.game.info.max_score, run.calls / run.turns
        return {"best": run.best, "share": share, "calls": calls, "own": run.best_points["model"]}


def with_no_server(model, arguments, pair):
    async def connect():
        return RandomModel(random.Random(repr(pair)))

    return asyncio.run(play(*pair, model, connect, arguments))


async def with_the_model(pairs, connect, arguments):
    limit = asyncio.Semaphore(arguments.jobs)

    async def one(game, seed):
        async with limit:
            result = await play(game, seed, arguments.model, connect, arguments)
        print(f"{game}, seed {seed}: {result}", flush=True)
        return result

    return await asyncio.gather(*(one(*pair) for pair in pairs))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_flags(parser)
    parser.add_argument("--games", default=",".join(TEN), help="or untuned: the suite's other 20")
    parser.add_argument("--aids", type=parse_aids, default="state", help="state or none")
    parser.add_argument("--no-random", action="store_true")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--turns", type=int, default=300)
    parser.add_argument("--logs", type=Path, help="a folder for the runs' transcripts")
    arguments = parser.parse_args()
    untuned = [name for name in SUITE if name not in TUNING]
    games = untuned if arguments.games == "untuned" else arguments.games.split(",")
    pairs = [pair[::-1] for pair in product(range(1, arguments.seeds + 1), games)]
    results = {}
    if arguments.model != "none":
        with asking(arguments) as connect:
            results[arguments.model] = asyncio.run(with_the_model(pairs, connect, arguments))
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for model in ("random", "none")[arguments.no_random :]:
            results[model] = list(pool.map(partial(with_no_server, model, arguments), pairs))
    print(f"{'':12}", *(f"{model:>18}" for model in results))
    for at, game in enumerate(games):
        scores = (
            " ".join(str(r["best"]) for r in runs[at :: len(games)]) for runs in results.values()
        )
        print(f"{game:12}", *(f"{each:>18}" for each in scores))
    control = mean(each["share"] for each in results["none"])
    for model, runs in results.items():
        share, calls = (mean(each[key] for each in runs) for key in ("share", "calls"))
        own, best = (sum(each[key] for each in runs) for key in ("own", "best"))
        print(
            f"{model}: {share:.1%} of the maximum, {share / control:.2f} times the control, "
            f"{calls:.2f} calls a turn; its own ideas scored {own} of {best} points"
        )


if __name__ == "__main__":
    main()
