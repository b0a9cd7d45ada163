"""What has been learned of a story as a whole: its parser, and which verbs get anywhere."""

from collections.abc import Mapping, Sequence
from typing import Any

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.answers import Verdict
from kibitz.saves.state import State

THING, HELD = "{thing}", "{held}"
_LORE = "lore"
_TRUST = 1.5
"""How many successes' worth of faith the genre's customs get, against what this story shows."""
_MOST_FAITH = 4.0
_MOST_LEARNED = 24
_MOST_SHAPES = 300


def pattern_of(command: str, things: Sequence[str], carried: Sequence[str]) -> str:
    """`rub brass lamp` is `rub {thing}`; `cut rope with knife` is `cut {thing} with {held}`."""
    verb, *words = command.split() or [""]
    slots: list[str] = []
    for word in words:
        holders = (
            slot
            for slot, names in ((HELD, carried), (THING, things))
            if any(word in name.split() for name in names)
        )
        slot = next(holders, word)
        if not slots or slot != slots[-1] or slot == word:
            slots.append(slot)
    pattern = " ".join([verb, *slots])
    if pattern.count(HELD) > 1 or (HELD in pattern and THING not in pattern):
        return pattern.replace(HELD, THING, 1)
    return pattern


class Lore:
    def __init__(self, state: State) -> None:
        self._state = state

    def get(self, key: str, default: Any) -> Any:
        return self._state.get((_LORE, key), default)

    def set(self, key: str, value: Any) -> None:
        self._state.set((_LORE, key), value)

    def add(self, key: str) -> None:
        self._state.add((_LORE, key))

    def put(self, key: str, entry: str, value: Any) -> None:
        self._state.set((_LORE, key, entry), value)

    def note(self, key: str, value: Any, keep: int = 60) -> None:
        if value not in self.get(key, ()):
            self._state.append((_LORE, key), value, keep)

    @property
    def clock(self) -> int:
        """Commands sent so far. Unlike a turn's number, it never runs back."""
        return int(self.get("clock", 0))

    @property
    def discoveries(self) -> int:
        """Rooms, things and deeds that were new."""
        return int(self.get("discoveries", 0))

    def discover(self) -> None:
        self.add("discoveries")
        self.set("discovered_at", self.clock)

    def faith(self) -> dict[str, float]:
        """For each pattern, how much better it has done here than the genre's customs predict."""
        patterns: Mapping[str, list[float]] = self.get("patterns", {})
        return {
            pattern: 0.0
            if unparsed >= 2 and not wins
            else min(_MOST_FAITH, (_TRUST + wins) / (_TRUST + expected))
            for pattern, (expected, wins, unparsed) in patterns.items()
        }

    def weigh(self, pattern: str, expected: float, verdict: Verdict) -> None:
        was, wins, unparsed = self.get("patterns", {}).get(pattern, (0, 0, 0))
        wins += verdict is Verdict.WORKED
        unparsed = unparsed + 1 if verdict is Verdict.UNPARSED else 0
        self.put("patterns", pattern, [round(was + expected, 3), wins, unparsed])

    def adopt(self, pattern: str) -> None:
        """A way of putting things that has worked once is tried on other things."""
        plain = pattern.replace(THING, "").replace(HELD, "")
        fits = pattern.count(THING) == 1 and pattern.count(HELD) <= 1 and "{" not in plain
        if fits and "}" not in plain and reading.kind_of(pattern) in ("use", "look"):
            self.note("learned", pattern, _MOST_LEARNED)

    def has_heard(self, shape: int) -> bool:
        return shape in self.get("shapes", ())

    def is_stock(self, shape: int) -> bool:
        """Whether the story has given this answer before. From now on it has."""
        known = self.has_heard(shape)
        self.note("shapes", shape, _MOST_SHAPES)
        return known
