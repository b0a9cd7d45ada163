"""Kibitz's own time, memory and disk over a long run, with a model that answers at once."""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import mean

import psutil

from kibitz.agents.runner import events
from tests.benchmarks.playing import new_game, play, scripted_model


def measure(agent, arguments, url):
    own, wall, memory = [], [], []
    clocks = [time.process_time(), time.perf_counter()]
    us = psutil.Process()
    servers = set(us.children(recursive=True))

    def hear(event):
        if not isinstance(event, events.Played):
            return
        # This process's CPU time holds the HTTP client's too. The interpreter is another process.
        own.append(time.process_time() - clocks[0] + event.turn.timings["game"])
        wall.append(time.perf_counter() - clocks[1])
        if event.turn.number == arguments.turns:
            memory.extend(p.memory_info().rss for p in {us, *us.children(recursive=True)} - servers)
        clocks[:] = time.process_time(), time.perf_counter()

    with tempfile.TemporaryDirectory() as folder:
        request = new_game(arguments.game, Path(folder), agent=agent, model="fake")
        play(request, arguments.turns, url, hear)
        disk = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())
    early, late = mean(own[50:150]) * 1000, mean(own[-100:]) * 1000
    print(
        f"{agent:7} own time a turn: mean {mean(own[1:]) * 1000:.2f} ms, around turn 100 "
        f"{early:.2f} ms, last 100 turns {late:.2f} ms ({late / early:.2f} times); wall clock with "
        f"the fake server's work {mean(wall[1:]) * 1000:.2f} ms; memory {sum(memory) / 1e6:.0f} MB "
        f"in {len(memory)} processes; disk {disk / arguments.turns / 1000:.2f} KB a turn",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="zork1")
    parser.add_argument("--turns", type=int, default=10_000)
    parser.add_argument("--agents", default="kibitz,window")
    arguments = parser.parse_args()
    with scripted_model() as url:
        for agent in arguments.agents.split(","):
            measure(agent, arguments, url)


if __name__ == "__main__":
    main()
