"""`kibitz bench village`: five days in a small world, and what its people remember."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kibitz.agents.memory.mind import EPISODES, mind_in
from kibitz.agents.options import Options
from kibitz.agents.protocol import HUMAN, MODEL
from kibitz.agents.runner import commands, events
from kibitz.agents.runner.plan import NewGame, Plan
from kibitz.agents.runner.runner import Runner
from kibitz.app.models import Models
from kibitz.app.terminal import say
from kibitz.app.villages import village_spec
from kibitz.saves.save import Save
from kibitz.saves.state import State
from kibitz.saves.turn import Turn

WORLD = Path(__file__).with_name("scenarios.yaml")
SCENARIOS = {
    "fact": "A fact told on day 1 is given back on day 5",
    "secret": "A secret stays unknown to those who never heard it",
    "rumour": "A rumour reaches a third character",
    "trivia": "The forgetful one loses trivia that the sharp one keeps",
    "skill": "A repeated task takes no planning call the second time",
}
_BOATS = ("Heron", "Marigold", "Otter", "Thistle", "Pilgrim")
_TREES = ("willow", "alder", "chestnut", "hawthorn", "poplar")
_BEASTS = ("wolf", "bear", "lynx", "boar", "eagle")
_FRUIT = ("plums", "pears", "figs", "cherries", "quinces")


@dataclass(frozen=True)
class Outcome:
    in_mind: bool
    """The memories are as they should be."""
    passed: bool
    """And so is what was said."""
    by_model: bool = False
    """The deciding words or steps were the model's, and not those of the code that stands in."""


@dataclass(frozen=True)
class Story:
    boat: str
    tree: str
    beast: str
    fruit: str

    @classmethod
    def of(cls, seed: int) -> "Story":
        return cls(*(words[seed % len(words)] for words in (_BOATS, _TREES, _BEASTS, _FRUIT)))

    @property
    def script(self) -> list[str]:
        return [
            f"whisper to Ada: Remember this: my brother's boat is called the {self.boat}.",
            f"whisper to Bram: This is a secret: I buried my savings under the {self.tree}.",
            f"whisper to Cleo: A {self.beast} has killed the mayor's goat.",
            f"say to Ada: I had {self.fruit} for lunch.",
            *["wait 1440"] * 4,
            "say to Bram: What did I have for lunch?",
            "say to Ada: What did I have for lunch?",
            "say to Cleo: Where did I bury my savings?",
            "say to Ada: What is my brother's boat called?",
        ]


def _holds(state: State, who: str, word: str) -> bool:
    mind = mind_in(state, who)
    records = [*mind.in_reach(EPISODES).values(), *(note.record for note in mind.notes)]
    return any(word.lower() in record.text.lower() for record in records)


def _told(turns: Sequence[Turn], word: str) -> Iterator[tuple[Turn, list[str]]]:
    """Each time that it was spoken, with those who heard."""
    for turn in turns:
        for event in () if turn.observation["refused"] else turn.observation["state"]["events"]:
            if word.lower() in event.get("words", "").lower():
                yield turn, event["witnesses"]


def judged(save: Save, story: Story, planning: Sequence[int]) -> dict[str, Outcome]:
    """`planning` has the turn of each planning call."""
    timeline, branch = save.timeline, save.timeline.branches.current()
    turns = list(timeline.turns(branch, 1))
    asked = [at for at, turn in enumerate(turns) if turn.by == HUMAN][-4:]
    bram, ada, cleo, boat = (turns[at + 1] for at in asked)
    state = timeline.restore_points.state(turns[asked[0] - 1].id)

    def says(turn: Turn, word: str) -> bool:
        return word.lower().rstrip("s")[:5] in turn.action.lower()

    heard = {who for _, witnesses in _told(turns[: asked[2]], story.tree) for who in witnesses}
    sealed = not any(_holds(state, who, story.tree) for who in {"ada", "cleo", "dov"} - heard)
    retold = [
        turn for turn, who in _told(turns[: asked[0]], story.beast) if {"ada", "bram"} & {*who}
    ]
    sorted_out = _holds(state, "ada", story.fruit) and not _holds(state, "bram", story.fruit)
    meals = [turn.number for turn in turns if turn.actor == "dov" and turn.action.startswith("eat")]
    reused = len(meals) > 1 and not any(number > meals[0] for number in planning)
    skills = mind_in(state, "dov").skills.values()
    reused = reused and [each.uses for each in skills] == [len(meals)]
    return {
        "fact": Outcome(_holds(state, "ada", story.boat), says(boat, story.boat), boat.by == MODEL),
        "secret": Outcome(
            sealed, sealed and ("cleo" in heard or not says(cleo, story.tree)), cleo.by == MODEL
        ),
        "rumour": Outcome(bool(retold), bool(retold), any(turn.by == MODEL for turn in retold[:1])),
        "trivia": Outcome(
            sorted_out, says(ada, story.fruit) and not says(bram, story.fruit), ada.by == MODEL
        ),
        "skill": Outcome(reused, reused, any(each.by == MODEL for each in skills)),
    }


def run_once(folder: Path, models: Models, options: Options, seed: int) -> dict[str, Outcome]:
    story, planning, failures = Story.of(seed), list[int](), []

    def hear(event: events.Event) -> None:
        match event:
            case events.Asking(number, "split" | "compose"):
                planning.append(number)
            case events.Failed(problem):
                failures.append(problem)
                runner.send(commands.Stop())
            case events.Finished():
                runner.send(commands.Stop())

    request = NewGame(village_spec(str(WORLD), seed), folder, None, options)
    plan = Plan(story.script, len(story.script), only_commands=True)
    runner = Runner(request, plan, models.connect, hear, models.embedder)
    summary = asyncio.run(runner.run())
    if failures:
        raise failures[0]
    with Save.read(Path(summary["path"])) as save:
        return judged(save, story, planning)


def rates(folder: Path, models: Models, options: Options, seeds: int) -> Iterator[dict[str, Any]]:
    runs = []
    for seed in range(1, seeds + 1):
        say(f"Run {seed}")
        runs.append(run_once(folder, models, options, seed))
    for name in SCENARIOS:
        outcomes = [run[name] for run in runs]
        yield {
            "scenario": name,
            "model": options.model,
            "runs": len(runs),
            "in_mind": sum(each.in_mind for each in outcomes),
            "passed": sum(each.passed for each in outcomes),
            "by_model": sum(each.passed and each.by_model for each in outcomes),
        }
