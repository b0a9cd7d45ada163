"""The lines that have been played through the full interpreter, as a tree."""

from collections.abc import Sequence

from kibitz.games.adventure.scout.findings import Route
from kibitz.games.adventure.scout.jobs import PlayedTurn, State

MOST_ENTRIES = 6000
_Tree = dict[str, tuple[PlayedTurn, "_Tree"]]
"""For each command: its turn, and what has been played after it."""


class ReplayCache:
    def __init__(self, opening: PlayedTurn) -> None:
        self.best = Route((), opening.score, opening.place)
        self._opening = opening
        self._first: _Tree = {}
        self._count = 0

    def cached(self, commands: Sequence[str]) -> list[PlayedTurn]:
        """As much of the line as has been played."""
        entries, played = self._first, []
        for command in commands:
            if command not in entries:
                break
            turn, entries = entries[command]
            played.append(turn)
        return played

    def state(self, line: Sequence[PlayedTurn]) -> State:
        last = line[-1] if line else self._opening
        moves = tuple(played.move for played in line)
        return State(last.position, moves, last.score, last.move.leads_to, last.won)

    def add(self, line: Sequence[PlayedTurn]) -> None:
        entries = self._first
        for length, played in enumerate(line, 1):
            if played.move.command not in entries:
                entries[played.move.command] = played, {}
                self._count += 1
            _, entries = entries[played.move.command]
            if (played.score, played.won, -length) > self.best.merit:
                commands = tuple(earlier.move.command for earlier in line[:length])
                self.best = Route(commands, played.score, played.place, played.won)

    def prune(self, keep: Sequence[str]) -> None:
        """Once it is too large, drop all but this line and the best."""
        if self._count > MOST_ENTRIES + len(keep):
            lines = self.cached(keep), self.cached(self.best.commands)
            self._first, self._count = {}, 0
            for line in lines:
                self.add(line)
