"""Why a map's file cannot be played. The game itself would only fail to start, or crash."""

import os
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from kibitz.games.errors import BadGame
from kibitz.games.starcraft.maps import PACKS, SUFFIX, NoSuchMap, choose_map, how_to_unzip, map_name

_ARCHIVE, _PREAMBLE, _ZIP = b"MPQ\x1a", b"MPQ\x1b", b"PK\x03\x04"
_HEADER = struct.Struct("<8xI4xIIII")
"""Of an MPQ archive: its size, then the offsets and the lengths of its two tables."""
_TABLE_ENTRY = 16
_ZIPPED = "The map is still zipped"


def check_map_file(path: Path) -> None:
    try:
        with path.open("rb") as file:
            fault = _fault(file)
    except OSError as error:
        fault = f"cannot be read: {error.strerror}"
        if isinstance(error, FileNotFoundError) and path.is_symlink():
            fault = f"is a link to {path.readlink()}, which is not there"
    if fault:
        advice = "Get the map again, or name another with --map."
        raise BadGame("The map cannot be played", f"{path} {fault}. {advice}")


def _fault(file: IO[bytes]) -> str:
    size, head, start = os.fstat(file.fileno()).st_size, file.read(_HEADER.size), 0
    if not size:
        return "is empty, as unzipping with a wrong password can leave it"
    if head.startswith(_ZIP):
        return "is a zip file under a map's name"
    if head.startswith(_PREAMBLE):
        if b"StarCraft II replay" in head + file.read(32):
            return "is a replay, not a map"
        start = file.seek(int.from_bytes(head[8:12], "little"))
        head = file.read(_HEADER.size)
    if not _ARCHIVE.startswith(head[:4]):
        return "is not a StarCraft II map, which is an MPQ archive"
    if len(head) < _HEADER.size:
        return "is cut short in its header"
    length, hashes_at, blocks_at, hashes, blocks = _HEADER.unpack(head)
    # The game may do without the stated length, and the tables may be compressed: both must miss.
    tables_end = max(hashes_at + hashes * _TABLE_ENTRY, blocks_at + blocks * _TABLE_ENTRY)
    if size < start + min(length, tables_end):
        return f"is cut short: it has {size:,} of {start + length:,} bytes"
    return ""


def refuse_zip(wanted: str, folder: str) -> None:
    if wanted.lower().endswith(".zip"):
        cause = f"{wanted} is a map pack, and --map takes the name of a map."
        raise BadGame(_ZIPPED, f"{cause} {how_to_unzip(folder)} See {PACKS}.")


def check_not_zipped(wanted: str, packs: Sequence[Path], folder: str) -> None:
    """Raises if a pack holds the map, or may. Its list of names needs no password."""
    damaged = []
    for pack in packs:
        try:
            with ZipFile(pack) as archive:
                names = [n for n in archive.namelist() if n.lower().endswith(SUFFIX.lower())]
        except (OSError, ValueError, NotImplementedError, BadZipFile):
            damaged.append(pack)
            continue
        with suppress(NoSuchMap):
            cause = f"{map_name(choose_map(wanted, names, folder))} is inside {pack}."
            raise BadGame(_ZIPPED, f"{cause} {how_to_unzip(folder)} See {PACKS}.") from None
    if damaged:
        cause = f"There is no map {wanted!r}" if wanted else "There are no maps"
        advice = f"Download it again from {PACKS}. {how_to_unzip(folder)}"
        raise BadGame("No such map", f"{cause}, and {damaged[0]} is a damaged zip file. {advice}")
