"""What a person's words were read as, and what that does to the targets."""

from collections.abc import Sequence

import msgspec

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
    """It is some words left over from a part that is scored."""


class Reading(msgspec.Struct, frozen=True):
    text: str
    source: str
    parts: list[Part]
    reader: str = ""
    """The model that was at hand."""

    @property
    def targets(self) -> Targets:
        return {name: target for part in self.parts for name, target in part.targets.items()}

    @property
    def unscored(self) -> list[Part]:
        return [part for part in self.parts if part.problem]


def own_targets(targets: Targets, readings: Sequence[Reading]) -> Targets:
    """Those that a person has typed or changed."""
    read = [pair for each in readings for pair in each.targets.items()]
    return {name: target for name, target in targets.items() if (name, target) not in read}


def retargeted(targets: Targets, old: Sequence[Reading], new: Sequence[Reading]) -> Targets:
    """Later words overrule earlier ones, but only a hint overrules a target that was typed."""
    own, targets = own_targets(targets, old), dict(targets)
    for gone in (each for each in old if each not in new):
        for name in (n for n, target in gone.targets.items() if targets.get(n) == target):
            del targets[name]
            targets.update((name, each.targets[name]) for each in new if name in each.targets)
    for added in (each for each in new if each not in old):
        targets |= {n: t for n, t in added.targets.items() if n not in own or added.source == HINT}
    return targets
