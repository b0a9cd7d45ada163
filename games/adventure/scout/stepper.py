"""Attaching the engine to a machine, and what it leaves to Python: steps that end badly."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import addressof, c_char, c_int

from kibitz.core.errors import Failure
from kibitz.games.adventure.child import TURN_SECONDS
from kibitz.games.adventure.interpreter import Halted
from kibitz.games.adventure.machine import Machine
from kibitz.games.adventure.opcode_hooks import Stop
from kibitz.games.adventure.scout.command_page import CommandPage
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.snapshots import MachineState

UNDO_SLOTS = 10
"""The index of `undo_slots` among the ints of Frotz's `f_setup`."""
REGISTERS = struct.Struct("10q")


class OutOfSteps(Failure):
    """The job has no steps left."""


class Stepper:
    def __init__(self, machine: Machine, command_page: CommandPage) -> None:
        """Each command is first written to `command_page`, in case it hangs."""
        self.stop: Stop | None = None
        """Why the last step that the engine reports as stopped did so."""
        self._machine, self._command_page = machine, command_page
        lib = machine.frotz.lib
        self._setup = (c_int * (UNDO_SLOTS + 1)).in_dll(lib, "f_setup")
        lib.setRAM(machine.opening.state.memory)
        page = addressof(c_char.from_buffer(command_page.page))
        engine.attach(lib._handle, page, TURN_SECONDS, self)

    @contextmanager
    def fast_mode(self) -> Iterator[None]:
        """For `engine.step`. With no undo slots, Frotz does not compare all memory every turn."""
        slots, self._setup[UNDO_SLOTS] = self._setup[UNDO_SLOTS], 0
        self._machine.hooks.stop = None
        try:
            with self._machine.hooks.ignoring_windows():
                yield
        finally:
            self._setup[UNDO_SLOTS] = slots

    def on_spent(self) -> None:
        raise OutOfSteps

    def on_banned(self) -> None:
        self.stop = Stop.HALT

    def on_stop(self) -> None:
        self.stop, self._machine.hooks.stop = self._machine.finish().stop, None
        if self.stop is Stop.HALT:
            raise Halted


def position_of(state: MachineState) -> bytes:
    """The engine's form of it, without the status line or the unused part of the stack."""
    return state.memory + REGISTERS.pack(*state.registers) + state.stack[2 * state.registers.sp :]


def steps_left() -> int:
    return engine.spend(0)
