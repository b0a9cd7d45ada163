"""From a trial's plan to its runs. All that can be wrong with it is found before any is played."""

from dataclasses import replace

from kibitz.agents.effects import check_effects
from kibitz.agents.options import Options
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.runner.continuing import check_can_go_on
from kibitz.agents.runner.loading import fitted, spec_of
from kibitz.agents.runner.plan import Continuation, Setup
from kibitz.app.launching import Launcher
from kibitz.app.trial.batch import FROZEN, Batch, new_folder, run_of, story_of
from kibitz.core.errors import BadInput
from kibitz.saves.save import Save
from kibitz.screens.offer import Agree
from kibitz.screens.results.runs import Bench
from kibitz.screens.results.trial import SIDES, Trial, TrialPlan
from kibitz.screens.results.verdict import LEAST_RUNS

MOST_RUNS = 1000


def start_trial(
    launcher: Launcher, plan: TrialPlan, agree: Agree, jobs: int | None = None, source: str = ""
) -> tuple[Trial, Batch]:
    """`source` is where the game is now, if it has moved."""
    if not LEAST_RUNS <= plan.runs <= MOST_RUNS:
        title = "Too few runs to judge" if plan.runs < LEAST_RUNS else "Too many runs"
        raise BadInput(title, f"A trial takes {LEAST_RUNS} to {MOST_RUNS:,} runs, not {plan.runs}.")
    with Save.read(plan.save) as save:
        kind, branch = spec_of(save).kind, save.timeline.branches.get(plan.branch)
        check_can_go_on(save, branch, plan.turn)
        story = story_of(save, launcher, source)
        if not plan.before.options.model:  # Only a person has played, so no model is a change.
            model = launcher.ready_model(plan.after.options.model, agree)
            before, after = (_with_model(each, model) for each in (plan.before, plan.after))
            plan = replace(plan, before=before, after=after)
        plan = _checked(plan, kind)
        launcher.models.ready_stored(plan.before.options.model, agree)
        if plan.after.options.model != plan.before.options.model:
            model = launcher.ready_model(plan.after.options.model, agree)
            plan = _checked(replace(plan, after=_with_model(plan.after, model)), kind)
        launcher.ready_options(plan.after.options, _changed(plan), kind, agree)
        folder = new_folder(launcher.settings.trials, save.name)
        save.copy_to(frozen := folder / FROZEN)
    starts = [Continuation(str(frozen), plan.branch, plan.turn, getattr(plan, s), s) for s in SIDES]
    runs = (run_of(story, start, plan.turns, seed) for seed in plan.seeds for start in starts)
    bench = Bench(folder, tuple(runs), {})
    return Trial(plan, bench), Batch(launcher, bench, jobs)


def _with_model(setup: Setup, model: str) -> Setup:
    return replace(setup, options=replace(setup.options, model=model))


def _changed(plan: TrialPlan) -> list[str]:
    before, after = (vars(each.options) | vars(each) for each in (plan.before, plan.after))
    names = [*vars(Options()), "playbook", "memory", "hint", "commands"]
    return [name for name in names if before[name] != after[name]]


def _checked(plan: TrialPlan, kind: str) -> TrialPlan:
    after = plan.after
    playbook = parse_playbook(after.playbook, "the playbook", kind)
    options = fitted(kind, after.options)
    check_effects(kind, after.options, _changed(plan), playbook, was=plan.before.options)
    if not _changed(plan := replace(plan, after=replace(after, options=options))):
        raise BadInput(
            "Nothing to try",
            f"Both sides would play as the save did after turn {plan.turn}. "
            "Change an option, the memory or the playbook, or give a hint.",
        )
    return plan
