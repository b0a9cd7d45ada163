"""`kibitz trial`."""

import shlex
from argparse import Namespace
from contextlib import closing

from kibitz.agents.effects import check_effects
from kibitz.agents.runner.continuing import setup_after
from kibitz.agents.runner.loading import check_agent, spec_of
from kibitz.app.bench.progress import Progress
from kibitz.app.launching import Launcher
from kibitz.app.settings import Settings
from kibitz.app.terminal import agreeing, print_json, print_table, say
from kibitz.app.trial.flags import Change
from kibitz.app.trial.planning import start_trial
from kibitz.core.errors import BadInput, NoEffect
from kibitz.core.plaintext import plain
from kibitz.games.starcraft.rules import KIND as MATCH
from kibitz.saves.save import Save, find_save
from kibitz.screens.results.runs import Run
from kibitz.screens.results.trial import AFTER, SIDES, Trial, TrialPlan, usual_turns
from kibitz.screens.results.verdict import BEST


def run_trial(arguments: Namespace, settings: Settings) -> int:
    plan = _plan(arguments, settings)
    with closing(Launcher(settings)) as launcher:
        launcher.models.name(arguments.embedder or "")
        source = launcher.other_source(arguments.story, None)
        trial, batch = start_trial(launcher, plan, agreeing(arguments.yes), arguments.jobs, source)
        each = f"{plan.turns} turns" if plan.turns else "a whole match"
        say(f"Trying {trial.plan.change}: {plan.runs} pairs of {each}, after turn {plan.turn}.")

        def report(run: Run) -> None:
            if arguments.json:
                print_json(trial.run_object(run))

        with Progress(trial.bench, report) as progress:
            batch.play(progress)
    if arguments.json:
        print_json({"summary": trial.summary})
    else:
        _print(trial)
    if trial.bench.count("unfinished"):
        say(f"Interrupted after {trial.bench.standing}.")
    if finished := [run for run in trial.side(AFTER) if trial.value(run) is not None]:
        path = shlex.quote(str(trial.bench.save(finished[0])))
        say(f"Open a run with: kibitz replay {path} --at {plan.turn}")
    return int(not trial.is_complete)


def _plan(arguments: Namespace, settings: Settings) -> TrialPlan:
    change, path = Change(arguments), find_save(settings.saves, arguments.save)
    with Save.read(path) as save:
        branch, kind = save.timeline.branches.named(arguments.branch), spec_of(save).kind
        turn = branch.head if arguments.at is None else arguments.at
        before = setup_after(save, branch, turn)
    after = change.applied_to(before)
    check_agent(kind, after.options.agent)
    check_effects(kind, after.options, change.names)
    if arguments.measure and kind == MATCH:
        raise NoEffect("--measure", "A match is judged by its worth.")
    turns, measure = arguments.turns or usual_turns(kind), arguments.measure or BEST
    if turns and len(after.commands) > turns:
        raise BadInput("Too many commands", f"A run has {turns} turns, so give more --turns.")
    return TrialPlan(
        path, branch.id, turn, before, after, arguments.runs, turns, measure, arguments.seed
    )


def _print(trial: Trial) -> None:
    def cell(run: Run) -> str:
        value = trial.value(run)
        return trial.bench.status(run) if value is None else f"{value:g}"

    pairs = zip(*map(trial.side, SIDES), strict=True)
    print_table(("SEED", "BEFORE", "AFTER"), ((a.seed, cell(a), cell(b)) for a, b in pairs))
    print(plain("\n".join(["", *trial.lines, f"Verdict: {trial.comparison.verdict}."])))
