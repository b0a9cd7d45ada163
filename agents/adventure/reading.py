"""Reading a story's prose for things, exits and the parser's stock answers.

These are customs of the genre and of English. Nothing here is about any one game.
"""

import re
from collections.abc import Iterator

from kibitz.games.adventure.vocabulary import Vocabulary

COMPASS = (
    *("north", "south", "east", "west", "up", "down"),
    *("northeast", "northwest", "southeast", "southwest"),
)
_PAIRS = {"north": "south", "east": "west", "up": "down", "in": "out"}
_PAIRS |= {"northeast": "southwest", "northwest": "southeast"}
OPPOSITE = _PAIRS | {back: way for way, back in _PAIRS.items()}
_SHORT = dict(zip(("n", "s", "e", "w", "u", "d", "ne", "nw", "se", "sw"), COMPASS, strict=True))
_EXIT = re.compile(rf"\b({'|'.join(reversed(COMPASS))})(?:wards?|ern|stairs)?\b")
_CLAUSE = re.compile(r"[.,;:!?()\"\n]")
_WORD = re.compile(r"[a-z][a-z'-]*")
_ARTICLES = frozenset(("a", "an", "the", "some", "several", "two", "three"))
_LISTING = re.compile(r"\b(here|can (also )?see|reveal\w*|contains?|find|discover)\b")
_PHRASE_ENDS = frozenset(
    _WORD.findall(
        "is are was were has have and or but to in on at by for from with into onto over under "
        "above below behind beside through that which who here there you it its itself me all "
        "one lies sits stands leads can cannot will not as if so than way of them"
    )
)
_LONGEST_PHRASE = 4

NOT_UNDERSTOOD = re.compile(
    r"(don't|do not|didn't) (know the word|understand|recogni[sz]e)|not a verb|only understood"
    r"|isn't one I recogni|no verb in that|beg your pardon|noun missing|used the word",
    re.IGNORECASE,
)
NOT_HERE = re.compile(
    r"can't see any|don't see (any|that)|not something you need to refer"
    r"|(isn't|is not) (here|important)",
    re.IGNORECASE,
)
DARK = re.compile(r"pitch[ -](black|dark)|too dark to see|^darkness$", re.IGNORECASE | re.M)
TAKEN = re.compile(r"^(\(.*\)\s*)?(taken|you (take|pick up))\b", re.IGNORECASE)
YES_OR_NO = re.compile(r"\b(y(es)? ?(/|or) ?no?|do you (wish|want) to [^?]{0,80}\?|are you sure)\b")

_VERB_KINDS = {
    "move": ("go", "walk", "run", "enter", "exit", "leave", "in", "out", "climb"),
    "take": ("take", "get", "pick", "grab"),
    "look": ("look", "l", "examine", "x", "read", "search", "inventory", "i", "listen", "smell"),
    "drop": ("drop",),
    "wait": ("wait", "z"),
}
ACTIONS = (*_VERB_KINDS, "use")
_KINDS = {verb: kind for kind, verbs in _VERB_KINDS.items() for verb in verbs}


def normal(command: str) -> str:
    """One spelling for commands that mean the same, so that `N` and `go north` count as one."""
    words = [word for word in command.lower().split() if word not in ("the", "a", "an")]
    if len(words) == 2 and words[0] in ("go", "walk"):
        del words[0]
    text = " ".join(words)
    return _SHORT.get(text, text)


def kind_of(command: str) -> str:
    verb = normal(command).partition(" ")[0]
    return "move" if verb in COMPASS else _KINDS.get(verb, "use")


def exits_in(text: str) -> list[str]:
    return list(dict.fromkeys(_EXIT.findall(text.lower())))


def things_in(text: str, vocabulary: Vocabulary) -> dict[str, bool]:
    """The noun phrases that the parser should know, each with whether it seems to lie loose.

    Stories describe the fixtures first, and then list what is lying about.
    """
    found: dict[str, bool] = {}
    for at, line in enumerate(filter(str.strip, text.lower().split("\n"))):
        for sentence in line.split(". "):
            listed = at > 0 or bool(_LISTING.search(sentence))
            for clause in _CLAUSE.split(sentence):
                for article, thing in _phrases(_WORD.findall(clause), vocabulary):
                    found[thing] = found.get(thing) or (listed and article != "the")
    return {thing: found[thing] for thing in distinct(list(found))}


def _phrases(words: list[str], vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    for at, word in enumerate(words):
        if word in _ARTICLES and (thing := phrase(words[at + 1 :], vocabulary)):
            yield word, thing


def phrase(words: list[str], vocabulary: Vocabulary) -> str:
    """The thing that these words begin by naming, as "noun" or "adjective noun"."""
    best, before = "", ""
    for word in words[:_LONGEST_PHRASE]:
        is_predicate = best and word.endswith("s") and vocabulary.is_verb(word)
        if word in _PHRASE_ENDS or word in _ARTICLES or is_predicate:
            break
        usable = not vocabulary.is_direction(word) and "'" not in word and len(word) > 1
        if usable and vocabulary.is_noun(word):
            best, before = f"{before} {word}".strip(), word
        elif best and not vocabulary.is_adjective(word):
            break
        else:
            before = word if usable and vocabulary.is_adjective(word) else ""
    return best


def noun(thing: str) -> str:
    return thing.rpartition(" ")[2]


def distinct(things: list[str]) -> list[str]:
    """A bare noun is dropped where a fuller phrase has it."""
    described = {word for thing in things if " " in thing for word in thing.split()}
    return [thing for thing in dict.fromkeys(things) if thing not in described]
