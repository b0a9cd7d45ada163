"""Story files: reading one, and saying what is wrong with one that cannot be played."""

import hashlib
import html
import re
import stat
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from kibitz.games.errors import BadGame

HEADER_SIZE = 64
ZCODE_LIMIT = 1024 * 1024
BLORB_LIMIT = 256 * 1024 * 1024
METADATA_LIMIT = 256 * 1024
CHUNK_LIMIT = 100_000
LENGTH_UNITS = {3: 2, 4: 4, 5: 4, 8: 8}
"""The playable versions, and the unit in which each one's header counts the file's length."""

PLAYABLE = "Kibitz plays Z-machine stories of version 3, 4, 5 or 8, bare or in a Blorb."
OTHER_KINDS = {
    (b"Glul",): "a Glulx story",
    (b"TADS2 bin", b"T3-image"): "a TADS story",
    (b"PK\x03\x04",): "a zip archive: unpack it first",
    (b"\x1f\x8b",): "a gzip archive: unpack it first",
    (b"%PDF",): "a PDF document",
    (b"FORM",): "a saved game or another IFF file, not a story",
}


class Header:
    """The first 64 bytes of the Z-code (Standard 1.1, section 11)."""

    def __init__(self, code: bytes) -> None:
        word = Story(code).word
        self.version = code[0]
        self.shows_time = self.version == 3 and bool(code[1] & 2)
        """Its status line has hours and minutes in place of score and moves."""
        self.number = word(0x02)
        self.serial = "".join(chr(byte) if 32 < byte < 127 else "?" for byte in code[0x12:0x18])
        self.release = f"Release {self.number} / {self.serial}"
        self.checksum = word(0x1C)
        self.start = word(0x06)
        self.dictionary = word(0x08)
        self.objects = word(0x0A)
        self.globals = word(0x0C)
        self.dynamic_size = word(0x0E)
        self.abbreviations = word(0x18)
        self.length = word(0x1A) * LENGTH_UNITS.get(self.version, 0)
        """In bytes; 0 in the oldest stories, which do not say."""
        self.alphabet = word(0x34) if self.version >= 5 else 0
        self.extension = word(0x36) if self.version >= 5 else 0


@dataclass(frozen=True)
class Story:
    code: bytes
    """The Z-code, out of its Blorb if it came in one."""
    stated_title: str = ""
    """What the Blorb's metadata calls it."""

    @cached_property
    def header(self) -> Header:
        return Header(self.code)

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.code).hexdigest()

    def word(self, address: int) -> int:
        return int.from_bytes(self.code[address : address + 2])


def read_story(path: Path, *, header_only: bool = False) -> Story:
    """Read and check a story file, by its content and whatever its name."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise BadGame("Not a story file", f"{path} is a folder. Name a story file in it.")
        if not stat.S_ISREG(status.st_mode):
            raise BadGame("Not a story file", f"{path} is not an ordinary file.")
        if status.st_size == 0:
            raise BadGame("Empty story file", f"{path} is empty. Download or copy it again.")
        with path.open("rb") as file:
            return _read(path, file, status.st_size, header_only)
    except (FileNotFoundError, NotADirectoryError):
        raise BadGame("Story file not found", f"There is no file at {path}.") from None
    except OSError as error:
        raise BadGame("Cannot read the story file", f"{path}: {error.strerror}.") from None


def _read(path: Path, file: BinaryIO, size: int, header_only: bool) -> Story:
    head = file.read(512)
    code, title = range(size), ""
    if head[:4] == b"FORM" and head[8:12] == b"IFRS":
        code, title = _open_blorb(path, file, size, promised=8 + int.from_bytes(head[4:8]))
        head = _read_chunk(file, code[:512])
    _check(path, head, len(code))
    return Story(head[:HEADER_SIZE] if header_only else _read_chunk(file, code), title)


def _open_blorb(path: Path, file: BinaryIO, size: int, promised: int) -> tuple[range, str]:
    """Where its Z-code lies, and the title in its iFiction record."""
    if size > BLORB_LIMIT:
        raise _too_large(path, size)
    chunks = _find_chunks(file, size)
    if (code := chunks.get(b"ZCOD")) and code.stop <= size:
        record = _read_chunk(file, chunks.get(b"IFmd", range(0))[:METADATA_LIMIT])
        found = re.search(r"<title>([^<]{1,300})</title>", record.decode(errors="replace"))
        return code, html.unescape(found[1]) if found else ""
    if b"GLUL" in chunks:
        raise _wrong_kind(path, "a Glulx story")
    if promised > size:
        raise _cut_short(path, size, promised)
    raise _wrong_kind(path, "a Blorb with no Z-machine story in it")


def _find_chunks(file: BinaryIO, size: int) -> dict[bytes, range]:
    """The first chunk of each type. It seeks past their contents, which may be large."""
    chunks: dict[bytes, range] = {}
    start = 12
    for _ in range(CHUNK_LIMIT):
        if start + 8 > size:
            break
        head = _read_chunk(file, range(start, start + 8))
        end = start + 8 + int.from_bytes(head[4:])
        chunks.setdefault(head[:4], range(start + 8, end))
        start = end + end % 2
    return chunks


def _read_chunk(file: BinaryIO, chunk: range) -> bytes:
    file.seek(chunk.start)
    return file.read(len(chunk))


def _check(path: Path, head: bytes, size: int) -> None:
    for signatures, kind in OTHER_KINDS.items():
        if head.startswith(signatures):
            raise _wrong_kind(path, kind)
    if not 1 <= head[0] <= 8:
        raise _wrong_kind(path, _describe_other(head))
    if size > ZCODE_LIMIT:
        raise _too_large(path, size)
    if size < HEADER_SIZE:
        raise _cut_short(path, size, HEADER_SIZE)
    header = Header(head)
    tables = (header.start, header.dictionary, header.objects, header.globals, header.dynamic_size)
    if min(tables) < HEADER_SIZE or max(header.objects, header.globals) >= header.dynamic_size:
        raise _wrong_kind(path, "not a Z-machine story, or its header is damaged")
    if header.version not in LENGTH_UNITS:
        raise _wrong_kind(path, f"a version {header.version} story")
    if (needed := max(header.length, *tables)) > size:
        raise _cut_short(path, size, needed)
    if 0 < header.length < max(tables):
        raise _wrong_kind(path, "not a Z-machine story, or its header is damaged")


def _describe_other(head: bytes) -> str:
    if any(tag in head.lower() for tag in (b"<!doctype html", b"<html", b"<head")):
        return "a web page: download the story file that it links to"
    printable = min(head.translate(None, b"\t\r\n") or b" ") >= 32
    if printable or head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "a text file, not a compiled story"
    return "not a Z-machine story"


def _wrong_kind(path: Path, kind: str) -> BadGame:
    return BadGame("Wrong kind of file", f"{path} is {kind}. {PLAYABLE}")


def _cut_short(path: Path, size: int, needed: int) -> BadGame:
    cause = f"{path} has {size:,} bytes and needs at least {needed:,}. Download or copy it again."
    return BadGame("Story file cut short", cause)


def _too_large(path: Path, size: int) -> BadGame:
    limit = f"{ZCODE_LIMIT >> 20} MB of Z-code, and {BLORB_LIMIT >> 20} MB for a Blorb"
    return BadGame("Story file too large", f"{path} has {size:,} bytes. The limit is {limit}.")
