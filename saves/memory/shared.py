"""A game's own memory.md, which every save of that game starts from and adds to."""

from pathlib import Path
from uuid import uuid4

from kibitz.saves.memory.file import MemoryFile
from kibitz.saves.memory.merge import merge
from kibitz.saves.memory.text import Memory
from kibitz.saves.memory.versions import USER, Version, Versions
from kibitz.saves.schema import MEMORY_HISTORY
from kibitz.saves.store import Store
from kibitz.saves.textfile import make_folder


class GameMemory:
    """Several copies of Kibitz may share it: its database's write lock also guards the file."""

    def __init__(self, folder: Path) -> None:
        make_folder(folder)
        self._store = Store(folder / "history.db", MEMORY_HISTORY, create=True)
        self.versions = Versions(self._store)
        self.file = MemoryFile(folder / "memory.md", self._store)
        with self._store.transaction():
            self.identity: str = self._store.meta("identity") or uuid4().hex
            """Tells this history from another machine's, whose versions have the same numbers."""
            self._store.set_meta("identity", self.identity)

    def close(self) -> None:
        self._store.close()

    def read(self, *, forget_if_deleted: bool = False) -> Version:
        """The newest version, after taking in any edit of the file."""
        with self._store.transaction():
            newest = self.versions.newest(1)
            version = newest[0] if newest else self.versions.add(None, Memory(), "kibitz", "start")
            memory = self.file.take_edits(version.memory)
            if forget_if_deleted and not self.file.path.exists():
                memory = Memory()
            if memory != version.memory:
                version = self.versions.add(version, memory, USER, "edited the file")
        self._show()
        return version

    def contribute(self, before: Memory, change: Version, save: str) -> None:
        """Make one save's change to Pinned and Guide here too."""
        self.read()
        with self._store.transaction():
            (version,) = self.versions.newest(1)
            sides = [change.memory.persistent(), version.memory]
            winner, other = sides if change.author == USER else sides[::-1]
            memory = merge(before.persistent(), winner, other)
            if memory != version.memory:
                self.versions.add(version, memory, f"save {save}", change.reason, change.turn)
        self._show()

    def _show(self) -> None:
        # Only after the commit, so that the file never names a version that was rolled back.
        with self._store.transaction():
            self.file.show(self.versions.newest(1)[0])
