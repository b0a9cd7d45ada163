from random import Random

import pytest
from scipy.stats import ttest_rel

from kibitz.screens.results.verdict import Comparison


def test_the_interval_is_students_for_paired_values():
    before, after = [10, 12, 9, 15, 11], [14, 12, 13, 16, 17]
    comparison = Comparison(list(zip(before, after, strict=True)))
    expected = ttest_rel(after, before).confidence_interval(0.95)
    assert comparison.interval == pytest.approx(tuple(expected), abs=1e-4)
    assert (comparison.difference, comparison.verdict) == (3, "unclear")


@pytest.mark.parametrize(
    ("pairs", "verdict"),
    [
        ([(0, 5), (1, 7), (2, 6)], "better"),
        ([(5, 0), (7, 1), (6, 2)], "worse"),
        ([(0, 5), (0, 5)], "unclear"),
        ([(3, 3)] * 10, "unclear"),
        ([(0, 0)] * 9 + [(0, 100)], "unclear"),
        ([], "unclear"),
    ],
)
def test_verdicts(pairs, verdict):
    assert Comparison(pairs).fields["verdict"] == verdict


@pytest.mark.parametrize("runs", [3, 10])
@pytest.mark.parametrize("scores", [[0, 10], [5, 5, 5, 40], range(30)])
def test_luck_alone_seldom_gets_a_verdict(runs, scores):
    dice = Random(1)
    draws = ([(dice.choice(scores), dice.choice(scores)) for _ in range(runs)] for _ in range(1500))
    assert sum(Comparison(pairs).verdict != "unclear" for pairs in draws) < 0.07 * 1500
