"""Which lines a plot shows for a row or a run, and their points."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from kibitz.screens.results.runs import Result, Run
from kibitz.screens.results.scores import Row
from kibitz.screens.results.table import cells
from kibitz.screens.text import BAD, COOL, GOOD, LIT, MUTED

FAINT = "$foreground 35%"
_OTHERS = (COOL, GOOD, BAD)
_TELLS_APART = ("AGENT", "MODEL", "AIDS", "BUDGET", "WITH")


@dataclass(frozen=True)
class Trace:
    label: str
    style: str
    points: tuple[tuple[int, float], ...]
    """A value from each turn on. The last is where the line ends."""
    dotted: bool = False


def mean_points(
    weighted: Iterable[tuple[Result, float]], *, best: bool
) -> tuple[tuple[int, float], ...]:
    """A run that has ended keeps its score, so the line ends at the figure in the table."""
    changes: dict[int, float] = defaultdict(float)
    for result, weight in weighted:
        scores = [score for _, score in result.curve]
        scores = list(accumulate(scores, max)) if best else scores
        for (turn, _), score, before in zip(result.curve, scores, [0, *scores], strict=False):
            changes[turn] += (score - before) * weight
        changes[result.turns] += 0
    turns = sorted(changes)
    return tuple(zip(turns, accumulate(changes[turn] for turn in turns), strict=True))


def _mean(row: Row, label: str, style: str, best: bool, *, dotted: bool = False) -> Trace:
    """In points for one game, and in percent of the maximum over several."""
    weighted = []
    for game in row.games:
        for run, result in game:
            scale = 1 if row.story or row.is_of_matches else 100 / (run.story.max_score or 1)
            weighted.append((result, scale / len(game) / len(row.games)))
    return Trace(label, style, mean_points(weighted, best=best), dotted)


def _control(row: Row, best: bool) -> list[Trace]:
    return [] if row.control is row else [_mean(row.control, "control", MUTED, best, dotted=True)]


def of_row(row: Row, rows: Sequence[Row], *, best: bool) -> list[Trace]:
    """The row, its control, and the nearest other settings of its game."""
    at = rows.index(row)
    alike = [each for each in rows if each.story == row.story and each.finished]
    others = [each for each in alike if each is not row and not _controls(each, row)]
    others = sorted(others, key=lambda each: abs(rows.index(each) - at))[: len(_OTHERS)]
    words = [cells(each) for each in (row, *others)]
    differing = [key for key in _TELLS_APART if len({each[key] for each in words}) > 1]
    labels = [", ".join(filter(None, (_word(key, each) for key in differing))) for each in words]
    return [
        _mean(row, labels[0] or "mean", LIT, best),
        *_control(row, best),
        *(
            _mean(each, label or "defaults", style, best)
            for each, label, style in zip(others, labels[1:], _OTHERS, strict=False)
        ),
    ]


def _word(heading: str, said: dict[str, str]) -> str:
    return f"no {heading.lower()}" if said[heading] == "none" else said[heading]


def _controls(other: Row, row: Row) -> bool:
    return (other.player, other.budget) == (row.player.control, row.budget)


def of_run(run: Run, row: Row, *, best: bool) -> list[Trace]:
    """The run, against the mean and the control of its game, and its other seeds."""
    game = Row(row.bench, tuple(each for each in row.runs if each.story == run.story))

    def alone(each: Run, label: str, style: str) -> Trace:
        return _mean(Row(row.bench, (each,)), label, style, best)

    others = [each for each, _ in game.finished if each != run]
    return [
        alone(run, f"seed {run.seed}", LIT),
        *([_mean(game, "mean", COOL, best)] if others else []),
        *_control(game, best),
        *(alone(each, "other seeds", FAINT) for each in others),
    ]
