"""What was tried in one room, or on things in the hand, and whether it is worth another try.

A *deed* is a command that changed something here, such as opening a door. Each try is stored with
the deeds that had been done at the time, so a failure counts as new again once another is done.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from kibitz.agents.adventure.answers import Verdict
from kibitz.saves.state import Address, State

HANDS = "(hands)"
"""Stands in for a room, for commands that do the same anywhere."""
MOST_TRIES = 400
_MOST_DEEDS = 40


class Try(NamedTuple):
    verdict: str
    times: int
    """In a row with this verdict."""
    deeds: int
    """A bit for each deed that had been done when it failed."""
    discoveries: int
    """How many there had been in the whole game."""


class Tries:
    def __init__(self, state: State, room: str) -> None:
        self._state = state
        self._home: Address = ("hands",) if room == HANDS else ("rooms", room)
        self._done = ("scene", "done", room)
        self._spent = ("scene", "spent", room)

    def _get(self, field: str, default: Any) -> Any:
        return self._state.get((*self._home, field), default)

    @property
    def all(self) -> Mapping[str, list[Any]]:
        found: Mapping[str, list[Any]] = self._get("tries", {})
        return found

    def of(self, command: str) -> Try | None:
        record = self.all.get(command)
        return Try(*record) if record else None

    @property
    def deeds(self) -> list[str]:
        return list(self._get("deeds", ()))

    @property
    def done(self) -> int:
        """The deeds done since the story last began."""
        return int(self._state.get(self._done, 0))

    @property
    def spent(self) -> Mapping[str, int]:
        """The commands given here since the story last began or a deed was done, with counts."""
        found: Mapping[str, int] = self._state.get(self._spent, {})
        return found

    @property
    def revealing(self) -> list[str]:
        """The deeds that bring a thing to light."""
        return list(self._get("revealed_by", {}).values())

    def named(self, bits: int) -> list[str]:
        return [deed for at, deed in enumerate(self.deeds) if bits >> at & 1]

    def has_worked(self, command: str) -> bool:
        return command in self._get("deeds", ()) or command in self._get("exits", ())

    def record(self, command: str, verdict: Verdict, discoveries: int) -> None:
        last, tries = self.of(command), self.all
        if last is None and len(tries) >= MOST_TRIES:
            self._state.delete((*self._home, "tries", next(iter(tries))))
        again = last if last and last.verdict == verdict else Try(verdict, 0, 0, 0)
        record = [verdict, again.times + 1, again.deeds | self.done, discoveries]
        if verdict is not Verdict.WORKED or not again.times:
            self._state.set((*self._home, "tries", command), record)
        if verdict is not Verdict.WORKED or command not in self._get("exits", ()):
            self._state.add((*self._spent, command))

    def do(self, command: str) -> bool:
        """Count a command as a deed. Returns whether it is a new one."""
        new = command not in self.deeds
        if new and len(self.deeds) >= _MOST_DEEDS:
            return False
        if new:
            self._state.append((*self._home, "deeds"), command)
        done = self.done | 1 << self.deeds.index(command)
        if done != self.done:
            self._state.set(self._done, done)
            self.refresh()
        return new

    def undo(self, command: str) -> None:
        """The story has taken a deed back, as when a door swings shut."""
        if command in self.deeds:
            self._state.set(self._done, self.done & ~(1 << self.deeds.index(command)))

    def refresh(self) -> None:
        """Something has changed, so what failed in this life may work now."""
        self._state.delete(self._spent)
