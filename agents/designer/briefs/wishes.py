"""What is found in a part of a brief, before the parts are weighed against each other."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from kibitz.games.levels.domains.domain import Domain, Metrics
from kibitz.games.levels.targets import Target


class Token(NamedTuple):
    kind: str
    value: str
    """Its meaning, if it is a noun, an amount or a style."""
    text: str


class Weight(IntEnum):
    """Of two wishes that clash, the lighter gives way."""

    TONE = 0
    LOOSE = 1
    FIGURE = 2


class Wish(NamedTuple):
    subject: str
    target: Target | None
    """None if it only has a place."""
    weight: Weight = Weight.FIGURE
    area: str = ""


@dataclass
class Setting:
    """The level, and what the earlier parts spoke of."""

    domain: Domain
    width: int
    height: int
    now: Metrics = field(default_factory=dict)
    """Of the level as it stands, if that is valid."""
    things: list[str] = field(default_factory=list)
    has_led_to_key: bool = False


@dataclass
class Found:
    wishes: list[Wish] = field(default_factory=list)
    unsettled: list[str] = field(default_factory=list)
    """What it names, with no word on how much."""
    loose_ends: list[Token] = field(default_factory=list)
    """Figures, amounts and places that go with nothing, and the words that were not known."""
    pieces: list[str] = field(default_factory=list)
    is_beyond: bool = False
    """It says something that no target can, so a model's reading would be wrong too."""
