"""`kibitz case`."""

import shlex
import shutil
from argparse import Namespace
from contextlib import closing

from kibitz.agents.runner.plan import Setup
from kibitz.app.bench.progress import Progress
from kibitz.app.launching import Launcher
from kibitz.app.settings import Settings
from kibitz.app.terminal import agreeing, print_json, print_table, say
from kibitz.app.trial.cases import Cases
from kibitz.app.trial.flags import Change
from kibitz.core.errors import BadInput, NoEffect
from kibitz.core.plaintext import plain
from kibitz.saves.save import Save, find_save
from kibitz.screens.results.cases import Case


def run_case(arguments: Namespace, settings: Settings) -> int | None:
    with closing(Launcher(settings)) as launcher:
        verbs = {"add": _add, "run": _run, "list": _list, "remove": _remove}
        return verbs[arguments.verb](arguments, launcher)


def _object(case: Case) -> dict[str, object]:
    fields = ("game", "save", "turn", "expect", "never", "turns", "seed", "error")
    return {"case": case.name} | {name: getattr(case, name) for name in fields}


def _add(arguments: Namespace, launcher: Launcher) -> int:
    path = find_save(launcher.settings.saves, arguments.save)
    with Save.read(path) as save:
        branch = save.timeline.branches.named(arguments.branch)
    turn = branch.head if arguments.at is None else arguments.at
    wanted = arguments.expect, arguments.never, arguments.turns, arguments.seed
    case = Case(arguments.name, str(path), branch.id, turn, *wanted)
    case = Cases(launcher).add(case, force=arguments.force)
    if arguments.json:
        print_json(_object(case))
    say(f"Kept {case.name}: {case.words}. Check it with: kibitz case run")
    return 0


def _list(arguments: Namespace, launcher: Launcher) -> int:
    cases = Cases(launcher).all()
    if arguments.json:
        for case in cases:
            print_json(_object(case))
    elif cases:
        print_table(("CASE", "WHAT SHOULD HAPPEN"), ((case.name, case.words) for case in cases))
    else:
        say("No cases yet. Keep one with `kibitz case add`.")
    return 0


def _remove(arguments: Namespace, launcher: Launcher) -> int:
    Cases(launcher).remove(arguments.name)
    say(f"Removed {arguments.name}.")
    return 0


def _run(arguments: Namespace, launcher: Launcher) -> int:
    book, change = Cases(launcher), Change(arguments)
    cases = [book.named(name) for name in dict.fromkeys(arguments.names)] or book.all()
    if not cases:
        raise BadInput("No cases", "Keep one with `kibitz case add`.")
    for name in (arguments.model, arguments.embedder):
        launcher.models.name(name or "")

    idle = dict.fromkeys(change.names, "")

    def changed(today: Setup, kind: str) -> Setup:
        for name in list(idle):
            idle[name] = change.why_idle(name, today, kind)
            if not idle[name]:
                del idle[name]
        return change.applied_to(today, kind)

    batch = book.start(cases, agreeing(arguments.yes), arguments.runs, arguments.jobs, changed)
    for name, why in idle.items():
        if why:
            shutil.rmtree(batch.bench.folder)
            raise NoEffect(f"--{name.replace('_', '-')}", f"it fits none of the cases: {why}")
    with Progress(batch.bench, lambda run: None) as progress:
        batch.play(progress)
    checks = book.checks(cases, batch.bench)
    for case, check in zip(cases, checks, strict=True):
        if arguments.json:
            print_json(vars(check))
            continue
        share = f" ({check.runs_passed} of {check.runs} runs)" * (check.runs > 1)
        print(plain(f"{'passed' if check.passed else 'FAILED'}  {check.case}{share}: {check.text}"))
        if check.path and not check.passed:
            print(plain(f"        kibitz replay {shlex.quote(check.path)} --at {case.turn}"))
    say(f"{sum(check.passed for check in checks)} of {len(checks)} cases passed.")
    return int(not all(check.passed for check in checks))
