"""A bench's runs gathered into rows: one for each game and setting, then the means over games."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev
from typing import TypeVar

from kibitz.agents.options import NO_MODEL
from kibitz.games.starcraft.report import MINUTE, SHARE_MINUTE
from kibitz.saves.credit import GAME, Chooser
from kibitz.screens.results.runs import Bench, Player, Result, Run, Story

T = TypeVar("T")
EARNERS = (*(chooser.value for chooser in Chooser), GAME)


@dataclass(frozen=True)
class Row:
    """Its figures are of the runs that have finished, and None where there is none."""

    bench: Bench
    runs: tuple[Run, ...]

    @property
    def player(self) -> Player:
        return self.runs[0].player

    @cached_property
    def stories(self) -> list[Story]:
        return list(dict.fromkeys(run.story for run in self.runs))

    @property
    def story(self) -> Story | None:
        """None for a mean over games."""
        return self.stories[0] if len(self.stories) == 1 else None

    @property
    def budget(self) -> str:
        budgets = {run.budget for run in self.runs}
        return self.runs[0].budget.words if len(budgets) == 1 else "by game"

    @cached_property
    def finished(self) -> list[tuple[Run, Result]]:
        """A mean over games leaves out those that do not say what their maximum is."""
        return [
            (run, self.bench.results[run.name])
            for run in self.runs
            if self.bench.status(run) == "finished"
            and (self.story or run.story.max_score or run.story.level)
        ]

    @property
    def results(self) -> list[Result]:
        return [result for _, result in self.finished]

    @cached_property
    def games(self) -> list[list[tuple[Run, Result]]]:
        return _grouped(self.finished, lambda each: each[0].story)

    @property
    def scores(self) -> list[int]:
        """Points from different games do not add up."""
        return [result.best_score for result in self.results] if self.story else []

    @property
    def mean(self) -> float | None:
        return _mean(self.scores)

    @property
    def sd(self) -> float | None:
        """Of a sample, so one seed has none."""
        return stdev(self.scores) if len(self.scores) > 1 else None

    @property
    def share(self) -> float | None:
        return self._share_of_maximum(lambda result: result.best_score)

    def _share_of_maximum(self, points: Callable[[Result], int]) -> float | None:
        """Every game weighs the same, however many seeds it has."""
        return _mean(
            fmean(points(result) for _, result in game) / most
            for game in self.games
            if (most := game[0][0].story.max_score)
        )

    @property
    def has_credit(self) -> bool:
        """Results from an older Kibitz do not say who earned the points."""
        return all("best_points_by" in result.summary for result in self.results)

    def points(self, earner: str) -> float | None:
        """The part of `mean` that one of `EARNERS` earned."""
        if not (self.story and self.has_credit):
            return None
        return _mean(result.points(earner) for result in self.results)

    def points_share(self, earner: str) -> float | None:
        """The part of `share` that one of `EARNERS` earned."""
        if not self.has_credit:
            return None
        return self._share_of_maximum(lambda result: result.points(earner))

    @property
    def is_of_matches(self) -> bool:
        return self.runs[0].story.level is not None

    @property
    def met_in_full(self) -> int | None:
        """How many of its runs, if it is of designs."""
        if not all(story.is_design for story in self.stories):
            return None
        return sum(result.best_score == run.story.max_score for run, result in self.finished)

    @property
    def wins(self) -> int:
        return sum(result.summary.get("result") == "victory" for result in self.results)

    @property
    def win_rate(self) -> float | None:
        return self.wins / self.decided if self.decided else None

    @property
    def decided(self) -> int:
        """A match that a budget cut short is neither won nor lost."""
        return sum(bool(result.summary.get("result")) for result in self.results)

    @property
    def advanced_share(self) -> float | None:
        """A match that ends before the seventh minute counts as it stood at its end."""
        summaries, late = (result.summary for result in self.results), SHARE_MINUTE * MINUTE
        counted = (s for s in summaries if s.get("result") or s.get("game_loops", 0) >= late)
        shares = (summary.get("advanced_share") for summary in counted)
        return _mean(share for share in shares if share is not None)

    def orders(self, fate: str) -> int:
        return sum(result.summary.get("orders", {}).get(fate, 0) for result in self.results)

    @property
    def own_order_share(self) -> float | None:
        """Of the executed orders, those that the model gave itself and not through the tree."""
        own = sum(result.summary.get("orders_by", {}).get("model", 0) for result in self.results)
        return own / self.orders("executed") if self.orders("executed") else None

    @property
    def model_share(self) -> float | None:
        turns = sum(result.turns for result in self.results)
        return sum(result.model_turns for result in self.results) / turns if turns else None

    @property
    def control_share(self) -> float | None:
        """A mean over other games would be no comparison."""
        same_games = self.story or len(self.control.games) == len(self.games)
        return self.control.share if same_games else None

    @cached_property
    def control(self) -> "Row":
        """The same seeds with no model. Until a run finishes, all its seeds."""
        if self.player.model == NO_MODEL:
            return self
        done = {run for run, _ in self.finished}
        seeds = [run for run in self.runs if run in done or not done]
        return _Control(self.bench, tuple(run.control for run in seeds), self.story)


@dataclass(frozen=True)
class _Control(Row):
    """It stays a mean over games even while only one of them has finished."""

    beside: Story | None

    @property
    def story(self) -> Story | None:
        return self.beside


def rows_of(bench: Bench) -> list[Row]:
    rows = [Row(bench, tuple(runs)) for runs in _grouped(bench.runs, _setting)]
    by_game = [row for game in _grouped(rows, lambda row: row.story) for row in game]
    return by_game + [
        Row(bench, tuple(run for row in games for run in row.runs))
        for games in _across_games(rows)
        if len(games) > 1
    ]


def _setting(run: Run) -> Hashable:
    return run.story, run.player, run.budget


def _across_games(rows: list[Row]) -> Iterable[list[Row]]:
    """Budgets of one kind, with one for each game, are one setting. Else each budget is its own."""

    def kind(row: Row) -> Hashable:
        limits = map(bool, vars(row.runs[0].budget).values())
        story = row.runs[0].story
        return row.player, row.is_of_matches and story.title, story.is_design, *limits

    for alike in _grouped(rows, kind):
        if len({row.story for row in alike}) == len(alike):
            yield alike
        else:
            yield from _grouped(alike, lambda row: row.budget)


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None
