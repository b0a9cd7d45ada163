"""Trials of playbooks, from the start of a game. All their runs gather in one bench."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kibitz.agents.options import NO_MODEL, Options
from kibitz.app.bench import folder
from kibitz.app.bench.executor import Executor
from kibitz.app.bench.group import Group
from kibitz.core.errors import KibitzError
from kibitz.screens.results.runs import MODEL_LED, Bench, Result, Run
from kibitz.screens.results.verdict import Comparison, value_of

Played = list[tuple[Run, Result]]


def reward(run: Run, result: Result) -> float:
    """A share of the most that a run can be worth, if the game says what that is."""
    if run.story.level:
        return value_of(result.summary) / 100
    return result.best_score / (run.story.max_score or 1)


def lost(played: Played) -> Played:
    """The worst first. A game that states no maximum is never won."""
    found = [e for e in played if reward(*e) < 1 or not (e[0].story.level or e[0].story.max_score)]
    return sorted(found, key=lambda each: reward(*each))


@dataclass(frozen=True)
class SeededTrial:
    seeds: tuple[int, ...]
    comparison: Comparison

    @property
    def words(self) -> str:
        return f"{self.comparison.verdict}. {self.comparison.words(3)}"

    @property
    def fields(self) -> dict[str, Any]:
        return {"seeds": self.seeds} | self.comparison.fields


class Trials:
    def __init__(self, executor: Executor, group: Group, place: Path, code: str) -> None:
        self._executor, self._group = executor, group
        self.bench = Bench(place, (), {}, code)
        if (place / folder.PLAN).exists():
            old = folder.read_bench(place)
            done = tuple(run for run in old.runs if old.status(run) == "finished")
            self.bench = Bench(place, done, {r.name: old.results[r.name] for r in done}, code)

    def play(self, playbooks: Sequence[Path], seeds: Sequence[int]) -> list[Played]:
        """For each playbook, in the same order of games and seeds. All are played side by side."""
        group = replace(self._group, playbooks=tuple(map(str, playbooks)), seeds=tuple(seeds))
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
        return [
            [(run, bench.results[run.name]) for run in runs if run.player.playbook == book.name]
            for book in playbooks
        ]

    def compare(self, old: Path, new: Sequence[Path], seeds: Sequence[int]) -> list[SeededTrial]:
        """Each of the new playbooks against the old one."""
        before, *others = ([reward(*e) for e in each] for each in self.play([old, *new], seeds))
        pairs = (list(zip(before, after, strict=True)) for after in others)
        return [SeededTrial(tuple(seeds), Comparison(each)) for each in pairs]
