"""Finding where a story keeps its score, so that reading it takes no turn."""

from collections.abc import Callable

from kibitz.games.adventure.interpreter import Interpreter
from kibitz.games.adventure.libfrotz import load_libfrotz


def score_reader(interpreter: Interpreter, memory: memoryview) -> Callable[[], int]:
    """A function that gives the score in Frotz's `memory`; always 0 if it cannot be found."""
    if interpreter.machine.known and _jericho_reads(memory):
        reader: Callable[[], int] = load_libfrotz().get_score
        return reader
    address = interpreter.gauges.score_address
    if address is None:
        return lambda: 0
    word = memory[address : address + 2]
    return lambda: int.from_bytes(word, signed=True)


def _jericho_reads(memory: memoryview) -> bool:
    """For a few stories it takes the score from their text instead."""
    frotz, kept, scores = load_libfrotz(), bytes(memory), set()
    for filling in (b"\0", b"\1"):
        memory[:] = filling * len(memory)
        scores.add(frotz.get_score())
    memory[:] = kept
    return len(scores) > 1
