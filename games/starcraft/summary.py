"""A report in words: what the model reads, and what a turn stores as the game's answer."""

from collections.abc import Iterator, Sequence

from kibitz.games.starcraft.names import counted
from kibitz.games.starcraft.report import Report, clock

STANCES = {"defend": "defending", "attack": "attacking", "retreat": "retreating"}


def summary(report: Report, notes: Sequence[str] = ()) -> str:
    """`notes` say what became of orders that were not taken whole."""
    return "\n".join([*notes, *_lines(report)])


def upgrades_in_words(report: Report) -> str:
    return ", ".join(
        f"{name} {level}" if level > 1 else name for name, level in report.upgrades.items()
    )


def _lines(report: Report) -> Iterator[str]:
    yield (
        f"Time {clock(report.loop)}. Minerals {report.minerals} (+{report.mineral_rate}/min), "
        f"gas {report.gas} (+{report.gas_rate}/min), "
        f"supply {report.supply_used}/{report.supply_cap}."
    )
    yield f"Workers: {report.workers}, with work for {report.worker_places}."
    yield f"Buildings: {counted(report.buildings) or 'none'}."
    if report.making:
        yield f"Making: {counted(report.making)}."
    if report.upgrades:
        yield f"Upgrades: {upgrades_in_words(report)}."
    army = f"{report.army_supply} supply, {STANCES[report.stance]}: {counted(report.army)}"
    yield f"Army: {army if report.army else 'none'}."
    if report.saving:
        yield f"Saving up for: {report.priority}."
    yield from _enemy(report)
    if report.events:
        yield f"Events: {' '.join(report.events)}"


def _enemy(report: Report) -> Iterator[str]:
    enemy = report.enemy
    if enemy.seen_at is None:
        yield f"Enemy ({enemy.race}): not seen yet."
        return
    when = "in sight" if enemy.seen_at == report.loop else f"last seen at {clock(enemy.seen_at)}"
    army = f"{enemy.supply} supply: {counted(enemy.army)}" if enemy.army else "none seen"
    yield f"Enemy army ({enemy.race}, {when}): {army}."
    if enemy.buildings:
        yield f"Enemy buildings: {counted(enemy.buildings)}."
    if enemy.at_our_bases:
        yield f"Enemy at your bases: {enemy.at_our_bases} supply."
    if enemy.at_our_army:
        more = ", just reinforced" * enemy.reinforced
        yield f"Enemy facing your army: {enemy.at_our_army} supply{more}."
