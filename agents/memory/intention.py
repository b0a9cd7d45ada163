"""What a character means to do later: a promise that it has made, or a person's note."""

from enum import StrEnum

from kibitz.saves.state import Model

INTENTION = "intention"
"""The kind of remark that says what has become of one."""


class Status(StrEnum):
    UNREAD = "unread"
    WAITING = "waiting"
    UNDER_WAY = "under way"
    STANDING = "standing"
    """A secret or a prohibition, which is never done with."""
    KEPT = "kept"
    DROPPED = "dropped"
    REFUSED = "refused"
    CANCELLED = "cancelled"
    NOT_UNDERSTOOD = "not understood"


class Origin(StrEnum):
    PROMISE = "promise"
    NOTE = "note"
    """It lasts as long as its line does."""
    HINT = "hint"
    TYPED = "typed"
    """Into the list of intentions itself."""


class Verb(StrEnum):
    MEET = "meet"
    GO = "go"
    BRING = "bring"
    GET = "get"
    SELL = "sell"
    TELL = "tell"
    SECRET = "secret"
    NEVER = "never"


class Deed(Model, frozen=True):  # type: ignore[misc]
    verb: Verb
    person: str = ""
    thing: str = ""
    place: str = ""
    count: int = 1
    words: str = ""
    """The message, the secret, or the verb that is prohibited."""
    at: int | None = None
    by: int | None = None
    """These two are times on the game's clock."""
    daily: bool = False

    @property
    def is_standing(self) -> bool:
        return self.verb in (Verb.SECRET, Verb.NEVER)

    @property
    def is_appointment(self) -> bool:
        return self.verb in (Verb.MEET, Verb.GO) and bool(self.place)


class Intention(Model):
    said: str
    origin: Origin
    to: str = ""
    """Whom it is promised to."""
    deed: Deed | None = None
    words: str = ""
    """The deed, in words that are read as the same deed again."""
    reader: str = ""
    """The model that read it, or `rule`."""
    status: Status = Status.UNREAD
    why: str = ""
    made: int = 0
    """On the game's clock."""
    sources: list[int] = []
    """The turns in which it was spoken of."""
    hearers: list[str] = []
    """Those who heard it, from whom it is no secret."""
    handed_over: int = 0
    setbacks: int = 0
    put_off_to: int = 0
    owes_word: bool = False
    """It has been dropped, and whoever it was promised to has not been told yet."""

    @property
    def is_open(self) -> bool:
        return self.status in (Status.WAITING, Status.UNDER_WAY, Status.STANDING)

    @property
    def is_agreed(self) -> bool:
        return self.deed is not None and self.status is not Status.REFUSED
