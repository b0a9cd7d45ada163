"""Memory that a worker shares with the scout. If the worker hangs, it shows on which command."""

import mmap
import struct

LAYOUT = struct.Struct("qq1024s")
"""The place, the steps left, and the command, as native/copy.c writes them."""
STARTING = -1
"""The steps left, while a worker is still finding out how the story is laid out."""


class CommandPage:
    def __init__(self, descriptor: int) -> None:
        self.page = mmap.mmap(descriptor, LAYOUT.size)

    def read(self) -> tuple[str, int, int] | None:
        """The command, the place and the steps left, or None if nothing has been written."""
        place, steps_left, line = LAYOUT.unpack(self.page)
        command, ended, _ = line.partition(b"\n")
        return (command.decode(), place, steps_left) if ended else None
