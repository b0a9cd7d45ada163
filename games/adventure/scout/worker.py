"""A worker process. A report depends on the job and the knowledge alone, not on the worker."""

import gc
import os
import signal
import sys
from contextlib import suppress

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
from kibitz.games.adventure.scout.explore import Explorer
from kibitz.games.adventure.scout.grammar import Repertoire
from kibitz.games.adventure.scout.knowledge import Knowledge
from kibitz.games.adventure.scout.probe import probe
from kibitz.games.adventure.scout.replay import replay
from kibitz.games.adventure.scout.revision import revise, splice
from kibitz.games.adventure.scout.rollout import Rollout
from kibitz.games.adventure.scout.simulator import Simulator
from kibitz.games.adventure.scout.stepper import OutOfSteps
from kibitz.games.adventure.story import Story


def main(descriptor: int, parent: int, seed: int, page_file: int) -> None:
    channel = start_up(descriptor, parent)
    # The story's turns and the screen come first.
    os.nice(5)
    code, repertoire = msgpack.decode(receive(channel), type=tuple[bytes, Repertoire])
    signal.setitimer(signal.ITIMER_PROF, 2 * OPENING_SECONDS)
    enter_deleted_folder()
    simulator = Simulator(Story(code), seed, repertoire, CommandPage(page_file))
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
    report = jobs.Report(0, rollout.learned)
    stepper.left, stepper.banned = job.steps, simulator.known.banned
    stepper.begin(simulator.opening.memory, "")
    try:
        with suppress(OutOfSteps):
            if isinstance(job, jobs.Replay):
                replay(rollout, job, report)
            else:
                with stepper.fast_mode():
                    _search(rollout, job, report)
    except Halted:
        report.halted = True
    report.steps = job.steps - stepper.left
    report.finds = rollout.finds()
    return report


def _search(rollout: Rollout, job: jobs.Job, report: jobs.Report) -> None:
    match job:
        case jobs.Explore():
            explorer = Explorer(rollout, job)
            try:
                explorer.run(rollout.resume(job.start))
            finally:
                report.swept = explorer.swept
        case jobs.Suggest():
            _suggest(rollout, job)
        case jobs.Splice():
            splice(rollout, job)
        case jobs.Revise():
            revise(rollout, job)
        case jobs.Try():
            report.probe = probe(rollout, job)


def _suggest(rollout: Rollout, job: jobs.Suggest) -> None:
    """Any idea may begin a chain, so each is followed by all those after it."""
    start = rollout.resume(job.start)
    for first in range(len(job.ideas)):
        node = start
        for idea in job.ideas[first:]:
            if (after := rollout.play(node, idea)) and not rollout.keep(after).over:
                if after.room == node.room:
                    rollout.note_success(after, node.room)
                node = after


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
