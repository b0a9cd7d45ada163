"""The words that a story's parser knows, and their parts of speech, from its dictionary."""

import re
from enum import Flag, auto
from functools import lru_cache

from kibitz.games.adventure.story import Story
from kibitz.games.adventure.zscii import Zscii


class Part(Flag):
    NONE = 0
    NOUN = auto()
    ADJECTIVE = auto()
    VERB = auto()
    DIRECTION = auto()
    PREPOSITION = auto()
    META = auto()


INFOCOM_FLAGS = {
    0x80: Part.NOUN,
    0x40: Part.VERB,
    0x20: Part.ADJECTIVE,
    0x10: Part.DIRECTION,
    0x08: Part.PREPOSITION,
}
INFORM_FLAGS = {0x80: Part.NOUN, 0x01: Part.VERB, 0x08: Part.PREPOSITION, 0x02: Part.META}
ANY_VERB_FLAG = 0x41

# English and the genre's customs stand in for the flags that a compiler leaves out.
DIRECTIONS = (
    "north south east west northeast northwest southeast southwest up down in out inside outside "
    "n s e w ne nw se sw u d"
)
META_VERBS = (
    "save restore restart quit q undo script unscript noscript transcript score fullscore version "
    "verify $verify verbose brief superbrief super notify"
)
COMMON_VERBS = (
    "ask attack break burn climb close cut dig drink drop eat enter examine exit fill get give go "
    "insert inventory jump kiss listen lock look move open pull push put read remove rub search "
    "show sit sleep smell stand switch take talk taste tell throw tie touch turn unlock wait wear"
)
COMMON_PREPOSITIONS = "about at behind from in into off on onto over through to under with"

FREE_TEXT_AFTER = (
    "say answer reply shout yell scream speak whisper utter chant incant recite sing type write "
    "spell dial password login about named"
)
"""What follows one of these is a topic or a quotation, which the dictionary need not hold."""
QUOTATION = re.compile(r'["“”][^"“”]*["“”]?')
REPLIES = ("yes", "no")
"""Stories often read these, and single letters, without the dictionary."""


class Vocabulary:
    def __init__(self, story: Story) -> None:
        self._zscii = Zscii(story)
        self.letters = "".join(c for c in self._zscii.extras if c.isprintable() and not c.isascii())
        """What it can read beyond ASCII."""
        self._width = 6 if story.header.version == 3 else 9
        self._is = lru_cache(maxsize=8192)(self._is_part)
        self.stem = lru_cache(maxsize=8192)(self._stem)
        self._separators, self._entries = self._read(story)
        flags = {word: data[0] if data else 0 for word, data in self._entries.items()}
        self.marks_verbs = any(byte & ANY_VERB_FLAG for byte in flags.values())
        self._parts = self._classify(story, flags)
        self._free_text_after = {self.stem(word) for word in FREE_TEXT_AFTER.split()}
        self.words: tuple[str, ...] = tuple(sorted(filter(self._can_be_typed, self._parts)))
        """As the dictionary holds them: cut to 6 letters in version 3, and to 9 later."""

    def _stem(self, word: str) -> str:
        """The part of a word that the parser reads."""
        return self._zscii.cut(word.lower(), self._width)

    def knows(self, word: str) -> bool:
        return self.stem(word) in self._parts

    def is_noun(self, word: str) -> bool:
        """In a story made with Inform this holds for adjectives too."""
        return self._is(word, Part.NOUN)

    def is_adjective(self, word: str) -> bool:
        """Only Infocom's dictionaries mark adjectives."""
        return self._is(word, Part.ADJECTIVE)

    def is_verb(self, word: str) -> bool:
        return self._is(word, Part.VERB)

    def is_direction(self, word: str) -> bool:
        return self._is(word, Part.DIRECTION)

    def is_preposition(self, word: str) -> bool:
        return self._is(word, Part.PREPOSITION)

    def is_meta(self, word: str) -> bool:
        """A verb about the game and not in it, such as `score` or `verbose`."""
        return self._is(word, Part.META)

    def meaning(self, verb: str) -> bytes | str:
        """The same for synonyms, which share their data in the dictionary."""
        data = self._entries.get(self.stem(verb), b"")[1:]
        return data if any(data) and self.is_verb(verb) else verb

    def unknown_words(self, command: str) -> list[str]:
        """The words of a command that the parser would not know, each once, in order."""
        unknown: list[str] = []
        unquoted = QUOTATION.sub(" ", command.lower().replace("’", "'"))
        for sentence in re.split(r"\.|\bthen\b", unquoted):
            for word in self._split(sentence):
                if not self._passes(word) and word not in unknown:
                    unknown.append(word)
                if self.stem(word) in self._free_text_after:
                    break
        return unknown

    def _passes(self, word: str) -> bool:
        if self.knows(word) or self.knows(word.rstrip("?!;:")) or word in REPLIES or len(word) == 1:
            return True
        return any(map(str.isdigit, word)) or not any(map(str.isalpha, word))

    def _split(self, sentence: str) -> list[str]:
        for separator in self._separators + ",":
            sentence = sentence.replace(separator, " ")
        return sentence.split()

    def _is_part(self, word: str, part: Part) -> bool:
        return part in self._parts.get(self.stem(word), Part.NONE)

    def _can_be_typed(self, word: str) -> bool:
        return word.isprintable() and self._split(word) == [word]

    def _read(self, story: Story) -> tuple[str, dict[str, bytes]]:
        """The word separators, and each word's data bytes."""
        code, address = story.code, story.header.dictionary
        count = int.from_bytes(code[address : address + 1])
        separators = code[address + 1 : address + 1 + count].decode("latin-1")
        address += 1 + count
        size = int.from_bytes(code[address : address + 1])
        count = abs(int.from_bytes(code[address + 1 : address + 3], signed=True))
        text_size = self._width // 3 * 2
        entries = {}
        for index in range(count):
            start = address + 3 + index * size
            if word := self._zscii.decode(code[start : start + text_size], abbreviations=False):
                entries[word] = code[start + text_size : start + size]
        return separators, entries

    def _classify(self, story: Story, flags: dict[str, int]) -> dict[str, Part]:
        usual_words = {Part.META: META_VERBS}
        if not self.marks_verbs:
            # Dialog and home-made parsers mark no parts of speech, so any word may name a thing.
            parts = dict.fromkeys(flags, Part.NOUN)
            usual_words[Part.DIRECTION] = DIRECTIONS
            usual_words[Part.VERB] = f"{COMMON_VERBS} {META_VERBS}"
            usual_words[Part.PREPOSITION] = COMMON_PREPOSITIONS
        elif _is_infocom(story, flags):
            parts = {word: _parts(byte, INFOCOM_FLAGS) for word, byte in flags.items()}
        else:
            parts = {word: _parts(byte, INFORM_FLAGS) for word, byte in flags.items()}
            usual_words[Part.DIRECTION] = DIRECTIONS
        for part, words in usual_words.items():
            for stem in parts.keys() & map(self.stem, words.split()):
                parts[stem] |= part
        return parts


def _is_infocom(story: Story, flags: dict[str, int]) -> bool:
    """Inform 6 signs the header. Inform 5 does not, but it never sets the direction flag."""
    signed = re.fullmatch(rb"6\.\d\d", story.code[0x3C:0x40])
    return not signed and any(byte & 0x10 for byte in flags.values())


def _parts(byte: int, meanings: dict[int, Part]) -> Part:
    return Part(sum(part.value for bit, part in meanings.items() if byte & bit))
