"""Reading a story's prose for things and exits.

These are customs of the genre and of English. Nothing here is about any one game.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from kibitz.agents.orders.commands import noun_of
from kibitz.games.adventure.vocabulary import Vocabulary

COMPASS = (
    *("north", "south", "east", "west", "up", "down"),
    *("northeast", "northwest", "southeast", "southwest"),
)
_PAIRS = {"north": "south", "east": "west", "up": "down", "in": "out"}
_PAIRS |= {"northeast": "southwest", "northwest": "southeast"}
OPPOSITE = _PAIRS | {back: way for way, back in _PAIRS.items()}
_SHORT = dict(zip(("n", "s", "e", "w", "u", "d", "ne", "nw", "se", "sw"), COMPASS, strict=True))
_EXIT = re.compile(rf"\b({'|'.join(reversed(COMPASS))})(?:wards?|ern|erly|stairs)?\b")
_HYPHENATED = re.compile(r"\b(north|south)-(east|west)")
_IMPLIED = {
    "up": r"stair\w*|steps|ladder|ascend\w*|climbs?|branch\w*|chimney",
    "down": r"stair\w*|steps|ladder|descend\w*|below|hole|pit|trap ?door|hatch|shaft",
    "in": r"entrance|inside|inward|doorway",
    "out": r"exit|outside|way out",
}
_IMPLIES = {way: re.compile(rf"\b({words})\b") for way, words in _IMPLIED.items()}
_CLAUSE = re.compile(r"[.,;:!?()\"\n]")
_WORD = re.compile(r"[a-z][a-z'-]*")
_ARTICLES = frozenset(("a", "an", "the", "some", "several", "two", "three"))
_LISTING = re.compile(r"\b(here|can (also )?see|reveal\w*|contains?|find|discover)\b")
_PERSON = re.compile(
    r"\b([A-Z][a-z]+) (?:says|asks|replies|smiles|nods|shrugs|is (?:here|standing|sitting)"
    r"|(?:stands|sits) here)\b|\b(?:can (?:also )?see|says|asks) (?:\w+\.? )?([A-Z][a-z]+)\b"
    r"|\b(\w+) (?:says|asks|replies),? \"|\bsuppose (?:\w+ ){0,3}(\w+) would care"
)
_PHRASE_ENDS = frozenset(
    _WORD.findall(
        "is are was were has have and or but to in on at by for from with into onto over under "
        "above below behind beside through that which who here there you it its itself me all "
        "one four five six seven eight nine ten this that these those other others "
        "lies sits stands leads can cannot will not as if so than way of them"
    )
)
_NO_THINGS = frozenset(
    _WORD.findall(
        "your yourself myself self this these those their they some something everything "
        "other another each every both again except small large two three "
        "eleven twelve twenty thirty forty fifty hundred thousand first second third like more "
        "most much many very just only also even still well about around away back down long "
        "high huge tiny little great open closed empty full dark left right next then what when"
    )
)
_LONGEST_PHRASE = 4

ABOUT_THE_GAME = frozenset(
    _WORD.findall(
        "help about hint hints clue clues info credits menu license walkthru walkthrough solution "
        "instructions cheat again oops"
    )
)

_VERB_KINDS = {
    "move": ("go", "walk", "run", "enter", "exit", "leave", "in", "out", "climb"),
    "take": ("take", "get", "pick", "grab"),
    "look": ("look", "l", "examine", "x", "read", "search", "inventory", "i", "listen", "smell"),
    "drop": ("drop",),
    "wait": ("wait", "z"),
}
ACTIONS = (*_VERB_KINDS, "use")
_KINDS = {verb: kind for kind, verbs in _VERB_KINDS.items() for verb in verbs}


@lru_cache(maxsize=4096)
def normal(command: str) -> str:
    """One spelling for commands that mean the same, so that `N` and `go north` count as one."""
    words = [word for word in command.lower().split() if word not in ("the", "a", "an")]
    if len(words) == 2 and words[0] in ("go", "walk"):
        del words[0]
    text = " ".join(words)
    return _SHORT.get(text, text)


def spelled(command: str, vocabulary: Vocabulary) -> str:
    """Some stories know `ne` and not `northeast`."""
    if command in COMPASS and not vocabulary.knows(command):
        return next(short for short, way in _SHORT.items() if way == command)
    return command


def kind_of(command: str) -> str:
    verb = normal(command).partition(" ")[0]
    return "move" if verb in COMPASS else _KINDS.get(verb, "use")


def exits_in(text: str) -> list[str]:
    return list(dict.fromkeys(_EXIT.findall(_HYPHENATED.sub(r"\1\2", text.lower()))))


def exits_implied(text: str) -> list[str]:
    """Stairs lead up or down, whether the text says so or not."""
    return [way for way, words in _IMPLIES.items() if words.search(text.lower())]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def people_in(text: str, vocabulary: Vocabulary) -> list[str]:
    """Those who are named by a capital letter, and do what people do."""
    names = (word.lower() for found in _PERSON.findall(text) for word in found if word)
    barred = _PHRASE_ENDS | _NO_THINGS | {"he", "she", "someone", "nothing", "we"}
    return [name for name in names if vocabulary.is_noun(name) and name not in barred]


def name_of(label: str, vocabulary: Vocabulary) -> str:
    """What to type for a thing that the story lists by this label."""
    words = [word for word in words_of(label) if word not in ("your", "my")]
    starts = (_whole(words[at:], vocabulary) for at in range(len(words)))
    return next(filter(None, starts), "")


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
                    found[thing] = found.get(thing) or (listed and article not in ("the", ""))
    return {thing: found[thing] for thing in distinct(list(found))}


def _phrases(words: list[str], vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    named: list[str] = []
    for at, word in enumerate(words):
        if word in _ARTICLES and (thing := _whole(words[at + 1 :], vocabulary)):
            named += words[at + 1 : words.index(noun_of(thing), at + 1) + 1]
            is_simile = words[at - 1 : at] in (["like"], ["as"]) and word != "the"
            yield from [(word, thing)] * (not is_simile and thing not in _NO_THINGS)
        elif word not in named and _stands_alone(word, words[at + 1 : at + 2], vocabulary):
            yield "", word


def _stands_alone(word: str, after: list[str], vocabulary: Vocabulary) -> bool:
    """A noun with no article, as plurals and substances have."""
    if len(word) < 4 or word in _PHRASE_ENDS or word in _NO_THINGS or "'" in word:
        return False
    if vocabulary.is_verb(word) or vocabulary.is_direction(word) or vocabulary.is_preposition(word):
        return False
    if word.endswith(("ed", "ly", "ous", "ful", "less", "ish")) and len(word) > 5:
        return False
    # Inform marks adjectives as nouns. A word that another follows is likelier to describe that.
    follows = after[0] if after and after[0] not in _PHRASE_ENDS | _ARTICLES else ""
    describes = vocabulary.is_noun(follows) or (follows and not word.endswith("s"))
    return vocabulary.is_noun(word) and not describes


def phrase(words: list[str], vocabulary: Vocabulary) -> str:
    """The thing that these words begin by naming, as "noun" or "adjective noun"."""
    best, before = "", ""
    for word in words[:_LONGEST_PHRASE]:
        is_predicate = best and word.endswith("s") and vocabulary.is_verb(word)
        if word in _PHRASE_ENDS or word in _ARTICLES or is_predicate:
            break
        usable = not vocabulary.is_direction(word) and "'" not in word and len(word) > 1
        usable = usable and word not in ("your", "his", "her", "their", "my")
        if usable and vocabulary.is_noun(word):
            best, before = f"{before} {word}".strip(), word
        elif best and not vocabulary.is_adjective(word):
            break
        else:
            before = word if usable and vocabulary.is_adjective(word) else ""
    return best


def _whole(words: list[str], vocabulary: Vocabulary) -> str:
    """A coil of rope is a rope."""
    first = phrase(words, vocabulary)
    rest = words[words.index(noun_of(first)) + 1 :] if first else []
    return (rest[:1] == ["of"] and phrase(rest[1:], vocabulary)) or first


@lru_cache(maxsize=8192)
def same_thing(one: str, other: str) -> bool:
    """A `brass key` is the `key`, but not the `iron key`."""
    if " " in one and " " in other:
        return one == other or noun_of(one) == other.split()[0] or noun_of(other) == one.split()[0]
    return one in other.split() or other in one.split()


def distinct(things: list[str]) -> list[str]:
    """A bare noun is dropped where a fuller phrase has it."""
    described = {word for thing in things if " " in thing for word in thing.split()}
    return [thing for thing in dict.fromkeys(things) if thing not in described]


def spoken(name: str) -> str:
    """A room's name as it is typed after "go to"."""
    plain = "".join(c if c.isalnum() or c in "'-" else " " for c in name)
    return " ".join(word for word in plain.lower().split() if word not in ("the", "a", "an"))


def walked_to(command: str) -> str:
    """The place in "go to the kitchen". Empty for any other command."""
    verb, _, place = spoken(command).partition(" to ")
    return place if verb in ("go", "walk", "return", "go back", "run", "head") else ""
