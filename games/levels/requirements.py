"""What a level is asked to be, and the terms on which edits are kept."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import msgspec

from kibitz.games.errors import BadGame
from kibitz.games.levels.areas import AREAS
from kibitz.games.levels.conflicts import impossibility
from kibitz.games.levels.domains.catalog import domain_named
from kibitz.games.levels.domains.domain import Domain, Verdict
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.metrics import meanings, metric_named, placeable, subject_of, with_metrics
from kibitz.games.levels.targets import Targets, ends, lack

GREEDY, ANNEALING = ACCEPTANCES = "greedy", "annealing"
LONGEST_BRIEF, MOST_STEPS, SMALLEST = 500, 10**9, 3


class Requirements(msgspec.Struct, frozen=True):
    domain: str = "binary"
    targets: Targets = {}
    brief: str = ""
    tolerance: float = 10
    """Per cent of each target that is a bare number."""
    acceptance: str = GREEDY
    changes: int | None = None
    """The most tiles that the designer may leave different from how it found them."""
    steps: int = 40
    search: bool = True
    edition: int = 1
    """Of the rules. The workshop sets it."""

    @property
    def rules(self) -> Domain:
        return domain_named(self.domain, self.edition)

    def measured(self, grid: Grid, verdict: Verdict) -> Verdict:
        """A solver's verdict, with every metric of the domain and of the targets."""
        return with_metrics(self.rules, grid, verdict, [*meanings(self.rules), *self.targets])

    def errors(self, metrics: Mapping[str, Any]) -> dict[str, float]:
        """How far each metric is from its target, as a share of it. One that is missing is 1."""
        return {
            name: abs(short := lack(target, value)) / max(ends(target)[short < 0], 1)
            if (value := metrics[name]) is not None and value >= 0
            else 1.0
            for name, target in self.targets.items()
        }

    def tolerates(self, name: str, error: float) -> bool:
        return 100 * error <= self.tolerance * isinstance(self.targets[name], int) + 1e-9

    def missed(self, metrics: Mapping[str, Any]) -> list[str]:
        errors = self.errors(metrics).items()
        return [name for name, error in errors if not self.tolerates(name, error)]

    def is_met(self, verdict: Verdict) -> bool:
        return bool(verdict.valid) and not self.missed(verdict.metrics)

    def loss(self, verdict: Verdict) -> float:
        """0 on target, below 1 for any valid level, and from 1 to 2 for the others."""
        errors = self.errors(verdict.metrics).values()
        far = sum(error / (1 + error) for error in errors) / (len(errors) or 1)
        if verdict.valid:
            return 0.95 * far + 0.05 * bool(self.missed(verdict.metrics))
        return 1 + (verdict.flaw + far / 2) / (verdict.flaw + far / 2 + 5)

    def checked(self, width: int, height: int) -> "Requirements":
        domain = self.rules
        for name in self.targets:
            if not metric_named(domain.name, name):
                raise BadGame("No such target", _unknown(name, domain))
        if cause := impossibility(domain, self.targets, width, height):
            raise BadGame("That target is impossible", cause)
        for is_valid, cause in (
            (len(self.brief) <= LONGEST_BRIEF, f"A brief has {LONGEST_BRIEF} characters at most."),
            (0 <= self.tolerance <= 100, "The tolerance is in per cent, from 0 to 100."),
            (self.acceptance in ACCEPTANCES, f"Acceptance is {' or '.join(ACCEPTANCES)}."),
            (1 <= self.steps <= MOST_STEPS, f"The steps are from 1 to {MOST_STEPS:,}."),
        ):
            if not is_valid:
                raise BadGame("Bad terms for the design", cause)
        return self


def _unknown(name: str, domain: Domain) -> str:
    if (thing := subject_of(name)) != name:
        if thing in placeable(domain):
            return f"The areas are {', '.join(AREAS)}, and {name} names none of them."
        return f"An area of {domain.name} can have {', '.join(placeable(domain))}, not {thing}."
    near = get_close_matches(name, meanings(domain), 1)
    cause = f"The targets of {domain.name} are {', '.join(meanings(domain))}, not {name}."
    return cause + (f" Did you mean {near[0]}?" if near else "")


def parse_size(text: str, domain: Domain) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,6})\s*[xX×*]\s*([0-9]{1,6})\s*", text)
    if not found:
        raise BadGame("Bad size", f"{text[:40]!r} is not like 16x16: the width, then the height.")
    width, height = int(found[1]), int(found[2])
    if min(width, height) < SMALLEST or not domain.fits(width, height):
        sizes = f"from {SMALLEST}x{SMALLEST} up to {domain.size_limit}"
        raise BadGame("Bad size", f"A {domain.name} level is {sizes}, not {width}x{height}.")
    return width, height


def parse_changes(text: str, area: int) -> int | None:
    """A number of tiles, a share of them such as `30%`, or `none`."""
    if text.strip().lower() in ("", "none"):
        return None
    if not (found := re.fullmatch(r"\s*([0-9]{1,9})\s*(%?)\s*", text)):
        raise BadGame("Bad change budget", f"{text[:40]!r} is not like 50, 30% or none.")
    return int(found[1]) * area // 100 if found[2] else int(found[1])


def parse_tolerance(text: str) -> float:
    if not (found := re.fullmatch(r"\s*([0-9]{1,3}(?:\.[0-9]{1,6})?)\s*%?\s*", text)):
        raise BadGame("Bad tolerance", f"{text[:40]!r} is not a number of per cent, like 10.")
    return float(found[1])
