"""The commands that the scout can try on one story: a repertoire, fitted to its dictionary."""

import re
from dataclasses import dataclass

from kibitz.games.adventure.commands import Housekeeping
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.vocabulary import Vocabulary

WORD = re.compile(r"[a-z][a-z'-]*")
NOT_NAMES = frozenset(
    ["a", "an", "the", "all", "it", "its", "them", "him", "her", "me", "my", "you", "your", "one", "of", "and", "or", "but", "is", "are", "to", "in", "on", "at", "with", "from", "by", "for", "no", "not", "this", "that", "these", "those", "there", "here", "some", "other", "each", "every", "both", "everything", "i", "myself", "self", "yourself", "then", "his", "their", "which", "what", "score", "moves", "turns"]
)


@dataclass(frozen=True)
class Repertoire:
    """Patterns of commands, the likeliest first. {a} and {b} stand for things."""

    ways: tuple[str, ...]
    alone: tuple[str, ...]
    answers: tuple[str, ...]
    """For a story that has asked a question."""
    with_one: tuple[str, ...]
    with_one_rarely: tuple[str, ...]
    with_held: tuple[str, ...]
    """What may work with a carried thing in one room only."""
    with_two: tuple[str, ...]
    """{a} is carried."""
    with_two_rarely: tuple[str, ...]


class Phrasebook(Vocabulary):
    def __init__(self, story: Story, repertoire: Repertoire) -> None:
        super().__init__(story)
        self._housekeeping = Housekeeping(self)
        self._entries = self._read(story)[1]
        self._naming: dict[str, bool] = {}
        self.ways = self._known(repertoire.ways)
        self.alone = self._known(repertoire.alone)
        self.answers = repertoire.answers
        self.with_one = self._known(repertoire.with_one)
        self.with_held = self._known(repertoire.with_held)
        self.with_two = self._known(repertoire.with_two)
        self.verbs = self._distinct_verbs(repertoire)
        """The dictionary's own, less synonyms."""
        self.with_one_rarely = self._known(
            (*repertoire.with_one_rarely, *(f"{verb} {{a}}" for verb in self.verbs)), self.with_one
        )
        self.with_two_rarely = self._known(
            (*repertoire.with_two_rarely, *(f"{verb} {{b}} with {{a}}" for verb in self.verbs)),
            self.with_two,
        )

    def is_play(self, command: str) -> bool:
        return not any(self._housekeeping.kinds(command))

    def names(self, word: str) -> bool:
        """Whether the word can be part of a thing's name."""
        if word not in self._naming:
            self._naming[word] = (
                (self.is_noun(word) or self.is_adjective(word))
                and not self.is_direction(word)
                and word not in NOT_NAMES
            )
        return self._naming[word]

    def phrases(self, text: str) -> list[str]:
        """What a text seems to name: each noun, with the adjective before it if there is one."""
        found: dict[str, None] = {}
        for clause in re.split(r"[.,;:!?()\n\"]", text.lower()):
            words = [word if self.names(word) else "" for word in WORD.findall(clause)]
            for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
                if word and self.is_noun(word) and not (after and self.is_noun(after)):
                    found[f"{before} {word}".strip()] = None
        return list(found)

    def _known(self, patterns: tuple[str, ...], but: tuple[str, ...] = ()) -> tuple[str, ...]:
        return tuple(
            pattern
            for pattern in dict.fromkeys(patterns)
            if pattern not in but
            and all(self.knows(word) for word in pattern.split() if word[0] != "{")
        )

    def _distinct_verbs(self, repertoire: Repertoire) -> tuple[str, ...]:
        """Synonyms share their dictionary data. Whole words are preferred to cut ones."""
        usual = [p.split()[0] for p in (*repertoire.with_one, *repertoire.with_two)]
        whole_first = sorted(self.words, key=lambda w: (self.stem(w + "s") == w, len(w) < 3))
        verbs: dict[bytes | str, str] = {}
        for word in (*usual, *whole_first):
            plain = word.isalpha() and word.isascii() and word not in ("again", "g", "oops", "o")
            if plain and self.is_verb(word) and not self.is_meta(word) and self.is_play(word):
                data = self._entries[self.stem(word)]
                verbs.setdefault(data[1:] if any(data[1:]) else word, word)
        return tuple(verbs.values())
