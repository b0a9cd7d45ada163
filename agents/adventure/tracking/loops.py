"""Noticing that play is going nowhere, and saying how."""

from collections import Counter

from kibitz.agents.adventure.language import answers, prose
from kibitz.agents.adventure.tracking.outcome import Outcome
from kibitz.agents.adventure.world.scene import Loop, Scene, Step
from kibitz.agents.orders.commands import noun_of
from kibitz.games.protocol import Observation
from kibitz.saves.state import push

_KEPT = 16
_ALIKE = 5
_FIXATED = 7


def follow(scene: Scene, turn: Outcome, result: Observation, named: list[str]) -> Loop | None:
    """Take in a turn that `named` these things. Returns a loop when it is first noticed."""
    shape = answers.shape(turn.command, result.text)
    gained = turn.new or turn.points > 0 or bool(turn.taken)
    scene.stale = 0 if gained else scene.stale + 1
    scene.same, scene.shape = scene.same + 1 if shape == scene.shape else 1, shape or None
    if turn.new or turn.points > 0:
        scene.repeats = {}
    if gained or scene.fight:
        scene.recent, scene.loop = [], None
        return None
    thing = noun_of(named[0] if named else turn.command.partition(" ")[2])
    steps, before = scene.recent, scene.loop
    push(steps, Step(turn.room, turn.command, shape, thing), _KEPT)
    loop = scene.loop = _cycle(steps) or _deaf(steps, result.place) or _fixation(steps)
    return None if before and loop and before.kind == loop.kind else loop


def _cycle(steps: list[Step]) -> Loop | None:
    for length in range(1, 7):
        rounds = 4 if length == 1 else 3 if length == 2 else 2
        last = steps[-length * rounds :]
        plays = [(step.room, step.command) for step in last]
        if plays == plays[:length] * rounds and (length > 1 or len(set(last)) == 1):
            commands = [step.command for step in last[-length:]]
            why = f"Going round in a circle: {', '.join(commands)}, {rounds} times over."
            return Loop("cycle", why, commands)
    return None


def _deaf(steps: list[Step], place: str) -> Loop | None:
    last = steps[-_ALIKE:]
    verbs = {step.command.partition(" ")[0] for step in last} - prose.OPPOSITE.keys()
    if len(last) == _ALIKE and len(verbs) >= 3 and len({(s.room, s.shape) for s in last}) == 1:
        return Loop("deaf", f"{place or 'This room'} answers everything alike.", [last[0].room])
    return None


def _fixation(steps: list[Step]) -> Loop | None:
    things = Counter(step.thing for step in steps[-_FIXATED - 2 :] if step.thing)
    for thing, count in things.most_common(1):
        if count >= _FIXATED:
            return Loop("fixation", f"{count} tries on the {thing} have changed nothing.", [thing])
    return None
