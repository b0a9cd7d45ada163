"""`kibitz bench recall` and `kibitz bench village`."""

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


def run(arguments: Namespace, settings: Settings) -> None:
    with closing(Models(settings)) as models:
        (_recall if arguments.verb == "recall" else _village)(arguments, settings, models)


def _embedder(arguments: Namespace, settings: Settings, models: Models) -> str:
    name: str = arguments.embedder or settings.options.embedder
    can_agree = arguments.yes or (sys.stdin and sys.stdin.isatty())
    if why := models.ready_embedder(name, agreeing(arguments.yes) if can_agree else None):
        say(why)
    return name


def _recall(arguments: Namespace, settings: Settings, models: Models) -> None:
    from kibitz.app.bench.locomo import measure, read_locomo

    conversations, name = read_locomo(Path(arguments.file)), _embedder(arguments, settings, models)

    async def measured() -> dict[str, object]:
        embedder = await models.embedder(name, False)
        return await measure(
            conversations, embedder, lambda n: say(f"Conversation {n} of {len(conversations)}")
        )

    result = asyncio.run(measured())
    if arguments.json:
        print_json(result)
    else:
        print_table(("FIGURE", "VALUE"), result.items())


def _village(arguments: Namespace, settings: Settings, models: Models) -> None:
    from kibitz.app.bench.scenarios import SCENARIOS, rates

    names = [NO_MODEL, models.ready(arguments.model or NO_MODEL, agreeing(arguments.yes))]
    usual = replace(
        settings.options, agent="kibitz", aids=(), embedder=_embedder(arguments, settings, models)
    )
    folder, rows = settings.home / "scenarios", []
    for model in dict.fromkeys(names):
        seeds = range(1, arguments.runs + 1)
        for row in rates(
            folder, models, replace(usual, model=model), seeds, lambda n: say(f"Run {n}")
        ):
            rows.append([SCENARIOS[row["scenario"]], *list(row.values())[1:]])
            if arguments.json:
                print_json(row)
    if not arguments.json:
        print_table(("SCENARIO", "MODEL", "RUNS", "IN MIND", "PASSED", "BY THE MODEL"), rows)
    say(f"The saves are in {folder}")
