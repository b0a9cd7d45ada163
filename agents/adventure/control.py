"""Choosing with no model: the control that scores stand beside, and the fallback."""

from collections.abc import Sequence
from random import Random

from kibitz.agents.adventure.menu import PROMISING, Option

_NOISE = 0.15
_DISLIKE = 0.25


def choose(options: Sequence[Option], prefer: Sequence[str], dice: Random) -> tuple[str, str]:
    """A command, and why: the most promising, leaning to the kinds that the tactic prefers."""
    best = min(
        options,
        key=lambda each: each.cost + _DISLIKE * (each.kind not in prefer) + _NOISE * dice.random(),
    )
    if best.cost < PROMISING:
        return best.command, "It looks promising, and is untried here."
    if best.kind == "move":
        return best.command, "Nothing here is promising, and that way is the least known."
    return best.command, "Nothing here is promising; this is the least worn."
