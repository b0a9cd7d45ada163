"""Finding by trial what a story's compiler does not mark: the player, the room and the score."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import combinations

from kibitz.games.adventure.interpreter import SHORT_LINE, Interpreter
from kibitz.games.adventure.machine import Step
from kibitz.games.adventure.objects import GLOBALS, Objects
from kibitz.games.adventure.player import WAYS_OUT
from kibitz.games.adventure.scout.command_page import STARTING
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.snapshots import MachineState
from kibitz.games.adventure.status import read_score_answer, read_status
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.turn_reader import TurnReader

NO_SCORE, JERICHOS_SCORE = 0, -1
TAGS = (0x4000, 0x8000, 0x2000)
"""What a compiler may add to a number, to tell it from an object."""
MOST_TRIALS = 60
Trial = Callable[[MachineState, str], Step | None]
"""Plays a command. None if it ends the turn in any but the usual way."""


def describe(story: Story, interpreter: Interpreter, avoided: Collection[str]) -> bool:
    """Tell the engine where things lie. False if it cannot read the score there.

    `avoided` are the commands that have brought down an earlier worker at this point.
    """

    def trial(state: MachineState, command: str) -> Step | None:
        if command in avoided:
            return None
        engine.announce(state.memory, command)
        step = interpreter.machine.step(state, command)
        return None if step.stop else step

    engine.begin(STARTING, {})
    reader, opening = interpreter.reader, interpreter.opening.state.memory
    objects, locator = reader.objects, reader.locator
    ends = range(objects.start + objects.entry_size, objects.end + 1, objects.entry_size)
    last_properties = max((story.word(end - 2) for end in ends), default=objects.end)
    address, tag = _find_score(interpreter, trial)
    player, room = (
        (locator.first_player, 0) if locator.first_player else _find_player(reader, trial)
    )
    engine.describe(
        opening,
        objects.start,
        reader.changes.mask.to_bytes(objects.end - objects.start, "little"),
        player,
        locator.pointers,
        locator.outermost,
        last_properties + 32,
        address,
        tag,
        story.header.globals + 2 * room,
    )
    return address != NO_SCORE


def _find_player(reader: TurnReader, trial: Trial) -> tuple[int, int]:
    """The player's object and 0; or else 0, and the index of the global that holds the room.

    It is whichever, along a short walk, best tells apart the places that look different.
    """
    objects, state, start = reader.objects, reader.start, reader.start
    views, memories = [], []
    carriers: Counter[int] = Counter()
    for command in ("take all", "drop all", *WAYS_OUT, *reversed(WAYS_OUT)):
        if (step := trial(state, command)) is None:
            continue
        if command.endswith("all"):
            for memory in (state.memory, step.state.memory):
                carriers.update(
                    objects.parent(memory, n) for n in _moved(objects, state, step.state)
                )
        state = step.state
        views.append(look.printed.strip()[:SHORT_LINE] if (look := trial(state, "look")) else "")
        memories.append(state.memory)

    def agreement(places: list[int]) -> int:
        pairs = combinations(zip(views, places, strict=True), 2)
        return sum((a[0] == b[0]) == (a[1] == b[1]) for a, b in pairs)

    def as_player(number: int) -> tuple[int, int]:
        rooms = [[0, *objects.ancestors(memory, number)][-1] for memory in memories]
        return agreement(rooms), carriers[number] + len(objects.children(start.memory, number))

    def as_room(index: int) -> int:
        return agreement([objects.variable(memory, index) for memory in memories])

    indexes = range(min(GLOBALS, (len(start.memory) - int.from_bytes(start.memory[12:14])) // 2))
    pointed_to = sorted({objects.variable(start.memory, index) for index in indexes})
    placed = [number for number in pointed_to if objects.parent(start.memory, number)]
    player, index = max(placed, key=as_player, default=0), max(indexes, key=as_room, default=0)
    return (player, 0) if player and as_player(player)[0] >= as_room(index) else (0, index)


def _moved(objects: Objects, old: MachineState, new: MachineState) -> list[int]:
    numbers = range(1, objects.count + 1)
    return [n for n in numbers if objects.parent(old.memory, n) != objects.parent(new.memory, n)]


def _find_score(interpreter: Interpreter, trial: Trial) -> tuple[int, int]:
    """Its address, and what is added to it there."""
    if interpreter.machine.known and _jericho_reads_memory(interpreter):
        return JERICHOS_SCORE, 0
    start, score = interpreter.reader.start, interpreter.opening.observation.score
    # The reader's own search types `score` too, and runs on this trial's clock.
    can_ask = trial(start, "score") is not None
    if can_ask and (address := interpreter.reader.score_address) is not None:
        return address, 0
    for address, tag in list(_tagged_words(start.memory, score))[:MOST_TRIALS]:
        memory = (
            start.memory[:address] + (tag + score + 1).to_bytes(2) + start.memory[address + 2 :]
        )
        if (step := trial(replace(start, memory=memory), "score")) is None:
            continue
        said = read_score_answer(step.printed).score
        if (read_status(step.state.status).score if said is None else said) == score + 1:
            return address, tag
    return NO_SCORE, 0


def _tagged_words(memory: bytes, number: int) -> Iterator[tuple[int, int]]:
    """Only among the globals: a change to anything else might hang the story."""
    first = int.from_bytes(memory[12:14])
    for address in range(first, min(first + 2 * GLOBALS, len(memory) - 1), 2):
        if (tag := int.from_bytes(memory[address : address + 2]) - number) in TAGS:
            yield address, tag


def _jericho_reads_memory(interpreter: Interpreter) -> bool:
    """For a few stories it takes the score from their text instead."""
    lib, memory = interpreter.machine.frotz.lib, interpreter.opening.state.memory
    scores = set()
    for filling in (b"\0", b"\1"):
        lib.setRAM(filling * len(memory))
        scores.add(lib.get_score())
    lib.setRAM(memory)
    return len(scores) > 1
