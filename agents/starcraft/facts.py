"""What a guard or a breakpoint can ask of a match."""

from collections.abc import Mapping
from typing import Any

from kibitz.games.starcraft.names import BUILDINGS, UNITS, UPGRADES, plural
from kibitz.games.starcraft.report import LOOPS_A_SECOND, MINUTE, Report

PRODUCERS = ("gateway", "robotics facility", "stargate")
_COUNTED = {
    name: plural(name).replace(" ", "_") for name in (*UNITS, *BUILDINGS) if name != "probe"
}
_COUNTED |= {name: name.replace(" ", "_") for name in UPGRADES}


def facts_of(report: Report, ordered: Mapping[str, int] | None = None) -> dict[str, Any]:
    """Counts include what is being made, and what this decision has `ordered` so far."""
    enemy, ordered = report.enemy, ordered or {}
    tables = report.army, report.buildings, report.upgrades, report.making, ordered
    counts = {name: sum(table.get(name, 0) for table in tables) for name in _COUNTED}
    return {fact: counts[name] for name, fact in _COUNTED.items()} | {
        "minutes": round(report.loop / MINUTE, 2),
        "minerals": report.minerals,
        "gas": report.gas,
        "mineral_income": report.mineral_rate,
        "gas_income": report.gas_rate,
        "supply_used": report.supply_used,
        "supply_left": report.supply_cap - report.supply_used,
        "workers": report.workers,
        "worker_places": report.worker_places,
        "bases": report.bases + ordered.get("nexus", 0),
        "producers": sum(counts[name] for name in PRODUCERS),
        "army_supply": report.army_supply,
        "stance": report.stance,
        "under_attack": enemy.at_our_bases > 0,
        "enemy_race": enemy.race.lower(),
        "enemy_army_supply": enemy.supply,
        "enemy_air_supply": enemy.air_supply,
        "enemy_bases": enemy.bases,
        "enemy_at_base": enemy.at_our_bases,
        "enemy_at_army": enemy.at_our_army,
        "enemy_reinforced": enemy.reinforced,
        "seconds_unseen": round((report.loop - (enemy.seen_at or 0)) / LOOPS_A_SECOND),
    }
