"""What the scout has learned of a story. Every worker keeps a copy, and merges updates into it.

Nothing here is a set that is iterated over, for its order would differ between processes.
"""

from itertools import islice
from typing import Any, Final

from msgspec import Struct

Fact = tuple[int, ...]
"""Something that can come true on a line. It begins with its `Kind`."""
BatchKey = tuple[int | bool | str, ...]
"""Names a batch of commands that are tried together, such as the common verbs on one thing."""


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
    PUT_AWAY: Final = 9
    """A thing has been put in or on another."""
    DROPPED: Final = 10
    BROUGHT: Final = 11
    """A thing has been carried into a room."""
    SCORE_IN_ROOM: Final = 12
    """The player is in a room with a score."""
    ENDING: Final = 13
    DARK: Final = 14
    """A room has been entered without a light."""
    PROGRESS: Final = 15
    """The player is in a room, and much of the world has been seen, opened or handled."""
    ONWARD: Final = 16
    """Followed by another fact, which has come true after the end of the caller's line."""


class Move(Struct, frozen=True, array_like=True, gc=False):
    """One command of a line, with enough about it to do the same on another line."""

    command: str
    room: int
    leads_to: int
    things: tuple[int, ...] = ()
    """The objects that it names."""
    fact: Fact = ()
    """The chief thing that it brought about."""
    points: Fact = ()

    @property
    def kind(self) -> int | None:
        return self.fact[0] if self.fact else None


class Attempt(Struct, frozen=True, array_like=True, gc=False):
    """A command that is worth trying again."""

    command: str
    things: tuple[int, ...]


RARE = 4
"""A reply that no more commands than this have had is particular to them."""
STOCK = 30
"""One that this many have had is the parser's or the library's. Counting stops there."""
MOST_ENTRIES = 200_000
"""A table that grows beyond this forgets its older half, or those records that have no state."""
NOISY = 4
"""A variable that changes with this many different things is the parser's, or a clock."""


class Knowledge(Struct, omit_defaults=True):
    """All that is known, or one job's additions to it."""

    records: dict[Fact, int] = {}
    """The lowest cost at which each fact has been reached."""
    exits: dict[int, dict[str, int]] = {}
    successes: dict[int, dict[Fact, Attempt]] = {}
    """Commands that did something: by room or object, then by what they bring about."""
    near_misses: dict[int, dict[int, Attempt]] = {}
    """Commands that failed with an unusual reply: by room or object, then by reply."""
    replies: dict[int, int] = {}
    """How many different commands have had each reply."""
    batches: dict[BatchKey, int] = {}
    """How many commands of each have been tried, counting every round."""
    scenery: dict[int, dict[str, None]] = {}
    """For each room, the things that only its text names."""
    names: dict[int, str] = {}
    portable: dict[int, None] = {}
    """The things that have been held."""
    brought: dict[int, dict[int, None]] = {}
    """For each room, the things that have been carried there."""
    tried_in: dict[int, dict[int, None]] = {}
    """And those that have then been tried there."""
    outings: dict[int, int] = {}
    """For each thing, in how many rooms that has been done."""
    descriptions: dict[int, int] = {}
    """The object that each description is of. It shows which names are of one thing."""
    background: dict[Fact, None] = {}
    """What has happened while the player only looked."""
    deposit_rooms: dict[int, None] = {}
    """Rooms where putting something down has won points."""
    studied: dict[str, None] = {}
    """The verbs whose patterns, in `with_one` and `with_two`, have been looked for."""
    with_one: dict[str, None] = {}
    with_two: dict[str, None] = {}
    words_tried: dict[str, None] = {}
    verbs: dict[int, str] = {}
    """Of those words, the verbs: one for each way in which the parser answers."""
    spells: dict[str, None] = {}
    values: dict[int, int] = {}
    """How many each variable has been seen to take."""
    lamps: dict[int, str] = {}
    """The command that lights each."""
    next_sweep: dict[BatchKey, float] = {}
    """For a room and the things in it, the thoroughness at which to sweep there again."""
    treasures: dict[int, None] = {}
    """Things whose taking has won points."""
    recipes: dict[Fact, tuple[Move, ...]] = {}
    """The shortest line to each of the points that have been won."""
    goals_won: dict[Fact, int] = {}
    goals_lost: dict[Fact, int] = {}
    """How often going for each has worked, and how often not."""
    useful: dict[Fact, None] = {}
    """What is brought about on the shortest ways to points."""
    worth: dict[int, int] = {}
    """How much use each object has been, on the best lines."""
    changed_by: dict[int, dict[int | str, None]] = {}
    """For each address, the things whose handling has changed it."""
    banned: dict[str, dict[int, None]] = {}
    """Commands that hang or halt the interpreter, and where: by the first global variable."""
    forget: list[Fact] = []
    """In an update, the records to remove."""

    def merge(self, learned: "Knowledge") -> None:
        for fact, cost in learned.records.items():
            if cost < self.records.get(fact, cost + 1):
                self.records[fact] = cost
        for fact in learned.forget:
            self.records.pop(fact, None)
        _keep_first(self.successes, learned.successes)
        _keep_first(self.near_misses, learned.near_misses)
        _update_inner(self.exits, learned.exits)
        _update_inner(self.scenery, learned.scenery)
        _update_inner(self.changed_by, learned.changed_by)
        _update_inner(self.brought, learned.brought)
        _update_inner(self.tried_in, learned.tried_in)
        _update_inner(self.banned, learned.banned)
        _add_counts(self.replies, learned.replies)
        for batch, done in learned.batches.items():
            self.batches[batch] = max(done, self.batches.get(batch, 0))
        _add_counts(self.outings, learned.outings)
        _add_counts(self.goals_won, learned.goals_won)
        _add_counts(self.goals_lost, learned.goals_lost)
        _add_counts(self.values, learned.values)
        self.next_sweep |= learned.next_sweep
        self.names |= learned.names
        self.portable |= learned.portable
        self.descriptions |= learned.descriptions
        self.background |= learned.background
        self.treasures |= learned.treasures
        self.deposit_rooms |= learned.deposit_rooms
        self.studied |= learned.studied
        self.with_one |= learned.with_one
        self.with_two |= learned.with_two
        self.words_tried |= learned.words_tried
        self.verbs |= learned.verbs
        self.spells |= learned.spells
        self.recipes |= learned.recipes
        self.lamps |= learned.lamps
        self.useful = learned.useful or self.useful
        self.worth = learned.worth or self.worth
        for table in (self.replies, self.batches, self.next_sweep, self.descriptions):
            _trim(table)

    def is_noise(self, address: int) -> bool:
        return len(self.changed_by.get(address, ())) >= NOISY


def _update_inner(tables: dict[Any, dict[Any, Any]], more: dict[Any, dict[Any, Any]]) -> None:
    for key, table in more.items():
        tables.setdefault(key, {}).update(table)


def _keep_first(tables: dict[Any, dict[Any, Any]], more: dict[Any, dict[Any, Any]]) -> None:
    for key, table in more.items():
        first = tables.setdefault(key, {})
        for inner, value in table.items():
            first.setdefault(inner, value)


def _trim(table: dict[Any, Any]) -> None:
    if len(table) > MOST_ENTRIES:
        for key in list(islice(table, len(table) // 2)):
            del table[key]


def _add_counts(counts: dict[Any, int], more: dict[Any, int]) -> None:
    for key, count in more.items():
        counts[key] = counts.get(key, 0) + count
