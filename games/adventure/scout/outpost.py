"""One worker's copy of the story, and all that it knows of it."""

import re
import zlib

from kibitz.games.adventure.interpreter import Interpreter
from kibitz.games.adventure.moment import Snapshots
from kibitz.games.adventure.scout.lore import Lore
from kibitz.games.adventure.scout.phrasebook import WORD, Phrasebook, Repertoire
from kibitz.games.adventure.scout.scoring import score_reader
from kibitz.games.adventure.scout.slate import Slate
from kibitz.games.adventure.scout.stepper import Stepper, position_of
from kibitz.games.adventure.scout.world import World
from kibitz.games.adventure.story import Story

MOST_REMEMBERED = 100_000
FIRST_SENTENCE = re.compile(rb"\s*(?:\([^\n]*\)\s*\n\s*)*([^\n]{0,90})")
"""It may follow asides such as "(first taking the key)"."""


class Outpost:
    """What it remembers between jobs, other than `lore`, is only ever a cache of pure functions."""

    def __init__(self, story: Story, seed: int, repertoire: Repertoire, slate: Slate) -> None:
        self.interpreter = interpreter = Interpreter(story, seed)
        self.snapshots = Snapshots(story, seed)
        self.stepper = Stepper(story, interpreter.machine, slate)
        self.world = World(story, interpreter.gauges)
        self.phrasebook = Phrasebook(story, repertoire)
        self.score = score_reader(interpreter, self.stepper.memory)
        self.opening = position_of(interpreter.opening.state)
        self.prompt = interpreter.gauges.survey.start.registers.pc
        """Where the story reads its commands. Anywhere else, it has asked a question."""
        self.lore = Lore()
        objects, memory = self.world.objects, self.opening.memory
        self.first_table = int.from_bytes(memory[self.world.table], "little")
        labels = " ".join(objects.name(memory, n) for n in range(1, objects.count + 1))
        self._name_words = frozenset(WORD.findall(labels.lower()))
        """Only for leaving out of replies. Nothing is named from these."""
        self._replies: dict[bytes, int] = {}
        self._phrases: dict[bytes, list[str]] = {}
        self._namings: dict[int, list[str]] = {}

    def reply(self, printed: bytes) -> int:
        """A number for how an answer begins, whichever things it names."""
        found = FIRST_SENTENCE.match(printed)
        start = found[1] if found else b""
        if (reply := self._replies.get(start)) is None:
            if len(self._replies) > MOST_REMEMBERED:
                self._replies.clear()
            words = WORD.findall(start.decode("latin-1").lower())
            frame = [word for word in words if len(word) > 2 and not self._is_name(word)]
            reply = self._replies[start] = zlib.crc32(" ".join(frame[:8]).encode())
        return reply

    def _is_name(self, word: str) -> bool:
        return word in self._name_words or self.phrasebook.names(word)

    def phrases(self, printed: bytes) -> list[str]:
        text = printed.rpartition(b">")[0] or printed
        if (phrases := self._phrases.get(text)) is None:
            if len(self._phrases) > MOST_REMEMBERED // 10:
                self._phrases.clear()
            phrases = self._phrases[text] = self.phrasebook.phrases(text.decode("latin-1"))
        return phrases

    def namings(self, number: int) -> list[str]:
        """Ways to name an object, the most exact first."""
        if number not in self._namings:
            objects, book = self.world.objects, self.phrasebook
            # Read from the opening, so that it does not matter which job asks first.
            memory = self.opening.memory
            label = objects.label(memory, number).lower()
            words = [word for word in WORD.findall(label) if book.names(word)]
            own = [word for word in objects.words(memory, number) if book.names(word)]
            nouns = [word for word in (*reversed(words), *own) if book.is_noun(word)]
            names = (*book.phrases(label)[:1], " ".join(words[-2:]), *nouns[:3], " ".join(own[:2]))
            self._namings[number] = [name for name in dict.fromkeys(names) if name]
        return self._namings[number]
