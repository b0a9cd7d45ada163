"""What orders need to know of a game. A kind of game that takes orders supplies it."""

from collections.abc import Collection
from enum import StrEnum, auto
from typing import Protocol

from kibitz.agents.orders.commands import Command


class Effect(StrEnum):
    WORKED = auto()
    NOTHING = auto()
    ABSENT = auto()
    """The game sees no such thing here."""
    REFUSED = auto()
    """It does not understand the command."""
    PUT_OFF = auto()
    """It has asked a question, or wants something done first."""


class Words(Protocol):
    has_dictionary: bool
    """If not, `knows` holds for any word that the game has not complained of."""

    def knows(self, word: str) -> bool: ...

    def is_verb(self, word: str) -> bool: ...

    def is_unusual_verb(self, word: str) -> bool:
        """One that few other games have."""

    def is_play(self, command: str) -> bool:
        """False for one that saves, restarts, or opens the game's own help."""


class Surroundings(Words, Protocol):
    """A *spot* is the kind's own key for a place."""

    @property
    def here(self) -> str: ...

    @property
    def is_busy(self) -> bool:
        """Something cannot wait, such as a question from the game or a fight."""

    @property
    def effect(self) -> Effect:
        """Of the last command."""

    def forget_ways(self) -> None:
        """The prohibitions may have changed, so no way that was worked out before holds."""

    def places(self, name: str, *, by_name: bool = False) -> Collection[str]:
        """The spots that have this name, or else those that have a thing of this name."""

    def is_called(self, spot: str, name: str) -> bool:
        """Whether that is its whole name."""

    def sightings(self, name: str, *, sure: bool = False) -> Collection[str]:
        """The spots at which this thing should be. Unless `sure`, a mention is enough."""

    def at_hand(self) -> list[str]:
        """What is held, and then what is here, as the game has named it."""

    def holds(self, name: str) -> bool: ...

    def is_same(self, name: str, other: str) -> bool:
        """Whether two names may be for one thing."""

    def leads_to(self, command: str, spot: str, name: str) -> bool:
        """Whether a command seems to lead from that spot to a place of this name."""

    def way_to(self, spots: Collection[str]) -> str:
        """The next command on the way to the nearest. Nothing if no way is known."""

    def way_on(self, words: Collection[str], only_from: str = "") -> str:
        """The next command toward somewhere new, by preference where these words were seen.

        With `only_from`, by an exit that the text of that spot names, if the spot is close by.
        """

    def typed(self, command: Command) -> str:
        """As this game takes it now. Nothing if it cannot."""
