"""The process of one run. It prints what `kibitz play --json` does, after a line on its start.

It plays for as long as its standard input stays open. The system closes that however the bench
ends, `kill -9` included.
"""

import json
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from pydantic import TypeAdapter

from kibitz.agents.runner import events
from kibitz.agents.runner.plan import NewGame, OldGame, Plan
from kibitz.agents.runner.runner import Runner
from kibitz.app.bench.designs import spec_of
from kibitz.app.bench.folder import INPUTS, code_digest
from kibitz.app.bench.saved_run import Spent, resume_point, start_clock
from kibitz.app.headless import Headless
from kibitz.app.models import Models
from kibitz.app.settings import Settings
from kibitz.app.terminal import in_words, print_json
from kibitz.app.trial.run import play_on
from kibitz.core.errors import KibitzError
from kibitz.games.protocol import GameSpec
from kibitz.saves.textfile import write_text
from kibitz.screens.results.runs import Bench, Run

GRACE_SECONDS = 3


def main() -> int:
    job = json.loads(sys.stdin.buffer.readline() or sys.exit(1))
    threading.Thread(target=_follow_bench, daemon=True).start()
    folder = Path(job["folder"])
    models = Models(Settings(folder, **{n: job.get(n) for n in ("host", "server", "patience")}))
    try:
        run = TypeAdapter(Run).validate_python(job["run"])
        models.name(run.options.model)
        (play_on if run.start else play)(Bench(folder), run, models)
    except KibitzError as problem:
        print_json({"error": in_words(problem)})
        return 1
    return 0


def play(bench: Bench, run: Run, models: Models) -> None:
    code, budget = code_digest(), run.budget
    earlier = resume_point(bench.save(run), run, code)
    spent = earlier or Spent()
    request = _request(bench, run, new=earlier is None)
    plan = Plan(
        turns=budget.turns - spent.turns if budget.turns and not run.story.is_design else None,
        seconds=budget.seconds - spent.seconds if budget.seconds else None,
        clear_breakpoints=True,
        batched=True,
    )

    def launch(emit: Callable[[events.Event], None]) -> Runner:
        began = False

        def hear(event: events.Event) -> None:
            nonlocal began
            if isinstance(event, events.ModeChanged) and not began:
                began = True
                start_clock(runner.play.save, spent, code)
                print_json({"began": vars(spent), "code": code})
            emit(event)

        runner = Runner(request, plan, models.connect, hear, models.embedder)
        return runner

    Headless(launch, json=True).run()


def _request(bench: Bench, run: Run, *, new: bool) -> NewGame | OldGame:
    path, inputs, story = bench.save(run), bench.folder / INPUTS, run.story
    if not new:
        return OldGame(path, None, source=story.source)
    # What the run learns goes back into this copy, and never into the game's own memory.
    memories = path.with_suffix(".memories") if run.memory else None
    if memories:
        shutil.rmtree(memories, ignore_errors=True)
        write_text(memories / story.key / "memory.md", (inputs / run.memory).read_text("utf-8"))
    fingerprint = "" if story.level else story.fingerprint
    spec = GameSpec(story.kind, story.source, run.seed, fingerprint, dict(story.options))
    spec = spec_of(run) if story.is_design else spec
    playbook = inputs / run.playbook if run.playbook else None
    return NewGame(spec, path.parent, memories, run.options, run.name, playbook)


def _follow_bench() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    sys.exit(main())
