"""Opening, reading any turn and branching, on saves of 1,000 and 10,000 turns with 100 branches."""

import argparse
import asyncio
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from kibitz.agents.runner import commands, events
from kibitz.screens.save_reader import SaveReader
from tests.benchmarks.playing import new_game, scripted_model
from tests.benchmarks.screen import report
from tests.driving import Driver, old_game

BRANCHES = 100


class Timed(Driver):
    """Says how long the runner takes to answer, with no polling to blur it."""

    def __init__(self, request, url):
        self._heard = asyncio.Queue()
        self.began = time.perf_counter()
        super().__init__(request, url, log=self)

    def append(self, event):
        self._heard.put_nowait((event, time.perf_counter()))

    async def time_to(self, kind, command=None):
        if command is not None:
            self.began = time.perf_counter()
            self.send(command)
        while True:
            event, when = await self._heard.get()
            if isinstance(event, events.Failed | events.Refused):
                raise SystemExit(str(event.problem))
            if isinstance(event, kind):
                return event, when - self.began

    async def stop(self):
        self.send(commands.Stop())
        await self.task


async def build(game, home, turns, url):
    """Each branch forks off the one before, near its end: the deepest tree, and the slowest."""
    request = replace(new_game(game, home / "saves", model="fake"), name="s", memories=None)
    run = Timed(request, url)
    for at in range(BRANCHES):
        for _ in range(turns // BRANCHES):
            played, _ = await run.time_to(events.Played, commands.Step())
        if at < BRANCHES - 1:
            await run.time_to(events.Opened, commands.Rewind(played.turn.number - 1))
    await run.stop()
    return played.turn.number


def read(path, dice):
    opening, showing = [], []
    for _ in range(7):
        began = time.perf_counter()
        past = SaveReader(path)
        branch = past.opened(past.timeline.branches.current()).branch
        past.timeline.marks.between(branch, 0, branch.head)
        past.moment(branch, branch.head)
        opening.append(time.perf_counter() - began)
    for _ in range(300):
        began = time.perf_counter()
        past.moment(branch, dice.randint(0, branch.head))
        showing.append(time.perf_counter() - began)
    report("  open to look at", opening)
    report("  read any turn", showing)


async def branch(home, head, url, dice):
    opening, branching = [], []
    for _ in range(5):
        run = Timed(old_game(home), url)
        opened, seconds = await run.time_to(events.Opened)
        opening.append(seconds)
        for _ in range(10):
            rewind = commands.Rewind(dice.randint(0, head))
            branching.append((await run.time_to(events.Opened, rewind))[1])
            await run.time_to(events.Opened, commands.Switch(opened.branch.name))
        await run.stop()
    report("  open to play on, with starting the game's process", opening)
    report("  branch at any turn, ready to play on", branching)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="zork1")
    parser.add_argument("--turns", type=int, nargs="+", default=[1000, 10_000])
    arguments = parser.parse_args()
    with scripted_model() as url:
        for turns in arguments.turns:
            with tempfile.TemporaryDirectory() as folder:
                home, dice = Path(folder), random.Random(1)
                head = asyncio.run(build(arguments.game, home, turns, url))
                size = (home / "saves/s.db").stat().st_size
                print(f"{turns:,} turns, {BRANCHES} branches: {size / 1e6:.2f} MB", flush=True)
                read(home / "saves/s.db", dice)
                asyncio.run(branch(home, head, url, dice))


if __name__ == "__main__":
    main()
