"""Snapshots of games whose whole state is one record: JSON, behind a checksum."""

import zlib
from typing import TypeVar

import msgspec

from kibitz.games.errors import BadGame

T = TypeVar("T")


def pack_snapshot(record: msgspec.Struct) -> bytes:
    body = msgspec.json.encode(record)
    return zlib.crc32(body).to_bytes(4) + body


def unpack_snapshot(snapshot: bytes, kind: type[T]) -> T:
    try:
        if snapshot[:4] != zlib.crc32(snapshot[4:]).to_bytes(4):
            raise msgspec.DecodeError("its checksum is wrong")
        return msgspec.json.decode(snapshot[4:], type=kind)
    except msgspec.DecodeError as error:
        raise BadGame("The snapshot is damaged", f"{error}.") from None
