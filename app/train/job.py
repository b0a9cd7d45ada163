"""One training on disk, in KIBITZ_HOME/training/NAME. The same settings go on where it stopped."""

import hashlib
import json
import re
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from kibitz.agents.training.examples import Dataset
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import suggestion
from kibitz.saves.textfile import write_text

CHATS, PAIRS = "chat.jsonl", "preferences.jsonl"
_RECIPE = "recipe.json"


@dataclass(frozen=True)
class Recipe:
    base: str
    epochs: float = 0.0
    rank: int = 0
    learning_rate: float = 0.0
    seed: int = 0
    data: str = ""
    """A digest of the dataset; for a blend, its parts."""


def digest_of(dataset: Dataset) -> str:
    return hashlib.sha256((dataset.chat_lines() + dataset.pair_lines()).encode()).hexdigest()[:16]


def export(dataset: Dataset, folder: Path) -> None:
    write_text(folder / CHATS, dataset.chat_lines())
    write_text(folder / PAIRS, dataset.pair_lines())


class Job:
    def __init__(self, trainings: Path, name: str) -> None:
        if not re.fullmatch(r"[a-z0-9]([a-z0-9._-]{0,58}[a-z0-9])?", name) or name == "none":
            raise BadInput(
                "That cannot be a model's name",
                f"{name!r}: use up to 60 small letters, digits and . _ -",
            )
        self.name, self.folder = name, trainings / name
        self.adapter = self.folder / "adapter"
        """It is there once training has finished."""
        self.checkpoint = self.folder / "checkpoint.safetensors"

    @property
    def recipe(self) -> Recipe | None:
        try:
            return Recipe(**json.loads((self.folder / _RECIPE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def check(self, recipe: Recipe) -> None:
        if (old := self.recipe) and old != recipe:
            names = [key for key, value in vars(old).items() if value != getattr(recipe, key)]
            raise BadInput(
                "That name is taken",
                f"{self.name} was begun with other settings ({', '.join(names)}). "
                "Give another --name, or add --fresh to replace it.",
            )

    def begin(self, recipe: Recipe, *, fresh: bool) -> None:
        if fresh or self.recipe is None:
            shutil.rmtree(self.folder, ignore_errors=True)
        write_text(self.folder / _RECIPE, json.dumps(asdict(recipe)))


def blend_of(trainings: Path, given: list[str]) -> tuple[str, dict[Path, float]]:
    """The base that they share, and each adapter with its weight."""
    parts, bases = {}, set()
    for text in (each for item in given for each in item.split(",") if each.strip()):
        name, _, number = (each.strip() for each in text.partition("="))
        try:
            weight = float(number or 1)
        except ValueError:
            weight = float("nan")
        if not -10 <= weight <= 10:
            raise BadInput("Bad weight", f"{text!r}: write it as mara=0.7, from -10 to 10.")
        job = Job(trainings, name.lower())
        if not job.adapter.is_dir() or job.recipe is None:
            known = [path.parent.name for path in trainings.glob("*/adapter")]
            advice = suggestion(name, known) if known else "Train one first."
            raise BadInput("No such LoRA", f"No training named {name} has finished. {advice}")
        parts[job.adapter] = weight
        bases.add(job.recipe.base)
    if len(bases) != 1:
        raise BadInput("Cannot blend those", f"They must have one base: {', '.join(sorted(bases))}")
    return bases.pop(), parts
