import shlex
from argparse import Namespace
from functools import partial

from kibitz.app.bench import folder
from kibitz.app.bench.executor import Executor
from kibitz.app.bench.report import Outputs
from kibitz.app.bench.request import read_request
from kibitz.app.settings import Settings
from kibitz.app.terminal import print_table, say
from kibitz.screens.results.runs import Bench


def run(arguments: Namespace, settings: Settings) -> int:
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
                return _list(bench, outputs)
            executor.ready(bench)
            folder.write_plan(bench, grid.texts, fresh=arguments.fresh)
            _play(bench, executor, outputs)
    outputs.print(bench)
    return _conclude(bench, fresh=arguments.fresh)


def _list(bench: Bench, outputs: Outputs) -> int:
    for each in bench.runs:
        outputs.report(bench, each)
    if not outputs.lines:
        rows = ((each.words, each.budget.words, bench.status(each)) for each in bench.runs)
        print_table(("RUN", "BUDGET", "STATUS"), rows)
    say(f"Bench {bench.name}: {bench.standing} finished. Nothing was played.")
    return 0


def _play(bench: Bench, executor: Executor, outputs: Outputs) -> None:
    kept = f", of which {len(bench.results)} finished earlier (--fresh plays them again)"
    count = f"{len(bench.runs)} run{'s' * (len(bench.runs) > 1)}"
    say(f"Bench {bench.name}: {count}{kept if bench.results else ''}.")
    for each in bench.runs:
        if each.name in bench.results:
            outputs.report(bench, each)
    executor.play(bench, partial(outputs.report, bench))
    outputs.write(bench)


def _conclude(bench: Bench, *, fresh: bool) -> int:
    again = "The same command" + ", without --fresh," * fresh
    for run in bench.runs:
        if (result := bench.results.get(run.name)) and result.summary.get("warning"):
            say(f"{run.words}: {result.summary['warning']}")
    say(f"Saves, CSV and JSON are in {bench.folder}")
    say(f"See the plots with: kibitz results {shlex.quote(bench.name)}")
    if bench.count("unfinished"):
        say(f"Interrupted after {bench.standing}. {again} goes on.")
    elif failed := bench.count("failed"):
        say(f"{failed} of {len(bench.runs)} runs failed. {again} tries them again.")
    return int(bench.count("finished") < len(bench.runs))
