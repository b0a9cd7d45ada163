"""The scout's inner loop: a turn of Frotz with as little Python around it as can be."""

import signal
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_char, c_int, c_size_t
from typing import NamedTuple

from kibitz.core.errors import Failure
from kibitz.games.adventure.child import TURN_SECONDS
from kibitz.games.adventure.interpreter import Halted
from kibitz.games.adventure.libfrotz import view
from kibitz.games.adventure.machine import LINE_LIMIT, TRANSCRIPT_FILE, Machine
from kibitz.games.adventure.opcode_hooks import BUFFER_SIZE, Stop
from kibitz.games.adventure.scout.command_page import CommandPage
from kibitz.games.adventure.scout.fast_turn import turn_runner
from kibitz.games.adventure.snapshots import READ_KEY, MachineState
from kibitz.games.adventure.story import Story

UNDO_SLOTS = 10
"""The index of `undo_slots` among the ints of Frotz's `f_setup`."""
PC, SP, OPCODE = 0, 1, 4
"""Their indexes in `Position.registers`."""
SCREEN_WIDTH = 0x21
NARROW = 40
STEPS_PER_ALARM = 32
MOST_BANS = 2
"""A command that has brought Frotz down in this many places is not tried anywhere."""


class OutOfSteps(Failure):
    """The job has no steps left."""


class Position(NamedTuple):
    """A machine state without its status line or the unused part of its stack."""

    registers: tuple[int, ...]
    """In the order of `Registers`."""
    stack: bytes
    memory: bytes


class Stepper:
    """After `step`, Frotz holds the outcome, which `memory` shows and `save` copies."""

    def __init__(self, story: Story, machine: Machine, command_page: CommandPage) -> None:
        """Each command is first written to `command_page`, in case it hangs."""
        self.left = 0
        self.stop: Stop | None = None
        self.banned: dict[str, dict[int, None]] = {}
        self._place = story.header.globals
        self._machine = machine
        self._command_page = command_page
        self._frotz = frotz = machine.frotz
        self._read_line, self._flush = frotz.quick.zstep, frotz.quick.flush_buffer
        self.run = turn_runner(frotz.lib)
        self._size = size = story.header.dynamic_size
        self.memory = view(frotz.memory.value, size)
        self._input = (c_char * (LINE_LIMIT + 2)).in_dll(frotz.lib, "next_action")
        frotz.lib.dumb_clear_screen()
        self._output_end = c_size_t.in_dll(frotz.lib, "screen_buffer_ptr")
        self._output_start = self._output_end.value
        self._output = view(self._output_start, BUFFER_SIZE)
        # Later stories draw the status line themselves, a space at a time.
        self._width = NARROW if story.header.version > 3 else self.memory[SCREEN_WIDTH]
        self._original = int.from_bytes(story.code[:size], "little")
        self._setup = (c_int * (UNDO_SLOTS + 1)).in_dll(frotz.lib, "f_setup")

    @contextmanager
    def fast_mode(self) -> Iterator[None]:
        """For `step`. With no undo slots, Frotz does not compare all of memory on every turn."""
        slots, self._setup[UNDO_SLOTS] = self._setup[UNDO_SLOTS], 0
        self._machine.hooks.stop = None
        try:
            with self._machine.hooks.ignoring_windows():
                yield
        finally:
            self._setup[UNDO_SLOTS] = slots

    def step(self, position: Position, command: str) -> bytes:
        """What the story prints, status line and all."""
        if self.left <= 0:
            raise OutOfSteps
        self.left -= 1
        frotz = self._frotz
        registers, stack, memory = position
        place = memory[self._place] << 8 | memory[self._place + 1]
        if command in self.banned and self.is_banned(command, place):
            self.stop = Stop.HALT
            return b""
        line = command.encode() + b"\n"
        self._command_page.write(line, place, self.left)
        if not self.left % STEPS_PER_ALARM:
            signal.setitimer(signal.ITIMER_PROF, TURN_SECONDS)
        self.memory[:] = memory
        self.memory[SCREEN_WIDTH] = self._width
        frotz.stack[2 * registers[SP] :] = stack
        frotz.set_registers(registers)
        if not command.isascii():
            line = command.lower().encode("latin-1", "replace") + b"\n"
        self._input.value = line[:1] + b"\n" if registers[OPCODE] == READ_KEY and command else line
        self._read_line()
        self._output_end.value = self._output_start
        self._input.value = TRANSCRIPT_FILE
        self.run()
        self._flush()
        printed = bytes(self._output[: self._output_end.value - self._output_start])
        self._output_end.value = self._output_start
        self.stop = None
        if frotz.halted.value or frotz.to_script.value or frotz.to_memory.value:
            self.stop = self._machine.finish().stop
            self._machine.hooks.stop = None
            if self.stop is Stop.HALT:
                raise Halted
        return printed

    def begin(self, memory: bytes, command: str) -> bool:
        """Start the clock on a command that the full interpreter is to play. False if banned."""
        place = int.from_bytes(memory[self._place : self._place + 2])
        self._command_page.write(command.encode() + b"\n", place, self.left)
        signal.setitimer(signal.ITIMER_PROF, TURN_SECONDS)
        return not self.is_banned(command, place)

    def is_banned(self, command: str, place: int) -> bool:
        places = self.banned.get(command, ())
        return place in places or len(places) >= MOST_BANS

    def reads_elsewhere(self, position: Position) -> bool:
        """Whether the story now waits at another prompt than it did, as after a question."""
        return self._frotz.pc.value - self._frotz.memory.value != position.registers[PC]

    def save(self) -> Position:
        registers = self._frotz.registers()
        stack = bytes(self._frotz.stack[2 * registers[SP] :])
        return Position(registers, stack, bytes(self.memory))

    def pack(self, position: Position) -> Position:
        """With its memory as a compressed difference from the story file's."""
        changes = int.from_bytes(position.memory, "little") ^ self._original
        return position._replace(memory=zlib.compress(changes.to_bytes(self._size, "little"), 1))

    def unpack(self, position: Position) -> Position:
        memory = int.from_bytes(zlib.decompress(position.memory), "little") ^ self._original
        return position._replace(memory=memory.to_bytes(self._size, "little"))


def position_of(state: MachineState) -> Position:
    return Position(tuple(state.registers), state.stack[2 * state.registers.sp :], state.memory)
