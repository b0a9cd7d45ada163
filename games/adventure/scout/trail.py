"""The lines that have been played through the full interpreter, as a tree."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kibitz.games.adventure.scout.findings import Route
from kibitz.games.adventure.scout.jobs import Played, State

MOST_MARKS = 6000


@dataclass
class Mark:
    played: Played
    next: dict[str, "Mark"] = field(default_factory=dict)


class Trail:
    def __init__(self, opening: Played) -> None:
        self.best = Route((), opening.score, opening.place)
        self._opening = opening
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

    def state(self, line: Sequence[Played]) -> State:
        last = line[-1] if line else self._opening
        moves = tuple(played.move for played in line)
        return State(last.position, moves, last.score, last.move.leads_to, last.won)

    def add(self, line: Sequence[Played]) -> None:
        marks = self._first
        for length, played in enumerate(line, 1):
            if played.move.command not in marks:
                marks[played.move.command] = Mark(played)
                self._count += 1
            marks = marks[played.move.command].next
            if (played.score, played.won, -length) > self.best.merit:
                commands = tuple(earlier.move.command for earlier in line[:length])
                self.best = Route(commands, played.score, played.place, played.won)

    def prune(self, keep: Sequence[str]) -> None:
        """Once it is too large, drop all but this line and the best."""
        if self._count > MOST_MARKS + len(keep):
            lines = self.known(keep), self.known(self.best.commands)
            self._first, self._count = {}, 0
            for line in lines:
                self.add(line)
