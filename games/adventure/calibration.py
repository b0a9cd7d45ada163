"""Finding a story's player object and score, by trying commands on copies of its opening."""

import re
from collections import Counter
from dataclasses import dataclass

from kibitz.games.adventure.machine import Machine
from kibitz.games.adventure.objects import Objects
from kibitz.games.adventure.prose import asks_for_enter, tidy
from kibitz.games.adventure.snapshots import MachineState
from kibitz.games.adventure.status import Counters, read_place, read_score_answer

GLOBALS = 240
PLAYER_NAME = re.compile(
    r"\(?(?:self object|yourself\b.*|cretin|adventurer|protagonist|player|you|me|it)\)?",
    re.IGNORECASE,
)
"""What the common libraries call the player's object."""
WAYS_OUT = ("north", "south", "east", "west", "out", "in", "up", "down", "stand")


@dataclass(frozen=True)
class Calibration:
    start: MachineState
    """The first state at which the parser takes commands."""
    counters: Counters
    """The answer to `score`."""
    version: str
    """The answer to `version`."""
    player: int
    """The player's object, or 0 if it was not found."""
    player_variables: tuple[int, ...]
    """The globals that point to it."""


def calibrate(machine: Machine, objects: Objects, opening: MachineState) -> Calibration:
    start = _past_questions(machine, opening)
    player = _find_player(machine, objects, start)
    pointers = (i for i in range(GLOBALS) if player and objects.variable(start.memory, i) == player)
    return Calibration(
        start=start,
        counters=read_score_answer(_ask(machine, start, "score")),
        version=_ask(machine, start, "version"),
        player=player,
        player_variables=tuple(pointers),
    )


def _ask(machine: Machine, state: MachineState, command: str) -> str:
    step = machine.step(state, command)
    if not step.stop and asks_for_enter(step.printed):
        step = machine.step(step.state, "")
    return tidy(step.printed)


def _past_questions(machine: Machine, opening: MachineState) -> MachineState:
    """Past any opening questions, such as whether the player wants instructions."""
    state = opening
    for answer in ("no", "no", "yes", "", ""):
        # A question answers two different commands alike.
        if machine.step(state, "look").printed != machine.step(state, "score").printed:
            return state
        step = machine.step(state, answer)
        if step.stop:
            break
        state = step.state
    return opening


def _find_player(machine: Machine, objects: Objects, start: MachineState) -> int:
    """The object that is in the first room, is named like a player, and moves when told to."""
    memory = start.memory
    pointers = Counter(objects.variable(memory, index) for index in range(GLOBALS))
    here, place = objects.variable(memory, 0), read_place(start.status).casefold()
    after_moving = [machine.step(start, way).state.memory for way in WAYS_OUT]

    def signs(number: int) -> int:
        around = objects.ancestors(memory, number)
        if not around:
            return 0
        names = {objects.label(memory, outer).casefold() for outer in around} - {""}
        present = here in around or place in names
        named = bool(PLAYER_NAME.fullmatch(objects.label(memory, number)))
        moves = any(objects.parent(after, number) not in (0, around[0]) for after in after_moving)
        return present + named + moves

    best = max(pointers, key=lambda number: (signs(number), pointers[number]))
    return best if signs(best) >= (1 if pointers[best] > 1 else 2) else 0
