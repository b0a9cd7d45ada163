"""The workshop's answers in words. A model reads them too."""

from collections.abc import Sequence

from kibitz.games.levels.domains.domain import MISSING, Trouble
from kibitz.games.levels.readings import Reading
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.state import DesignState, Draft
from kibitz.games.levels.targets import target_in_words, targets_in_words

VALIDITY = {True: "valid", False: "not valid", None: "unknown"}


def value_in_words(value: float | None) -> str:
    return "none" if value is None or value == MISSING else f"{value:g}"


def status_in_words(requirements: Requirements, draft: Draft, before: Draft | None = None) -> str:
    """As `valid; path 30 → 41 (target 64)`."""
    parts = []
    for name in dict.fromkeys([*requirements.rules.targets, *requirements.targets]):
        now, was = (value_in_words(each.metrics[name]) for each in (draft, before or draft))
        parts.append(f"{name} {f'{was} → ' * (was != now)}{now}{_asked(requirements, name)}")
    return f"{VALIDITY[draft.valid]}; {', '.join(parts)}"


def _asked(requirements: Requirements, name: str) -> str:
    target = requirements.targets.get(name)
    return "" if target is None else f" (target {target_in_words(target).lstrip('=')})"


def tally_in_words(design: DesignState) -> str:
    """Which targets the best level meets, and what was never scored."""
    requirements, metrics = design.requirements, design.result.metrics
    missed = requirements.missed(metrics)
    figures = {
        name: f"{name} {value_in_words(metrics[name])}{_asked(requirements, name)}"
        for name in requirements.targets
    }
    lists = {
        "Met": [words for name, words in figures.items() if name not in missed],
        "Not met": ["a valid level"] * (not design.result.valid) + [figures[n] for n in missed],
        "Not scored": [f'"{part.text}"' for part in design.unscored],
    }
    return sentences(*(f"{title}: {', '.join(each)}." for title, each in lists.items() if each))


def readings_in_words(old: Sequence[Reading], new: Sequence[Reading]) -> str:
    texts = [each.text for each in new]
    said = [f'No longer following "{each.text}".' for each in old if each.text not in texts]
    for part in (part for each in new if each not in old for part in each.parts):
        words, read = f'"{part.text}"' if part.text else "As usual", targets_in_words(part.targets)
        if part.targets:
            said.append(f"{words}: {read}.")
        if part.problem:
            said.append(
                f"{words} {'cannot be met' if part.is_fault else 'is not scored'}: {part.problem}."
            )
    return sentences(*said) or "The words ask for nothing."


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
