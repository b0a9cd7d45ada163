"""What a person's words were read as, and what that does to the targets."""

from collections.abc import Callable, Collection, Iterable, Sequence

import msgspec

from kibitz.games.levels.metrics import subject_of
from kibitz.games.levels.targets import Targets

BRIEF, HINT, NOTE = "brief", "hint", "note"


class Part(msgspec.Struct, frozen=True):
    text: str
    """It is empty for what is usual in the domain, and was not asked for."""
    targets: Targets = {}
    by_model: bool = False
    problem: str = ""
    """Why it is not scored."""
    is_fault: bool = False
    """It plainly contradicts another part, or cannot fit the level."""
    is_aside: bool = False
    """It is a remark, or some words left over from a part that is scored: nothing to draw."""


def targets_of(parts: Iterable[Part]) -> Targets:
    return {name: target for part in parts for name, target in part.targets.items()}


class Reading(msgspec.Struct, frozen=True):
    text: str
    source: str
    parts: list[Part]
    reader: str = ""
    """The model that was at hand."""

    @property
    def targets(self) -> Targets:
        return targets_of(self.parts)

    @property
    def unscored(self) -> list[Part]:
        return [part for part in self.parts if part.problem]


def retargeted(
    targets: Targets,
    own: Collection[str],
    readings: tuple[Sequence[Reading], Sequence[Reading]],
    is_possible: Callable[[Targets], bool],
) -> Targets:
    """From the old readings to the new. Later words overrule, and drop what they rule out."""
    (old, new), targets = readings, dict(targets)
    for gone in (each for each in old if each not in new):
        for name in gone.targets.keys() & targets.keys() - {*own}:
            if targets[name] == gone.targets[name]:
                del targets[name]
                targets.update(
                    (name, e.targets[name]) for e in new if e in old and name in e.targets
                )
    for added in (each for each in new if each not in old):
        placed = {subject_of(name) for name in added.targets if subject_of(name) != name}
        kept = {name: targets[name] for name in own if name in targets and added.source != HINT}
        kept = added.targets | kept
        for name, target in reversed(targets.items()):
            is_moved = subject_of(name) != name and subject_of(name) in placed
            if name not in kept and not is_moved and is_possible(kept | {name: target}):
                kept[name] = target
        targets = {name: kept[name] for name in (*targets, *kept) if name in kept}
    return targets
