"""The ways in which set-up fails."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kibitz.core.errors import KibitzError, StorageError


class NoOllama(KibitzError):
    """No Ollama is running or installed. `Ollama.offer_install` is the way on."""


class LibraryUnreachable(KibitzError):
    """Ollama's model library is out of reach. `Ollama.offer_import` is the way on."""


class DownloadFailed(KibitzError):
    """A download broke off, was refused, or is not the file that was expected."""


def disk_full(folder: Path | str) -> StorageError:
    return StorageError("The disk is full", f"Make room for {folder}, then try again.")


def says_disk_full(text: str) -> bool:
    """For errors from other programs, which come only as words."""
    return any(words in text.lower() for words in ("no space left", "not enough space", "quota"))


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise disk_full(folder) from error
        raise StorageError("Cannot write", f"{folder}: {error.strerror or error}.") from error
