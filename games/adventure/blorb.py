"""Blorb, the container that wraps a story with its pictures, sounds and metadata."""

import html
import os
import re
from dataclasses import dataclass
from typing import BinaryIO

METADATA_LIMIT = 256 * 1024
CHUNK_LIMIT = 100_000


@dataclass(frozen=True)
class Chunk:
    start: int
    length: int


def is_blorb(head: bytes) -> bool:
    return head[:4] == b"FORM" and head[8:12] == b"IFRS"


def find_chunks(file: BinaryIO) -> dict[bytes, Chunk]:
    """The first chunk of each type. It seeks past their contents, which may be large."""
    size = file.seek(0, os.SEEK_END)
    chunks: dict[bytes, Chunk] = {}
    position = 12
    for _ in range(CHUNK_LIMIT):
        if position + 8 > size:
            break
        file.seek(position)
        head = file.read(8)
        length = int.from_bytes(head[4:])
        chunks.setdefault(head[:4], Chunk(position + 8, length))
        position += 8 + length + length % 2
    return chunks


def read_title(file: BinaryIO, chunks: dict[bytes, Chunk]) -> str:
    """The title in the iFiction record, or "" if there is none."""
    chunk = chunks.get(b"IFmd")
    if chunk is None:
        return ""
    file.seek(chunk.start)
    record = file.read(min(chunk.length, METADATA_LIMIT)).decode(errors="replace")
    found = re.search(r"<title>([^<]{1,300})</title>", record)
    return html.unescape(found[1]) if found else ""
