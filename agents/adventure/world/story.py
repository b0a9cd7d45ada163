"""What has been learned of a story as a whole: its parser, and which verbs get anywhere."""

from collections.abc import Sequence
from typing import NamedTuple

from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.language.answers import Verdict
from kibitz.saves.state import Model, add_once

THING, HELD = "{thing}", "{held}"
_PRIOR = 1.5
"""How many successes the genre's usual odds count for, against what this story shows."""
_MOST_WEIGHT = 4.0
_LEAST_ODDS = 0.03
"""So that a long shot that keeps failing gives way to others."""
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


class PatternRecord(NamedTuple):
    expected: float = 0
    """The sum of the odds that its commands were given."""
    wins: int = 0
    unparsed: int = 0
    """In a row."""


class Story(Model):
    """All of it outlasts a death, a restart and the agent's own rewinds."""

    clock: int = 0
    """Commands sent so far. Unlike a turn's number, it never runs back."""
    discoveries: int = 0
    """Rooms, things and deeds that were new."""
    discovered_at: int = 0
    start: str = ""
    first_score: int = 0
    best: int = 0
    known: int = 0
    """Rooms and skills, when the last life ended."""
    idle_lives: int = 0
    """In a row, that added to neither."""
    aimed_at: int = 0
    """The points of all skills, when the last life ended."""

    patterns: dict[str, PatternRecord] = {}
    learned: list[str] = []
    """Patterns that are not among the usual ones, and have worked."""
    shapes: list[int] = []
    """Of the answers that it has given."""
    said: dict[str, str] = {}
    """The verbs that were tried by themselves: each goes `alone`, or asked for a `thing`."""
    unknown_words: list[str] = []
    absences: dict[str, int] = {}
    """In how many rooms the parser has not seen each noun. One that it has ever seen has -1."""
    absent_shapes: dict[str, int] = {}
    """Answers that a thing gave to any verb, each with the number of such things."""
    dialogs: dict[str, int] = {}
    """How often each question has been answered."""
    own_verbs: list[str] = []
    """Unusual ones that its text has used."""
    people: dict[str, bool] = {}
    """Nouns that seemed to be people. False for one that has turned out to be a thing."""
    topics: list[str] = []
    """The latest nouns that have a description of their own."""
    ideas: dict[str, str] = {}
    """The model's, each with the room at which it had it."""
    plain_names: list[str] = []
    """Things that the parser knows only without their adjective."""
    brief: bool = False
    """It describes a room only on the first visit."""
    muddled: bool = False
    """Rooms have had to be guessed at, for want of a description."""
    numbers: dict[str, str] = {}
    """Rooms that were mapped before the `state` aid was on, by the interpreter's number."""

    held: list[str] = []
    """The nouns of all that has ever been carried."""
    treasures: list[str] = []
    lights: dict[str, str] = {}
    """Each noun, with the command that has lit it."""
    hands_fill_up: bool = False
    has_foes: bool = False
    deaths_in_the_dark: int = 0

    def discover(self) -> None:
        self.discoveries += 1
        self.discovered_at = self.clock

    def weights(self) -> dict[str, float]:
        """For each pattern, how much better it has done here than its usual odds predict."""
        return {
            pattern: 0.0
            if unparsed >= 2 and not wins
            else min(_MOST_WEIGHT, (_PRIOR + wins) / (_PRIOR + expected))
            for pattern, (expected, wins, unparsed) in self.patterns.items()
        }

    def weigh(self, pattern: str, odds: float, verdict: Verdict) -> None:
        expected, wins, unparsed = self.patterns.get(pattern, PatternRecord())
        self.patterns[pattern] = PatternRecord(
            round(expected + max(odds, _LEAST_ODDS), 3),
            wins + (verdict is Verdict.WORKED),
            unparsed + 1 if verdict is Verdict.UNPARSED else 0,
        )

    def adopt(self, pattern: str) -> None:
        """A way of putting things that has worked once is tried on other things."""
        plain = pattern.replace(THING, "").replace(HELD, "")
        fits = pattern.count(THING) == 1 and pattern.count(HELD) <= 1 and "{" not in plain
        if fits and "}" not in plain and prose.kind_of(pattern) in ("use", "look"):
            add_once(self.learned, pattern, _MOST_LEARNED)

    def is_stock(self, shape: int) -> bool:
        """Whether the story has given this answer before. From now on it has."""
        known = shape in self.shapes
        add_once(self.shapes, shape, _MOST_SHAPES)
        return known
