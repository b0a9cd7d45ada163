"""Whether a change helped, from runs with and without it on the same seeds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev
from typing import Any

BETTER, WORSE, UNCLEAR = "better", "worse", "unclear"
BEST, FINAL = MEASURES = ("best", "final")
LEAST_RUNS = 3
"""Two pairs agree by chance too often for any interval to be right."""
CONFIDENCE = 0.95


def value_of(summary: Mapping[str, Any], measure: str = BEST) -> float:
    """A match has a worth of its own."""
    return float(summary.get("worth", summary["best_score" if measure == BEST else "score"]))


@dataclass(frozen=True)
class Comparison:
    pairs: Sequence[tuple[float, float]]
    """For each seed, the value without the change and with it."""

    @cached_property
    def differences(self) -> list[float]:
        return [after - before for before, after in self.pairs]

    @property
    def before(self) -> float:
        return fmean(before for before, _ in self.pairs)

    @property
    def after(self) -> float:
        return fmean(after for _, after in self.pairs)

    @property
    def difference(self) -> float:
        return fmean(self.differences)

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """Student's, for the mean of the paired differences."""
        if (count := len(self.pairs)) < LEAST_RUNS:
            return None
        from scipy.special import stdtrit

        t = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2))
        margin = t * stdev(self.differences) / math.sqrt(count)
        return round(self.difference - margin, 4), round(self.difference + margin, 4)

    @property
    def verdict(self) -> str:
        low, high = self.interval or (0, 0)
        return BETTER if low > 0 else WORSE if high < 0 else UNCLEAR

    @property
    def fields(self) -> dict[str, Any]:
        means = {
            name: round(getattr(self, name), 4) if self.pairs else None
            for name in ("before", "after", "difference")
        }
        return means | {
            "interval": self.interval,
            "verdict": self.verdict,
            "runs": len(self.pairs),
            "better": sum(each > 0 for each in self.differences),
            "worse": sum(each < 0 for each in self.differences),
        }

    def words(self, digits: int = 1, *, is_exact: bool = False) -> str:
        if not self.pairs:
            return "No pair of runs has finished."
        fields, count = self.fields, len(self.pairs)
        spread = "too few pairs for an interval"
        if is_exact:
            spread = "the same on every seed"
        elif self.interval:
            low, high = self.interval
            spread = f"{CONFIDENCE:.0%} interval {low:+.{digits}f} to {high:+.{digits}f}"
        return (
            f"Before {self.before:.{digits}f}, after {self.after:.{digits}f}: "
            f"{self.difference:+.{digits}f} ({spread}). "
            f"Of {count} seed{'s' * (count != 1)}, {fields['better']} better "
            f"and {fields['worse']} worse."
        )
