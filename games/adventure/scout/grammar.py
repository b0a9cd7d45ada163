"""The commands that the scout can try on one story: a repertoire, fitted to its dictionary."""

import re
from dataclasses import dataclass
from functools import cache

from kibitz.games.adventure.commands import MetaCommands
from kibitz.games.adventure.story import Story
from kibitz.games.adventure.vocabulary import Vocabulary

WORD = re.compile(r"[a-z][a-z'-]*")
SPELL = re.compile(r"\b([a-z]+) spell\b(?! ?book)")
NOT_NAMES = (
    "a an the all it its them him her me my you your one of and or but is are to in on at with "
    "from by for no not this that these those there here some other each every both everything "
    "i myself self yourself then his their which what score moves turns above below contains "
    "two three four five six seven eight nine ten twelve twenty points any another"
)


@dataclass(frozen=True)
class Repertoire:
    """Patterns of commands, the likeliest first. {a} and {b} stand for things.

    Of patterns that are joined by `|`, the first whose words the story knows is used.
    """

    ways: tuple[str, ...]
    alone: tuple[str, ...]
    answers: tuple[str, ...]
    """For a story that has asked a question."""
    lighting: tuple[str, ...]
    repeated: tuple[str, ...]
    """Verbs that may have to be used several times running."""
    learning: tuple[str, ...]
    """What must be done with a spell before its name can be used as a verb."""
    with_one: tuple[str, ...]
    with_one_rarely: tuple[str, ...]
    with_held: tuple[str, ...]
    """What may work with a carried thing in one room only."""
    with_two: tuple[str, ...]
    """{a} is carried."""
    with_two_rarely: tuple[str, ...]
    frames: tuple[str, ...]
    """What may follow any verb of the dictionary. The parser is asked which it takes."""


class Grammar(Vocabulary):
    def __init__(self, story: Story, repertoire: Repertoire) -> None:
        super().__init__(story)
        self._meta_commands = MetaCommands(self)
        self.names = cache(self._can_name)
        self.ways = self._known(repertoire.ways)
        self.alone = self._known(repertoire.alone)
        self.answers = repertoire.answers
        self.lighting = self._known(repertoire.lighting)
        self.learning = self._known(repertoire.learning)
        self.repeated = repertoire.repeated
        self.with_one = self._known(repertoire.with_one)
        self.with_held = self._known(repertoire.with_held)
        self.with_two = self._known(repertoire.with_two)
        self.verbs = self._distinct_verbs(repertoire)
        """The dictionary's own, less synonyms."""
        others = (w for w in self.words if not (self.is_verb(w) or self.is_direction(w)))
        self.unmarked = () if self.marks_verbs else tuple(filter(self._is_plain_verb, others))
        """The words that may be verbs too, for all that the dictionary says."""
        transitive = {p.split()[0] for p in (*self.with_one, *self.with_two)}
        self.bare_verbs = tuple(verb for verb in self.verbs if verb not in transitive)
        self.with_one_rarely = self._known(
            (*repertoire.with_one_rarely, *(f"{verb} {{a}}" for verb in self.verbs)), self.with_one
        )
        self.with_two_rarely = self._known(repertoire.with_two_rarely)
        self._frames = repertoire.frames
        self._usual = (*self.with_one, *self.with_one_rarely, *self.with_two, *self.with_two_rarely)

    def patterns_of(self, verb: str) -> tuple[str, ...]:
        """Further ways in which a verb might be used."""
        return self._known(tuple(f"{verb} {frame}" for frame in self._frames), self._usual)

    def is_play(self, command: str) -> bool:
        return not any(self._meta_commands.kinds(command))

    def _can_name(self, word: str) -> bool:
        """Whether the word can be part of a thing's name."""
        describes = self.is_noun(word) or self.is_adjective(word)
        return describes and not self.is_direction(word) and word not in NOT_NAMES.split()

    def phrases(self, text: str) -> list[str]:
        """What a text seems to name: each noun, with the adjective before it if there is one."""
        found: dict[str, None] = {}
        for clause in re.split(r"[.,;:!?()\n\"]", text.lower()):
            words = [self._as_name(word) for word in WORD.findall(clause)]
            for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
                if word and self.is_noun(word) and not (after and self.is_noun(after)):
                    found[f"{before} {word}".strip()] = None
        return list(found)

    def _as_name(self, word: str) -> str:
        """A text may speak of hooks where the parser knows only a hook."""
        word = word if self.knows(word) else word.removesuffix("s")
        return word if self.names(word) else ""

    def spells(self, text: str) -> list[str]:
        """The words that a text calls spells."""
        words = filter(self.knows, SPELL.findall(text.lower()) if self.learning else [])
        return [word for word in words if word not in NOT_NAMES.split() and self.is_play(word)]

    def _known(self, patterns: tuple[str, ...], but: tuple[str, ...] = ()) -> tuple[str, ...]:
        chosen = (next(filter(self._can_say, pattern.split("|")), "") for pattern in patterns)
        return tuple(pattern for pattern in dict.fromkeys(chosen) if pattern and pattern not in but)

    def _can_say(self, pattern: str) -> bool:
        return all(self.knows(word) for word in pattern.split() if word[0] != "{")

    def _distinct_verbs(self, repertoire: Repertoire) -> tuple[str, ...]:
        """Whole words are preferred to cut ones."""
        usual = [p.split()[0] for p in (*repertoire.with_one, *repertoire.with_two)]
        whole_first = sorted(self.words, key=lambda w: (self.stem(w + "s") == w, len(w) < 3))
        verbs: dict[bytes | str, str] = {}
        for word in (*usual, *whole_first):
            if self.is_verb(word) and self._is_plain_verb(word):
                verbs.setdefault(self.meaning(word), word)
        return tuple(verbs.values())

    def _is_plain_verb(self, word: str) -> bool:
        plain = word.isalpha() and word.isascii() and word not in ("again", "g", "oops", "o")
        return plain and not self.is_meta(word) and self.is_play(word)
