"""Two playbooks on the same seeds. All their runs gather in one bench."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from kibitz.agents.options import NO_MODEL, Options
from kibitz.app.bench import folder
from kibitz.app.bench.executor import Executor
from kibitz.app.bench.group import Group
from kibitz.core.errors import KibitzError
from kibitz.screens.results.runs import MODEL_LED, Bench, Result, Run

Played = list[tuple[Run, Result]]
_REWARDS = {"victory": 1.0, "defeat": 0.0}


def reward(run: Run, result: Result) -> float:
    """A match is won, lost or half of each. Any other run is its share of the maximum."""
    if run.story.level:
        return _REWARDS.get(result.summary.get("result", ""), 0.5)
    return result.best_score / (run.story.max_score or 1)


def lost(played: Played) -> Played:
    """The worst first. A game that states no maximum is never won."""
    found = [e for e in played if reward(*e) < 1 or not (e[0].story.level or e[0].story.max_score)]
    return sorted(found, key=lambda each: reward(*each))


@dataclass(frozen=True)
class Comparison:
    seeds: tuple[int, ...]
    before: float
    after: float
    better: int
    worse: int
    runs: int

    @property
    def is_won(self) -> bool:
        """One lucky run is not enough to outweigh several that are a little worse."""
        return self.after > self.before and self.better > self.worse

    @property
    def words(self) -> str:
        counts = f"{self.better} better, {self.worse} worse, of {self.runs}"
        return f"{self.before:.3f} to {self.after:.3f} ({counts})"

    @property
    def fields(self) -> dict[str, Any]:
        return vars(self) | {"before": round(self.before, 4), "after": round(self.after, 4)}


class Trials:
    def __init__(self, executor: Executor, group: Group, place: Path, code: str) -> None:
        self._executor, self._group = executor, group
        self.bench = Bench(place, (), {}, code)
        if (place / folder.PLAN).exists():
            old = folder.read_bench(place)
            done = tuple(run for run in old.runs if old.status(run) == "finished")
            self.bench = Bench(place, done, {r.name: old.results[r.name] for r in done}, code)

    def play(self, playbook: Path, seeds: Sequence[int]) -> Played:
        group = replace(self._group, playbooks=(str(playbook),), seeds=tuple(seeds))
        if group.models != (NO_MODEL,):  # Only a model that leads reads the playbook's words.
            agents = (MODEL_LED if each == Options.agent else each for each in group.agents)
            group = replace(group, agents=tuple(agents))
        grid = self._executor.grid([group])
        runs = [run for run in grid.runs if run.player.model in group.models]
        bench = self.bench = replace(self.bench, runs=(*dict.fromkeys([*self.bench.runs, *runs]),))
        self._executor.ready(bench)
        folder.write_plan(bench, grid.texts, fresh=False)
        self._executor.play(bench, lambda _: None)
        if bench.count("unfinished"):
            raise KeyboardInterrupt
        if bench.count("failed"):
            raise KibitzError("A run failed", "The same command tries it again, and goes on.")
        return [(run, bench.results[run.name]) for run in runs]

    def compare(self, old: Path, new: Path, seeds: Sequence[int]) -> Comparison:
        before, after = ([reward(*each) for each in self.play(book, seeds)] for book in (old, new))
        pairs = list(zip(before, after, strict=True))
        counts = sum(b > a for a, b in pairs), sum(b < a for a, b in pairs), len(pairs)
        return Comparison(tuple(seeds), fmean(before), fmean(after), *counts)
