"""The runs of a bench and what became of them. `app` makes these; they are stored as JSON."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from kibitz.agents.options import MODEL_LEADS, NO_MODEL, Options
from kibitz.agents.runner.plan import Continuation
from kibitz.saves.save import SUFFIX

Curve = tuple[tuple[int, int], ...]
"""The score at the start and at each change, after the number of commands sent by then."""

NO_VARIABLES = "no-variables"
RECALL = "recall"
MODEL_LED = "model-led"
VARIANTS: dict[str, dict[str, Any]] = {
    NO_VARIABLES: {"variables": False, "lead": MODEL_LEADS},
    RECALL: {"recall": True, "lead": MODEL_LEADS},
    MODEL_LED: {"lead": MODEL_LEADS},
}
"""As agents: the `kibitz` agent with these options."""
_USUAL = Options()


@dataclass(frozen=True)
class Story:
    name: str
    """Short, and unlike any other in the bench."""
    key: str
    title: str
    release: str
    max_score: int | None
    fingerprint: str
    source: str
    kind: str = "adventure"
    options: tuple[tuple[str, Any], ...] = ()
    """Of its `GameSpec`. A design has what was asked for, and what is expected."""

    @property
    def level(self) -> int | None:
        """A match has one."""
        return dict(self.options).get("level")

    @property
    def is_design(self) -> bool:
        """Its maximum is the number of its expected targets."""
        return "expect" in dict(self.options)


@dataclass(frozen=True)
class Player:
    agent: str
    model: str
    aids: tuple[str, ...]
    playbook: str = ""
    memory: str = ""
    """These two are names to show, and empty for the shipped playbook and an empty memory."""
    context: int = _USUAL.context
    temperature: float = _USUAL.temperature
    think: bool = _USUAL.think

    @property
    def control(self) -> "Player":
        """With no model, the model's settings mean nothing, so one control serves them all."""
        return Player(self.agent, NO_MODEL, self.aids, self.playbook, self.memory)

    @property
    def options(self) -> Options:
        shared = {key: value for key, value in vars(self).items() if key in vars(_USUAL)}
        if self.agent in VARIANTS:
            shared |= {"agent": _USUAL.agent, **VARIANTS[self.agent]}
        return Options(**shared)

    @property
    def aids_in_words(self) -> str:
        return ",".join(self.aids) or "none"

    @property
    def unusual(self) -> str:
        """Whatever else sets it apart from the defaults."""
        parts = {
            self.playbook: self.playbook,
            f"memory {self.memory}": self.memory,
            f"context {self.context}": self.context != _USUAL.context,
            f"temperature {self.temperature:g}": self.temperature != _USUAL.temperature,
            "thinks": self.think,
        }
        return ", ".join(words for words, shown in parts.items() if shown)


@dataclass(frozen=True)
class Budget:
    """A run ends at the first limit that it reaches. 0 sets none."""

    turns: int = 0
    seconds: float = 0.0
    scout_steps: int = 0
    cores: int = 0
    """Only a timed run has these, because only its score depends on them."""

    @property
    def words(self) -> str:
        parts = {
            f"{self.turns:,} turn{'s' * (self.turns != 1)}": self.turns,
            f"{self.seconds:g} s on {self.cores} core{'s' * (self.cores != 1)}": self.seconds,
            f"{self.scout_steps:,} scout steps": self.scout_steps,
        }
        return ", ".join(words for words, shown in parts.items() if shown) or "whole matches"


@dataclass(frozen=True)
class Run:
    story: Story
    player: Player
    budget: Budget
    seed: int
    playbook: str = ""
    memory: str = ""
    """These two are the names of the bench's own copies, which are digests of their text."""
    start: Continuation | None = None
    """That of a trial or a case. A bench's run is a new game."""

    @cached_property
    def name(self) -> str:
        """Of its save. It ends in a digest of every setting, so other settings never share it."""
        if self.start:
            return f"{self.start.name}-{self.seed}"
        fields = asdict(self) | {"story": self.story.fingerprint}
        del fields["start"]
        settings = json.dumps(fields, sort_keys=True)
        words = f"{self.story.key[:16]}-{self.player.model[-20:]}-{self.player.aids_in_words}"
        words = re.sub(r"[^\w-]+", "-", words, flags=re.ASCII).lstrip("-")[:52]
        return f"{words}-s{self.seed}-{hashlib.sha256(settings.encode()).hexdigest()[:8]}"

    @property
    def words(self) -> str:
        if self.start:
            return f"{self.start.name}, seed {self.seed}"
        player = self.player
        agent = "" if player.agent == _USUAL.agent else player.agent
        parts = self.story.name, agent, f"model {player.model}", f"aids {player.aids_in_words}"
        return ", ".join(filter(None, [*parts, player.unusual, f"seed {self.seed}"]))

    @property
    def control(self) -> "Run":
        return replace(self, player=self.player.control)

    @property
    def options(self) -> Options:
        if self.start:
            return self.start.setup.options
        return replace(self.player.options, scout_steps=self.budget.scout_steps)


@dataclass(frozen=True)
class Result:
    """Kept apart from the save, so that playing on in the save does not change it."""

    best_score: int = 0
    turns: int = 0
    """Every command sent, those on abandoned branches too."""
    model_turns: int = 0
    """Whose command the model chose. If the summary has no `chosen_by`: at which it was asked."""
    curve: Curve = ()
    best_branch: str = ""
    best_turn: int = 0
    summary: dict[str, Any] = field(default_factory=dict)
    code: str = ""
    """A digest of the agents and games that played it."""
    error: str = ""

    def points(self, earner: str) -> int:
        """Its part of the best score."""
        return int(self.summary["best_points_by"].get(earner, 0))


@dataclass(frozen=True)
class Bench:
    folder: Path
    runs: tuple[Run, ...] = ()
    results: dict[str, Result] = field(default_factory=dict)
    """By the run's name. A run that has neither finished nor failed has none."""
    code: str = ""
    played: str = ""
    error: str = ""
    """Why it cannot be read, if it cannot."""

    @property
    def name(self) -> str:
        return self.folder.name

    def save(self, run: Run) -> Path:
        return self.folder / "runs" / f"{run.name}{SUFFIX}"

    def result(self, run: Run) -> Result:
        """An empty one while it is unfinished."""
        return self.results.get(run.name) or Result()

    def status(self, run: Run) -> str:
        result = self.results.get(run.name)
        return "unfinished" if result is None else "failed" if result.error else "finished"

    def count(self, status: str) -> int:
        return sum(self.status(run) == status for run in self.runs)

    @property
    def standing(self) -> str:
        failed = self.count("failed")
        finished = f"{self.count('finished')} of {len(self.runs)} runs"
        return f"{finished}, {failed} failed" if failed else finished

    @property
    def warning(self) -> str:
        others = sum(not each.error and each.code != self.code for each in self.results.values())
        words = f"Kibitz's code changed during this bench: other code played {others} of its runs."
        return words if others else ""
