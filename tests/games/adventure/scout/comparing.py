"""Playing the same commands with the scout's engine, and with Frotz alone."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from kibitz.games.adventure.machine import Machine
from kibitz.games.adventure.scout.command_page import CommandPage
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.stepper import REGISTERS, Stepper, position_of
from kibitz.games.adventure.snapshots import READ_KEY, Registers
from kibitz.games.adventure.story import read_story

SCREEN_WIDTH, NARROW = 0x21, 40


def in_a_process(function, *arguments):
    """For a process holds one machine."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def differing(path, seed, commands):
    """The commands after which text, memory, stack or registers differ, or packing loses any."""
    return in_a_process(_differing, path, seed, commands)


def _differing(path, seed, commands):
    story = read_story(Path(path))
    machine = Machine(story, seed)
    stepper = Stepper(machine, CommandPage(-1))
    engine.begin(len(commands), {})
    position, found = position_of(machine.opening.state), []
    with stepper.fast_mode():
        for command in commands:
            stepper.stop = None
            ours = (
                engine.step(position, command),
                stepper.stop,
                engine.unpack(engine.pack(engine.save())),
            )
            theirs = *_step_frotz(story, machine, position, command), engine.save()
            found += [command] * (ours != theirs)
            position = position if stepper.stop else theirs[2]
    return found


def _step_frotz(story, machine, position, command):
    frotz, size = machine.frotz, story.header.dynamic_size
    registers = Registers(*REGISTERS.unpack_from(position, size))
    memory = bytearray(position[:size])
    if story.header.version > 3:
        memory[SCREEN_WIDTH] = NARROW
    frotz.lib.setRAM(bytes(memory))
    frotz.stack[2 * registers.sp :] = position[size + REGISTERS.size :]
    frotz.set_registers(registers)
    line = command[:1] if registers.opcode == READ_KEY else command
    frotz.lib.dumb_set_next_action(line.encode("latin-1", "replace") + b"\n")
    frotz.lib.zstep()
    frotz.lib.flush_buffer()
    frotz.lib.dumb_clear_screen()
    frotz.lib.dumb_set_next_action(b"/dev/null\n")
    frotz.lib.run_free()
    frotz.lib.flush_buffer()
    printed, stop = frotz.lib.dumb_get_screen(), None
    frotz.lib.dumb_clear_screen()
    if frotz.halted.value or frotz.to_script.value or frotz.to_memory.value:
        stop, machine.hooks.stop = machine.finish().stop, None
    return printed, stop
