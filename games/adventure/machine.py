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

from kibitz.games.adventure.charset import Charset
from kibitz.games.adventure.frotz_fixes import FrotzFixes
from kibitz.games.adventure.libfrotz import Variables, load_libfrotz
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
        self._frotz = frotz = load_libfrotz()
        self._variables = Variables(frotz)
        self._charset = charset = Charset(Zscii(story).extras)
        meanings = charset.meanings if edition > 1 else charset.default_meanings
        self.hooks = hooks = OpcodeHooks(frotz, story.header.version, meanings)
        if edition > 1:
            FrotzFixes(frotz, hooks, story, charset)
        self.steps = 0
        """How many times `step` has been called."""
        self.known = False
        """Jericho knows this very release. Only then do its score and its maximum mean anything."""
        self.opening = self._boot(seed)

    @property
    def max_score(self) -> int:
        return int(self._frotz.get_max_score())

    @property
    def puzzle_addresses(self) -> list[int]:
        """Bytes outside the object tree that Jericho knows to mark progress."""
        count = c_int()
        addresses = self._frotz.get_ram_addrs(ctypes.byref(count))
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
            buffer = memoryview(state.stack).cast("H")[
                registers.fp - operand if operand else registers.sp
            ]
        room = int.from_bytes(code[buffer : buffer + 1]) - (self._story.header.version <= 4)
        return min(room, LINE_LIMIT)

    def intro_lines(self) -> list[str]:
        """What Jericho types to get a known story under way. Its walkthroughs start after it."""
        count = c_int()
        lines = self._frotz.get_intro_actions(ctypes.byref(count))
        return [lines[index].decode().rstrip("\n") for index in range(count.value)]

    def counters(self, step: Step) -> Counters:
        self._show_jericho(step)
        # A binding may take the score from the status line as it cleans the text. The padding is
        # for the cleaners that step back from what they find.
        status = " ".join(("    ", *step.state.status)).encode("latin-1", "replace")
        self._frotz.clean_observation(ctypes.create_string_buffer(status))
        return Counters(self._frotz.get_score(), self._frotz.get_moves())

    def is_victory(self, step: Step) -> bool:
        self._show_jericho(step)
        return bool(self._frotz.victory())

    def _show_jericho(self, step: Step) -> None:
        """Its bindings read both memory and the last text, for which it has 8 KB."""
        self._frotz.setRAM(step.state.memory)
        self._frotz.set_narrative_text(step.printed[-8000:].encode("latin-1", "replace"))

    def _boot(self, seed: int) -> Step:
        frotz, code = self._frotz, self._story.code
        with tempfile.TemporaryDirectory(prefix="kibitz-") as folder:
            path = Path(folder, "story.z")
            path.write_bytes(code)
            self.known = bool(frotz.is_supported(os.fsencode(path)))
        bindings = c_int.in_dll(frotz, "ROM_IDX")
        index = bindings.value
        # The story comes from memory. `setup` also wants a file, to choose bindings by; given one
        # that it does not know, it hands back the opening uncut.
        self.hooks.write(frotz.setup(os.fsencode(__file__), seed, code, len(code)))
        bindings.value = index
        # With the story's own table, Frotz would print "?" for all that is beyond Latin-1.
        self._variables.unicode_table.value = 0
        # Timed input never times out, however slow the machine.
        frotz.dumb_handle_setting(b"sf0", 0, 0)
        step = self.finish()
        self.hooks.booting = False
        return step

    def _run(self, state: MachineState, line: str) -> Step:
        frotz, hooks = self._frotz, self.hooks
        self._load(state)
        hooks.screen, hooks.stop, hooks.overflowed = Screen(state.status), None, False
        # Frotz would keep the other keys for later prompts, where no snapshot sees them.
        typed = self._charset.encode(line[:1] if state.awaits_key else line)
        frotz.dumb_set_next_action(typed + b"\n")
        frotz.zstep()
        # Reading prints the version 3 status line and the echo of the Enter key.
        frotz.dumb_clear_screen()
        # A story that starts a transcript takes its file's name from here.
        frotz.dumb_set_next_action(TRANSCRIPT_FILE)
        frotz.run_free()
        return self.finish()

    def finish(self) -> Step:
        """Read the turn that Frotz has just run, and make it ready for another."""
        hooks = self.hooks
        hooks.collect()
        hooks.screen.finish_drawing()
        stop = hooks.stop or (Stop.HALT if self._variables.halted.value else None)
        if self._variables.to_script.value:
            self._frotz.script_close()
            stop = stop or Stop.SCRIPT
        while self._variables.to_memory.value:
            self._frotz.memory_close()
        step = Step(self._save(), hooks.screen.prose, stop)
        if stop is Stop.HALT:
            # Frotz halts only after the bad write, which may have landed in read-only memory.
            code = self._story.code[: self._story.header.length or None]
            ctypes.memmove(self._variables.memory, code, len(code))
        self._variables.halted.value = 0
        return step

    def _save(self) -> MachineState:
        frotz, variables = self._frotz, self._variables
        registers = Registers(
            pc=frotz.getPC(),
            sp=frotz.getSP(),
            fp=frotz.getFP(),
            frames=frotz.getFrameCount(),
            opcode=frotz.get_opcode(),
            window=variables.window.value,
            to_screen=variables.to_screen.value,
            random=frotz.getRngA(),
            random_interval=frotz.getRngInterval(),
            random_counter=frotz.getRngCounter(),
        )
        # The stack grows downwards. Leftovers below it would make equal states differ.
        unused = min(max(2 * registers.sp, 0), STACK_SIZE)
        stack = bytes(unused) + ctypes.string_at(variables.stack_address, STACK_SIZE)[unused:]
        memory = ctypes.string_at(variables.memory, self._story.header.dynamic_size)
        return MachineState(registers, stack, memory, self.hooks.screen.status)

    def _load(self, state: MachineState) -> None:
        frotz, registers = self._frotz, state.registers
        frotz.setRAM(state.memory)
        frotz.setStack(state.stack)
        frotz.setPC(registers.pc)
        frotz.setSP(registers.sp)
        frotz.setFP(registers.fp)
        frotz.setFrameCount(registers.frames)
        frotz.set_opcode(registers.opcode)
        frotz.setRng(registers.random, registers.random_interval, registers.random_counter)
        self._variables.to_screen.value = registers.to_screen
        if self._variables.window.value != registers.window:
            self._variables.operands[0] = registers.window
            frotz.z_set_window()
