"""What was tried in one room, or on things in the hand, and whether it is worth another try.

Each try is stored with the deeds that had been done at the time, so a failure counts as new again
once another is done.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from kibitz.agents.adventure.language.answers import Verdict
from kibitz.agents.adventure.world.room import Room, Try
from kibitz.agents.adventure.world.scene import Scene
from kibitz.saves.state import count

HANDS = "(hands)"
"""Stands in for a room, for commands that do the same anywhere."""
_MOST_TRIES = 400
_MOST_DEEDS = 40


@dataclass(slots=True)
class Tries:
    key: str
    room: Room
    scene: Scene

    @property
    def all(self) -> Mapping[str, Try]:
        return self.room.tries

    @property
    def done(self) -> int:
        return self.scene.done.get(self.key, 0)

    @property
    def spent(self) -> Mapping[str, int]:
        return self.scene.spent.get(self.key, {})

    def named(self, bits: int) -> list[str]:
        return [deed for at, deed in enumerate(self.room.deeds) if bits >> at & 1]

    def has_worked(self, command: str) -> bool:
        return command in self.room.deeds or command in self.room.exits

    def record(self, command: str, verdict: Verdict, discoveries: int) -> None:
        tries, last = self.room.tries, self.room.tries.get(command)
        if last is None and len(tries) >= _MOST_TRIES:
            del tries[next(iter(tries))]
        again = last if last and last.verdict == verdict else Try(verdict, 0, 0, 0)
        if verdict is not Verdict.WORKED or not again.times:
            tries[command] = Try(verdict, again.times + 1, again.deeds | self.done, discoveries)
        if verdict is not Verdict.WORKED or command not in self.room.exits:
            count(self.scene.spent.setdefault(self.key, {}), command)

    def do(self, command: str) -> bool:
        """Count a command as a deed. Returns whether it is a new one."""
        deeds = self.room.deeds
        if new := command not in deeds:
            if len(deeds) >= _MOST_DEEDS:
                return False
            deeds.append(command)
        if (done := self.done | 1 << deeds.index(command)) != self.done:
            self.scene.done[self.key] = done
            self.refresh()
        return new

    def undo(self, command: str) -> None:
        """The story has taken a deed back, as when a door swings shut."""
        if command in self.room.deeds:
            self.scene.done[self.key] = self.done & ~(1 << self.room.deeds.index(command))

    def refresh(self) -> None:
        """Something has changed, so what failed in this life may work now."""
        self.scene.spent.pop(self.key, None)
