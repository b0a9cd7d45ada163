"""The scout's inner loop: a turn of Frotz with as little Python around it as can be."""

import ctypes
import signal
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_char, c_int, c_void_p
from typing import NamedTuple

from kibitz.games.adventure.child import TURN_SECONDS
from kibitz.games.adventure.interpreter import Halted
from kibitz.games.adventure.libfrotz import load_libfrotz
from kibitz.games.adventure.machine import TRANSCRIPT_FILE, Machine
from kibitz.games.adventure.moment import READ_KEY, STACK_SIZE, MachineState
from kibitz.games.adventure.opcodes import Stop
from kibitz.games.adventure.scout.slate import Slate
from kibitz.games.adventure.story import Story

UNDO_SLOTS = 10
"""The index of `undo_slots` among the ints of Frotz's `f_setup`."""
STEPS_PER_ALARM = 32
MOST_BANS = 2
"""A command that has brought Frotz down in this many places is not tried anywhere."""


class Spent(Exception):
    """The job has no steps left."""


class Position(NamedTuple):
    """A machine state without its status line or the unused part of its stack."""

    registers: tuple[int, ...]
    """In the order of `Registers`."""
    stack: bytes
    memory: bytes


class Stepper:
    """After `step`, Frotz holds the outcome, which `memory` shows and `save` copies."""

    def __init__(self, story: Story, machine: Machine, slate: Slate) -> None:
        """Each command is first written on the `slate`, where the parent finds one that hangs."""
        self.left = 0
        self.stop: Stop | None = None
        self.banned: dict[str, dict[int, None]] = {}
        self._place = story.header.globals
        self._machine = machine
        self._slate = slate
        self._frotz = frotz = load_libfrotz()
        self._halted = c_int.in_dll(frotz, "emulator_halted")
        self._window = c_int.in_dll(frotz, "cwin")
        self._to_screen = c_int.in_dll(frotz, "ostream_screen")
        self._to_script = c_int.in_dll(frotz, "ostream_script")
        self._to_memory = c_int.in_dll(frotz, "ostream_memory")
        self._operands = (ctypes.c_uint16 * 8).in_dll(frotz, "zargs")
        self._size = size = story.header.dynamic_size
        start = c_void_p.in_dll(frotz, "zmp").value or 0
        self.memory = memoryview((c_char * size).from_address(start)).cast("B")
        self._stack = memoryview((c_char * STACK_SIZE).in_dll(frotz, "stack")).cast("B")
        self._original = int.from_bytes(story.code[:size], "little")
        self._undo_slots = c_int.from_address(
            ctypes.addressof(c_int.in_dll(frotz, "f_setup")) + UNDO_SLOTS * ctypes.sizeof(c_int)
        )

    @contextmanager
    def hurrying(self) -> Iterator[None]:
        """For `step`. With no undo slots, Frotz does not compare all of memory on every turn."""
        slots, self._undo_slots.value = self._undo_slots.value, 0
        self._machine.listener.stop = None
        try:
            with self._machine.listener.ignoring_windows():
                yield
        finally:
            self._undo_slots.value = slots

    def step(self, position: Position, command: str) -> bytes:
        """What the story prints, status line and all."""
        if self.left <= 0:
            raise Spent
        self.left -= 1
        (pc, sp, fp, frames, opcode, window, shown, a, b, c), stack, memory = position
        place = memory[self._place] << 8 | memory[self._place + 1]
        if command in self.banned and self.is_banned(command, place):
            self.stop = Stop.HALT
            return b""
        line = command.encode() + b"\n"
        self._slate.write(line, place, self.left)
        if not self.left % STEPS_PER_ALARM:
            signal.setitimer(signal.ITIMER_PROF, TURN_SECONDS)
        frotz = self._frotz
        self.memory[:] = memory
        self._stack[2 * sp :] = stack
        frotz.setPC(pc)
        frotz.setSP(sp)
        frotz.setFP(fp)
        frotz.setFrameCount(frames)
        frotz.set_opcode(opcode)
        frotz.setRng(a, b, c)
        self._to_screen.value = shown
        if self._window.value != window:
            self._operands[0] = window
            frotz.z_set_window()
        frotz.dumb_set_next_action(line[:1] + b"\n" if opcode == READ_KEY and command else line)
        frotz.zstep()
        frotz.dumb_clear_screen()
        frotz.dumb_set_next_action(TRANSCRIPT_FILE)
        frotz.run_free()
        frotz.flush_buffer()
        printed: bytes = frotz.dumb_get_screen()
        frotz.dumb_clear_screen()
        self.stop = None
        if self._halted.value or self._to_script.value or self._to_memory.value:
            self.stop = self._machine.finish().stop
            self._machine.listener.stop = None
            if self.stop is Stop.HALT:
                raise Halted
        return printed

    def begin(self, memory: bytes, command: str) -> bool:
        """Start the clock on a command that the full interpreter is to play. False if banned."""
        place = int.from_bytes(memory[self._place : self._place + 2])
        self._slate.write(command.encode() + b"\n", place, self.left)
        signal.setitimer(signal.ITIMER_PROF, TURN_SECONDS)
        return not self.is_banned(command, place)

    def is_banned(self, command: str, place: int) -> bool:
        places = self.banned.get(command, ())
        return place in places or len(places) >= MOST_BANS

    def save(self) -> Position:
        frotz = self._frotz
        sp = frotz.getSP()
        registers = (
            frotz.getPC(),
            sp,
            frotz.getFP(),
            frotz.getFrameCount(),
            frotz.get_opcode(),
            self._window.value,
            self._to_screen.value,
            frotz.getRngA(),
            frotz.getRngInterval(),
            frotz.getRngCounter(),
        )
        return Position(registers, bytes(self._stack[2 * sp :]), bytes(self.memory))

    def pack(self, position: Position) -> Position:
        """With its memory as a compressed difference from the story file's."""
        changes = int.from_bytes(position.memory, "little") ^ self._original
        return position._replace(memory=zlib.compress(changes.to_bytes(self._size, "little"), 1))

    def unpack(self, position: Position) -> Position:
        memory = int.from_bytes(zlib.decompress(position.memory), "little") ^ self._original
        return position._replace(memory=memory.to_bytes(self._size, "little"))


def position_of(state: MachineState) -> Position:
    return Position(tuple(state.registers), state.stack[2 * state.registers.sp :], state.memory)
