import shlex
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from kibitz.agents.kinds import find_playbook
from kibitz.agents.options import NO_MODEL, Options
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.agents.runner.opening import digest
from kibitz.app.bench import folder
from kibitz.app.bench.executor import Executor
from kibitz.app.bench.group import Group
from kibitz.app.bench.report import writable
from kibitz.app.bench.request import check_flags, group_fields, jobs_of
from kibitz.app.flags import flags_given
from kibitz.app.settings import Settings
from kibitz.app.terminal import agreeing, print_json, say
from kibitz.app.tune.rounds import KEPT, Round, Tuning, diff_of, in_words
from kibitz.app.tune.trials import Trials
from kibitz.core.errors import BadInput, NoEffect
from kibitz.core.plaintext import plain
from kibitz.saves.textfile import check_target, write_text

_OF_A_GROUP = (
    *("games", "seeds", "aids", "turns", "scout_steps", "context"),
    *("levels", "map", "opponent_race", "interval", "arena"),
)


def run_tune(arguments: Namespace, settings: Settings) -> None:
    path = find_playbook(arguments.playbook)
    text = read_playbook(path)
    kind = parse_playbook(text, str(path)).game
    group, output = _group(arguments, settings, kind, path), _output(arguments)
    sizes = arguments.fresh_seeds, arguments.candidates
    with Executor(arguments, settings, jobs_of(arguments)) as executor:
        runs, code = executor.grid([group]).runs, folder.code_digest()
        model = executor.launcher.ready_model(arguments.model or "", agreeing(arguments.yes))
        if model == NO_MODEL and not arguments.candidates:
            raise BadInput(
                "Nothing would propose an edit", "Name a --model, or allow --candidates."
            )
        mark = digest(f"{[each.name for each in runs]} {code} {model} {sizes}")
        place = folder.folder_for(settings.benches, f"tune-{mark[:8]}", runs, code)
        output = output or place / path.name
        with folder.locked(place):
            trials = Trials(executor, group, place, code)
            tuning = Tuning(trials, group, kind, path.stem, text, *sizes)
            while len(tuning.rounds) < arguments.rounds and (losses := tuning.lost_runs()):
                say(f"Round {len(tuning.rounds) + 1} of {arguments.rounds}")
                _report(
                    tuning.play_round(losses, executor.launcher.models, model), json=arguments.json
                )
                if tuning.text != text:  # After each round, in case the next is interrupted.
                    write_text(output, tuning.text)
    kept = sum(each.verdict == KEPT for each in tuning.rounds)
    diff = diff_of(text, tuning.text, path.name)
    if arguments.json:
        summary = {"rounds": len(tuning.rounds), "kept": kept, "diff": "\n".join(diff)}
        print_json({"summary": summary | {"bench": place.name, "path": str(output) * bool(kept)}})
    elif diff:
        print(plain("\n".join(diff)))
    if len(tuning.rounds) < arguments.rounds:
        say("No practice run is lost. Try more --seeds, or a higher --level.")
    say(f"Kept {kept} of {len(tuning.rounds)} edits." + f" The playbook is {output}" * bool(kept))
    say(f"See the runs with: kibitz results {shlex.quote(place.name)}")


def _group(arguments: Namespace, settings: Settings, kind: str, path: Path) -> Group:
    if kind not in ("adventure", "starcraft", "any"):
        raise BadInput("Cannot tune that", f"The bench does not play the kind {kind}.")
    given = flags_given(arguments, _OF_A_GROUP)
    if "games" not in given and kind == "any":
        raise BadInput("Which game?", "Name one from a package with --games.")
    if arguments.force and arguments.output is None:
        raise NoEffect("--force", "It goes with --output.")
    if kind == "starcraft":
        given.setdefault("games", kind)
    group = replace(
        Group.usual(settings.options), **group_fields(given | {"models": arguments.player})
    )
    check_flags([group], given.keys() - {"context"})
    if len(group.models) > 1:
        raise BadInput("Too many players", "--player takes one model.")
    return replace(group, agents=(Options.agent,), playbooks=(str(path),))


def _output(arguments: Namespace) -> Path | None:
    path = None if arguments.output is None else writable(arguments.output)
    if path:
        check_target(path, "" if arguments.force else "Add --force to replace it")
    return path


def _report(one: Round, *, json: bool) -> None:
    trials = {"practice": one.practice, "fresh": one.fresh}
    if json:
        about = {"round": one.number, "verdict": one.verdict, "reasoning": one.reasoning}
        about |= {"by": one.by or None, "edit": one.edit, "screened": one.screened}
        print_json(about | {k: v and v.fields for k, v in trials.items()})
        return
    whose = f"The best of {one.screened}, by {one.by}. " * bool(one.screened)
    lines = [f"Round {one.number}: {one.verdict}. {whose}{one.reasoning}", in_words(one.edit)]
    lines += [f"On {name} seeds: {each.words}" for name, each in trials.items() if each]
    print(plain("\n  ".join(filter(None, lines))), flush=True)
