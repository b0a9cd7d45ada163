import asyncio
import sys
import time
from argparse import Namespace
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import progress as rich
from rich.console import Console

from kibitz.agents.training.examples import Dataset
from kibitz.app.bench.folder import locked
from kibitz.app.models import Models
from kibitz.app.settings import Settings
from kibitz.app.setup.sources import FALLBACK_REPO
from kibitz.app.setup.steps import reporting
from kibitz.app.terminal import agreeing, print_json, say, show_job
from kibitz.app.train.base_models import base_name, ready_base
from kibitz.app.train.dataset import gather
from kibitz.app.train.job import CHATS, PAIRS, Job, Recipe, blend_of, digest_of, export
from kibitz.core import extras
from kibitz.core.errors import BadInput, KibitzError

if TYPE_CHECKING:
    from kibitz.app.train.trainer import Trainer

_PLAIN_EVERY = 30.0


def run_train(arguments: Namespace, settings: Settings) -> None:
    taught = arguments.saves or arguments.bench or arguments.voice or arguments.lines
    if arguments.blend and (taught or arguments.export or arguments.base):
        raise BadInput("A blend learns nothing", "--blend takes only --name.")
    summary = _export(arguments, settings) if arguments.export else _make(arguments, settings)
    if arguments.json:
        print_json({"summary": summary})


def _dataset(arguments: Namespace, settings: Settings) -> tuple[Dataset, dict[str, Any]]:
    dataset = asyncio.run(gather(arguments, settings))
    chats, pairs = len(dataset.chats), len(dataset.pairs)
    sources = ", ".join(f"{name} {count}" for name, count in dataset.counts.items())
    say(f"Replies to learn: {sources}. Chats: {chats}. Preference pairs: {pairs}.")
    return dataset, {"replies": dataset.counts, "chats": chats, "pairs": pairs}


def _export(arguments: Namespace, settings: Settings) -> dict[str, Any]:
    folder = Path(arguments.export).expanduser()
    if not arguments.fresh and any((folder / name).exists() for name in (CHATS, PAIRS)):
        raise BadInput("A dataset is there", f"Add --fresh to replace the one in {folder}.")
    dataset, summary = _dataset(arguments, settings)
    export(dataset, folder)
    say(f"Wrote {CHATS} and {PAIRS} in {folder}")
    return summary | {"path": str(folder.absolute())}


def _make(arguments: Namespace, settings: Settings) -> dict[str, Any]:
    if not arguments.name:
        raise BadInput("The new model needs a name", "Add --name NAME, or --export FOLDER.")
    trainings, agree = settings.home / "training", agreeing(arguments.yes)
    job, summary = Job(trainings, arguments.name.lower()), dict[str, Any]()
    extras.need("train", "Training", "--export FOLDER writes the dataset without it.")
    dataset, adapters = None, {job.adapter: 1.0}
    if arguments.blend:
        base, adapters = blend_of(trainings, arguments.blend)
        if job.adapter in adapters:
            raise BadInput("That name is taken", f"{job.name} is a part of the blend.")
        recipe = Recipe(base, data=",".join(f"{a.parent.name}={w}" for a, w in adapters.items()))
    else:
        dataset, summary = _dataset(arguments, settings)
        how = arguments.epochs, arguments.rank, arguments.learning_rate, arguments.seed
        recipe = Recipe(base_name(arguments.base or FALLBACK_REPO), *how, digest_of(dataset))
    with locked(job.folder, "training"), closing(Models(settings)) as models:
        ollama = models.start(agree)  # Found out now, and not after hours of training.
        if not arguments.fresh:
            job.check(recipe)
            if job.recipe is None and job.name in (each.name for each in ollama.models()):
                advice = "Give another --name, or add --fresh to replace it."
                raise BadInput("That name is taken", f"Ollama has a {job.name}. {advice}")
        folder = ready_base(recipe.base, settings.home / "bases", agree)
        from kibitz.app.train import merging, trainer

        device = trainer.device_named(arguments.device)
        job.begin(recipe, fresh=arguments.fresh)
        if dataset and not job.adapter.exists():
            export(dataset, job.folder)
            training = trainer.Trainer(job, recipe, folder, dataset, device)
            too_long = training.too_long
            left_out = f" {too_long} chats are too long for the base." if too_long else ""
            say(f"Training on {device}, from step {training.done} of {training.steps}.{left_out}")
            _follow(training, json=arguments.json)
        steps = merging.into_ollama(job.name, folder, adapters, job.folder, ollama.reach)
        show_job("Merging", None, reporting(lambda: steps))
    say(f"Ready. Play with: kibitz play --model {job.name}")
    return summary | {"model": job.name, "base": recipe.base, "path": str(job.folder)}


def _follow(trainer: "Trainer", *, json: bool) -> None:
    """Trains, with a bar on a terminal and lines elsewhere."""
    live, said_at = sys.stderr.isatty(), 0.0
    words = rich.TextColumn("{task.description}", markup=False)
    columns = rich.BarColumn(), rich.MofNCompleteColumn(), words, rich.TimeRemainingColumn()
    began, tokens = time.monotonic(), 0
    console = Console(stderr=True)
    with rich.Progress(*columns, console=console, disable=not live, redirect_stdout=False) as bar:
        task = bar.add_task("", total=trainer.steps, completed=trainer.done)
        try:
            for loss, count in trainer.run():
                tokens += count
                speed = round(tokens / (time.monotonic() - began))
                text = f"loss {loss:.3f}, {speed:,} tokens a second"
                bar.update(task, completed=trainer.done, description=text)
                if json:
                    step = {"step": trainer.done, "steps": trainer.steps, "loss": round(loss, 4)}
                    print_json(step | {"tokens": count})
                elif not live and time.monotonic() - said_at > _PLAIN_EVERY:
                    say(f"Step {trainer.done} of {trainer.steps}: {text}")
                    said_at = time.monotonic()
        except KeyboardInterrupt:
            if trainer.done:
                trainer.save_checkpoint()
            raise KibitzError(
                "Interrupted", f"The same command goes on from step {trainer.done}."
            ) from None
