"""Whether the practice arena is credible, and how fast a match is."""

import argparse
import asyncio
import json
import tempfile
import time
from collections import Counter
from multiprocessing import Pool
from pathlib import Path
from statistics import mean

from kibitz.games.protocol import EDITION
from kibitz.games.starcraft.arena.match import Match
from kibitz.games.starcraft.arena.opponent.levels import LEVELS
from kibitz.games.starcraft.report import MINUTE
from kibitz.games.starcraft.rules import MICRO_EDITION
from tests.driving import kibitz
from tests.games.starcraft import yardsticks
from tests.games.starcraft.fights import ARMIES, fight
from tests.games.starcraft.matches import in_the_arena, independent_match, only_zealots

WAVES = (8, 16, 24, 36)


def economy(seeds):
    minerals, gas = yardsticks.income(16, 3)
    for name, measured in (("minerals", minerals / 16), ("gas", gas / 3)):
        print(
            f"{name} a minute for each worker: {measured:.1f}, real {yardsticks.REAL_INCOME[name]}"
        )
    print("minerals a minute by workers:", {n: yardsticks.income(n)[0] for n in (8, 16, 24, 32)})
    for name, loops in yardsticks.build_times().items():
        print(f"{name}: {loops} loops, real {yardsticks.REAL_LOOPS[name]}")


def independent(seeds):
    with tempfile.TemporaryDirectory() as folder:
        print("the independent bot at level 2:", independent_match(Path(folder), 2))


def duel(level, seed):
    higher = 1 + seed % 2
    match = Match(seed, {higher: level, 3 - higher: level - 1})
    match.step(60 * MINUTE)
    return match.world.winner == higher


def ladder(seeds):
    for level in list(LEVELS)[1:]:
        wins = sum(duel(level, seed) for seed in seeds)
        print(f"level {level} beats level {level - 1} in {wins} of {len(seeds)}", flush=True)


def micro(seeds):
    for name in ARMIES:
        for label, edition in (("without", MICRO_EDITION - 1), ("with", EDITION)):
            leads = [asyncio.run(fight(name, seed, edition))[0] for seed in seeds]
            wins = sum(lead > 0 for lead in leads)
            print(f"{name}, {label} micro: {wins} of {len(seeds)} won, lead {mean(leads):+.0%}")


def scripted(level, seed, wave):
    async def play():
        async with in_the_arena(seed, level=level) as (match, _):
            while not match.result:
                await match.act(only_zealots(await match.report(), wave) if wave else [])
            return match.result

    return asyncio.run(play())


def weaklings(seeds):
    with Pool() as pool:
        print(
            "doing nothing, level 1:",
            dict(Counter(pool.starmap(scripted, [(1, s, 0) for s in seeds], 1))),
        )
        for level in (5, 6, 7):
            jobs = [(level, seed, WAVES[seed % len(WAVES)]) for seed in seeds]
            print(
                f"one-base Zealots, level {level}:",
                dict(Counter(pool.starmap(scripted, jobs, 1))),
                flush=True,
            )


def speed(seeds):
    """The whole command, start-up included, stopped at the twelfth minute."""
    for seed in seeds[:5]:
        with tempfile.TemporaryDirectory() as home:
            began = time.perf_counter()
            flags = "--arena", "--level", 7, "--seed", seed, "--model", "none", "--json"
            ran = kibitz(
                "play", "starcraft", *flags, "--break", "minutes >= 12", env={"KIBITZ_HOME": home}
            )
            seconds = time.perf_counter() - began
        summary = json.loads(ran.stdout.splitlines()[-1])["summary"]
        print(
            f"seed {seed}: {summary['time']} of a match at level 7 in {seconds:.1f} s", flush=True
        )


def main():
    checks = economy, independent, speed, micro, ladder, weaklings
    parts = {each.__name__: each for each in checks}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", default=",".join(parts))
    parser.add_argument("--first-seed", type=int, default=1001)
    parser.add_argument("--matches", type=int, default=20)
    arguments = parser.parse_args()
    for name in arguments.parts.split(","):
        parts[name](range(arguments.first_seed, arguments.first_seed + arguments.matches))


if __name__ == "__main__":
    main()
