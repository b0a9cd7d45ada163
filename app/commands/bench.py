"""`kibitz bench` and `kibitz results`."""

import shlex
from argparse import Namespace
from functools import partial
from pathlib import Path

from kibitz.app.bench import folder
from kibitz.app.bench.report import Outputs, status_object
from kibitz.app.launching import Launcher
from kibitz.app.settings import Settings
from kibitz.app.terminal import has_terminal, print_json, print_table, say
from kibitz.core.errors import BadInput
from kibitz.screens.results.runs import Bench


def run_bench(arguments: Namespace, settings: Settings) -> int:
    from kibitz.app.bench.executor import Executor
    from kibitz.app.bench.request import read_request

    asked, outputs = read_request(arguments, settings.options), Outputs.of(arguments)
    with Executor(arguments, settings, asked.jobs) as executor:
        grid = executor.grid(asked.groups)
        outputs.protect([*grid.files, arguments.file or ""])
        code = folder.code_digest()
        place = folder.folder_for(settings.benches, asked.name, grid.runs, code)
        outputs.check(place)
        with folder.locked(place):
            if arguments.fresh:
                bench = Bench(place, grid.runs, {}, code)
            else:
                bench = folder.resume_bench(place, grid.runs, code)
            if arguments.dry_run:
                return _list_runs(bench, outputs)
            executor.ready(bench)
            folder.write_plan(bench, grid.texts, fresh=arguments.fresh)
            _announce(bench, outputs)
            executor.play(bench, partial(outputs.report, bench))
            outputs.write(bench)
    outputs.print(bench)
    return _conclude(bench, fresh=arguments.fresh)


def _list_runs(bench: Bench, outputs: Outputs) -> int:
    for each in bench.runs:
        outputs.report(bench, each)
    if not outputs.lines:
        rows = ((each.words, each.budget.words, bench.status(each)) for each in bench.runs)
        print_table(("RUN", "BUDGET", "STATUS"), rows)
    say(f"Bench {bench.name}: {bench.standing} finished. Nothing was played.")
    return 0


def _announce(bench: Bench, outputs: Outputs) -> None:
    kept = f", of which {len(bench.results)} finished earlier (--fresh plays them again)"
    count = f"{len(bench.runs)} run{'s' * (len(bench.runs) > 1)}"
    say(f"Bench {bench.name}: {count}{kept if bench.results else ''}.")
    for each in bench.runs:
        if each.name in bench.results:
            outputs.report(bench, each)


def _conclude(bench: Bench, *, fresh: bool) -> int:
    again = "The same command" + ", without --fresh," * fresh
    for run in bench.runs:
        if warning := bench.result(run).summary.get("warning"):
            say(f"{run.words}: {warning}")
    say(f"Saves, CSV and JSON are in {bench.folder}")
    say(f"See the plots with: kibitz results {shlex.quote(bench.name)}")
    if bench.count("unfinished"):
        say(f"Interrupted after {bench.standing}. {again} goes on.")
    elif failed := bench.count("failed"):
        say(f"{failed} of {len(bench.runs)} runs failed. {again} tries them again.")
    return int(bench.count("finished") < len(bench.runs))


def run_results(arguments: Namespace, settings: Settings) -> None:
    outputs = Outputs.of(arguments)
    name = arguments.bench
    bench = None if name is None else folder.read_bench(folder.find_bench(settings.benches, name))
    if has_terminal() and not (arguments.headless or arguments.json or arguments.csv):
        from kibitz.app.tui import run_app
        from kibitz.screens.results.bench import BenchScreen
        from kibitz.screens.results.benches import BenchesScreen

        launcher = Launcher(settings)
        run_app(launcher, BenchScreen(launcher, bench) if bench else BenchesScreen(launcher))
    elif bench:
        outputs.check(bench.folder)
        outputs.write(bench)
        for each in bench.runs:
            outputs.report(bench, each)
        outputs.print(bench)
    elif outputs.csv or outputs.json:
        raise BadInput("Which bench", "Name it first, as in `kibitz results BENCH --csv FILE`.")
    else:
        _list_benches(settings.benches, json=outputs.lines)


def _list_benches(place: Path, *, json: bool) -> None:
    benches = folder.list_benches(place)
    if json:
        for bench in benches:
            print_json(status_object(bench) | {"played": bench.played, "error": bench.error})
    elif benches:
        rows = [(each.name, each.played[:16], each.error or each.standing) for each in benches]
        print_table(("BENCH", "PLAYED", "FINISHED"), rows)
    else:
        say(f"No benches yet in {place}. Start one with `kibitz bench`.")
