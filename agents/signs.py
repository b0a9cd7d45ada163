"""What a kind of game reads off one stored turn, for finding a run's problems."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from kibitz.core.plaintext import one_line
from kibitz.saves.turn import Turn


@dataclass(frozen=True, slots=True)
class Signs:
    spot: str | None = ""
    """The same command at the same spot is a repeat. With None, repeating it is routine."""
    novelty: Hashable = None
    """The run has got somewhere if no earlier turn had this value."""
    refusal: str = ""
    """What was not taken and why, if anything was not."""
    stuck: str = ""
    """A state that is a stall if it lasts, in words that follow "For 9 turns"."""


def refusal_of(turn: Turn, *, is_refusal: bool = False) -> str:
    if not (is_refusal or turn.observation["refused"]):
        return ""
    return f'"{one_line(turn.action, 60)}": {one_line(turn.text, 80)}'


def text_signs(turn: Turn, *, is_refusal: bool = False) -> Signs:
    place, refusal = turn.observation["place"], refusal_of(turn, is_refusal=is_refusal)
    return Signs(place, place or (None if refusal else hash(turn.text)), refusal)


@dataclass(frozen=True)
class Symptoms:
    signs: Callable[[Turn], Signs] = text_signs
    stall: int = 40
    """So many turns with no new best score and no novelty."""
    lack: str = "no point was won and nothing new was found"
    counts_losses: bool = True
    """Whether a fall in the score is a problem."""
