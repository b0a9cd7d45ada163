"""What the scout has learned of a story. Every worker keeps a copy, brought up to date by lessons.

Nothing here is a set that is iterated over, for its order would differ between processes.
"""

from typing import Any, Final, NamedTuple

from msgspec import Struct

Fact = tuple[int, ...]
"""Something that can come true on a line. It begins with its `Kind`."""
Chore = tuple[int | bool | str, ...]
"""A batch of commands that are tried together, such as the common verbs on one thing."""


class Kind:
    """Plain numbers, which hash and travel faster than an enum's members."""

    ROOM: Final = 0
    POINTS: Final = 1
    HELD: Final = 2
    APPEARED: Final = 3
    GONE: Final = 4
    ENTERED: Final = 5
    ALTERED: Final = 6
    VARIABLE: Final = 7
    ASKED: Final = 8
    STOWED: Final = 9
    DROPPED: Final = 10
    BROUGHT: Final = 11
    """A thing has been carried into a room."""
    STANDING: Final = 12
    """The player is in a room with a score."""
    ENDING: Final = 13
    DARK: Final = 14
    """A room has been entered without a light."""
    ADVANCED: Final = 15
    """The player is in a room, and much of the world has been seen, opened or handled."""
    ONWARD: Final = 16
    """Followed by another fact, which has come true after the end of the caller's line."""


class Move(NamedTuple):
    """One command of a line, with enough about it to do the same on another line."""

    command: str
    room: int
    leads_to: int
    things: tuple[int, ...] = ()
    """The objects that it names."""
    fact: Fact = ()
    """The chief thing that it brought about."""
    points: Fact = ()


class Trick(NamedTuple):
    """A command that is worth trying again."""

    command: str
    things: tuple[int, ...]


RARE = 4
"""A reply that no more commands than this have had is particular to them."""
STOCK = 30
"""One that this many have had is the parser's or the library's. Counting stops there."""
MOST_RESTS = 100_000
NOISY = 4
"""A variable that changes with this many different things is the parser's, or a clock."""


class Lore(Struct, omit_defaults=True):
    """All that is known, or one job's additions to it."""

    records: dict[Fact, int] = {}
    """The lowest cost at which each fact has been reached."""
    exits: dict[int, dict[str, int]] = {}
    tricks: dict[int, dict[Fact, Trick]] = {}
    """By the room or the object that they go with, then by what they bring about."""
    hints: dict[int, dict[int, Trick]] = {}
    """Commands that failed with an unusual reply: by room or object, then by reply."""
    replies: dict[int, int] = {}
    """How many different commands have had each reply."""
    chores: dict[Chore, int] = {}
    """How many times each has been done."""
    scenery: dict[int, dict[str, None]] = {}
    """For each room, the things that only its text names."""
    names: dict[int, str] = {}
    sights: dict[int, int] = {}
    """The object that each description is of. It shows which names are of one thing."""
    ambient: dict[Fact, None] = {}
    """What has happened while the player only looked."""
    depots: dict[int, None] = {}
    """Rooms where putting something down has won points."""
    studied: dict[str, None] = {}
    """The verbs whose patterns, in `with_one` and `with_two`, have been looked for."""
    with_one: dict[str, None] = {}
    with_two: dict[str, None] = {}
    spells: dict[str, None] = {}
    values: dict[int, int] = {}
    """How many each variable has been seen to take."""
    lamps: dict[int, str] = {}
    """The command that lights each."""
    rests: dict[Chore, float] = {}
    """For a room and the things in it, the thoroughness at which to sweep there again."""
    prizes: dict[int, None] = {}
    """Things whose taking has won points."""
    useful: dict[Fact, None] = {}
    """What is brought about on the shortest ways to points."""
    worth: dict[int, int] = {}
    """How much use each object has been, on the best lines."""
    stirred: dict[int, dict[int | str, None]] = {}
    """For each address, the things whose handling has changed it."""
    banned: dict[str, dict[int, None]] = {}
    """Commands that hang or halt the interpreter, and where: by the first global variable."""
    forget: list[Fact] = []
    """In a lesson, records to strike out."""

    def learn(self, lesson: "Lore") -> None:
        for fact in lesson.forget:
            self.records.pop(fact, None)
        for fact, cost in lesson.records.items():
            if cost < self.records.get(fact, cost + 1):
                self.records[fact] = cost
        for anchor, tricks in lesson.tricks.items():
            first = self.tricks.setdefault(anchor, {})
            first.update({fact: trick for fact, trick in tricks.items() if fact not in first})
        _update_inner(self.exits, lesson.exits)
        _update_inner(self.hints, lesson.hints)
        _update_inner(self.scenery, lesson.scenery)
        _update_inner(self.stirred, lesson.stirred)
        _update_inner(self.banned, lesson.banned)
        _add_counts(self.replies, lesson.replies)
        _add_counts(self.chores, lesson.chores)
        _add_counts(self.values, lesson.values)
        if len(self.rests) > MOST_RESTS:
            self.rests.clear()
        self.rests |= lesson.rests
        self.names |= lesson.names
        self.sights |= lesson.sights
        self.ambient |= lesson.ambient
        self.prizes |= lesson.prizes
        self.depots |= lesson.depots
        self.studied |= lesson.studied
        self.with_one |= lesson.with_one
        self.with_two |= lesson.with_two
        self.spells |= lesson.spells
        self.lamps |= lesson.lamps
        self.useful = lesson.useful or self.useful
        self.worth = lesson.worth or self.worth

    def is_noise(self, address: int) -> bool:
        return len(self.stirred.get(address, ())) >= NOISY


def _update_inner(tables: dict[Any, dict[Any, Any]], more: dict[Any, dict[Any, Any]]) -> None:
    for key, table in more.items():
        tables.setdefault(key, {}).update(table)


def _add_counts(counts: dict[Any, int], more: dict[Any, int]) -> None:
    for key, count in more.items():
        counts[key] = counts.get(key, 0) + count
