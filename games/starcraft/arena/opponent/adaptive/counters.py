"""Which units answer the army that the opponent has seen."""

from collections import Counter
from collections.abc import Mapping
from math import fsum

from kibitz.games.starcraft.arena.catalog import AIR, KINDS

_AGAINST_AIR = {"Stalker": 8, "Zealot": 2}
_ANSWERS = {
    "Zealot": {"Colossus": 4, "Zealot": 6},
    "Adept": {"Zealot": 4, "Stalker": 3, "Colossus": 3},
    "Stalker": {"Zealot": 6, "Immortal": 4},
    "Sentry": {"Zealot": 8, "Stalker": 2},
    "HighTemplar": {"Zealot": 6, "Colossus": 4},
    "Archon": {"Immortal": 6, "Zealot": 4},
    "Immortal": {"Zealot": 10},
    "Colossus": {"Zealot": 4, "Immortal": 3, "VoidRay": 3},
    **dict.fromkeys(("Phoenix", "VoidRay", "Carrier", "Tempest"), _AGAINST_AIR),
}
"""Tenths of the supply that each kind is met with."""
_HABIT = 16
"""Its own build counts as much as this supply of the enemy's."""
_TOO_FEW = 0.08
_WORTH_A_SWITCH = 30


def counter_mix(habit: Mapping[str, float], seen: Counter[str]) -> dict[str, float]:
    """Shares of the army's supply, which add up to 1 at most."""
    mix = {name: _HABIT * share / fsum(habit.values()) for name, share in habit.items()}
    for name, supply in seen.items():
        for answer, tenths in _ANSWERS[name].items():
            mix[answer] = mix.get(answer, 0) + supply * tenths / 10
    whole: float = _HABIT + seen.total()
    anti_air = sum(supply for name, supply in seen.items() if KINDS[name].hits & AIR)
    if seen.total() >= _WORTH_A_SWITCH and anti_air < seen.total() / 6:
        mix["VoidRay"] = mix.get("VoidRay", 0) + whole / 2
        whole += whole / 2
    return {name: part / whole for name, part in mix.items() if part >= _TOO_FEW * whole}
