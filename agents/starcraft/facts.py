"""What a guard or a breakpoint can ask of a match."""

from collections.abc import Mapping
from typing import Any

from kibitz.games.starcraft.names import BUILDINGS, UNITS, UPGRADES, plural
from kibitz.games.starcraft.report import LOOPS_A_SECOND, MINUTE, Report

PRODUCERS = ("gateway", "robotics facility", "stargate")
PRIORITY = "PriorityUnit"
_COUNTED = {
    name: plural(name).replace(" ", "_") for name in (*UNITS, *BUILDINGS) if name != "probe"
}
_COUNTED |= {name: name.replace(" ", "_") for name in UPGRADES}


def fact_for(name: str) -> str:
    """The one that counts a unit, a building or an upgrade."""
    return {"nexus": "bases", "probe": "workers"}.get(name) or _COUNTED[name]


def finished(name: str) -> str:
    """The fact that leaves out those in production. Only the army's units have one."""
    return f"{_COUNTED[name]}_ready" if name in UNITS and name in _COUNTED else fact_for(name)


def facts_of(report: Report, ordered: Mapping[str, int] | None = None) -> dict[str, Any]:
    """Counts include what is being made, and what this decision has `ordered` so far."""
    enemy, ordered = report.enemy, ordered or {}
    tables = report.army, report.buildings, report.upgrades, report.making, ordered
    counts = {name: sum(table.get(name, 0) for table in tables) for name in _COUNTED}
    named = {fact: counts[name] for name, fact in _COUNTED.items()}
    named |= {finished(name): report.army.get(name, 0) for name in UNITS if name in _COUNTED}
    return named | {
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
