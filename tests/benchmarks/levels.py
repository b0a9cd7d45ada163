"""The level workshop: whether its solvers are right and quick, and whether designs hit targets."""

import argparse
import json
import tempfile
import time
from collections import Counter

from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.targets import targets_in_words
from tests.benchmarks.level_speed import speed
from tests.driving import kibitz, objects
from tests.reference_data import FOLDER

LEVELS = FOLDER / "levels"
_PATHS = [(32,), (56,), (80,), (104,), (128,)]
TARGETS = {
    "binary": _PATHS,
    "door": _PATHS,
    "zelda": [(1, 16, 16), (4, 32, 24), (8, 24, 56), (12, 64, 40), (20, 64, 64)],
    "sokoban": [(1, 5), (2, 10), (3, 18), (4, 28), (5, 40)],
    "loderunner": [(2, 0, 6, 0), (5, 1, 14, 6), (10, 3, 24, 12), (16, 5, 34, 20), (24, 8, 45, 30)],
    "mario": [(1, 0, 0), (3, 1, 3), (5, 2, 6), (7, 3, 10), (9, 5, 15)],
}
"""In the order of each domain's metrics."""


def checked(path, domain):
    began = time.perf_counter()
    ran = kibitz("level", "check", LEVELS / path, "--domain", domain, "--json")
    assert ran.returncode == 0, ran.stderr
    return objects(ran.stdout), time.perf_counter() - began


def solvers(arguments):
    """`level check` replays each solution through the rules, and fails if one does not win."""
    for name in ("binary", "zelda"):
        pairs = [
            (DOMAINS[name].evaluate(Grid.of(level["rows"])).metrics[key[6:]], value)
            for level in json.loads((LEVELS / f"{name}.json").read_text())
            for key, value in level.items()
            if key.startswith("exact_")
        ]
        print(f"{name}: {sum(a == b for a, b in pairs)} of {len(pairs)} exact values")
    found, seconds = checked("sokoban/microban_155.xsb", "sokoban")
    best = json.loads((LEVELS / "sokoban/microban_optimal.json").read_text())
    same = sum(found[each["level"] - 1]["min_pushes"] == each["min_pushes"] for each in best)
    left = {each["level"]: each["solvable"] for each in found if not each["solvable"]}
    print(f"Microban: {len(found) - len(left)} of {len(found)} in {seconds:.0f} s, not {left}")
    print(f"Microban: {same} of {len(best)} known fewest pushes")
    found, seconds = checked("sokoban/boxoban-unfiltered-test-000.txt", "sokoban")
    print(f"Boxoban: {sum(each['solvable'] is True for each in found)} in {seconds:.1f} s")
    for path in sorted(LEVELS.glob("vglc/*.txt")):
        print(f"{path.stem}: solvable", checked(path, path.name.split("-")[0])[0][0]["solvable"])


def design(arguments, *flags):
    """Each starts with no memory."""
    with tempfile.TemporaryDirectory() as home:
        ran = kibitz(
            *("level", "design", "--json", "--model", arguments.model, "--steps", arguments.steps),
            "--search" if arguments.search else "--no-search",
            *flags,
            env={"KIBITZ_HOME": home},
        )
    assert ran.returncode == 0, ran.stderr
    return objects(ran.stdout)[-1]["summary"]


def control(arguments):
    for name in arguments.domains.split(","):
        sums = Counter()
        for at in map(int, arguments.targets.split(",")):
            targets = dict(zip(DOMAINS[name].targets, TARGETS[name][at - 1], strict=True))
            for seed in arguments.seeds:
                words = targets_in_words(targets)
                run = design(arguments, "--domain", name, "--seed", seed, "--target", words)
                got = {key: run["metrics"][key] for key in targets}
                sums.update(runs=1, valid=run["valid"] is True, met=run["met"])
                sums.update(exact=run["met"] and got == targets, steps=run["turns"])
                sums.update(run["edits"] | run["calls_by"], seconds=round(run["seconds"], 1))
                if not run["met"] or arguments.model != "none":
                    print(f"  {name} {words}, seed {seed}: valid {run['valid']}, {got}", end="")
                    print(f", {run['turns']} steps", flush=True)
        print(name, ", ".join(f"{key} {value:g}" for key, value in sums.items()), flush=True)


def large(arguments):
    for name in ("binary", "door"):
        flags = "--domain", name, "--size", "64x64", "--target", "path=256", "--tolerance", 2
        runs = [design(arguments, *flags, "--seed", seed) for seed in arguments.seeds]
        ends = [
            (run["valid"], run["metrics"]["path"], run["turns"], run["seconds"]) for run in runs
        ]
        print(f"{name} 64x64 (valid, path, steps, seconds):", ends, flush=True)


def main():
    parts = {each.__name__: each for each in (solvers, speed, control, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", default=",".join(parts))
    parser.add_argument("--domains", default=",".join(TARGETS))
    parser.add_argument("--targets", default="1,2,3,4,5", help="which of each domain's five")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(101, 106))
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--model", default="none", help="one on the server at OLLAMA_HOST")
    parser.add_argument("--search", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--pcg", help="a checkout of amidos2006/pcg_benchmark, for `speed`")
    arguments = parser.parse_args()
    for name in arguments.parts.split(","):
        parts[name](arguments)


if __name__ == "__main__":
    main()
