"""The time of a turn around turn 100 with a real model: the kibitz agent beside `window`."""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from kibitz.agents.runner import events
from tests.benchmarks.playing import new_game, old_game, play, real_model

FIRST, LAST = 96, 105
LEAD_IN = 69
"""Turns that `window` plays with no model, to save an hour. It remembers only 25 turns, so from
turn 96 its prompts hold nothing but what the model itself has played."""


def measure(agent, lead_in, arguments, url):
    seconds = {}

    def hear(event):
        if isinstance(event, events.Played):
            seconds[event.turn.number] = sum(event.turn.timings.values())

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        summary = play(new_game(arguments.game, folder, agent=agent, model="none"), lead_in, url)
        play(old_game(summary, folder, model=arguments.model), LAST - lead_in, url, hear)
    around = [seconds[number] for number in range(FIRST, LAST + 1)]
    print(
        f"{agent:7} turn 100: {seconds[100]:.1f} s; turns {FIRST} to {LAST}: "
        f"mean {mean(around):.1f} s, slowest {max(around):.1f} s; "
        f"all {len(seconds)} with the model: mean {mean(seconds.values()):.1f} s",
        flush=True,
    )
    return mean(around), mean(seconds.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--game", default="zork1")
    arguments = parser.parse_args()
    with real_model(arguments.model) as url:
        ours, overall = measure("kibitz", 0, arguments, url)
        theirs, _ = measure("window", LEAD_IN, arguments, url)
    print(f"kibitz/window: {ours / theirs:.3f}; by kibitz's whole-run mean: {overall / theirs:.3f}")


if __name__ == "__main__":
    main()
