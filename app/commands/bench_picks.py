"""`kibitz bench picks`."""

import asyncio
from argparse import Namespace
from contextlib import closing

from kibitz.agents.models.asker import Connection
from kibitz.agents.options import NO_MODEL
from kibitz.agents.training import picking
from kibitz.agents.training.routes import CHOICES, steps_of, with_choices
from kibitz.app.models import Models
from kibitz.app.settings import Settings
from kibitz.app.terminal import agreeing, print_json, print_table, say
from kibitz.app.train.dataset import chosen_saves, opened
from kibitz.core.errors import BadInput


def run(arguments: Namespace, settings: Settings) -> None:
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
    for who, right in hits.items() if arguments.json else ():
        row = {"picker": who, "right": round(right, 1), "questions": count}
        print_json(row | {"share": round(right / count, 4)})
    if not arguments.json:
        rows = ((who, f"{right:.0f}", count, f"{right / count:.1%}") for who, right in hits.items())
        print_table(("PICKER", "RIGHT", "OF", "SHARE"), rows)
