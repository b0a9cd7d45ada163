"""The memory of one save while it is played, kept in step with its file and with the game's."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kibitz.core.errors import BadInput
from kibitz.saves.memory.file import MemoryFile
from kibitz.saves.memory.merge import merge
from kibitz.saves.memory.shared import GameMemory
from kibitz.saves.memory.text import Memory, added_lines, check_size, lines_of
from kibitz.saves.memory.versions import AGENT, USER, Version, Versions
from kibitz.saves.store import Store

_FROM_GAME_FILE = "edited the game's memory.md"
_KEPT = "edits kept through a rewind"
INHERITED = "agents_lines"
"""Those of a save's first memory that an agent wrote in an earlier save."""


def agents_lines_in(store: Store) -> set[str]:
    versions = Versions(store)
    if (inherited := store.meta(INHERITED)) is None:  # Format 1 does not say.
        inherited = lines_of(versions.get(1).memory.guide)
    return versions.agents_lines() | set(inherited)


@dataclass(frozen=True)
class _Change:
    memory: Memory
    author: str
    reason: str


class SaveMemory:
    """Changes show in `memory` at once, are stored by `commit`, and reach files by `publish`."""

    def __init__(self, store: Store, path: Path, version: int, shared: GameMemory | None) -> None:
        self._store = store
        self._shared = shared
        self._changes: list[_Change] = []
        self._owes_game_file = True
        self._unread_game_edits = True
        self.versions = Versions(store)
        self.version = self.versions.get(version)
        self.file = MemoryFile(path, store)

    @property
    def memory(self) -> Memory:
        return self._changes[-1].memory if self._changes else self.version.memory

    @cached_property
    def agents_lines(self) -> set[str]:
        return agents_lines_in(self._store)

    def go_to(self, version: int) -> None:
        self._changes.clear()
        self._unread_game_edits = True
        self.version = self.versions.get(version)

    def redo_edits(self, earlier: int, later: int) -> int:
        """Make again each edit that a person made between two versions. Returns how many."""
        self.change(self.versions.with_edits(self.memory, earlier, later), USER, _KEPT)
        return len(self.versions.edits_between(earlier, later))

    def change(self, memory: Memory, author: str, reason: str) -> None:
        if author == AGENT:
            self.agents_lines |= added_lines(self.memory, memory)
        if memory != self.memory:
            self._changes.append(_Change(memory, author, reason))

    def edit(self, text: str, original: Memory, reason: str) -> None:
        """A person's edit of what was `original` when they began it."""
        check_size(text)
        self.change(merge(original, Memory.parse(text), self.memory), USER, reason)

    def touched(self) -> bool:
        return self._game_file_touched() or self.file.touched()

    def _game_file_touched(self) -> bool:
        return self._shared is not None and (self._unread_game_edits or self._shared.file.touched())

    def take_outside_edits(self) -> list[BadInput]:
        """Call it in the transaction that commits them. Returns why any file was not read."""
        problems = []
        for take in (self._take_own_file, self._take_game_file):
            try:
                take()
            except BadInput as problem:
                problems.append(problem)
        return problems

    def _take_own_file(self) -> None:
        if self.file.touched():
            self.change(self.file.take_edits(self.memory), USER, "edited the file")

    def _take_game_file(self) -> None:
        """Only what a person wrote there comes in. What other saves learn is not this one's."""
        if self._shared is None or not self._game_file_touched():
            return
        newest = self._shared.read()
        if self._store.meta("game_memory") != self._shared.identity:
            # The save has come from elsewhere. Edits made here before today were not meant for it.
            self._store.set_meta("game_memory", self._shared.identity)
            self._store.set_meta("game_memory_seen", newest.id)
        history = self._shared.versions
        for edit in history.since(self._store.meta("game_memory_seen"), USER):
            merged = merge(history.before(edit), edit.memory, self.memory)
            self.change(merged, USER, _FROM_GAME_FILE)
            self._store.set_meta("game_memory_seen", edit.id)
        self._unread_game_edits = False

    def commit(self, turn: int) -> list[tuple[Memory, Version]]:
        """Store the changes; return each new version with the memory before it."""
        made = []
        for change in self._changes:
            before = self.version.memory
            self.version = self.versions.add(
                self.version, change.memory, change.author, change.reason, turn
            )
            self._owes_game_file |= before.persistent() != change.memory.persistent()
            made.append((before, self.version))
        self._changes.clear()
        return made

    def publish(self, save: str) -> None:
        self.file.show(self.version)
        if self._shared is None or not self._owes_game_file:
            return
        for change in self.versions.lasting_changes_since(self._store.meta("contributed", 0)):
            if change.author in (USER, AGENT) and change.reason not in (_FROM_GAME_FILE, _KEPT):
                self._shared.contribute(self.versions.before(change), change, save)
                self._unread_game_edits = True  # Contributing reads the file first.
            self._store.set_meta("contributed", change.id)
        self._owes_game_file = False
