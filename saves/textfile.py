"""Reading the text files that people write, and writing files so that none is ever half there."""

import errno
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from kibitz.core.encoding import decode
from kibitz.core.errors import BadInput, StorageError


def read_text(path: Path, what: str, limit: int) -> str:
    """The file's text with Unix line ends, whichever common encoding it was saved in."""
    title = f"Cannot read the {what}"
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise BadInput(title, f"There is no file {path}.") from None
    except OSError as error:
        raise BadInput(title, f"{path}: {error.strerror}.") from None
    if len(data) > limit:
        raise BadInput(title, f"{path} is larger than the limit of {limit // 1024:,} KB.")
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := decode(data, "strict")):
            return re.sub(r"\r+\n|\r", "\n", text).removesuffix("\x1a")
    raise BadInput(title, f"{path} is not a text file. Save it as plain text, in UTF-8.")


def write_text(path: Path, text: str | bytes, unless: Callable[[], bool] = lambda: False) -> bool:
    """Replace the file in one step. `unless` is asked at the last moment and can call it off."""
    path = path.resolve()  # Write through a link rather than replace it.
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(text if isinstance(text, bytes) else text.encode())
                file.flush()
                os.fsync(file.fileno())  # Or a power cut could leave it empty, like an edit.
            if unless():
                return False
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise storage_error(path, error) from error
    return True


def check_target(path: Path, to_replace: str) -> None:
    """`to_replace` tells the user how to allow replacing a file. Empty, if they have allowed it."""
    if path.is_dir():
        raise BadInput("Cannot export there", f"{path} is a folder. Name a file.")
    if to_replace and path.is_file():
        raise BadInput("That file exists", f"{path} exists. {to_replace}, or choose another name.")


def write_out(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # A pipe or a device is written to, not replaced.
    else:
        write_text(path, data)


def storage_error(path: Path, error: OSError) -> StorageError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return disk_full(path)
    return StorageError("Cannot write", f"{path}: {error.strerror}.")


def disk_full(path: Path) -> StorageError:
    return StorageError(
        "The disk is full",
        f"Kibitz could not write {path}. Everything shown so far is saved. "
        "Free some space, then go on.",
    )


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise storage_error(path, error) from error


Signature = tuple[int, int, int] | None


def signature(path: Path) -> Signature:
    """Changes whenever the file does: its time, size and inode. None if there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def being_written(found: Signature) -> bool:
    """Editors empty a file for a moment before they write it."""
    return found is not None and found[1] == 0 and 0 <= time.time() - found[0] / 1e9 < 0.5
