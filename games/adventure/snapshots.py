"""One moment of a game, and its form as a snapshot."""

import json
import struct
import zlib
from dataclasses import dataclass
from typing import NamedTuple

from kibitz.games.adventure.screen import COLUMNS, STATUS_ROWS, Status
from kibitz.games.adventure.story import Story
from kibitz.games.errors import BadGame
from kibitz.games.protocol import Observation

STACK_SIZE = 2048
READ_LINE = 228
READ_KEY = 246

MAGIC = b"KZS1"
PREFIX = struct.Struct("<4s32sII")
"""The magic, the story's fingerprint, the seed, and a CRC of all that follows."""
REGISTERS = struct.Struct("<iiiHBBBqii")
STATUS_SIZE = 2 * COLUMNS * STATUS_ROWS
OBSERVATION_TYPES = {name: type(value) for name, value in vars(Observation("")).items()}


class Registers(NamedTuple):
    pc: int
    sp: int
    fp: int
    frames: int
    opcode: int
    window: int
    to_screen: int
    random: int
    random_interval: int
    random_counter: int


@dataclass(frozen=True)
class MachineState:
    registers: Registers
    stack: bytes
    memory: bytes
    status: Status
    """Some stories redraw only the part of the status line that has changed."""

    @property
    def awaits_key(self) -> bool:
        return self.registers.opcode == READ_KEY


@dataclass(frozen=True)
class Moment:
    state: MachineState
    observation: Observation


class SnapshotCodec:
    """Packs and unpacks the moments of one story, played with one seed."""

    def __init__(self, story: Story, seed: int) -> None:
        self._story = story
        self._fingerprint = bytes.fromhex(story.fingerprint)
        self._seed = seed

    def pack(self, moment: Moment) -> bytes:
        state = moment.state
        status = "".join(row.ljust(COLUMNS) for row in state.status).encode("utf-16-le")
        seen = json.dumps(vars(moment.observation), separators=(",", ":")).encode()
        body = b"".join((REGISTERS.pack(*state.registers), state.stack, state.memory, status, seen))
        return PREFIX.pack(MAGIC, self._fingerprint, self._seed, zlib.crc32(body)) + body

    def unpack(self, snapshot: bytes) -> Moment:
        stack = PREFIX.size + REGISTERS.size
        memory = stack + STACK_SIZE
        status = memory + self._story.header.dynamic_size
        observation = status + STATUS_SIZE
        self._check_prefix(snapshot)
        try:
            registers = Registers(*REGISTERS.unpack_from(snapshot, PREFIX.size))
            rows = snapshot[status:observation].decode("utf-16-le")
            fields = json.loads(snapshot[observation:])
            types = {name: type(value) for name, value in fields.items()}
        except (struct.error, ValueError, AttributeError, RecursionError):
            raise _bad("It is damaged.") from None
        if types != OBSERVATION_TYPES or not (fields["done"] or self._can_run(registers)):
            raise _bad("It is damaged.")
        lines = tuple(rows[row * COLUMNS :][:COLUMNS].rstrip() for row in range(STATUS_ROWS))
        state = MachineState(registers, snapshot[stack:memory], snapshot[memory:status], lines)
        return Moment(state, Observation(**fields))

    def _check_prefix(self, snapshot: bytes) -> None:
        if len(snapshot) < PREFIX.size or not snapshot.startswith(MAGIC):
            raise _bad("It is not an adventure's snapshot, or it is from a newer Kibitz.")
        _, fingerprint, seed, checksum = PREFIX.unpack_from(snapshot)
        if fingerprint != self._fingerprint:
            raise _bad("It is of another story, or of another release of this one.")
        if seed != self._seed:
            raise _bad("It is of a game with another seed.")
        if checksum != zlib.crc32(snapshot[PREFIX.size :]):
            raise _bad("It is damaged.")

    def _can_run(self, registers: Registers) -> bool:
        return (
            0 < registers.pc < len(self._story.code) - 1
            and 0 <= registers.sp <= registers.fp <= STACK_SIZE // 2
            and registers.opcode in (READ_LINE, READ_KEY)
            and registers.window in (0, 1)
        )


def _bad(cause: str) -> BadGame:
    return BadGame("Cannot restore this snapshot", cause)
