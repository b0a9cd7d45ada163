"""Continuations of saves, each in a process of its own, as many at once as there is room for."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from kibitz.agents.kinds import kind_named
from kibitz.agents.options import AUTO
from kibitz.agents.runner.loading import spec_of
from kibitz.agents.runner.plan import Continuation
from kibitz.app.bench.executor import usual_host
from kibitz.app.bench.hosts import Hosts
from kibitz.app.bench.process import ActiveRun
from kibitz.app.bench.schedule import LocalMachine, Schedule, Watcher
from kibitz.app.launching import Launcher
from kibitz.games.adventure.scout.pool import usable_cores
from kibitz.games.starcraft.rules import is_address
from kibitz.saves.save import Save, delete_save
from kibitz.saves.textfile import make_folder, storage_error
from kibitz.screens.results.runs import Bench, Budget, Player, Run, Story

FROZEN = "start.db"
"""A copy of the save, which may be played on meanwhile."""
_SHARING_A_SERVER = 2
"""Runs that code leads. One plays while the other's question is answered."""


def story_of(save: Save, launcher: Launcher, named: str = "") -> Story:
    game, spec = save.about("game"), spec_of(save)
    about = {key: game[key] for key in ("key", "title", "release", "max_score", "fingerprint")}
    return Story(game["key"], **about, source=launcher.source_today(spec, named), kind=spec.kind)


def run_of(story: Story, start: Continuation, turns: int, seed: int) -> Run:
    options = start.setup.options
    player = Player(options.agent, options.model, options.aids, context=options.context)
    return Run(story, player, Budget(turns), seed, start=start)


def new_folder(trials: Path, name: str) -> Path:
    make_folder(trials)
    stem = re.sub(r"[^\w-]+", "-", name)[:60]
    for number in count(1):
        try:
            (folder := trials / f"{stem}-{number}").mkdir()
            (folder / "runs").mkdir()
            return folder
        except FileExistsError:
            continue
        except OSError as error:
            raise storage_error(folder, error) from error
    raise AssertionError


class Batch:
    """It is its own `Watcher`, for a screen that looks at it now and then."""

    def __init__(self, launcher: Launcher, bench: Bench, jobs: int | None = None) -> None:
        self.bench, self.done = bench, 0.0
        if any(is_address(run.story.source) for run in bench.runs):
            jobs = 1  # One client plays one match.
        # Whole conversations would push each other out of the server's prompt cache.
        is_light = all(run.options.lead == AUTO and _has_lead(run) for run in bench.runs)
        host = usual_host(launcher, jobs or (_SHARING_A_SERVER if is_light else 1))
        machine = LocalMachine(usable_cores(), jobs)
        self._schedule = Schedule(bench, machine, Hosts([host]), launcher.settings.patience)

    def play(self, watcher: Watcher | None = None) -> None:
        try:
            self._schedule.play(watcher or self)
        finally:
            delete_save(self.bench.folder / FROZEN)

    def stop(self) -> None:
        self._schedule.stop()

    def show(self, playing: Sequence[ActiveRun]) -> None:
        self.done = len(self.bench.results) + sum(each.share or 0 for each in playing)

    def ended(self, run: Run) -> None:
        self.done = max(self.done, len(self.bench.results))


def _has_lead(run: Run) -> bool:
    return kind_named(run.story.kind).has_lead and run.options.agent == "kibitz"
