"""Matches in one table: a line for each player, with its wins at each level."""

from collections.abc import Sequence

from kibitz.agents.options import NO_MODEL
from kibitz.screens.results.scores import Row
from kibitz.screens.results.table import NOTHING, percent, wins_in_words

_AGENTS = {
    "naive": "baseline",
    "no-variables": "playbook, no memory",
    "kibitz": "judges",
    "model-led": "full",
}
LEGEND = (
    "Each level has the win rate, and wins/matches. ADVANCED: combat units other than Zealots, "
    "among all units made by 7:00. OWN: the executed orders that the model gave itself."
)


def match_tables(rows: Sequence[Row]) -> dict[str, dict[str, list[str]]]:
    """By their titles: the arena's results and the game's are never in one table."""
    games: dict[str, dict[object, list[Row]]] = {}
    for row in rows:
        if row.story and row.is_of_matches:
            rules = tuple(each for each in row.story.options if each[0] != "level")
            title = "Practice arena (a scripted opponent, not StarCraft II's AI)"
            title = title if row.story.source == "arena" else row.story.title
            games.setdefault(title, {}).setdefault((row.player, row.budget, rules), []).append(row)
    return {title: _table(list(players.values())) for title, players in games.items()}


def _table(players: Sequence[Sequence[Row]]) -> dict[str, list[str]]:
    levels = sorted({row.runs[0].story.level or 0 for rows in players for row in rows})
    lines = [_line(rows, levels) for rows in players]
    columns = {heading: [line[heading] for line in lines] for heading in lines[0]}
    if not any(columns["WITH"]):
        del columns["WITH"]
    if len(set(columns["RULES"])) == 1:
        del columns["RULES"]
    return columns


def _line(rows: Sequence[Row], levels: Sequence[int]) -> dict[str, str]:
    whole = Row(rows[0].bench, tuple(run for row in rows for run in row.runs))
    by_level = {row.runs[0].story.level: row for row in rows}
    player, rules = whole.player, dict(whole.runs[0].story.options)
    return {
        "AGENT": f"{player.agent} ({_AGENTS[player.agent]})"
        if player.agent in _AGENTS
        else player.agent,
        "MODEL": player.model,
        "WITH": player.unusual,
        "RULES": f"{rules['opponent_race']} {rules['map']} {rules['interval']} s, {whole.budget}",
        **{f"L{n}": wins_in_words(by_level[n]) if n in by_level else NOTHING for n in levels},
        "MATCHES": str(whole.decided),
        "ADVANCED": percent(whole.advanced_share),
        **{fate.upper(): str(whole.orders(fate)) for fate in ("executed", "refused", "invalid")},
        "OWN": NOTHING if player.model == NO_MODEL else percent(whole.own_order_share),
    }
