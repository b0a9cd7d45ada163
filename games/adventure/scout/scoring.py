"""Finding where a story keeps its score, so that reading it takes no turn."""

from collections.abc import Callable
from dataclasses import replace

from kibitz.games.adventure.interpreter import Interpreter
from kibitz.games.adventure.libfrotz import load_libfrotz
from kibitz.games.adventure.status import read_score_answer, read_status
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.survey import GLOBALS

NUDGE = 7


def score_reader(story: Story, interpreter: Interpreter, memory: memoryview) -> Callable[[], int]:
    """A function that gives the score in Frotz's `memory`; always 0 if it cannot be found."""
    if interpreter.machine.known and _jericho_reads(memory):
        reader: Callable[[], int] = load_libfrotz().get_score
        return reader
    address = _find_variable(story, interpreter)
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


def _find_variable(story: Story, interpreter: Interpreter) -> int | None:
    """The global which, when it is changed, changes the score that the story reports."""
    header, gauges = story.header, interpreter.gauges
    if header.version == 3 and not header.shows_time:
        return header.globals + 2
    start, score = gauges.survey.start, interpreter.opening.observation.score
    nudged = (score + NUDGE).to_bytes(2, signed=True)
    for index in range(GLOBALS):
        address = header.globals + 2 * index
        if address + 2 > len(start.memory) or gauges.objects.variable(start.memory, index) != score:
            continue
        memory = start.memory[:address] + nudged + start.memory[address + 2 :]
        step = interpreter.machine.step(replace(start, memory=memory), "score")
        said = read_score_answer(step.printed).score
        if (read_status(step.state.status).score if said is None else said) == score + NUDGE:
            return address
    return None
