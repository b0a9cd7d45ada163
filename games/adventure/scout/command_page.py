"""Memory that a worker shares with the scout. If the worker hangs, it shows on which command."""

import mmap
from typing import NamedTuple

SIZE = 4096
LINE = 16
"""Where the command begins, after two numbers."""
LEFT, PLACE = 0, 1


class LastCommand(NamedTuple):
    command: str
    place: int
    steps_left: int


class CommandPage:
    def __init__(self, descriptor: int) -> None:
        self.page = mmap.mmap(descriptor, SIZE)
        self.numbers = memoryview(self.page)[:LINE].cast("q")

    def write(self, line: bytes, place: int, steps_left: int) -> None:
        self.page[LINE : LINE + len(line)] = line
        self.numbers[PLACE] = place
        self.numbers[LEFT] = steps_left

    def read(self) -> LastCommand | None:
        """None if nothing has been written."""
        command, ended, _ = self.page[LINE:].partition(b"\n")
        if not ended:
            return None
        return LastCommand(command.decode(), self.numbers[PLACE], self.numbers[LEFT])

    def close(self) -> None:
        self.numbers.release()
        self.page.close()
