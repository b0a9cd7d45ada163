"""How a match stands, from a turn's stored report: what ails it, and what it is worth."""

from collections.abc import Mapping
from typing import Any

from kibitz.agents.signs import Signs, refusal_of
from kibitz.agents.starcraft.order_list import INVALID, REFUSED
from kibitz.saves.turn import Turn

_MOST_SUPPLY, _NEARLY_FULL, _HOARD = 200, 190, 1500


def signs_of(turn: Turn) -> Signs:
    known = turn.observation["state"]
    faults = (each.text for each in turn.remarks if each.kind in (INVALID, REFUSED))
    refusal = refusal_of(turn) or next(faults, "").removeprefix("Refused ")
    return Signs(None, known["supply_used"] // 2, refusal, _stuck(known))


def _stuck(known: Mapping[str, Any]) -> str:
    if known["supply_used"] >= _NEARLY_FULL:
        is_idle = known["stance"] != "attack"
        return "the supply was full, and the army did not attack" if is_idle else ""
    if known["supply_used"] >= known["supply_cap"]:
        return "there was no supply left for new units"
    return f"over {_HOARD:,} minerals lay unspent" if known["minerals"] > _HOARD else ""


def worth_of(known: Mapping[str, Any]) -> float:
    """From 0 to 100. The score, the value destroyed, would rank a long loss above a quick win."""
    if known["result"] == "victory":
        return 100.0
    fought = known["destroyed"] + known["lost"]
    trade = 25 * (known["destroyed"] / fought if fought else 0.5)
    alive = 25 + 25 * min(known["supply_used"] / _MOST_SUPPLY, 1)
    return round(float(trade + alive * (known["result"] != "defeat")), 1)
