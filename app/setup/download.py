"""Fetching a file whose size and checksum are known. It appears whole or not at all."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal
from urllib.parse import urlsplit

from kibitz.app.setup.errors import DownloadFailed, disk_full, writing_to
from kibitz.app.setup.steps import Steps

if TYPE_CHECKING:
    import httpx

_STEP_BYTES = 1 << 18


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    size: int
    checksum: str
    algorithm: Literal["sha256", "git"] = "sha256"
    """`git` is the SHA-1 by which git names a file's content."""


@contextmanager
def internet(url: str) -> Iterator["httpx.Client"]:
    """A client that honours the system proxy. A failure to reach `url` is `DownloadFailed`."""
    import httpx

    try:
        try:
            client = httpx.Client(follow_redirects=True, timeout=httpx.Timeout(60, connect=10))
        except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
            raise DownloadFailed(
                "Cannot download", f"The proxy or certificate settings are unusable: {error}"
            ) from error
        with client:
            yield client
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise DownloadFailed(
            "Cannot download",
            f"{urlsplit(url).hostname} is out of reach ({str(error) or type(error).__name__}). "
            "Check the connection, then try again.",
        ) from error


def download(files: Sequence[RemoteFile], folder: Path, done: int = 0, later: int = 0) -> Steps:
    """Saves `files` in `folder`. Progress also counts the bytes that are `done` or come `later`."""
    total = done + size_of(files) + later
    for file in files:
        yield from _save(file, folder, done, total)
        done += file.size


def size_of(files: Sequence[RemoteFile]) -> int:
    return sum(file.size for file in files)


def _save(file: RemoteFile, folder: Path, before: int, total: int) -> Steps:
    partial = folder / f".{file.name}.{uuid.uuid4().hex}.part"
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(folder).free < file.size:
            raise disk_full(folder)
        try:
            with partial.open("wb") as out:
                yield from _copy(file, out, before, total)
                out.flush()
                os.fsync(out.fileno())
            partial.replace(folder / file.name)
        finally:
            partial.unlink(missing_ok=True)


def _copy(file: RemoteFile, out: BinaryIO, before: int, total: int) -> Steps:
    is_git = file.algorithm == "git"
    digest = hashlib.sha1(b"blob %d\0" % file.size) if is_git else hashlib.sha256()
    doing, done = f"Downloading {file.name}", 0
    yield doing, before, total
    with internet(file.url) as client, client.stream("GET", file.url) as response:
        if response.status_code != 200:
            raise DownloadFailed(
                "Cannot download", f"{file.url} answered with status {response.status_code}."
            )
        for data in response.iter_bytes(_STEP_BYTES):
            done += len(data)
            if done > file.size:
                break
            digest.update(data)
            out.write(data)
            yield doing, before + done, total
    if done != file.size or digest.hexdigest() != file.checksum:
        raise DownloadFailed(
            "The download is damaged",
            f"{file.name} does not match its checksum, so it was not kept. Try again; "
            "a proxy or a network's sign-in page may be in the way.",
        )
