"""A save: one SQLite file, with its memory, its playbook and a lock beside it."""

import re
import shutil
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import count
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from kibitz.core.errors import BadInput, KibitzError
from kibitz.saves.memory.versions import Versions
from kibitz.saves.schema import SAVE
from kibitz.saves.store import Store
from kibitz.saves.textfile import make_folder, storage_error
from kibitz.saves.timeline import Timeline

SUFFIX = ".db"
MEMORY_SUFFIX = ".memory.md"
PLAYBOOK_SUFFIX = ".playbook.yaml"
MINDS_SUFFIX = ".minds"
_NAME = re.compile(r"\w[\w .+-]{0,79}")


class Save:
    """Any number may read a save, but only one may write."""

    def __init__(self, path: Path, lock: FileLock | None, *, create: bool = False) -> None:
        self.path = path
        self._lock = lock
        try:
            self.store = Store(path, SAVE, create=create)
        except BaseException:
            self._unlock()
            raise
        self.timeline = Timeline(self.store)
        self.versions = Versions(self.store)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, None)

    @classmethod
    def write(cls, path: Path) -> Self:
        return cls(path, _lock(path))

    @classmethod
    def create(cls, folder: Path, name: str) -> Self:
        path = new_path(folder, name)
        make_folder(folder)
        lock = _lock(path)
        try:
            new_path(folder, name)  # Another Kibitz may have made it before the lock was ours.
            path.unlink(missing_ok=True)
            set_leftovers_aside(path)
        except BaseException:
            lock.release()
            raise
        return cls(path, lock, create=True)

    @classmethod
    def create_numbered(cls, folder: Path, stem: str) -> Self:
        for number in count(1):
            if not (folder / f"{stem}-{number}{SUFFIX}").exists():
                try:
                    return cls.create(folder, f"{stem}-{number}")
                except (NameTaken, SaveInUse):
                    continue  # Another Kibitz got there first.
        raise AssertionError

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def memory_path(self) -> Path:
        return self.path.with_suffix(MEMORY_SUFFIX)

    @property
    def playbook_path(self) -> Path:
        return self.path.with_suffix(PLAYBOOK_SUFFIX)

    def about(self, key: str) -> Mapping[str, Any]:
        """`spec`, which opens the game again, or `game`, which describes it."""
        value = self.store.meta(key)
        if not isinstance(value, dict):
            raise self.store.damaged("it does not say which game it holds")
        return value

    def copy_to(self, path: Path) -> None:
        """As it is now, even while it is being played."""
        make_folder(path.parent)
        self.store.run("VACUUM INTO ?", [str(path)])
        with Save.write(path) as copy:
            copy.store.run("PRAGMA journal_mode = WAL")
            copy.keep_to_itself()

    def keep_to_itself(self) -> None:
        """What its memory has gained so far will never reach the game's own memory."""
        self.store.set_meta("contributed", self.versions.newest(1)[0].id)

    def close(self) -> None:
        self.store.close()
        self._unlock()

    def _unlock(self) -> None:
        if self._lock is not None:
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class NameTaken(BadInput):
    """A new save was given the name of an old one."""


class SaveInUse(BadInput):
    """Another process is writing to the save."""


def check_name(name: str, what: str = "save") -> None:
    if not _NAME.fullmatch(name) or name.endswith((" ", ".")):
        raise BadInput(
            f"That cannot be a {what}'s name",
            f"{name!r}: use up to 80 letters, digits, spaces and . + - _, "
            "starting with a letter or a digit.",
        )


def delete_save(path: Path) -> None:
    """With the files beside it."""
    own = [path.with_name(path.name + ending) for ending in ("", "-wal", "-shm")]
    beside = map(path.with_suffix, (MEMORY_SUFFIX, PLAYBOOK_SUFFIX))
    for each in (*own, *beside, path.with_name(f".{path.name}.lock")):
        each.unlink(missing_ok=True)
    shutil.rmtree(path.with_suffix(MINDS_SUFFIX), ignore_errors=True)


def new_path(folder: Path, name: str) -> Path:
    check_name(name)
    path = folder / f"{name.removesuffix(SUFFIX)}{SUFFIX}"
    if path.exists() and not _never_began(path):
        raise NameTaken(
            "That save already exists",
            f"Go on with `kibitz resume {path.stem}`, or choose another name.",
        )
    return path


def set_leftovers_aside(path: Path) -> None:
    """Files of a deleted save would be read as edits to a new one. A person may have made them."""
    for leftover in map(path.with_suffix, (MEMORY_SUFFIX, PLAYBOOK_SUFFIX, MINDS_SUFFIX)):
        if leftover.exists():
            names = (leftover.with_name(f"{leftover.name}.old-{number}") for number in count(1))
            leftover.rename(next(name for name in names if not name.exists()))


def _never_began(path: Path) -> bool:
    """Whether Kibitz was stopped while making this save, before it had a first turn."""
    if path.stat().st_size == 0:
        return True
    try:
        with Save.read(path) as save:
            return not save.store.run("SELECT 1 FROM turns LIMIT 1")
    except KibitzError:
        return False


def _lock(path: Path) -> FileLock:
    path = path.resolve()
    advice = f"Another Kibitz is playing {path.stem}. Close it there first."
    return take_lock(path, SaveInUse("That save is in use", advice))


def take_lock(path: Path, if_taken: KibitzError) -> FileLock:
    """The lock is a hidden file beside `path`."""
    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise if_taken from None
    except OSError as error:
        raise storage_error(path, error) from error
    return lock


def find_save(folder: Path, name: str) -> Path:
    """A save by its name, or by the path of its file."""
    candidates = [folder / f"{name}{SUFFIX}", Path(name).expanduser(), folder / name]
    try:
        for path in candidates:
            if path.is_file():
                return path.absolute()
    except OSError as error:
        raise BadInput("No such save", f"{name[:80]}: {error.strerror}.") from None
    close = get_close_matches(name, [path.stem for path in folder.glob(f"*{SUFFIX}")], n=1)
    advice = f"Did you mean {close[0]}?" if close else "`kibitz saves` lists them."
    raise BadInput("No such save", f"There is no save {name!r}. {advice}")
