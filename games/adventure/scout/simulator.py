"""One worker's copy of the story, and all that it knows of it."""

import struct
import zlib
from functools import cache, lru_cache

from kibitz.games.adventure.interpreter import Interpreter
from kibitz.games.adventure.objects import GLOBALS
from kibitz.games.adventure.scout import layout
from kibitz.games.adventure.scout.command_page import CommandPage
from kibitz.games.adventure.scout.grammar import WORD, Grammar, Repertoire
from kibitz.games.adventure.scout.knowledge import Knowledge
from kibitz.games.adventure.scout.native import engine
from kibitz.games.adventure.scout.stepper import Stepper, position_of
from kibitz.games.adventure.snapshots import SnapshotCodec
from kibitz.games.adventure.story import Story

MOST_REMEMBERED = 100_000


class Simulator:
    """What it remembers between jobs, other than `known`, is only a cache of pure functions."""

    def __init__(
        self,
        story: Story,
        seed: int,
        repertoire: Repertoire,
        command_page: CommandPage,
        avoided: list[str],
    ) -> None:
        self.interpreter = interpreter = Interpreter(story, seed)
        self.snapshots = SnapshotCodec(story, seed)
        self.stepper = Stepper(interpreter.machine, command_page)
        self.objects = objects = interpreter.reader.objects
        self.asks_score = (
            not layout.describe(story, interpreter, avoided) and interpreter.reader.has_score
        )
        """The score was not found in memory, so it takes a step to learn it."""
        self.grammar = Grammar(story, repertoire)
        words = min(GLOBALS, (story.header.dynamic_size - story.header.globals) // 2)
        self.globals = struct.Struct(f">{story.header.globals}x{max(words, 0)}H")
        self.opening = position_of(interpreter.opening.state)
        self.first_prompt = position_of(interpreter.reader.start)
        self.prompt = interpreter.reader.start.registers.pc
        """Where the story reads its commands. Anywhere else, it has asked a question."""
        self.known = Knowledge()
        labels = " ".join(objects.name(self.opening, n) for n in range(1, objects.count + 1))
        self._name_words = frozenset(WORD.findall(labels.lower()))
        """Only for leaving out of replies. Nothing is named from these."""
        self.reply_to = lru_cache(MOST_REMEMBERED)(self._number_reply)
        self._phrases_in = lru_cache(MOST_REMEMBERED // 10)(self.grammar.phrases)
        self.names_for = cache(self._names_for)
        self.has_names = any(map(self.names_for, range(1, objects.count + 1)))

    def reply(self, printed: bytes) -> int:
        """A number for how an answer begins, whichever things it names."""
        return self.reply_to(engine.first_sentence(printed))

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
        objects, grammar = self.objects, self.grammar
        # Read from the opening, so that it does not matter which job asks first.
        memory = self.interpreter.opening.state.memory
        label = objects.label(memory, number).lower()
        words = [word for word in WORD.findall(label) if grammar.names(word)]
        own = [word for word in objects.words(memory, number) if grammar.names(word)]
        nouns = [word for word in (*reversed(words), *own) if grammar.is_noun(word)]
        names = (*grammar.phrases(label)[:1], " ".join(words[-2:]), *nouns[:3], " ".join(own[:2]))
        return [name for name in dict.fromkeys(names) if name]
