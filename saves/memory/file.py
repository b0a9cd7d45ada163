"""A memory.md on disk, which a person may have open in an editor while Kibitz rewrites it.

An editor saves its whole buffer, however old. The stamp on the first line says which version
that buffer came from, so what the person changed can be told from what they never saw.
"""

from pathlib import Path

from kibitz.saves.memory.merge import merge
from kibitz.saves.memory.text import MAX_BYTES, Memory, stamp_in, stamped
from kibitz.saves.memory.versions import Version, Versions
from kibitz.saves.store import Store
from kibitz.saves.textfile import Signature, being_written, read_text, signature, write_text


class MemoryFile:
    def __init__(self, path: Path, store: Store) -> None:
        self.path = path
        self._store = store
        self._signature: Signature = (0, 0, 0)
        self._holds: Memory | None = None
        store.on_rollback.append(self._forget)

    def _forget(self) -> None:
        self._signature = (0, 0, 0)

    def touched(self) -> bool:
        return signature(self.path) != self._signature

    def take_edits(self, current: Memory) -> Memory:
        """`current` with whatever a person has changed in the file. Call it in a transaction."""
        found = signature(self.path)
        if found is None:
            self._signature = self._holds = None
        if found is None or being_written(found):
            return current
        text = read_text(self.path, "memory file", MAX_BYTES)
        edited, stamp = Memory.parse(text), stamp_in(text)
        version = Versions(self._store).stamped(stamp)
        original = self._original(version) if version else current
        if edited != original:
            self._store.set_meta("last_edit", [stamp, edited.markdown()])
        # A file with no stamp of ours is rewritten, or it would undo later versions when next read.
        self._signature, self._holds = found, edited if version else None
        return merge(original, edited, current)

    def with_edits(self, memory: Memory) -> Memory:
        """Any memory, with the file's edits that have not been taken yet. They stay untaken."""
        if signature(self.path) is None:
            return memory
        text = read_text(self.path, "memory file", MAX_BYTES)
        version = Versions(self._store).stamped(stamp_in(text))
        return merge(self._original(version) if version else memory, Memory.parse(text), memory)

    def _original(self, version: Version) -> Memory:
        """What the person had before them when they made this edit."""
        last_stamp, last_text = self._store.meta("last_edit", [None, ""])
        # The same stamp again is the same buffer, saved once more.
        return Memory.parse(last_text) if last_stamp == version.stamp else version.memory

    def show(self, version: Version) -> None:
        """Make the file say this version, unless it holds an edit that has not been taken yet."""
        if version.memory == self._holds:
            return
        if write_text(self.path, stamped(version.memory, version.stamp), unless=self.touched):
            self._signature, self._holds = signature(self.path), version.memory
