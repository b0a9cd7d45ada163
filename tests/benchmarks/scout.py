"""The scout's speed and memory in a search, and its probe beside Jericho's own filter."""

import argparse
import os
import resource
import sys
import threading
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from kibitz.agents.adventure.strategy.repertoire import REPERTOIRE
from kibitz.games.adventure.game import Adventure
from kibitz.games.adventure.scout.grammar import Grammar
from kibitz.games.adventure.story import read_story
from kibitz.games.protocol import Action, GameSpec
from tests.stories import suite_story

SEED = 1
REPEATS = 5
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
"""In the unit of `ru_maxrss`."""


def search(path, seconds):
    with closing(Adventure(GameSpec("adventure", path, SEED))) as game:
        scout, stop = game.scout(REPERTOIRE), threading.Event()
        timer = threading.Timer(seconds, stop.set)
        timer.daemon = True
        timer.start()
        before, start = sum(os.times()[:4]), time.monotonic()
        findings = scout.search([], 10**12, stop=stop)
        elapsed, cores = time.monotonic() - start, len(scout.pool.workers)
    processor = sum(os.times()[:4]) - before
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MEGABYTE
    worker = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / MEGABYTE
    print(
        f"search: {findings.steps:,} steps in {elapsed:.1f} s on {cores} cores; "
        f"{findings.steps / elapsed / cores:,.0f} a second per core, "
        f"{findings.steps / processor:,.0f} per second of processor time\n"
        f"best: {findings.best.score} points in {len(findings.best.commands)} commands; "
        f"{scout.archive.rooms} rooms, {len(scout.archive.states):,} states\n"
        f"peak memory: at most {own + cores * worker:.0f} MB "
        f"({own:.0f} MB here, {worker:.0f} MB in the largest worker)",
        flush=True,
    )
    return findings.best.commands


def candidates(grammar, text, held):
    things = grammar.phrases(f"{text}. {'. '.join(held)}")[:12]
    return [
        *grammar.ways,
        *(pattern.format(a=a) for pattern in grammar.with_one for a in things),
        *(p.format(a=a, b=b) for p in grammar.with_two for a in things for b in things if a != b),
    ]


def timed(function, *arguments):
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        result = function(*arguments)
        seconds.append(time.perf_counter() - start)
    return median(seconds), result


def compare(path, route):
    """At every tenth turn of the route, both sift the same commands."""
    import jericho

    story = read_story(Path(path))
    frotz, grammar = jericho.FrotzEnv(path, seed=SEED), Grammar(story, REPERTOIRE)
    if not frotz.is_fully_supported:
        print("filter: Jericho does not know this story")
        return
    frotz.reset()
    ours = theirs = count = both = only_ours = only_theirs = 0
    with closing(Adventure(GameSpec("adventure", path, SEED))) as game:
        scout = game.scout(REPERTOIRE)
        for turn, command in enumerate(route[:100]):
            if turn % 10 == 0:
                snapshot, held = game.snapshot(), game.observe().state["inventory"]
                commands = candidates(grammar, game.act([Action("look")]).text, held)
                game.restore(snapshot)
                state = frotz.get_state()
                seconds, probe = timed(scout.probe, snapshot, commands, len(commands) + 1)
                ours += seconds
                seconds, groups = timed(frotz._filter_candidate_actions, commands, True, False)
                theirs += seconds
                frotz.set_state(state)
                found = set(commands) - probe.idle
                valid = {command for group in groups.values() for command in group}
                count, both = count + len(commands), both + len(found & valid)
                only_ours += len(found - valid)
                only_theirs += len(valid - found)
            game.act([Action(command)])
            frotz.step(command)
    print(
        f"filter: {count:,} candidates; the scout {count / ours:,.0f} a second, "
        f"Jericho {count / theirs:,.0f} a second\n"
        f"useful to both {both}, to the scout alone {only_ours}, to Jericho alone {only_theirs}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="zork1", help="a game of the Jericho suite, or a file")
    parser.add_argument("--seconds", type=float, default=600)
    arguments = parser.parse_args()
    path = arguments.game if Path(arguments.game).is_file() else str(suite_story(arguments.game))
    route = search(path, arguments.seconds)
    compare(path, route)


if __name__ == "__main__":
    main()
