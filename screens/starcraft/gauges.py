"""The figures of a match, each drawn for the room that it has."""

from collections.abc import Sequence

from textual.content import Content

from kibitz.games.starcraft.names import counted
from kibitz.games.starcraft.report import MINUTE, SAMPLE_LOOPS, Report, clock
from kibitz.games.starcraft.summary import STANCES, upgrades_in_words
from kibitz.screens.curve import curve
from kibitz.screens.results.plot import draw
from kibitz.screens.results.traces import Trace
from kibitz.screens.text import BAD, COOL, GOOD, LIT, MUTED, WARN, fitted, lines, styled


def resources(report: Report, width: int, height: int) -> Content:
    def amount(sign: str, word: str, style: str, have: int, rate: int) -> Content:
        label, unit = (word, "/min") if width >= 72 else (sign, "")
        return styled(f"{label} ", style) + styled(have, "bold") + styled(f" +{rate}{unit}", MUTED)

    blocked = report.supply_used >= report.supply_cap
    style = f"bold {WARN}" if blocked else "bold"
    supply = styled(f"{report.supply_used}/{report.supply_cap}", style)
    parts: list[tuple[int, Content | None]] = [
        (3, amount("◆", "minerals", COOL, report.minerals, report.mineral_rate)),
        (3, amount("●", "gas", LIT, report.gas, report.gas_rate)),
        (2, styled("supply " if width >= 48 else "", MUTED) + supply),
        (1, styled("workers ", MUTED) + styled(f"{report.workers}/{report.worker_places}")),
    ]
    return fitted(parts, width)


def forces(report: Report, width: int, height: int) -> Content:
    enemy = report.enemy
    seen = "not seen"
    if enemy.seen_at is not None:
        seen = "in sight" if enemy.seen_at == report.loop else clock(enemy.seen_at)
    alert = styled(" raid!", f"bold {BAD}") if enemy.at_our_bases else styled(f" {seen}", MUTED)
    saving = f"saving for {report.priority}" * report.saving
    army = styled(f"Army {report.army_supply}", f"bold {GOOD}")
    making = ", ".join(filter(None, [counted(report.making), saving]))
    cast = ", ".join(f"{name} ×{count}" for name, count in report.cast.items())
    sections = [
        (army + styled(f" {STANCES[report.stance]}"), counted(report.army)),
        (styled("Making", f"bold {LIT}"), making or "nothing"),
        (styled(f"Enemy {enemy.supply}", f"bold {BAD}") + alert, counted(enemy.army)),
        (styled("Buildings", "bold"), counted(report.buildings)),
        (styled("Upgrades", "bold"), upgrades_in_words(report) or "none"),
        (styled("Enemy buildings", "bold"), counted(enemy.buildings) or "none seen"),
        *([(styled("Cast", "bold"), cast)] if cast else []),
    ][: 3 if height < 16 else None]
    bodies = [_wrapped(text, width) for _, text in sections]
    while len(sections) + sum(map(len, bodies)) > height and any(len(body) > 1 for body in bodies):
        longest = max(reversed(bodies), key=len)
        longest[-2:] = [" ".join(longest[-2:])]
    shown: list[Content] = []
    for (heading, _), body in zip(sections, bodies, strict=True):
        shown += [heading, *(styled(line, MUTED).truncate(width, ellipsis=True) for line in body)]
    return lines(shown)


def _wrapped(text: str, width: int) -> list[str]:
    """Between the items of a list, and never inside one."""
    rows: list[str] = []
    for item in filter(None, text.replace(", ", ",\n").split("\n")):
        if rows and len(rows[-1]) + 1 + len(item) <= width:
            rows[-1] += f" {item}"
        else:
            rows.append(item)
    return rows


def plots(report: Report, width: int, height: int) -> Content:
    """Army supply and income, against the game's seconds."""
    if not report.series:
        return Content("")
    army, enemy, minerals, gas = zip(*report.series, strict=True)
    if height <= 2:
        income = [a + b for a, b in zip(minerals, gas, strict=True)]
        return lines([_spark("army  ", army, GOOD, width), _spark("income", income, COOL, width)])
    pairs = (
        (_trace("army supply", army, GOOD), _trace("enemy's, as seen", enemy, BAD)),
        (_trace("minerals a minute", minerals, COOL), _trace("gas", gas, LIT)),
    )
    half = width // 2
    left, right = (draw(pair, "", half - 2, height, _minutes).split("\n") for pair in pairs)
    return lines(a.truncate(half, pad=True) + b for a, b in zip(left, right, strict=False))


_SAMPLES_A_MINUTE = MINUTE // SAMPLE_LOOPS


def _minutes(last: int, most: int) -> dict[int, str]:
    every = _SAMPLES_A_MINUTE * (1 + last // _SAMPLES_A_MINUTE // max(most, 1))
    return {at: clock(at * SAMPLE_LOOPS) for at in range(0, last + 1, every)}


def _trace(label: str, values: Sequence[int], style: str) -> Trace:
    return Trace(label, style, tuple(enumerate(values)))


def _spark(label: str, values: Sequence[int], style: str, width: int) -> Content:
    room = max(1, width - len(label) - 8)
    shown = values[:: -(-len(values) // room)]
    [line] = curve(shown, 0, max(values), 1)
    return styled(f"{label} ", MUTED) + styled(line, style) + styled(f" {values[-1]}", MUTED)
