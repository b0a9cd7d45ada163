"""The search, a turn, a jump and ten minutes of Zork I, each beside its reference.

All but the references go through the `kibitz` command, so any revision can be measured too.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from statistics import median

import psutil
from rich import box
from rich.console import Console
from rich.table import Table

from tests.benchmarks.screen import KIBITZ, running
from tests.benchmarks.stepping import engine_speed, jericho_speed
from tests.driving import ROOT
from tests.games.adventure.scout.comparing import in_a_process
from tests.stories import suite_story

FRAME = 1000 / 60
ROUNDS = 5
SHORT, LONG = 1000, 10_000
SIZES = ((80, 24), (200, 60))
SCOUT = ("--aids", "state,rewind,scout")


class Build:
    """This checkout, or a revision of it installed in a folder."""

    def __init__(self, folder, revision=None):
        self.name, self.home = revision or "Now", folder / "home"
        self.environment = os.environ | {"KIBITZ_HOME": str(self.home), "TERM": "xterm-256color"}
        self._saves = (f"s{number}" for number in count())
        if revision:
            source, site = folder / "source.tar", folder / "site"
            folder.mkdir()
            subprocess.run(["git", "archive", "-o", source, revision], cwd=ROOT, check=True)
            install = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
            subprocess.run([*install, "--no-deps", "--target", site, source], check=True)
            self.environment["PYTHONPATH"] = str(site)

    def play(self, *options, seed=1, one_core=False):
        """The summary, with the seconds from turn 1 to the last and the most memory in use."""
        shutil.rmtree(self.home / "memory", ignore_errors=True)
        command = [KIBITZ, "play", suite_story("zork1"), "--headless", "--json", "--model", "none"]
        command += ["--seed", seed, "--save", next(self._saves), *options]
        process = psutil.Popen(
            list(map(str, command)),
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            preexec_fn=keep_to_one_core if one_core else None,
        )
        times, memory, looked = [], 0, time.perf_counter()
        for line in process.stdout:
            if line.startswith(b'{"summary"'):
                summary = json.loads(line)["summary"]
                continue
            times.append(time.perf_counter())
            if times[-1] > looked + 5:
                memory, looked = max(memory, memory_of(process)), times[-1]
        if process.wait():
            raise SystemExit(f"{self.name}: {' '.join(map(str, command))} failed")
        return summary | {"playing": times[-1] - times[0], "memory": memory}


def keep_to_one_core():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


def memory_of(process):
    with suppress(psutil.NoSuchProcess):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    return 0


def speed_of(summary):
    return summary["scout_steps"] / summary["scout_seconds"]


def in_turns(*measures):
    """Each one's median. They alternate, for a shared machine's speed drifts."""
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS)]
    return [median(figures) for figures in zip(*rounds, strict=True)]


def search(builds, arguments):
    story = str(suite_story("zork1"))
    jericho, engine, *speeds = in_turns(
        lambda: in_a_process(jericho_speed, story),
        lambda: in_a_process(engine_speed, story),
        *(lambda b=b: speed_of(b.play(*SCOUT, "--seconds", 25, one_core=True)) for b in builds),
    )
    yield "Search steps a second, one core", speeds, "{:,.0f}", f"{jericho:,.0f}, bare Jericho"
    yield "  as a share of bare Jericho", [s / jericho for s in speeds], "{:.0%}", ""
    shares = [speed / engine for speed in speeds]
    yield "  as a share of the engine alone", shares, "{:.0%}", f"{engine:,.0f}"


def durable_write(folder):
    with (folder / "write").open("wb", buffering=0) as file:
        began = time.perf_counter()
        for _ in range(200):
            file.write(os.urandom(4096))
            os.fsync(file.fileno())
    return (time.perf_counter() - began) * 1000 / 200


def turn(builds, arguments):
    def milliseconds(build):
        return build.play("--turns", SHORT)["playing"] * 1000 / (SHORT - 1)

    *times, write = in_turns(
        *(lambda build=build: milliseconds(build) for build in builds),
        lambda: durable_write(builds[0].home),
    )
    yield "A headless turn with no model", times, "{:.1f} ms", f"{write:.1f} ms, a write to disk"


def clicks(build, save, size):
    (width, height), times = size, []
    shutil.copy(save, build.home / "saves/jump.db")
    with running(["resume", "jump", "--paused"], build.environment, size) as terminal:
        terminal.time_to("paused")
        terminal.idle(2.5)
        columns = random.Random(1).sample(range(10, width * 3 // 4, 3), 15)
        for column in columns:
            terminal.press(f"\x1b[<0;{column};{height - 2}M\x1b[<0;{column};{height - 2}m")
            times.append(terminal.time_to_quiet() * 1000)
    for file in (build.home / "saves").glob("jump.*"):
        shutil.rmtree(file) if file.is_dir() else file.unlink()
    return median(times)


def jump(builds, arguments):
    saves = {n: [build.play("--turns", n)["path"] for build in builds] for n in (SHORT, LONG)}
    for size in SIZES:
        cases = [
            (*pair, size) for paths in saves.values() for pair in zip(builds, paths, strict=True)
        ]
        times = iter(in_turns(*(lambda case=case: clicks(*case) for case in cases)))
        for turns in saves:
            what = f"A jump at {size[0]}×{size[1]}, in {turns:,} turns"
            yield what, [next(times) for _ in builds], "{:.0f} ms", f"{FRAME:.0f} ms, a frame"


def keys_in_a_search(build):
    arguments = ["play", str(suite_story("zork1")), "--model", "none", *SCOUT]
    with running(arguments, build.environment, SIZES[0]) as terminal:
        terminal.time_to("steps")
        terminal.press("++m")
        terminal.idle(3)
        for letter in map(chr, range(0x410, 0x44C)):  # Letters that nothing else draws.
            terminal.idle(0.15)
            terminal.press(letter)
            yield terminal.time_to(letter) * 1000


def keys_in_a_trial(build):
    save = build.play("--turns", 20)["save"]
    with running(["resume", save, "--paused"], build.environment, SIZES[0]) as terminal:
        terminal.time_to("paused")
        for keys in ("y", "h", "go north\r", "\t", "200", "\r"):
            terminal.idle(0.7)
            terminal.press(keys)
        terminal.time_to("400")
        terminal.idle(3)
        for _ in range(30):
            for keys in ("7654", "\x7f" * 4):
                terminal.idle(0.1)
                terminal.press(keys)
                if keys.isdecimal():
                    yield terminal.time_to(keys) * 1000
        terminal.press("\x1b")
        terminal.idle(2)


def keys(builds, arguments):
    for what, measure in (("search", keys_in_a_search), ("trial", keys_in_a_trial)):
        times = [list(measure(build)) for build in builds]
        yield f"A key during a {what}", list(map(median, times)), "{:.0f} ms", ""
        yield "  the slowest", list(map(max, times)), "{:.0f} ms", ""


def zork(builds, arguments):
    cores, minutes = len(os.sched_getaffinity(0)), arguments.minutes
    for seed in arguments.seeds:
        runs = [build.play(*SCOUT, "--seconds", 60 * minutes, seed=seed) for build in builds]
        what = f"Zork I with the scout, {minutes:g} minutes, seed {seed}"
        yield what, [run["best_score"] for run in runs], "{} points", "350, the maximum"
        yield f"  steps a second on {cores} cores", list(map(speed_of, runs)), "{:,.0f}", ""
        yield "  memory, all processes", [run["memory"] / 1e6 for run in runs], "{:.0f} MB", ""


PARTS = {part.__name__: part for part in (search, turn, jump, keys, zork)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", nargs="+", default=[], help="git revisions to measure too")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        revisions = [None, *arguments.against]
        builds = [Build(Path(folder, str(at)), each) for at, each in enumerate(revisions)]
        table = Table("Work", *(build.name for build in builds), "Reference", box=box.MARKDOWN)
        for name in arguments.only:
            for what, figures, form, reference in PARTS[name](builds, arguments):
                table.add_row(*(row := (what, *map(form.format, figures), reference)))
                print(*row, sep="  ", file=sys.stderr, flush=True)
    Console(width=140).print(table)


if __name__ == "__main__":
    main()
