"""A worker process. What a job reports depends on the job and the lore alone, not on the worker."""

import gc
import os
import signal
import sys
from contextlib import suppress

from msgspec import msgpack

from kibitz.games.adventure.child import OPENING_SECONDS, enter_deleted_folder, start_up
from kibitz.games.adventure.interpreter import Halted
from kibitz.games.adventure.scout import jobs
from kibitz.games.adventure.scout.lore import Lore
from kibitz.games.adventure.scout.outpost import Outpost
from kibitz.games.adventure.scout.phrasebook import Repertoire
from kibitz.games.adventure.scout.probe import probe
from kibitz.games.adventure.scout.replay import replay
from kibitz.games.adventure.scout.revision import revise, splice
from kibitz.games.adventure.scout.slate import Slate
from kibitz.games.adventure.scout.stepper import Spent
from kibitz.games.adventure.scout.walker import Walker
from kibitz.games.adventure.scout.wander import Wander
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.wire import receive, send


def main(descriptor: int, parent: int, seed: int, slate_file: int) -> None:
    channel = start_up(descriptor, parent)
    # The story's turns and the screen come first.
    os.nice(5)
    code, repertoire = msgpack.decode(receive(channel), type=tuple[bytes, Repertoire])
    signal.setitimer(signal.ITIMER_PROF, 2 * OPENING_SECONDS)
    enter_deleted_folder()
    outpost = Outpost(Story(code), seed, repertoire, Slate(slate_file))
    # Jobs make no cycles, and a collection would go through all of the lore.
    gc.disable()
    read_order = msgpack.Decoder(jobs.Order).decode
    while True:
        signal.setitimer(signal.ITIMER_PROF, 0)
        summary, lessons, job = read_order(receive(channel))
        if summary:
            outpost.lore = msgpack.decode(summary, type=Lore)
        for lesson in lessons:
            outpost.lore.learn(msgpack.decode(lesson, type=Lore))
        send(channel, msgpack.encode(work(outpost, job)))


def work(outpost: Outpost, job: jobs.Job) -> jobs.Report:
    walker, stepper = Walker(outpost, job), outpost.stepper
    report = jobs.Report(0, walker.lesson)
    stepper.left, stepper.banned = job.steps, outpost.lore.banned
    stepper.begin(outpost.opening.memory, "")
    try:
        with suppress(Spent):
            if isinstance(job, jobs.Replay):
                replay(walker, job, report)
            else:
                with stepper.hurrying():
                    _search(walker, job, report)
    except Halted:
        report.halted = True
    report.steps = job.steps - stepper.left
    report.finds = walker.finds()
    return report


def _search(walker: Walker, job: jobs.Job, report: jobs.Report) -> None:
    match job:
        case jobs.Explore():
            wander = Wander(walker, job)
            try:
                wander.run(walker.resume(job.start))
            finally:
                report.swept = wander.swept
        case jobs.Suggest():
            _suggest(walker, job)
        case jobs.Splice():
            splice(walker, job)
        case jobs.Revise():
            revise(walker, job)
        case jobs.Try():
            report.probe = probe(walker, job)


def _suggest(walker: Walker, job: jobs.Suggest) -> None:
    """Any idea may begin a chain, so each is followed by all those after it."""
    start = walker.resume(job.start)
    for first in range(len(job.ideas)):
        spot = start
        for idea in job.ideas[first:]:
            if (after := walker.play(spot, idea)) and not walker.keep(after).over:
                if after.room == spot.room:
                    walker.note_trick(after, spot.room)
                spot = after


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
