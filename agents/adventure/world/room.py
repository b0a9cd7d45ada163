"""One room of the map."""

from typing import NamedTuple

from kibitz.agents.adventure.language.answers import Verdict
from kibitz.saves.state import Model


class Try(NamedTuple):
    verdict: Verdict
    times: int
    """In a row with this verdict."""
    deeds: int
    """A bit for each deed that had been done when it failed."""
    discoveries: int
    """How many there had been in the whole game."""


class Room(Model):
    name: str | None = None
    """With None, its key is its name."""
    twin: int = 1
    """Its number among the rooms with this name."""
    description: str = ""
    signs: list[int] = []
    """Checksums of its descriptions."""
    alike: int = 1
    """How many rooms looked just like it when it was found."""
    visits: int = 0
    dark: bool = False
    deaths: int = 0
    fatal: list[str] = []

    exits: dict[str, str] = {}
    """Each command that has led out, with the room that it led to."""
    back: dict[str, str] = {}
    """The directions in which the known ways in should lead back."""
    hints: list[str] = []
    """Directions that answers here have named."""
    exits_told: bool = False
    """The story has said that those are the only ones."""
    gated: list[str] = []
    """Exits that have also failed."""
    opened_by: dict[str, int] = {}
    """For each exit, the deeds that had been done when it first let the player through."""

    things: dict[str, bool] = {}
    """Each with whether it seems to lie loose."""
    revealed_by: dict[str, str] = {}
    absent: dict[str, int] = {}
    """Things that the parser did not see, with the deeds that had been done."""
    real: list[str] = []
    """The nouns that the parser knows here."""
    fixed: list[str] = []
    interest: dict[str, int] = {}
    """Each noun that was examined: 1 if it has a description of its own, and otherwise 0."""
    answers: dict[str, int] = {}
    """The shape of the answer to examining each."""
    obstacles: list[str] = []
    refusal: str = ""
    """What the story last said when something was in the way here."""
    looks: dict[str, str] = {}
    """The first thing that was given each description."""

    tries: dict[str, Try] = {}
    deeds: list[str] = []
    """Commands that changed something here, such as opening a door. Sets of them are bit masks."""
    ideas: list[str] = []
    """Commands that the story suggests."""
    takes: list[str] = []
    """Patterns by which a held thing has scored here."""
