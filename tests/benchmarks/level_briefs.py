"""Whether level briefs are met. Each is judged by a check of its own, and not by its reading."""

import argparse
import tempfile
from pathlib import Path

from tests.benchmarks.level_checks import BRIEFS, Level
from tests.driving import kibitz, objects

STEPS = 8


def design(domain, check, *flags):
    """Each starts with no memory. None if it is refused."""
    with tempfile.TemporaryDirectory() as home:
        file, env = Path(home) / "level.txt", {"KIBITZ_HOME": home}
        words = "--domain", domain, "--steps", STEPS, "--json", *flags
        ran = kibitz("level", "design", *words, env=env)
        if ran.returncode:
            print(f"   {ran.stderr.strip()}")
            return False, None
        summary = objects(ran.stdout)[-1]["summary"]
        file.write_text("\n".join(summary["rows"]))
        found = objects(
            kibitz("level", "check", file, "--domain", domain, "--json", env=env).stdout
        )
    return bool(found and check(Level(domain, summary["rows"], found[0]))), summary


def typed(summary):
    targets = summary["targets"].items()
    return " ".join(f"{name}{'=' * isinstance(each, int)}{each}" for name, each in targets)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="none")
    parser.add_argument("--seed", default=101)
    parser.add_argument("--only", type=int, nargs="+", default=range(41, 61), help="from 1")
    arguments = parser.parse_args()
    counts, seed = {}, ("--seed", arguments.seed)
    for number, (domain, brief, check) in enumerate(BRIEFS, 1):
        if number not in arguments.only:
            continue
        print(f"{number}. {domain}: {brief}")
        met = {"no brief": design(domain, check, *seed, "--model=none")[0]}
        met["no model"], summary = design(domain, check, *seed, "--model=none", "--brief", brief)
        if arguments.model != "none":
            flags = *seed, "--model", arguments.model, "--brief", brief
            met[arguments.model], summary = design(domain, check, *flags)
            size = summary and f"{len(summary['rows'][0])}x{len(summary['rows'])}"
            flags = summary and ("--model=none", "--size", size, "--target", typed(summary))
            met["its targets, no model"] = bool(flags) and design(domain, check, *seed, *flags)[0]
        if summary:
            print(f"   read as {typed(summary)}; by the model: {summary['read_by_model']}")
            print(f"   not scored: {[*summary['not_scored']]}; {summary['steps']} steps, ", end="")
            print(
                f"{summary['model_calls']} calls, {summary['seconds']:.0f} s, met {summary['met']}"
            )
        print(f"   {met}", flush=True)
        counts = {name: counts.get(name, 0) + is_met for name, is_met in met.items()}
    print(f"Met in full within {STEPS} steps:", counts)


if __name__ == "__main__":
    main()
