"""Whether a designer's edit is kept."""

import math
from random import Random

from kibitz.games.levels.domains.domain import Verdict
from kibitz.games.levels.requirements import ANNEALING, Requirements

FIRST_TEMPERATURE, COOLING = 0.15, 0.9
"""At step n, annealing keeps a level whose loss is higher by d with a chance of
exp(-d / (FIRST_TEMPERATURE * COOLING ** n))."""


def _suits_the_brief(requirements: Requirements, old: Verdict, new: Verdict) -> str:
    """Returns why not, if it does not."""
    if not new.valid:
        return "an edit for the brief must leave the level valid"
    before = requirements.errors(old.metrics)
    for name, error in requirements.errors(new.metrics).items():
        if error > before[name] and not requirements.tolerates(error):
            return f"it takes {name} more than {requirements.tolerance:g}% from its target"
    return ""


def judge(
    requirements: Requirements,
    old: Verdict,
    new: Verdict,
    step: int,
    rng: Random,
    *,
    for_brief: bool,
) -> tuple[bool, str]:
    """Whether it is kept, and why."""
    rise = requirements.loss(new) - requirements.loss(old)
    if for_brief and old.valid:
        why_not = _suits_the_brief(requirements, old, new)
        return not why_not, why_not or "it is for the brief"
    if rise < 0:
        nearer = "it is nearer the targets" if old.valid else "it makes the level valid"
        return True, nearer if new.valid else "it is nearer to valid"
    if rise == 0:
        return True, "it does no harm"
    temperature = FIRST_TEMPERATURE * COOLING ** min(step, 1000)
    if requirements.acceptance == ANNEALING and rng.random() < math.exp(-rise / temperature):
        return True, "annealing takes a chance on it, though it is worse"
    if new.valid:
        return False, "it is further from the targets"
    if new.valid is None:
        return False, "the solver cannot tell if the level would be valid"
    return False, "it breaks the level" if old.valid else "it is further from valid"
