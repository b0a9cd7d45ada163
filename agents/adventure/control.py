"""Choosing with no model: the control that scores stand beside, and the fallback."""

from collections.abc import Sequence
from random import Random

from kibitz.agents.adventure.menu import Option

_PROMISING = 0.5
_NOISE = 0.25


def choose(options: Sequence[Option], prefer: Sequence[str], dice: Random) -> tuple[str, str]:
    """A command, and why: the most promising of the kinds that the tactic likes."""

    def appeal(option: Option) -> float:
        liked = prefer.index(option.kind) if option.kind in prefer else None
        return option.cost + (1.0 if liked is None else 0.1 * liked) + dice.random() * _NOISE

    best = min(options, key=appeal)
    if best.cost < 1:
        why = "looks promising and is" if best.cost < _PROMISING else "is"
        return best.command, f'"{best.command}" {why} untried here.'
    if best.cost < 2 and best.kind == "move":
        return best.command, f'"{best.command}" leads somewhere less visited.'
    return best.command, f'Nothing on the menu is new; "{best.command}" is the least worn.'
