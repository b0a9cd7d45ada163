"""A worker process. A report depends on the job and the knowledge alone, not on the worker."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any

from msgspec import msgpack

from kibitz.games.adventure.child import (
    OPENING_SECONDS,
    enter_deleted_folder,
    receive,
    send,
    start_up,
)
from kibitz.games.adventure.interpreter import Halted
from kibitz.games.adventure.scout import jobs
from kibitz.games.adventure.scout.command_page import CommandPage
from kibitz.games.adventure.scout.explore import Explorer, suggest
from kibitz.games.adventure.scout.gather import gather
from kibitz.games.adventure.scout.grammar import Repertoire
from kibitz.games.adventure.scout.knowledge import Knowledge
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.probe import probe
from kibitz.games.adventure.scout.replay import replay
from kibitz.games.adventure.scout.revision import revise, splice
from kibitz.games.adventure.scout.rollout import Rollout
from kibitz.games.adventure.scout.simulator import Simulator
from kibitz.games.adventure.scout.stepper import OutOfSteps, steps_left
from kibitz.games.adventure.story import Story

RUNNERS: dict[type[jobs.Job], Callable[[Rollout, Any], None]] = {
    jobs.Explore: lambda rollout, job: Explorer(rollout, job).run(),
    jobs.Suggest: suggest,
    jobs.Splice: splice,
    jobs.Gather: gather,
    jobs.Revise: revise,
    jobs.Replay: replay,
    jobs.Try: probe,
}


def main(descriptor: int, parent: int, seed: int, page_file: int) -> None:
    channel = start_up(descriptor, parent)
    # The story's turns and the screen come first.
    os.nice(5)
    setup = tuple[bytes, Repertoire, list[str]]
    code, repertoire, avoided = msgpack.decode(receive(channel), type=setup)
    signal.setitimer(signal.ITIMER_PROF, 2 * OPENING_SECONDS)
    enter_deleted_folder()
    simulator = Simulator(Story(code), seed, repertoire, CommandPage(page_file), avoided)
    # Jobs make no cycles, and a collection would go through all of the knowledge.
    gc.disable()
    read_order = msgpack.Decoder(jobs.Order).decode
    while True:
        signal.setitimer(signal.ITIMER_PROF, 0)
        summary, updates, job = read_order(receive(channel))
        if summary:
            simulator.known = msgpack.decode(summary, type=Knowledge)
        for learned in updates:
            simulator.known.merge(msgpack.decode(learned, type=Knowledge))
        send(channel, msgpack.encode(work(simulator, job)))


def work(simulator: Simulator, job: jobs.Job) -> jobs.Report:
    rollout, stepper = Rollout(simulator, job), simulator.stepper
    report = rollout.report
    engine.begin(job.steps, simulator.known.banned)
    engine.announce(simulator.opening, "")
    mode = nullcontext() if isinstance(job, jobs.Replay) else stepper.fast_mode()
    try:
        with suppress(OutOfSteps), mode:
            RUNNERS[type(job)](rollout, job)
    except Halted:
        report.halted = True
    report.steps = job.steps - steps_left()
    report.finds = rollout.finds()
    # The scout takes those that stand from the finds.
    report.learned.records = {}
    return report


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
