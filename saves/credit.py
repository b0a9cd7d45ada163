"""Who chose each command, and so who has earned the points."""

from collections.abc import Mapping
from enum import StrEnum

from kibitz.saves.turn import REOPENED, Turn


class Chooser(StrEnum):
    MODEL = "model"
    RULE = "rule"
    SEARCH = "search"
    ORDER = "order"
    """A standing order."""
    PERSON = "person"

    @classmethod
    def of(cls, by: str) -> "Chooser":
        """From `Turn.by`, where nothing more is known."""
        known = {"model": cls.MODEL, "human": cls.PERSON, "scout": cls.SEARCH, "order": cls.ORDER}
        return known.get(by, cls.RULE)


GAME = "game"
"""It gives the points that a game opens with."""


def points_after(before: Mapping[str, int], turn: Turn, earner: str) -> dict[str, int]:
    """The score, split by who earned it. A loss counts against whoever caused it."""
    if not turn.number or turn.observation["restarted"]:
        before, earner = {}, GAME
    elif any(remark.kind == REOPENED for remark in turn.remarks):
        before = {GAME: turn.seen["score"] if turn.seen else sum(before.values())}
    points = {**before, earner: before.get(earner, 0) + turn.score - sum(before.values())}
    return {name: count for name, count in points.items() if count}


def in_full(counts: Mapping[str, int]) -> dict[str, int]:
    return {chooser.value: 0 for chooser in Chooser} | dict(counts)


def in_words(points: Mapping[str, int]) -> str:
    """The model's share is named even if it is nothing."""
    shown = in_full(points).items()
    return ", ".join(f"{name} {n}" for name, n in shown if n or name == Chooser.MODEL)
