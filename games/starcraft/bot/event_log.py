"""What has happened since the last orders, and the counts that run through the match."""

from collections import Counter

from kibitz.games.starcraft.bot.ai import Bot
from kibitz.games.starcraft.names import SUPPORT, UNITS, counted, plural
from kibitz.games.starcraft.report import MINUTE, SHARE_MINUTE

SPOTTED = "First sight of enemy"
_QUIET = ("pylon", "warp gate")
_MOST_EVENTS = 12
_TEMPLAR = ("high templar", "dark templar")


class EventLog:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._messages: list[str] = []
        self.alarms: list[str] = []
        self.tallies: dict[str, Counter[str]] = {}
        self.made: Counter[str] = Counter()
        self.advanced_share: float | None = None
        self.lost = self.rejected = 0
        self._own: dict[int, tuple[str, int]] = {}

    def add(self, text: str, *, alarm: bool = False) -> None:
        if text not in self._messages:
            self._messages.append(text)
            self.alarms += [text] * alarm

    def count(self, heading: str, name: str) -> None:
        self.tallies.setdefault(heading, Counter())[name] += 1

    def reject(self, what: str, why: str) -> None:
        self.rejected += 1
        self.add(f"The game refused a command ({what}): {why}.")

    @property
    def events(self) -> list[str]:
        tallies = [
            f"{heading} {', '.join(map(plural, names)) if heading == SPOTTED else counted(names)}."
            for heading, names in self.tallies.items()
        ]
        return [*self._messages[-_MOST_EVENTS:], *tallies]

    def clear(self) -> None:
        self._messages, self.alarms, self.tallies = [], [], {}

    def update(self) -> None:
        bot, first = self._bot, not self._own
        for tag in sorted(bot.state.dead_units & self._own.keys()):
            name, worth = self._own.pop(tag)
            # Templar that merge are reported dead.
            if name not in _TEMPLAR or all(archon.is_ready for archon in bot.own["archon"]):
                self.lost += worth
                self.count("Lost", name)
        for name, units in bot.own.items():
            for unit in units:
                if unit._proto.tag in self._own or not unit.is_ready or unit.is_hallucination:
                    continue
                if not (name in UNITS or unit.is_structure):
                    continue
                kind = bot.type_of(unit)
                self._own[unit.tag] = name, kind.mineral_cost + kind.vespene_cost
                if name in UNITS and not first:
                    self.made[name] += 1
                elif name not in _QUIET and not first:
                    self.count("Finished", name)
        if bot.loop <= SHARE_MINUTE * MINUTE and self.made:
            advanced = sum(n for name, n in self.made.items() if name not in (*SUPPORT, "zealot"))
            self.advanced_share = round(advanced / self.made.total(), 4)
        for id in bot.unknown_types:
            self.add(f"The game's data has no unit type {id}; it is shown as unknown {id}.")
        bot.unknown_types.clear()
