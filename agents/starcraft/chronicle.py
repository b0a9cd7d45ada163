"""The story of a match in a few lines, and the lessons that can be read off it without a model."""

from kibitz.agents.memory.guide import keep_lessons
from kibitz.agents.protocol import Notes
from kibitz.games.starcraft.names import SUPPORT, counted
from kibitz.games.starcraft.report import MINUTE, Report, clock
from kibitz.saves.state import State

_LINES, _MINUTE, _FIRSTS = ("chronicle", "lines"), ("chronicle", "minute"), ("chronicle", "firsts")
_MOST_LINES = 24
_HOARD = 1000
_ENDED = {"victory": "won", "defeat": "lost", "tie": "tied"}


class Chronicle:
    def __init__(self, state: State) -> None:
        self._state = state

    @property
    def lines(self) -> list[str]:
        return list(self._state.get(_LINES, ()))

    def take_in(self, report: Report) -> None:
        state, time, enemy = self._state, clock(report.loop), report.enemy
        if report.loop // (2 * MINUTE) > state.get(_MINUTE, 0) or report.result:
            state.set(_MINUTE, report.loop // (2 * MINUTE))
            ours = f"{report.workers} workers, army {report.army_supply} supply, {report.stance}"
            state.append(_LINES, f"{time} {ours}; enemy army {enemy.supply} supply.", _MOST_LINES)
        for alarm in report.alarms:
            state.append(_LINES, f"{time} {alarm}", _MOST_LINES)
        firsts = state.get(_FIRSTS, {})
        if enemy.at_our_bases >= 4 and "raid" not in firsts:
            theirs = f"{enemy.supply} supply ({counted(enemy.army)})"
            raid = f"first attack at {time} with {theirs}, against our {report.army_supply}"
            state.set((*_FIRSTS, "raid"), raid)
        if report.stance == "attack" and "attack" not in firsts:
            state.set(
                (*_FIRSTS, "attack"), f"first attacking at {time} with {report.army_supply} supply"
            )
        if report.minerals >= _HOARD and report.supply_used < 190 and "hoard" not in firsts:
            hoard = (
                f"{report.minerals} minerals lay unspent at {time}; build more production sooner"
            )
            state.set((*_FIRSTS, "hoard"), hoard)

    def keep_lessons(self, report: Report, opponent: str, notes: Notes) -> None:
        firsts = self._state.get(_FIRSTS, {})
        made = sorted(
            ((n, name) for name, n in report.made.items() if name not in SUPPORT), reverse=True
        )
        army = counted({name: n for n, name in made[:3]}) or "no army"
        ended = _ENDED[report.result]
        attack = firsts.get("attack", "never attacking")
        lessons = {f"{opponent}, {ended}": f"at {clock(report.loop)}, making {army}, {attack}"}
        lessons |= {f"{opponent}, their timing": firsts["raid"]} if "raid" in firsts else {}
        lessons |= {"Spending": firsts["hoard"]} if "hoard" in firsts else {}
        keep_lessons(notes, lessons, "kept the lessons of a match")
