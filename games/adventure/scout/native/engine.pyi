from collections.abc import Collection
from typing import Protocol

from kibitz.games.adventure.scout.knowledge import Fact

_Position = bytes
"""Dynamic memory, the registers, and the stack in use. Memory alone does where nothing is run."""

class _Stepper(Protocol):
    def on_spent(self) -> object: ...
    def on_banned(self) -> object: ...
    def on_stop(self) -> object: ...

def attach(library: int, page: int, alarm_seconds: float, stepper: _Stepper, /) -> None:
    """To the Frotz with that handle, once it has loaded a story. `page` is a `CommandPage`."""

def begin(steps: int, banned: dict[str, dict[int, None]], /) -> None: ...
def spend(steps: int, /) -> int:
    """Returns how many are left."""

def announce(position: _Position, command: str, /) -> bool:
    """Start the clock on a command that the full interpreter is to play. False if it is banned."""

def step(position: _Position, command: str, /) -> bytes:
    """What the story prints, with any status line that it draws. The copy holds the outcome."""

def save() -> _Position: ...
def pack(position: _Position, /) -> bytes: ...
def unpack(packed: bytes, /) -> _Position: ...
def describe(
    opening: _Position,
    table: int,
    mask: bytes,
    player: int,
    pointers: list[int],
    outermost: int,
    properties_end: int,
    score_address: int,
    score_bias: int,
    room_address: int,
    /,
) -> None:
    """Where things lie. `mask` has the bits that count in the object table, which is at `table`.

    For `score_address`, 0 is none, and -1 is to ask Jericho. `room_address` is for when the
    player is in no object.
    """

def read(
    before: _Position, printed: bytes, /
) -> tuple[_Position, int, tuple[int, ...], int, int, list[Fact], int]:
    """The copy's position, room, held things, prompt and score; `changes` nearby; and signs."""

def survey(position: _Position, /) -> tuple[int, tuple[int, ...], int, int]:
    """Its room, held things, prompt and player."""

def score() -> int: ...
def digest(before: _Position, /) -> int:
    """A hash of how the copy's objects and prompt differ, plus its score."""

def changes(old: _Position, new: _Position, room: int, idle: _Position | None, /) -> list[Fact]:
    """In the room, and to what may be its doors. With `idle`: elsewhere, and not on that turn."""

def variables(old: _Position, new: _Position, /) -> list[int]:
    """The even addresses of the words, among globals and properties, that differ."""

def room_of(position: _Position, number: int, /) -> int:
    """The outermost thing around an object, or the object itself if it is nowhere."""

def children(position: _Position, number: int, /) -> tuple[int, ...]: ...
def within(position: _Position, number: int, /) -> tuple[int, ...]:
    """Everything inside an object, however deep, the outermost first."""

def attributes(position: _Position, number: int, /) -> int: ...
def progress(position: _Position, /) -> int:
    """How many attributes differ from the opening's."""

def scene(position: _Position, room: int, /) -> int:
    """A hash of the room, the things in it, their attributes, and which are held."""

def is_dark(printed: bytes, /) -> bool: ...
def first_sentence(printed: bytes, /) -> bytes:
    """It may follow asides such as "(first taking the key)"."""

def distances(exits: dict[int, dict[str, int]], start: int, /) -> dict[int, int]:
    """To the other rooms that the exits lead to, the nearest first."""

def path(
    exits: dict[int, dict[str, int]], start: int, goal: int, blocked: Collection[tuple[int, str]], /
) -> list[tuple[str, int]]:
    """The shortest, as commands and where each leads. Empty if there is none."""
