"""How often a trial's verdict is wrong, by drawing pairs from the scores of real runs."""

import argparse
import os
import tempfile
from collections import Counter
from random import Random

from kibitz.screens.results.verdict import Comparison
from tests.driving import kibitz, objects

DRAWS = 10_000


def shares(before, after, runs):
    dice = Random(runs)
    draws = ([(dice.choice(before), dice.choice(after)) for _ in range(runs)] for _ in range(DRAWS))
    counts = Counter(Comparison(pairs).verdict for pairs in draws)
    return ", ".join(f"{name} {counts[name] / DRAWS:.1%}" for name in ("better", "worse"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="tidewater")
    parser.add_argument("--runs", default=30)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["KIBITZ_HOME"]:
        kibitz(
            "play", arguments.game, "--model=none", "--seed=1", "--turns=60", "--json", "--save=s"
        )
        for at in (0, 60):
            words = "--at", at, "--runs", arguments.runs, "--turns=80", "--agent=naive", "--json"
            *runs, _ = objects(kibitz("trial", "s", *words).stdout)
            usual, naive = (
                [r["value"] for r in runs if r["side"] == s] for s in ("before", "after")
            )
            print(f"After turn {at}, the scores were {sorted(Counter(usual).items())}")
            for count in (3, 5, 10, 20):
                same, other = shares(usual, usual, count), shares(usual, naive, count)
                print(
                    f"  {count} runs. No real change: {same}. The naive agent: {other}", flush=True
                )


if __name__ == "__main__":
    main()
