"""Learning how a story keeps its books, by trying a few commands on copies of its opening."""

import re
from collections import Counter
from dataclasses import dataclass

from kibitz.games.adventure.machine import Machine, Step
from kibitz.games.adventure.moment import MachineState
from kibitz.games.adventure.objects import Objects
from kibitz.games.adventure.prose import tidy
from kibitz.games.adventure.status import Tally, read_score_answer

PLAYER_NAME = re.compile(
    r"\(self object\)|yourself|cretin|adventurer|protagonist|player|you|me", re.IGNORECASE
)
"""What the common libraries call the player's object."""
WAYS_OUT = ("north", "south", "east", "west", "out", "in", "up", "down", "stand")
IDLE_COMMANDS = ("look", "inventory", "examine me", "take all", "drop all")


@dataclass(frozen=True)
class Survey:
    tally: Tally
    """The answer to `score`."""
    version: str
    """The answer to `version`."""
    player: int
    """The player's object, or 0 if it was not found."""


def survey(machine: Machine, objects: Objects, opening: MachineState) -> Survey:
    start = at_a_prompt(machine, opening)
    return Survey(
        tally=read_score_answer(machine.step(start, "score").printed),
        version=tidy(machine.step(start, "version").printed),
        player=_find_player(machine, objects, start),
    )


def at_a_prompt(machine: Machine, state: MachineState) -> MachineState:
    """Past any opening questions, such as whether the player wants instructions."""
    trial = state
    for answer in ("no", "no", "yes", "", ""):
        if not trial.awaits_key and _is_parser(machine, trial):
            return trial
        step = machine.step(trial, answer)
        if step.stop:
            break
        trial = step.state
    return state


def _is_parser(machine: Machine, state: MachineState) -> bool:
    """A question answers two different commands alike."""
    return machine.step(state, "look").printed != machine.step(state, "score").printed


def _find_player(machine: Machine, objects: Objects, start: MachineState) -> int:
    memory = start.memory
    placed = [n for n in range(1, objects.count + 1) if objects.parent(memory, n)]
    named = [n for n in placed if PLAYER_NAME.fullmatch(objects.name(memory, n))]
    here = objects.variable(memory, 0)
    in_variables = Counter(objects.variable(memory, index) for index in range(240))
    moves = Counter[int]()
    for way in WAYS_OUT:
        moves.update(_moved(objects, memory, machine.step(start, way), placed))

    def likelihood(number: int) -> tuple[int, int]:
        present = here in objects.ancestors(memory, number)
        return 2 * present + 2 * (number in named) + (number in moves), in_variables[number]

    best = max(placed, key=likelihood, default=0)
    return best if best and likelihood(best)[0] >= 2 and in_variables[best] else 0


def _moved(objects: Objects, before: bytes, step: Step, numbers: list[int]) -> list[int]:
    after = step.state.memory
    return [n for n in numbers if objects.parent(after, n) not in (0, objects.parent(before, n))]
