from argparse import Namespace
from pathlib import Path

from kibitz.app.bench.folder import find_bench, list_benches, read_bench
from kibitz.app.bench.report import Outputs, status_object
from kibitz.app.launching import Launcher
from kibitz.app.playing import has_terminal
from kibitz.app.settings import Settings
from kibitz.app.terminal import print_json, print_table, say
from kibitz.core.errors import BadInput


def run(arguments: Namespace, settings: Settings) -> None:
    outputs = Outputs.of(arguments)
    name = arguments.bench
    bench = None if name is None else read_bench(find_bench(settings.benches, name))
    if has_terminal() and not (arguments.headless or arguments.json or arguments.csv):
        from kibitz.app.tui import Results, run_app

        run_app(Launcher(settings), Results(bench))
    elif bench:
        outputs.check(bench.folder)
        outputs.write(bench)
        for each in bench.runs:
            outputs.report(bench, each)
        outputs.print(bench)
    elif outputs.csv or outputs.json:
        raise BadInput("Which bench", "Name it first, as in `kibitz results BENCH --csv FILE`.")
    else:
        _list(settings.benches, json=outputs.lines)


def _list(folder: Path, *, json: bool) -> None:
    benches = list_benches(folder)
    if json:
        for bench in benches:
            print_json(status_object(bench) | {"played": bench.played, "error": bench.error})
    elif benches:
        rows = [(each.name, each.played[:16], each.error or each.standing) for each in benches]
        print_table(("BENCH", "PLAYED", "FINISHED"), rows)
    else:
        say(f"No benches yet in {folder}. Start one with `kibitz bench`.")
