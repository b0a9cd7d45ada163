"""What the scout has learned of a story. Every worker keeps a copy, brought up to date by lessons.

Nothing here is a set that is iterated over, for its order would differ between processes.
"""

from dataclasses import dataclass, field
from typing import Final, NamedTuple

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


@dataclass
class Lore:
    """All that is known, or one job's additions to it."""

    records: dict[Fact, int] = field(default_factory=dict)
    """The lowest cost at which each fact has been reached."""
    exits: dict[int, dict[str, int]] = field(default_factory=dict)
    tricks: dict[int, dict[Fact, Trick]] = field(default_factory=dict)
    """By the room or the object that they go with, then by what they bring about."""
    hints: dict[int, dict[int, Trick]] = field(default_factory=dict)
    """Commands that failed with an unusual reply: by room or object, then by reply."""
    replies: dict[int, int] = field(default_factory=dict)
    """How many different commands have had each reply."""
    chores: dict[Chore, int] = field(default_factory=dict)
    """How many times each has been done."""
    scenery: dict[int, dict[str, None]] = field(default_factory=dict)
    """For each room, the things that only its text names."""
    names: dict[int, str] = field(default_factory=dict)
    sights: dict[int, int] = field(default_factory=dict)
    """The object that each description is of. It shows which names are of one thing."""
    ambient: dict[Fact, None] = field(default_factory=dict)
    """What has happened while the player only looked."""
    depots: dict[int, None] = field(default_factory=dict)
    """Rooms where putting something down has won points."""
    studied: dict[str, None] = field(default_factory=dict)
    """The verbs whose patterns, in `with_one` and `with_two`, have been looked for."""
    with_one: dict[str, None] = field(default_factory=dict)
    with_two: dict[str, None] = field(default_factory=dict)
    spells: dict[str, None] = field(default_factory=dict)
    values: dict[int, int] = field(default_factory=dict)
    """How many each variable has been seen to take."""
    lamps: dict[int, str] = field(default_factory=dict)
    """The command that lights each."""
    rests: dict[Chore, float] = field(default_factory=dict)
    """For a room and the things in it, the thoroughness at which to sweep there again."""
    prizes: dict[int, None] = field(default_factory=dict)
    """Things whose taking has won points."""
    useful: dict[Fact, None] = field(default_factory=dict)
    """What is brought about on the shortest ways to points."""
    worth: dict[int, int] = field(default_factory=dict)
    """How much use each object has been, on the best lines."""
    stirred: dict[int, dict[int | str, None]] = field(default_factory=dict)
    """For each address, the things whose handling has changed it."""
    banned: dict[str, dict[int, None]] = field(default_factory=dict)
    """Commands that hang or halt the interpreter, and where: by the first global variable."""
    forget: list[Fact] = field(default_factory=list)
    """In a lesson, records to strike out."""

    def learn(self, lesson: "Lore") -> None:
        for fact in lesson.forget:
            self.records.pop(fact, None)
        for fact, cost in lesson.records.items():
            if cost < self.records.get(fact, cost + 1):
                self.records[fact] = cost
        for room, exits in lesson.exits.items():
            self.exits.setdefault(room, {}).update(exits)
        for anchor, tricks in lesson.tricks.items():
            known = self.tricks.setdefault(anchor, {})
            known.update({fact: trick for fact, trick in tricks.items() if fact not in known})
        for anchor, hints in lesson.hints.items():
            self.hints.setdefault(anchor, {}).update(hints)
        for reply, count in lesson.replies.items():
            self.replies[reply] = self.replies.get(reply, 0) + count
        for chore, count in lesson.chores.items():
            self.chores[chore] = self.chores.get(chore, 0) + count
        for room, phrases in lesson.scenery.items():
            self.scenery.setdefault(room, {}).update(phrases)
        for address, subjects in lesson.stirred.items():
            self.stirred.setdefault(address, {}).update(subjects)
        self.names.update(lesson.names)
        self.sights.update(lesson.sights)
        self.ambient.update(lesson.ambient)
        self.prizes.update(lesson.prizes)
        self.depots.update(lesson.depots)
        self.studied.update(lesson.studied)
        self.with_one.update(lesson.with_one)
        self.with_two.update(lesson.with_two)
        self.spells.update(lesson.spells)
        for address, count in lesson.values.items():
            self.values[address] = self.values.get(address, 0) + count
        self.lamps.update(lesson.lamps)
        if len(self.rests) > MOST_RESTS:
            self.rests.clear()
        self.rests.update(lesson.rests)
        self.useful = lesson.useful or self.useful
        self.worth = lesson.worth or self.worth
        for command, places in lesson.banned.items():
            self.banned.setdefault(command, {}).update(places)

    def is_noise(self, address: int) -> bool:
        return len(self.stirred.get(address, ())) >= NOISY
