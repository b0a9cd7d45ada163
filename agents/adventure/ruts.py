"""Noticing that play is going nowhere, and saying how."""

from collections import Counter
from typing import Any, NamedTuple

from kibitz.agents.adventure import reading
from kibitz.saves.state import State

_KEPT = 16
_ALIKE = 5
_FIXATED = 7
_RECENT = ("scene", "recent")
_RUT = ("scene", "rut")


class Step(NamedTuple):
    room: str
    command: str
    shape: int
    thing: str


class Rut(NamedTuple):
    kind: str
    """`cycle`, `deaf` or `fixation`."""
    why: str
    shunned: list[str]
    """The commands of a cycle, the room that is deaf, or the thing that is dwelt on."""


class Ruts:
    def __init__(self, state: State) -> None:
        self._state = state

    @property
    def now(self) -> Rut | None:
        found: list[Any] | None = self._state.get(_RUT)
        return Rut(*found) if found else None

    def follow(self, step: Step, place: str, *, got_somewhere: bool) -> Rut | None:
        """Take in a turn. Returns a rut on the turn at which it is first noticed."""
        if got_somewhere:
            self._state.delete(_RECENT)
            self._state.delete(_RUT)
            return None
        self._state.append(_RECENT, list(step), keep=_KEPT)
        steps, before = [Step(*each) for each in self._state.get(_RECENT)], self.now
        rut = _cycle(steps) or _deaf(steps, place) or _fixation(steps)
        if rut is None:
            self._state.delete(_RUT)
            return None
        self._state.set(_RUT, list(rut))
        return None if before and before.kind == rut.kind else rut


def _cycle(steps: list[Step]) -> Rut | None:
    for length in range(1, 7):
        rounds = 4 if length == 1 else 3 if length == 2 else 2
        last = steps[-length * rounds :]
        plays = [(step.room, step.command) for step in last]
        if plays == plays[:length] * rounds and (length > 1 or len(set(last)) == 1):
            commands = [step.command for step in last[-length:]]
            why = f"Going round in a circle: {', '.join(commands)}, {rounds} times over."
            return Rut("cycle", why, commands)
    return None


def _deaf(steps: list[Step], place: str) -> Rut | None:
    last = steps[-_ALIKE:]
    verbs = {step.command.partition(" ")[0] for step in last} - reading.OPPOSITE.keys()
    if len(last) == _ALIKE and len(verbs) >= 3 and len({(s.room, s.shape) for s in last}) == 1:
        return Rut("deaf", f"{place or 'This room'} answers everything alike.", [last[0].room])
    return None


def _fixation(steps: list[Step]) -> Rut | None:
    things = Counter(step.thing for step in steps[-_FIXATED - 2 :] if step.thing)
    for thing, count in things.most_common(1):
        if count >= _FIXATED:
            return Rut("fixation", f"{count} tries on the {thing} have changed nothing.", [thing])
    return None
