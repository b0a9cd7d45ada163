import shlex
from argparse import Namespace
from contextlib import closing
from functools import partial
from typing import Any

from kibitz.agents.options import NO_MODEL
from kibitz.app.bench import folder
from kibitz.app.bench.asking import asked_by
from kibitz.app.bench.grid import Grid
from kibitz.app.bench.progress import Progress
from kibitz.app.bench.report import Outputs, write_own_files
from kibitz.app.bench.schedule import Room, play_all
from kibitz.app.launching import Launcher
from kibitz.app.settings import Settings
from kibitz.app.terminal import agreeing, print_table, say
from kibitz.games.adventure.scout.crew import usable_cores
from kibitz.screens.results.runs import Bench, Run


def run(arguments: Namespace, settings: Settings) -> int:
    asked, outputs = asked_by(arguments, settings.options), Outputs.of(arguments)
    room, agree = Room(usable_cores(), asked.jobs), agreeing(arguments.yes)
    with closing(Launcher(settings)) as launcher:
        find = partial(launcher.story, agree=agree if arguments.yes else None)
        grid = Grid(asked.groups, find, settings.memories, room.timed_cores, settings.sc2path)
        outputs.spare([*grid.files, arguments.file or ""])
        code = folder.code_digest()
        place = folder.folder_for(settings.benches, asked.name, grid.runs, code)
        with folder.locked(place):
            if arguments.fresh:
                bench = Bench(place, grid.runs, {}, code)
            else:
                bench = folder.go_on_with(place, grid.runs, code)
            if arguments.dry_run:
                return _list(bench, outputs)
            left = [each for each in bench.runs if each.name not in bench.results]
            for model in dict.fromkeys(each.player.model for each in left):
                launcher.ready_model(model, agree)
            folder.write_plan(bench, grid.texts, fresh=arguments.fresh)
            _play(bench, room, launcher, outputs)
    outputs.print(bench)
    return _conclude(bench, fresh=arguments.fresh)


def _list(bench: Bench, outputs: Outputs) -> int:
    for each in bench.runs:
        outputs.tell(bench, each)
    if not outputs.lines:
        rows = ((each.words, each.budget.words, bench.status(each)) for each in bench.runs)
        print_table(("RUN", "BUDGET", "STATUS"), rows)
    say(f"Bench {bench.name}: {bench.standing} finished. Nothing was played.")
    return 0


def _play(bench: Bench, room: Room, launcher: Launcher, outputs: Outputs) -> None:
    def server(each: Run) -> dict[str, Any]:
        host = None if each.player.model == NO_MODEL else launcher.models.ollama.connect()
        return {"host": host, "patience": launcher.settings.patience}

    kept = f", of which {len(bench.results)} finished earlier (--fresh plays them again)"
    count = f"{len(bench.runs)} run{'s' * (len(bench.runs) > 1)}"
    say(f"Bench {bench.name}: {count}{kept if bench.results else ''}.")
    for each in bench.runs:
        if each.name in bench.results:
            outputs.tell(bench, each)
    write_own_files(bench)  # So that a kill leaves no figures of the runs that --fresh deleted.
    with Progress(bench, partial(outputs.tell, bench)) as progress:
        play_all(bench, room, server, progress)
    write_own_files(bench)
    outputs.write(bench)


def _conclude(bench: Bench, *, fresh: bool) -> int:
    again = "The same command" + ", without --fresh," * fresh
    say(f"Saves, CSV and JSON are in {bench.folder}")
    say(f"See the plots with: kibitz results {shlex.quote(bench.name)}")
    if bench.count("unfinished"):
        say(f"Interrupted after {bench.standing}. {again} goes on.")
    elif failed := bench.count("failed"):
        say(f"{failed} of {len(bench.runs)} runs failed. {again} tries them again.")
    return int(bench.count("finished") < len(bench.runs))
