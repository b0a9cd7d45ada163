"""Making a command fit for the interpreter, and turning away those that Kibitz handles itself."""

import re
import unicodedata

from kibitz.games.adventure.vocabulary import Vocabulary

PUNCTUATION = str.maketrans(
    dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‘’‚‛′´", "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\\\t\n\r\v\f\x85\u2028\u2029", " ")
)
LIGATURES = str.maketrans(
    {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "ø": "o", "Ø": "O"}
)
NOT_PLAIN = re.compile(r"[^ -~]|\\")
WORD = re.compile(r"\w+")
TERMINAL_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")
QUOTATION = re.compile(r'"[^"]*"?')
SENTENCE_END = re.compile(r"[.,;!?]|\bthen\b")

REFUSALS = {
    "quit": "The story stays open until you leave Kibitz. To begin it again, type restart.",
    "save": "There is no need to save: Kibitz keeps every turn.",
    "restore": "The story has no saved games: Kibitz keeps every turn, and resumes from the last.",
    "undo": "The story cannot undo a move. Play on, or type restart to begin again.",
    "script": "There is no need for a transcript: Kibitz keeps every turn.",
    "restart": "To begin the story again, type restart on its own.",
}
META_COMMANDS = {
    "quit": ("quit", "q"),
    "save": ("save",),
    "restore": ("restore",),
    "undo": ("undo",),
    "script": ("script", "unscript", "noscript", "transcript"),
    "restart": ("restart",),
}
UNCUT = {"recording": "script", "replay": "script"}
"""Matched in full, because six letters of the first are an everyday verb."""
FILLERS = ("the", "my", "this", "game", "story", "on", "off", "now")
"""`save my game` is a meta command; `save the princess` is play."""


def clean(command: str, vocabulary: Vocabulary | None = None) -> str:
    """One line of printable ASCII, and of the other letters that `vocabulary`'s story has."""
    words = TERMINAL_ESCAPE.sub("", command).translate(PUNCTUATION)
    if vocabulary is not None and not words.isascii():
        words = unicodedata.normalize("NFC", words)
        words = WORD.sub(lambda word: _known_spelling(word[0], vocabulary), words)
    letters = vocabulary.letters if vocabulary else ""
    return " ".join(_folded(words, letters).split())


def _known_spelling(word: str, vocabulary: Vocabulary) -> str:
    """A story may know only `cafe`, and be typed `café`."""
    bare = _folded(word, "")
    return bare if vocabulary.knows(bare) and not vocabulary.knows(word) else word


def _folded(text: str, kept: str) -> str:
    """A backslash would be a command to Frotz, and can hang it."""

    def fold(found: re.Match[str]) -> str:
        if (character := found[0]).lower() in kept:
            return character
        parts = unicodedata.normalize("NFKD", character.translate(LIGATURES))
        return "".join(c for c in parts if " " <= c <= "~" and c != "\\")

    return NOT_PLAIN.sub(fold, text)


class MetaCommands:
    """Recognises the commands that are about the session and not the story."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._stem = vocabulary.stem
        self._kinds = {
            self._stem(verb): kind for kind, verbs in META_COMMANDS.items() for verb in verbs
        }

    def kinds(self, command: str) -> list[str]:
        """For each sentence of a clean command, its key in `REFUSALS`, or "" if it is play."""
        sentences = SENTENCE_END.split(QUOTATION.sub(" quotation ", command.lower()))
        return [self._kind(words) for sentence in sentences if (words := sentence.split())]

    def _kind(self, words: list[str]) -> str:
        if all(word in FILLERS for word in words[1:]):
            return UNCUT.get(words[0]) or self._kinds.get(self._stem(words[0]), "")
        return ""
