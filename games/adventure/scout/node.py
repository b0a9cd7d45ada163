"""A node of one job's search: a state, and the move that led to it."""

import re
from dataclasses import dataclass

from kibitz.games.adventure.scout.knowledge import Fact, Move
from kibitz.games.adventure.scout.stepper import Position

DARKNESS = re.compile(rb"pitch[ -](?:black|dark)|^\s*darkness\b|too dark to see")
NO_MOVE = Move("", 0, 0)


@dataclass(slots=True)
class Node:
    position: Position
    table: int
    """The bits of the object table that count."""
    room: int
    score: int
    held: list[int]
    length: int
    previous: "Node | None" = None
    move: Move = NO_MOVE
    """The one that led here from `previous`."""
    facts: tuple[Fact, ...] = ()
    """What the move brought about."""
    over: bool = False
    """The player has died, or the story has ended."""
    won: bool = False
    dark: bool = False
    novel: bool = False
    """Something is true here that has been true on no other line."""

    def set_facts(self, facts: tuple[Fact, ...]) -> None:
        self.facts = facts
        self.move = self.move._replace(fact=facts[0] if facts else ())


def is_dark(printed: bytes) -> bool:
    start = printed[:160].lower()
    return (b"dark" in start or b"pitch" in start) and DARKNESS.search(start) is not None


def moves_between(start: Node | None, end: Node) -> tuple[Move, ...]:
    """With no `start`, from where the job began."""
    moves = []
    while end is not start and end.previous:
        moves.append(end.move)
        end = end.previous
    return tuple(reversed(moves))
