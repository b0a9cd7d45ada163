"""The workshop's answers in words. A model reads them too."""

from collections.abc import Sequence

from kibitz.games.levels.domains.domain import MISSING, Trouble
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.state import Draft

VALIDITY = {True: "valid", False: "not valid", None: "unknown"}


def value_in_words(value: int | None) -> str:
    return "none" if value is None or value == MISSING else str(value)


def status_in_words(requirements: Requirements, draft: Draft, before: Draft | None = None) -> str:
    """As `valid; path 30 → 41 (target 64)`."""
    parts = []
    for name in requirements.rules.targets:
        now, was = (value_in_words(each.metrics[name]) for each in (draft, before or draft))
        target = f" (target {requirements.targets[name]})" if name in requirements.targets else ""
        parts.append(f"{name} {f'{was} → ' * (was != now)}{now}{target}")
    return f"{VALIDITY[draft.valid]}; {', '.join(parts)}"


def assessment(requirements: Requirements, draft: Draft, before: Draft | None = None) -> str:
    """Its status, then its troubles."""
    status = status_in_words(requirements, draft, before)
    return sentences(f"{status}.", troubles_in_words(draft.troubles))


def troubles_in_words(troubles: Sequence[Trouble]) -> str:
    return " ".join(trouble.text for trouble in troubles)


def tiles_in_words(count: int) -> str:
    return f"{count} tile{'s' * (count != 1)}"


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
