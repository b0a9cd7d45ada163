"""`kibitz bench recall`, `kibitz bench village` and `kibitz bench picks`."""

import asyncio
import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from kibitz.agents.options import NO_MODEL
from kibitz.app.models import Models
from kibitz.app.settings import Settings
from kibitz.app.terminal import agreeing, print_json, print_table, say
from kibitz.core.errors import BadInput


def _embedder(arguments: Namespace, settings: Settings, models: Models) -> str:
    name: str = arguments.embedder or settings.options.embedder
    can_agree = arguments.yes or (sys.stdin and sys.stdin.isatty())
    if why := models.ready_embedder(name, agreeing(arguments.yes) if can_agree else None):
        say(why)
    return name


def run_recall(arguments: Namespace, settings: Settings) -> None:
    from kibitz.app.bench.locomo import measure, read_locomo

    conversations = read_locomo(Path(arguments.file))
    with closing(Models(settings)) as models, asyncio.Runner() as runner:
        embedder = runner.run(models.embedder(_embedder(arguments, settings, models), False))
        result = runner.run(measure(conversations, embedder))
    if arguments.json:
        print_json(result)
    else:
        print_table(("FIGURE", "VALUE"), result.items())


def run_village(arguments: Namespace, settings: Settings) -> None:
    from kibitz.app.bench.scenarios import SCENARIOS, rates

    folder, rows = settings.home / "scenarios", []
    with closing(Models(settings)) as models:
        names = [NO_MODEL, models.ready(arguments.model or NO_MODEL, agreeing(arguments.yes))]
        embedder = _embedder(arguments, settings, models)
        usual = replace(settings.options, agent="kibitz", aids=(), embedder=embedder)
        for model in dict.fromkeys(names):
            for row in rates(folder, models, replace(usual, model=model), arguments.runs):
                rows.append([SCENARIOS[row["scenario"]], *list(row.values())[1:]])
                if arguments.json:
                    print_json(row)
    if not arguments.json:
        print_table(("SCENARIO", "MODEL", "RUNS", "IN MIND", "PASSED", "BY THE MODEL"), rows)
    say(f"The saves are in {folder}")


def run_picks(arguments: Namespace, settings: Settings) -> None:
    from kibitz.agents.models.asker import Connection
    from kibitz.agents.training import picking
    from kibitz.agents.training.routes import CHOICES, steps_of, with_choices
    from kibitz.app.train.dataset import chosen_saves, opened

    given = (name.strip() for item in arguments.models or () for name in item.split(","))
    questions: list[picking.Question] = []
    for save, spec in opened(chosen_saves(arguments, settings), settings):
        steps = asyncio.run(steps_of(save, spec, arguments.context))
        questions += list(with_choices(steps))[: arguments.most]
    if not (count := len(questions)):
        raise BadInput("No routes", "Name saves in which the scout scored, or a --bench of them.")
    hits = {
        "chance": count / CHOICES,
        "the most frequent verb": picking.by_frequent_verb(questions),
        NO_MODEL: sum(step.controls == step.command for step, _ in questions),
    }

    async def ask(model: str) -> int:
        def progress(done: int) -> None:
            if done % 25 == 0:
                say(f"{model}: {done} of {count}")

        line = Connection(models.connect)
        try:
            return await picking.by_model(line, model, questions, progress)
        finally:
            await line.close()

    with closing(Models(settings)) as models:
        agree = agreeing(arguments.yes)
        for model in [models.ready(name, agree) for name in given if name not in ("", NO_MODEL)]:
            hits[model] = asyncio.run(ask(model))
    if arguments.json:
        for who, right in hits.items():
            row = {"picker": who, "right": round(right, 1), "questions": count}
            print_json(row | {"share": round(right / count, 4)})
    else:
        rows = ((who, f"{right:.0f}", count, f"{right / count:.1%}") for who, right in hits.items())
        print_table(("PICKER", "RIGHT", "OF", "SHARE"), rows)
