"""Wickelgren's power law, and what a fading memory loses first."""

import re
from collections.abc import Iterable

from kibitz.saves.state import Model

ALPHA, BETA = 1.0, 1.0
"""BETA is for each game hour."""
DETAILS = (("how many", 0.10), ("where", 0.075), ("who", 0.055))
"""Each is lost below its strength, for good."""
OUT_OF_REACH = 0.04
_COUNT = re.compile(
    r"\b(\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|hundred)\b", re.I
)


class Record(Model, frozen=True):  # type: ignore[misc]
    """The true record of an episode or a fact. Forgetting never changes its text."""

    text: str
    time: float = 0.0
    """In game hours."""
    importance: float = 0.5
    sources: list[int] = []
    """The turns that it comes from."""
    who: str = ""
    """If it was said: by whom."""
    scene: str = ""
    """Episodes that follow each other in one scene are read together."""
    when: str = ""
    retrievals: int = 1
    retrieved: float | None = None
    lost: int = 0
    """How many of `DETAILS` it had lost when it was last retrieved."""
    pinned: bool = False
    secret: bool = False
    topic: str = ""
    """The same for every retelling of one piece of news."""

    @property
    def in_full(self) -> str:
        return f'{self.who} said: "{self.text}"' if self.who else self.text

    def strength(self, now: float, rate: float) -> float:
        since = max(now - (self.time if self.retrieved is None else self.retrieved), 0)
        return float(ALPHA * self.importance * self.retrievals * (1 + BETA * since) ** -rate)

    def is_in_reach(self, now: float, rate: float) -> bool:
        return self.pinned or self.strength(now, rate) >= OUT_OF_REACH

    def details_lost(self, now: float, rate: float) -> int:
        if self.pinned:
            return 0
        strength = self.strength(now, rate)
        return max(self.lost, sum(strength < least for _, least in DETAILS))


def _replaced(text: str, names: Iterable[str], word: str) -> str:
    for name in sorted(names, key=len, reverse=True):
        pattern = rf"(?i)\b(the )?{re.escape(re.sub('(?i)^the ', '', name))}\b"
        text = re.sub(pattern, word, text)
    return text


def blurred(text: str, lost: int, people: Iterable[str], places: Iterable[str]) -> str:
    if lost > 0:
        text = _COUNT.sub("some", text)
    if lost > 1:
        text = _replaced(text, places, "some place")
    if lost > 2:
        text = _replaced(text, people, "someone")
    return text[:1].upper() + text[1:] if lost else text
