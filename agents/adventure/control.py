"""Choosing with no model: the control that scores stand beside, and the fallback."""

from collections.abc import Sequence
from random import Random

from kibitz.agents.adventure.menu import Option

_NOISE = 0.3
_LIKING = 1.3
_STAYING = 2.0
"""What is left undone in a room costs a walk back."""


def choose(options: Sequence[Option], prefer: Sequence[str], dice: Random) -> Option:
    """The most promising, leaning to the kinds that the tactic prefers."""

    def appeal(option: Option) -> float:
        liking = _LIKING if option.kind in prefer else 1
        staying = 1 if option.kind == "move" else _STAYING
        return option.worth * liking * staying * (1 + _NOISE * dice.random())

    return max(options[:12], key=appeal)
