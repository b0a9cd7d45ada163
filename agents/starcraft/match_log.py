"""The story of a match in a few lines, and the lessons that can be read off it without a model."""

from kibitz.agents.memory.guide import keep_lessons
from kibitz.agents.protocol import MemoryAccess
from kibitz.games.starcraft.names import SUPPORT, counted
from kibitz.games.starcraft.report import MINUTE, Report, clock
from kibitz.saves.state import Model, push

_MOST_LINES = 24
_HOARD = 1000
_ENDED = {"victory": "won", "defeat": "lost", "tie": "tied"}


class MatchLog(Model):
    lines: list[str] = []
    minute: int = 0
    firsts: dict[str, str] = {}

    def take_in(self, report: Report) -> None:
        time, enemy, army, first = clock(report.loop), report.enemy, report.army_supply, {}
        if report.loop // (2 * MINUTE) > self.minute or report.result:
            self.minute = report.loop // (2 * MINUTE)
            ours = f"{report.workers} workers, army {army} supply, {report.stance}"
            push(self.lines, f"{time} {ours}; enemy army {enemy.supply} supply.", _MOST_LINES)
        for alarm in report.alarms:
            push(self.lines, f"{time} {alarm}", _MOST_LINES)
        if enemy.at_our_bases >= 4:
            theirs = f"{enemy.supply} supply ({counted(enemy.army)})"
            first["raid"] = f"first attack at {time} with {theirs}, against our {army}"
        if report.stance == "attack":
            first["attack"] = f"first attacking at {time} with {army} supply"
        if report.minerals >= _HOARD and report.supply_used < 190:
            unspent = f"{report.minerals} minerals lay unspent at {time}"
            first["hoard"] = f"{unspent}; build more production sooner"
        self.firsts |= first | self.firsts

    def keep_lessons(self, report: Report, opponent: str, notes: MemoryAccess) -> None:
        firsts = self.firsts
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
