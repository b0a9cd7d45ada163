"""A state while a job is at work on it."""

import re
from dataclasses import dataclass
from typing import Optional

from kibitz.games.adventure.scout.lore import Fact, Move
from kibitz.games.adventure.scout.stepper import Position

DARKNESS = re.compile(rb"pitch[ -](?:black|dark)|^\s*darkness\b|too dark to see")


@dataclass(slots=True)
class Spot:
    position: Position
    table: int
    """The bits of the object table that count."""
    room: int
    score: int
    held: list[int]
    length: int
    previous: Optional["Spot"] = None
    move: Move | None = None
    facts: tuple[Fact, ...] = ()
    """What the move brought about."""
    over: bool = False
    """The player has died, or the story has ended."""
    won: bool = False
    dark: bool = False
    novel: bool = False
    """Something is true here that has been true on no other line."""


def is_dark(printed: bytes) -> bool:
    start = printed[:160].lower()
    return (b"dark" in start or b"pitch" in start) and DARKNESS.search(start) is not None


def moves_between(start: Spot, end: Spot) -> tuple[Move, ...]:
    moves = []
    while end is not start and end.previous and end.move:
        moves.append(end.move)
        end = end.previous
    return tuple(reversed(moves))
