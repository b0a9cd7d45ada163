"""A trial: what was asked, and what its runs have shown so far."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kibitz.agents.problems import FAILED_ORDER
from kibitz.agents.runner.plan import Setup
from kibitz.games.starcraft.rules import KIND as MATCH
from kibitz.screens.results.runs import Bench, Run
from kibitz.screens.results.verdict import BEST, UNCLEAR, Comparison, value_of

BEFORE, AFTER = SIDES = ("before", "after")


def usual_turns(kind: str) -> int:
    return 0 if kind == MATCH else 80


@dataclass(frozen=True)
class TrialPlan:
    save: Path
    branch: int
    turn: int
    """Play goes on after it."""
    before: Setup
    after: Setup
    runs: int
    turns: int
    """Of each run. With 0, the game is played to its end."""
    measure: str = BEST
    first_seed: int = 1

    @property
    def seeds(self) -> range:
        return range(self.first_seed, self.first_seed + self.runs)

    @property
    def change(self) -> str:
        return ", ".join(self.after.changes_from(self.before))


@dataclass(frozen=True)
class Trial:
    plan: TrialPlan
    bench: Bench

    def side(self, name: str) -> list[Run]:
        return [run for run in self.bench.runs if run.start and run.start.name == name]

    def value(self, run: Run) -> float | None:
        """None unless it has finished."""
        summary = self.bench.result(run).summary
        return value_of(summary, self.plan.measure) if summary else None

    def _summaries(self, side: str) -> list[dict[str, Any]]:
        return [found for run in self.side(side) if (found := self.bench.result(run).summary)]

    @property
    def comparison(self) -> Comparison:
        values = zip(*(map(self.value, self.side(name)) for name in SIDES), strict=True)
        return Comparison([(a, b) for a, b in values if a is not None and b is not None])

    @property
    def is_complete(self) -> bool:
        return self.bench.count("finished") == len(self.bench.runs)

    @property
    def is_exact(self) -> bool:
        """Luck has no part in it: on each side, every seed played the same."""
        played = ({each["played"] for each in self._summaries(side)} for side in SIDES)
        return len(self.comparison.pairs) > 1 and all(len(each) == 1 for each in played)

    @property
    def measure(self) -> str:
        return "worth" if any("worth" in s for s in self._summaries(BEFORE)) else self.plan.measure

    def problems(self, side: str) -> dict[str, int]:
        """How many of a side's runs had each kind."""
        kinds = ({each["kind"] for each in s["problems"]} for s in self._summaries(side))
        return dict(Counter(kind for found in kinds for kind in sorted(found)))

    @property
    def telling_command(self) -> tuple[str, int] | None:
        """Of those never played without the change, the one that scores most often with it.

        It comes with the first seed on which it does.
        """
        played = {command for each in self._summaries(BEFORE) for command in each["commands"]}
        seeds: dict[str, list[int]] = {}
        for run in self.side(AFTER):
            for command in self.bench.result(run).summary.get("scored_with", ()):
                if command not in played:
                    seeds.setdefault(command, []).append(run.seed)
        best = max(seeds, key=lambda each: (len(seeds[each]), " " in each), default=None)
        return None if best is None else (best, seeds[best][0])

    @property
    def notes(self) -> list[str]:
        """What a reader needs, to know how far the verdict goes."""
        found, comparison = [], self.comparison
        before, after = ([s["played"] for s in self._summaries(side)] for side in SIDES)
        if not self.is_complete:
            found.append(f"Only {self.bench.standing} finished. The figures are of whole pairs.")
        if len(comparison.pairs) > 1:
            if before == after:
                found.append("The change did not alter a single command.")
            elif self.is_exact:
                found.append(
                    "Every seed played the same. The difference is exact for this moment, "
                    "and is one sample of how the change does elsewhere."
                )
            elif comparison.verdict == UNCLEAR and self.is_complete:
                found.append("The difference may be luck. More runs or more turns may settle it.")
        failures = Counter(
            each["text"]
            for summary in self._summaries(AFTER)
            for each in summary["problems"]
            if each["kind"] == FAILED_ORDER
        )
        found += [f"In {n} of {len(after)} runs: {text}" for text, n in failures.most_common(2)]
        results = [self.bench.result(run) for run in self.bench.runs]
        troubles = (each.error or each.summary.get("warning") for each in results)
        return [*found, *list(dict.fromkeys(filter(None, troubles)))[:2]]

    @property
    def lines(self) -> list[str]:
        """All but the verdict, in words."""
        measure = {"worth": "Worth of the match", BEST: "Best score"}.get(
            self.measure, "Final score"
        )
        before, after = map(self.problems, SIDES)
        counts = ", ".join(
            f"{kind.replace('_', ' ')} {before.get(kind, 0)} → {after.get(kind, 0)}"
            for kind in before | after
        )
        problems = [f"Runs with a problem: {counts}."] if counts else []
        return [
            f"{measure}. {self.comparison.words(is_exact=self.is_exact)}",
            *problems,
            *self.notes,
        ]

    def run_object(self, run: Run) -> dict[str, Any]:
        assert run.start
        result = self.bench.result(run)
        return {
            "side": run.start.name,
            "seed": run.seed,
            "value": self.value(run),
            **{key: result.summary.get(key) for key in ("score", "best_score", "turns", "deaths")},
            "problems": result.summary.get("problems", []),
            "path": str(self.bench.save(run)),
            "error": result.error or None,
        }

    @property
    def summary(self) -> dict[str, Any]:
        plan = self.plan
        return self.comparison.fields | {
            "measure": self.measure,
            "at": plan.turn,
            "turns": plan.turns or None,
            "change": plan.change,
            "exact": self.is_exact,
            "complete": self.is_complete,
            "problems": {side: self.problems(side) for side in SIDES},
            "notes": self.notes,
            "path": str(self.bench.folder),
        }
