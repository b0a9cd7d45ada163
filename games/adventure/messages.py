"""The messages between Kibitz and its interpreter process: a length, then that many bytes."""

import socket
from enum import Enum

SIZE_BYTES = 4


class Reply(bytes, Enum):
    """The first byte of what the interpreter sends."""

    MOMENT = b"M"
    """Then a snapshot."""
    REFUSED = b"R"
    """Then the reason."""
    HALTED = b"H"
    READY = b"Y"
    """Then the maximum score and the answer to `version` as JSON, a newline, and a snapshot."""
    FAILED = b"F"
    """Then why the story could not start."""


def send(channel: socket.socket, message: bytes) -> None:
    channel.sendall(len(message).to_bytes(SIZE_BYTES) + message)


def receive(channel: socket.socket) -> bytes:
    """Raises EOFError once the other side has gone."""
    return _exactly(channel, int.from_bytes(_exactly(channel, SIZE_BYTES)))


def _exactly(channel: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := channel.recv(size - len(data))):
            raise EOFError
        data += more
    return data
