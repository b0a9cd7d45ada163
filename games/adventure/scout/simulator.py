"""One worker's copy of the story, and all that it knows of it."""

import re
import zlib
from collections.abc import Callable
from functools import cache, lru_cache

from kibitz.games.adventure.interpreter import Interpreter
from kibitz.games.adventure.scout.command_page import CommandPage
from kibitz.games.adventure.scout.grammar import WORD, Grammar, Repertoire
from kibitz.games.adventure.scout.knowledge import Knowledge
from kibitz.games.adventure.scout.stepper import Stepper, position_of
from kibitz.games.adventure.scout.world import World
from kibitz.games.adventure.snapshots import SnapshotCodec
from kibitz.games.adventure.story import Story

MOST_REMEMBERED = 100_000
FIRST_SENTENCE = re.compile(rb"\s*(?:\([^\n]*\)\s*\n\s*)*([^\n]{0,90})")
"""It may follow asides such as "(first taking the key)"."""


class Simulator:
    """What it remembers between jobs, other than `known`, is only a cache of pure functions."""

    def __init__(
        self, story: Story, seed: int, repertoire: Repertoire, command_page: CommandPage
    ) -> None:
        self.interpreter = interpreter = Interpreter(story, seed)
        self.snapshots = SnapshotCodec(story, seed)
        self.stepper = Stepper(story, interpreter.machine, command_page)
        self.world = World(story, interpreter.reader)
        self.grammar = Grammar(story, repertoire)
        self.score = _score_reader(interpreter, self.stepper.memory)
        self.opening = position_of(interpreter.opening.state)
        self.prompt = interpreter.reader.start.registers.pc
        """Where the story reads its commands. Anywhere else, it has asked a question."""
        self.known = Knowledge()
        objects, memory = self.world.objects, self.opening.memory
        self.first_table = int.from_bytes(memory[self.world.table], "little")
        labels = " ".join(objects.name(memory, n) for n in range(1, objects.count + 1))
        self._name_words = frozenset(WORD.findall(labels.lower()))
        """Only for leaving out of replies. Nothing is named from these."""
        self._reply_to = lru_cache(MOST_REMEMBERED)(self._number_reply)
        self._phrases_in = lru_cache(MOST_REMEMBERED // 10)(self.grammar.phrases)
        self.names_for = cache(self._names_for)

    def reply(self, printed: bytes) -> int:
        """A number for how an answer begins, whichever things it names."""
        found = FIRST_SENTENCE.match(printed)
        return self._reply_to(found[1] if found else b"")

    def _number_reply(self, start: bytes) -> int:
        words = WORD.findall(start.decode("latin-1").lower())
        frame = [word for word in words if len(word) > 2 and not self._is_name(word)]
        return zlib.crc32(" ".join(frame[:8]).encode())

    def _is_name(self, word: str) -> bool:
        return word in self._name_words or self.grammar.names(word)

    def phrases(self, printed: bytes) -> list[str]:
        return self._phrases_in((printed.rpartition(b">")[0] or printed).decode("latin-1"))

    def _names_for(self, number: int) -> list[str]:
        """Ways to name an object, the most exact first."""
        objects, grammar = self.world.objects, self.grammar
        # Read from the opening, so that it does not matter which job asks first.
        memory = self.opening.memory
        label = objects.label(memory, number).lower()
        words = [word for word in WORD.findall(label) if grammar.names(word)]
        own = [word for word in objects.words(memory, number) if grammar.names(word)]
        nouns = [word for word in (*reversed(words), *own) if grammar.is_noun(word)]
        names = (*grammar.phrases(label)[:1], " ".join(words[-2:]), *nouns[:3], " ".join(own[:2]))
        return [name for name in dict.fromkeys(names) if name]


def _score_reader(interpreter: Interpreter, memory: memoryview) -> Callable[[], int]:
    """Gives the score in Frotz's `memory` without taking a turn; 0 if it cannot be found."""
    get_score: Callable[[], int] = interpreter.machine.frotz.lib.get_score
    if interpreter.machine.known and _reads_memory(get_score, memory):
        return get_score
    address = interpreter.reader.score_address
    if address is None:
        return lambda: 0
    word = memory[address : address + 2]
    return lambda: int.from_bytes(word, signed=True)


def _reads_memory(get_score: Callable[[], int], memory: memoryview) -> bool:
    """For a few stories Jericho takes the score from their text instead."""
    kept, scores = bytes(memory), set()
    for filling in (b"\0", b"\1"):
        memory[:] = filling * len(memory)
        scores.add(get_score())
    memory[:] = kept
    return len(scores) > 1
