"""Where a command's runs are played, and which servers answer them."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from kibitz.agents.options import NO_MODEL
from kibitz.app.bench.cluster import Cluster
from kibitz.app.bench.grid import Grid
from kibitz.app.bench.group import Group
from kibitz.app.bench.hosts import Host, Hosts, named_hosts
from kibitz.app.bench.progress import Progress
from kibitz.app.bench.report import write_own_files
from kibitz.app.bench.schedule import LocalMachine, Schedule
from kibitz.app.launching import Launcher
from kibitz.app.settings import NO_SERVER, Settings
from kibitz.app.terminal import agreeing
from kibitz.core.errors import BadInput
from kibitz.games.adventure.scout.pool import usable_cores
from kibitz.screens.results.runs import Bench, Run


def usual_host(launcher: Launcher, limit: int) -> Host:
    if server := launcher.settings.server:
        return Host(server.__str__, limit=limit, setting="server")
    return Host(lambda: launcher.models.ollama.connect(), limit=limit)


class Executor(ExitStack):
    def __init__(self, arguments: Namespace, settings: Settings, jobs: int | None) -> None:
        super().__init__()
        self._settings, self._yes = settings, arguments.yes
        self._named = named_hosts(arguments.ollama or ())
        self.launcher = Launcher(settings)
        if self._named and getattr(arguments, "server", NO_SERVER) != NO_SERVER:
            raise BadInput("Two kinds of server", "Give --server or --ollama, not both.")
        limit = jobs if jobs and settings.server else 1
        self._hosts = Hosts(self._named or [usual_host(self.launcher, limit)])
        local = LocalMachine(usable_cores(), jobs, bool(self._named))
        self._backend = local if arguments.ray is None else Cluster(arguments.ray, jobs)
        self.callback(self.launcher.close)
        if isinstance(self._backend, Cluster):
            self.callback(self._backend.close)

    def grid(self, groups: Sequence[Group]) -> Grid:
        find = partial(self.launcher.story, agree=agreeing(True) if self._yes else None)
        settings = self._settings
        return Grid(groups, find, settings.memories, self._backend.timed_cores, settings.sc2path)

    def ready(self, bench: Bench) -> None:
        """Before anything is written."""
        left = [each for each in bench.runs if each.name not in bench.results]
        models = list(dict.fromkeys(r.player.model for r in left if r.player.model != NO_MODEL))
        if left and isinstance(self._backend, Cluster):
            self._backend.open()
        if self._named:
            self._hosts.check(models)
            return
        for model in models:
            self.launcher.ready_model(model, agreeing(self._yes))

    def play(self, bench: Bench, report: Callable[[Run], None]) -> None:
        write_own_files(bench)  # So that a kill leaves no figures of the runs that --fresh deleted.
        with Progress(bench, report) as progress:
            Schedule(bench, self._backend, self._hosts, self._settings.patience).play(progress)
        write_own_files(bench)
