"""Stand-ins for a save and a game, for an agent that is asked something off the timeline."""

import math
from collections.abc import Collection, Iterator, Sequence

from kibitz.agents.models.asker import Asker, Connection
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.chat import Channel
from kibitz.agents.options import Options
from kibitz.agents.protocol import Search, UndoLimit
from kibitz.games.protocol import Action, GameInfo, Legal, Observation
from kibitz.saves.memory.text import Memory, added_lines
from kibitz.saves.save import Save
from kibitz.saves.state import State
from kibitz.saves.turn import Call, Message, Turn


class Offline:
    """A `MemoryAccess`, a `RunInfo` and a `Watcher` that store nothing."""

    branch_id = 0
    seconds_left = math.inf
    undo_limit = UndoLimit()
    agents_lines: Collection[str] = frozenset()

    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def change(self, memory: Memory, author: str, reason: str) -> None:
        self.agents_lines = {*self.agents_lines, *added_lines(self.memory, memory)}
        self.memory = memory

    def turns_from(self, number: int) -> Iterator[Turn]:
        return iter(())

    def searching(self, search: Search | None) -> None:
        pass

    async def review(self, sections: Sequence[Message], budget: Budget) -> Sequence[Message]:
        return sections

    def began(self, purpose: str, context: int) -> None:
        pass

    def wrote(self, channel: Channel, text: str) -> None:
        pass

    def ended(self, call: Call) -> None:
        pass


def standalone_asker(connection: Connection, options: Options, seed: int = 0) -> Asker:
    """For questions outside any game."""
    return Asker(connection, options, State(), seed, Offline(Memory()))


class StoredGame:
    """A `Game` as it was seen before a stored turn. It cannot be played."""

    def __init__(self, save: Save, before: Turn, turn: Turn) -> None:
        with save.store.decoding():
            self.info = GameInfo(**save.about("game"))
            self._seen = Observation(**(turn.seen or before.observation))

    def observe(self) -> Observation:
        return self._seen

    def legal(self) -> Legal:
        return Legal(open_ended=True)

    def act(self, actions: Sequence[Action]) -> Observation:
        raise AssertionError("a still is never played")

    def snapshot(self) -> bytes:
        return b""

    def restore(self, snapshot: bytes) -> None:
        raise AssertionError("a still is never restored")

    def close(self) -> None:
        pass
