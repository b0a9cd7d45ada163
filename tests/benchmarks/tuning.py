"""Plants one flaw in a shipped playbook at a time, and counts how many `kibitz tune` repairs."""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path

from kibitz.agents.kinds import shipped_playbooks
from tests.driving import kibitz, objects

STORY, MATCH = ("--turns", "80"), ("--arena", "--level", "5")
PACING = """tree:
  selector:
    - {guard: place == "Causeway", action: type north}
    - {guard: place == "Slipway", action: type south}
rules:"""
BUILDS = "build, research, expand, chrono, scout, defend"
FLAWS = {
    "paces between two rooms": ("adventurer", STORY, "rules:", PACING),
    "may only move": ("adventurer", STORY, "prefer: [take]", "may: [move]"),
    "may only look": ("adventurer", STORY, "prefer: [use, look]", "may: [look]"),
    "never strikes": ("rush", MATCH, "guard: army_supply >= 16", "guard: army_supply >= 160"),
    "too few workers": ("rush", MATCH, "workers 18", "workers 6"),
    "may not build": ("balanced", MATCH, BUILDS, BUILDS.removeprefix("build, ")),
    "attack ruled out": ("balanced", MATCH, "supply >= 30", "supply >= 300"),
    "sign turned round": ("rush", MATCH, "gateways < 4 * bases", "gateways > 4 * bases"),
    "no flaw": ("adventurer", STORY, "rules:", "rules:"),
}  # fmt: skip


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="none")
    parser.add_argument("--rounds", default="2")
    parser.add_argument("--only", nargs="+", default=[""], help="words in the flaws' names")
    arguments = parser.parse_args()
    for name, (book, flags, old, new) in FLAWS.items():
        if not any(word in name for word in arguments.only):
            continue
        text = shipped_playbooks()[book].read_text()
        assert text.count(old) == 1, name
        with tempfile.TemporaryDirectory() as home:
            os.environ["KIBITZ_HOME"], began = home, time.monotonic()
            (path := Path(home) / f"{book}.yaml").write_text(text.replace(old, new))
            sizes = "--rounds", arguments.rounds, "--seeds", 3, "--fresh-seeds", 6
            ran = kibitz("tune", path, "--model", arguments.model, *flags, *sizes, "--json")
        if ran.returncode:
            raise SystemExit(ran.stderr)
        *rounds, _ = objects(ran.stdout)
        print(f"{name} ({book}), {time.monotonic() - began:.0f} s", flush=True)
        for each in rounds:
            trial = each["fresh"] or each["practice"] or {}
            figures = [trial.get(key) for key in ("before", "after", "interval")]
            print(
                f"  {each['verdict']} {each['by']} {json.dumps(figures)} {each['edit']}", flush=True
            )


if __name__ == "__main__":
    main()
