"""The Z-machine itself: Jericho's Frotz, driven as a function from a state and a line to a state.

Frotz keeps everything in C globals and can hang or crash, so a process holds one machine, and
Kibitz's own process holds none.
"""

import ctypes
import os
import tempfile
from ctypes import c_int
from dataclasses import dataclass
from pathlib import Path

from kibitz.games.adventure.frotz_fixes import Charset, install_fixes
from kibitz.games.adventure.libfrotz import Frotz
from kibitz.games.adventure.opcode_hooks import OpcodeHooks, Stop
from kibitz.games.adventure.screen import Screen
from kibitz.games.adventure.snapshots import STACK_SIZE, MachineState, Registers
from kibitz.games.adventure.status import Counters
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.zscii import Zscii
from kibitz.games.protocol import EDITION

LINE_LIMIT = 198
"""The size of Frotz's own input buffer."""
TRANSCRIPT_FILE = f"{os.devnull}\n".encode()


@dataclass(frozen=True)
class Step:
    state: MachineState
    printed: str
    """The lower window's text, prompt and all."""
    stop: Stop | None


class Machine:
    def __init__(self, story: Story, seed: int, edition: int = EDITION) -> None:
        """`seed` is from 0 to 2**31 - 1."""
        self._story = story
        self.frotz = frotz = Frotz()
        self._lib = frotz.lib
        self._charset = charset = Charset(Zscii(story).extras)
        meanings = charset.meanings if edition > 1 else charset.default_meanings
        self.hooks = hooks = OpcodeHooks(frotz, story.header.version, meanings)
        if edition > 1:
            install_fixes(frotz, hooks, story, charset)
        self.steps = 0
        """How many times `step` has been called."""
        self.known = False
        """Jericho knows this very release. Only then do its score and its maximum mean anything."""
        self.opening = self._boot(seed)

    @property
    def max_score(self) -> int:
        return int(self._lib.get_max_score())

    @property
    def puzzle_addresses(self) -> list[int]:
        """Bytes outside the object tree that Jericho knows to mark progress."""
        count = c_int()
        addresses = self._lib.get_ram_addrs(ctypes.byref(count))
        return [addresses[index] for index in range(count.value)]

    def step(self, state: MachineState, line: str) -> Step:
        """Type a line that has been through `commands.clean` and fits `line_limit`."""
        self.steps += 1
        step = self._run(state, line)
        if self.hooks.overflowed:
            with self.hooks.collecting_every_print():
                step = self._run(state, line)
        return step

    def line_limit(self, state: MachineState) -> int:
        """How long a line the story has room for. Frotz would write on past the end."""
        if state.awaits_key:
            return LINE_LIMIT
        code = state.memory + self._story.code[len(state.memory) :]
        registers = state.registers
        kind, operand = code[registers.pc] >> 6, code[registers.pc + 1]
        if kind == 0:
            buffer = self._story.word(registers.pc + 1)
        elif kind == 1:
            buffer = operand
        elif operand >= 16:
            address = self._story.header.globals + 2 * (operand - 16)
            buffer = int.from_bytes(code[address : address + 2])
        else:
            stack = memoryview(state.stack).cast("H")
            buffer = stack[registers.fp - operand if operand else registers.sp]
        room = int.from_bytes(code[buffer : buffer + 1]) - (self._story.header.version <= 4)
        return min(room, LINE_LIMIT)

    def intro_lines(self) -> list[str]:
        """What Jericho types to get a known story under way. Its walkthroughs start after it."""
        count = c_int()
        lines = self._lib.get_intro_actions(ctypes.byref(count))
        return [lines[index].decode().rstrip("\n") for index in range(count.value)]

    def counters(self, step: Step) -> Counters:
        self._show_jericho(step)
        # A binding may take the score from the status line as it cleans the text. The padding is
        # for the cleaners that step back from what they find.
        status = " ".join(("    ", *step.state.status)).encode("latin-1", "replace")
        self._lib.clean_observation(ctypes.create_string_buffer(status))
        return Counters(self._lib.get_score(), self._lib.get_moves())

    def is_victory(self, step: Step) -> bool:
        self._show_jericho(step)
        return bool(self._lib.victory())

    def _show_jericho(self, step: Step) -> None:
        """Its bindings read both memory and the last text, for which it has 8 KB."""
        self._lib.setRAM(step.state.memory)
        self._lib.set_narrative_text(step.printed[-8000:].encode("latin-1", "replace"))

    def _boot(self, seed: int) -> Step:
        lib, code = self._lib, self._story.code
        with tempfile.TemporaryDirectory(prefix="kibitz-") as folder:
            path = Path(folder, "story.z")
            path.write_bytes(code)
            self.known = bool(lib.is_supported(os.fsencode(path)))
        bindings = c_int.in_dll(lib, "ROM_IDX")
        index = bindings.value
        # The story comes from memory. `setup` also wants a file, to choose bindings by; given one
        # that it does not know, it hands back the opening uncut.
        self.hooks.write(lib.setup(os.fsencode(__file__), seed, code, len(code)))
        bindings.value = index
        # With the story's own table, Frotz would print "?" for all that is beyond Latin-1.
        self.frotz.unicode_table.value = 0
        # Timed input never times out, however slow the machine.
        lib.dumb_handle_setting(b"sf0", 0, 0)
        step = self.finish()
        self.hooks.booting = False
        return step

    def _run(self, state: MachineState, line: str) -> Step:
        lib, hooks = self._lib, self.hooks
        lib.setRAM(state.memory)
        lib.setStack(state.stack)
        self.frotz.set_registers(state.registers)
        hooks.screen, hooks.stop, hooks.overflowed = Screen(state.status), None, False
        # Frotz would keep the other keys for later prompts, where no snapshot sees them.
        typed = self._charset.encode(line[:1] if state.awaits_key else line)
        lib.dumb_set_next_action(typed + b"\n")
        lib.zstep()
        # Reading prints the version 3 status line and the echo of the Enter key.
        lib.dumb_clear_screen()
        # A story that starts a transcript takes its file's name from here.
        lib.dumb_set_next_action(TRANSCRIPT_FILE)
        lib.run_free()
        return self.finish()

    def finish(self) -> Step:
        """Read the turn that Frotz has just run, and make it ready for another."""
        hooks = self.hooks
        hooks.collect()
        hooks.screen.finish_drawing()
        stop = hooks.stop or (Stop.HALT if self.frotz.halted.value else None)
        if self.frotz.to_script.value:
            self._lib.script_close()
            stop = stop or Stop.SCRIPT
        while self.frotz.to_memory.value:
            self._lib.memory_close()
        step = Step(self._save(), hooks.screen.prose, stop)
        if stop is Stop.HALT:
            # Frotz halts only after the bad write, which may have landed in read-only memory.
            code = self._story.code[: self._story.header.length or None]
            ctypes.memmove(self.frotz.memory.value, code, len(code))
        self.frotz.halted.value = 0
        return step

    def _save(self) -> MachineState:
        frotz = self.frotz
        registers = Registers(*frotz.registers())
        # The stack grows downwards. Leftovers below it would make equal states differ.
        unused = min(max(2 * registers.sp, 0), STACK_SIZE)
        stack = bytes(unused) + frotz.stack[unused:]
        memory = ctypes.string_at(frotz.memory.value, self._story.header.dynamic_size)
        return MachineState(registers, stack, memory, self.hooks.screen.status)
