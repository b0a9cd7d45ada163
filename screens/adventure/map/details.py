"""All that the agent knows of one room, in words."""

from collections.abc import Mapping, Sequence

from textual.content import Content

from kibitz.agents.adventure.world.chart import Place
from kibitz.screens.text import BAD, COOL, GOOD, LIT, MUTED, joined, lines, plural, styled

_RESULTS = {
    "killed": ("Killed", BAD),
    "worked": ("Worked", GOOD),
    "blocked": ("Blocked", BAD),
    "nothing": ("Did nothing", MUTED),
    "wall": ("No way", MUTED),
}
_LEGEND = (
    ("?", LIT, "not tried"),
    ("×", BAD, "blocked"),
    ("▶", "", "one way"),
    ("↑↓", COOL, "up, down"),
    ("┄", COOL, "not by compass"),
    ("○", "", "leads afar"),
    ("↺", "", "loops back"),
    ("•", GOOD, "things"),
    ("░", "", "dark"),
    ("⚑", GOOD, "walking there"),
)


def legend(width: int) -> Content:
    keys = [
        styled(f"{sign:<3}", style) + styled(f"{words:<15}", MUTED)
        for sign, style, words in _LEGEND
    ]
    across = max(1, width // 18)
    return lines(joined(keys[at : at + across]) for at in range(0, len(keys), across))


def details(place: Place, places: Mapping[str, Place]) -> list[Content]:
    visits = plural(place.visits, "visit")
    said = [styled(place.name, "bold") + styled(f" · {visits}{' · dark' * place.dark}", MUTED)]
    said += _listed("Things", GOOD, place.things)
    for way, to in place.exits.items():
        there = places[to].name if to in places else "somewhere"
        one_way = styled(" (one way)" * (way in place.one_way), MUTED)
        said.append(styled(way, COOL) + styled(" → ", MUTED) + styled(there) + one_way)
    said += _listed("Not tried", LIT, place.untried)
    tried: dict[str, list[str]] = {result: [] for result in _RESULTS}
    for command, result in place.tries.items():
        if command not in place.exits or result != "worked":
            tried.setdefault(result, []).append(command)
    for result, commands in tried.items():
        said += _listed(*_RESULTS.get(result, (result.capitalize(), MUTED)), commands)
    return said


def _listed(heading: str, style: str, items: Sequence[str]) -> list[Content]:
    return [styled(f"{heading}: ", style) + styled(", ".join(items))] if items else []
