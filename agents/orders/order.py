"""The notes that a person has written, and the orders that each was read into."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import msgspec

from kibitz.agents.orders.surroundings import Effect
from kibitz.saves.state import Model, State


class Status(StrEnum):
    WAITING = "waiting"
    FIRED = "fired"
    WORKED = "worked"
    FAILED = "failed"
    NOT_UNDERSTOOD = "not understood"
    CONTRADICTED = "contradicted"


class Attempt(Model):
    """One go at an order's steps."""

    at: int = 0
    turns: int = 0
    tried: dict[str, Effect] = {}
    """The wordings of the present step that were given where it last acted."""
    helped: list[str] = []
    """What it has done for the present step's sake, such as fetching a tool."""
    misnamed: list[str] = []
    """Those of them that the parser did not take."""
    first: str = ""
    """What the game's answer calls for before the step is tried again."""
    probed: list[str] = []
    """Spots at which it has tried the present step on the chance that all is at hand."""
    absent: list[str] = []
    """Spots at which the game did not see what the present step names."""
    put_off: int = 0
    arrived: bool = False
    """It has been to the order's place."""
    ended: str = ""
    """Where its steps have taken it, if they have moved it at all."""
    barred: tuple[str, str] | None = None
    """The command that another order has kept it from, and the spot."""
    spot: str = ""
    """Where it last acted."""
    failed_at: int | None = None
    answer: str = ""
    """The game's, to the first step that failed."""
    failed_spot: str = ""
    worked: bool = False
    """Its last step did."""
    points: int = 0


class Order(Model):
    steps: list[str] = []
    where: str = ""
    never: bool = False
    """Its steps are forbidden, `unless` the player holds that."""
    unless: str = ""
    always: bool = False
    """It is for every place that has its thing, and not only the first."""
    status: Status = Status.WAITING
    why: str = ""
    turn: int = 0
    """At which it last fired."""
    spots: list[str] = []
    """Where it is not to be tried again."""
    start: str = ""
    """Where it began, if that was with a direction."""
    is_over: bool = False
    attempt: Attempt = msgspec.field(default_factory=Attempt)

    @property
    def words(self) -> str:
        """In the form that is read with no model."""
        steps = ", ".join(f"never {step}" if self.never else step for step in self.steps)
        steps = f"{'always ' * self.always}{steps}{f' without {self.unless}' * bool(self.unless)}"
        return f"at {self.where}: {steps}" if self.where else steps

    @property
    def is_live(self) -> bool:
        return not self.is_over and self.status not in (Status.NOT_UNDERSTOOD, Status.CONTRADICTED)

    @property
    def standing(self) -> str:
        """Its status in a few words, such as `worked at turn 14: +10 points`."""
        is_dated = self.turn and self.status in (Status.FIRED, Status.WORKED, Status.FAILED)
        when = f" at turn {self.turn}" if is_dated else ""
        return f"{self.status}{when}{f': {self.why}' * bool(self.why)}"


class Note(Model):
    text: str
    heard_at: int = 0
    """The turn before which it was whispered. A line of the memory has 0."""
    reader: str = ""
    """The model that read it, `rule` if it needed none, or nothing if it is still to be read."""
    orders: list[Order] = []
    spot: str = ""
    """Where the player was when it was written. A note is often about that place."""


class Move(NamedTuple):
    """The next command that the orders call for."""

    command: str
    why: str
    note: int
    order: int
    purpose: str
    """`step`, `help`, `walk` or `search`."""


class Orders(Model):
    notes: list[Note] = []
    next: Move | None = None
    searches: int = 0
    """Turns that may still be spent on looking for what the notes name."""
    score: int = 0

    @classmethod
    def of(cls, state: State) -> "Orders":
        return state.model(cls, "orders")

    def all(self) -> Iterator[tuple[Note, Order]]:
        return ((note, order) for note in self.notes for order in note.orders)
