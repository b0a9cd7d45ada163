"""Benches made of figures, for tests that need no play."""

from pathlib import Path

from kibitz.screens.results.runs import Bench, Budget, Player, Result, Run, Story


def run_of(game="cave", model="none", seed=1, most=100, aids=(), **budget):
    story = Story(game, game, game.title(), "Release 1", most, game, game)
    return Run(story, Player("kibitz", model, aids), Budget(**budget or {"turns": 10}), seed)


def scored(best, model_turns=0, **points):
    """With no `points`, it is a result from before they were counted."""
    summary = {"best_points_by": points} if points else {}
    return Result(best, 10, model_turns, ((0, 0), (5, best)), summary=summary)


def bench_of(results, folder=Path("b")):
    """`results` gives each run a best score, a whole result, or None if it is unfinished."""
    known = {
        run.name: scored(result) if isinstance(result, int) else result
        for run, result in results.items()
        if result is not None
    }
    return Bench(folder, tuple(results), known)
