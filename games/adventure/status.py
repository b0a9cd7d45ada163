"""Reading place, score and moves from a status line, or from the story's answer to `score`."""

import re
from dataclasses import dataclass

from kibitz.core.plaintext import one_line
from kibitz.games.adventure.screen import Status

SCORE = re.compile(r"\b(?:score|points|s):\s*(-?\d+)|\bscore\s+(-?\d+)", re.IGNORECASE)
MOVES = re.compile(r"\b(?:moves?|turns?|m|t):\s*(\d+)\b(?!:)", re.IGNORECASE)
BOTH = re.compile(r"\s\s(-?\d+) ?/ ?(\d+)$")
CLOCK = re.compile(r"(?:time:\s*)?\d+:\d\d", re.IGNORECASE)
PLACE_LABEL = re.compile(r"^(?:location|room|place):\s*", re.IGNORECASE)

SAID_SCORE = re.compile(
    r"\b(?:scored|score (?:is|of|was|would be)|score:|have|earned|achieved|is(?= -?\d+ of a ))"
    r"\s+(?:a total of\s+)?"
    r"(-?\d+)(?=\s*(?:\(|\[|points?\b|out of|of\b|[.,]|in\b))",
    re.IGNORECASE,
)
SAID_MAXIMUM = re.compile(
    r"\b(?:out of|total of|of a possible|maximum of)(?: (?:a|an|the|possible|total|maximum|of))*"
    r" (\d+)",
    re.IGNORECASE,
)
SAID_MOVES = re.compile(r"\b(\d+) (?:moves?|turns?)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Counters:
    """None stands for what the story did not say."""

    score: int | None = None
    moves: int | None = None
    maximum: int | None = None


def read_place(status: Status) -> str:
    """The first stretch of text on the top row that is not a figure."""
    for stretch in PLACE_LABEL.sub("", status[0].strip()).split("   "):
        place = one_line(stretch)
        figure = SCORE.match(place) or MOVES.match(place) or CLOCK.match(place)
        if not figure and any(map(str.isalpha, place)):
            return place
    return ""


def read_status(status: Status) -> Counters:
    text = "  ".join(status)
    score, moves = _number(SCORE.search(text)), _number(MOVES.search(text))
    if score is None and moves is None and (both := BOTH.search(status[0])):
        return Counters(int(both[1]), int(both[2]))
    return Counters(score, moves)


def read_score_answer(text: str) -> Counters:
    text = one_line(text)
    score = SAID_SCORE.search(text)
    if score is None:
        return Counters()
    maximum = _number(SAID_MAXIMUM.search(text, score.end()))
    return Counters(int(score[1]), _number(SAID_MOVES.search(text)), maximum)


def _number(found: re.Match[str] | None) -> int | None:
    return int(found[found.lastindex or 0]) if found else None
