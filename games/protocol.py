"""What every game offers: observe, act, snapshot, restore, and say what is legal now."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Protocol, runtime_checkable

EDITION = 3
"""Of the games' rules. It goes up with any change that makes a game answer the same actions
differently, and the game keeps its old answers for the editions before."""
REPLACES_AGENT = "in_its_place"
"""An argument of a person's action that replaces one of the agent's."""


class Restores(StrEnum):
    """How a game gets back to an earlier turn."""

    SNAPSHOT = "snapshot"
    REPLAY = "replay"
    NEVER = "never"


@dataclass(frozen=True)
class GameSpec:
    """All that is needed to open the same game again. It is stored in the save as JSON."""

    kind: str
    source: str
    """What the kind opens: for an adventure, an absolute path or the bundled story's name."""
    seed: int
    fingerprint: str = ""
    """When set, the game refuses to open unless `GameInfo.fingerprint` equals it."""
    options: Mapping[str, Any] = field(default_factory=dict)
    edition: int = EDITION


@dataclass(frozen=True)
class GameInfo:
    key: str
    """Names the game's memory folder. Safe as a file name, and the same for every release."""
    title: str
    release: str
    max_score: int | None
    restores: Restores
    fingerprint: str
    scenery: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """JSON that its view needs at every turn and that never changes, such as the terrain."""


@dataclass(frozen=True)
class Action:
    text: str
    """The action as a person would type it."""
    kind: str = "command"
    args: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Observation:
    text: str
    score: int = 0
    moves: int = 0
    place: str = ""
    """Where the player is, as the game's own status line would say."""
    done: bool = False
    """The game is over. If it can start again, `Game.legal` says how."""
    outcome: str = ""
    """`death`, `victory`, `defeat` or `tie`, on the one turn at which it happens.

    A death need not end the game: some stories bring the player back to life.
    """
    restarted: bool = False
    refused: bool = False
    """The action did not run and the game is as it was; `text` says why."""
    actor: str = "player"
    """Whose move it is."""
    state: Mapping[str, Any] = field(default_factory=dict)
    """JSON facts from inside the engine. Agents see them only with the `state` aid."""


@dataclass(frozen=True)
class Legal:
    actions: tuple[Action, ...] = ()
    open_ended: bool = False
    """The game also takes actions that are not listed, as a parser does."""


class Game(Protocol):
    """A game knows nothing of agents. Its methods are called from one thread at a time."""

    @property
    def info(self) -> GameInfo: ...

    def observe(self) -> Observation:
        """The present moment. A game that moves on its own may answer differently each time."""

    def legal(self) -> Legal: ...

    def act(self, actions: Sequence[Action]) -> Observation:
        """Play one turn. A bad action is a refused observation, not an exception."""

    def snapshot(self) -> bytes:
        """Plain data that `restore` takes, in any process.

        A game that restores by replay gives no bytes, and `restore` takes it back to its start.

        Saves store the difference between snapshots, so keep each byte at a steady offset,
        put what varies in length last, and do not compress.
        """

    def restore(self, snapshot: bytes) -> None:
        """Go back to a snapshot. `observe` then answers as it did when that was taken."""

    def close(self) -> None: ...


@runtime_checkable
class RealTime(Protocol):
    """A game that may move on its own. Its clock stands after opening and after `restore`."""

    def let_run(self) -> bool:
        """Start its clock. False if it is one that waits for every turn after all."""

    def wants_a_turn(self) -> bool:
        """As of the last observation."""

    def run_to(self, moves: int) -> None:
        """For a replay: move on, at once, to where an action was answered with these `moves`."""


@runtime_checkable
class Recorded(Protocol):
    """A game with a replay file of its own."""

    recording_suffix: str

    def recording(self) -> bytes:
        """Of the play so far. Empty if there is none."""


@runtime_checkable
class MultiActor(Protocol):
    """A game with several actors. In a takeover the agent goes on playing the others."""

    @property
    def played(self) -> str:
        """The actor that a person's commands are for."""


def key_for(title: str) -> str:
    """A `GameInfo.key` made of any title."""
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:40] or "game"
