"""The lines that have been played through the full interpreter, as a tree that shares beginnings."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kibitz.games.adventure.scout.jobs import Played

MOST_MARKS = 6000


@dataclass
class Mark:
    played: Played
    next: dict[str, "Mark"] = field(default_factory=dict)


class Trail:
    def __init__(self) -> None:
        self._first: dict[str, Mark] = {}
        self._count = 0

    def known(self, commands: Sequence[str]) -> list[Played]:
        """As much of the line as has been played."""
        marks, played = self._first, []
        for command in commands:
            if command not in marks:
                break
            played.append(marks[command].played)
            marks = marks[command].next
        return played

    def add(self, line: Sequence[Played]) -> None:
        marks = self._first
        for played in line:
            if played.move.command not in marks:
                marks[played.move.command] = Mark(played)
                self._count += 1
            marks = marks[played.move.command].next

    def prune(self, *keep: Sequence[str]) -> None:
        """Once it is too large, drop all but these lines."""
        if self._count > MOST_MARKS + sum(map(len, keep)):
            lines = [self.known(commands) for commands in keep]
            self._first, self._count = {}, 0
            for line in lines:
                self.add(line)
