"""Playing the same commands with the scout's own way of running a turn, and with Frotz's."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from kibitz.games.adventure.machine import Machine
from kibitz.games.adventure.scout.command_page import CommandPage
from kibitz.games.adventure.scout.stepper import Stepper, position_of
from kibitz.games.adventure.story import read_story


class Comparison(NamedTuple):
    played: int
    differing: list[str]
    """The commands after which text, memory, stack or registers differ."""
    own_seconds: float
    frotz_seconds: float


def compare_runners(path, seed, commands, repeats=1):
    """In a process of its own, for a process holds one machine."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_compare, path, seed, commands, repeats).result()


def _compare(path, seed, commands, repeats):
    story = read_story(Path(path))
    machine = Machine(story, seed)
    stepper = Stepper(story, machine, CommandPage(-1))
    runners, seconds = (stepper.run, machine.frotz.lib.run_free), [0.0, 0.0]
    stepper.left = 2 * repeats * len(commands)
    position, played, differing = position_of(machine.opening.state), 0, []
    with stepper.fast_mode():
        for command in commands:
            outcomes = []
            for which, stepper.run in enumerate(runners):
                start = time.perf_counter()
                for _ in range(repeats):
                    printed = stepper.step(position, command)
                seconds[which] += time.perf_counter() - start
                outcomes.append((printed, stepper.stop, stepper.save()))
            played += 1
            differing += [command] * (outcomes[0] != outcomes[1])
            position = position if stepper.stop else outcomes[1][2]
    return Comparison(played, differing, *seconds)
