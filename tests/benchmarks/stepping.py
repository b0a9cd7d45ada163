"""How fast a story can be stepped with no search: restore a state, type a command, take the text.

Both go along the walkthrough, and each needs a process of its own.
"""

import signal
import time
from pathlib import Path

from kibitz.games.adventure.machine import Machine
from kibitz.games.adventure.scout.command_page import CommandPage
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.stepper import Stepper, position_of
from kibitz.games.adventure.story import read_story
from tests.games.adventure.agreement import bare_jericho

SECONDS = 3


def _speed(step, steps):
    began, done = time.perf_counter(), 0
    while time.perf_counter() < began + SECONDS:
        for state, command in steps:
            step(state, command)
        done += len(steps)
    return done / (time.perf_counter() - began)


def jericho_speed(path):
    import jericho

    frotz, steps = jericho.FrotzEnv(path), []
    frotz.reset()
    for command in frotz.get_walkthrough():
        steps.append((frotz.get_state(), command))
        frotz.step(command)

    def step(state, command):
        frotz.set_state(state)
        frotz.step(command)

    return _speed(step, steps)


def engine_speed(path):
    _, walkthrough, seed = bare_jericho(path)
    machine = Machine(read_story(Path(path)), seed)
    stepper = Stepper(machine, CommandPage(-1))
    position, steps = position_of(machine.opening.state), []
    engine.begin(10**9, {})
    with stepper.fast_mode():
        for command in walkthrough:
            steps.append((position, command))
            engine.step(position, command)
            position = engine.save()
        speed = _speed(engine.step, steps)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return speed
