"""Telling from a story's answer what a command did, and what the parser wants.

These are customs of the genre and of English. Nothing here is about any one game.
"""

import re
import zlib
from enum import StrEnum

from kibitz.agents.adventure.language import prose
from kibitz.agents.orders.commands import noun_of
from kibitz.games.adventure.vocabulary import Vocabulary


class Verdict(StrEnum):
    WORKED = "worked"
    NOTHING = "nothing"
    WALL = "wall"
    """There is no such exit."""
    BLOCKED = "blocked"
    """There is one, but something is in the way. Or the hands are full."""
    KILLED = "killed"
    ABSENT = "absent"
    """The parser sees no such thing here."""
    UNPARSED = "unparsed"


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


ATTACKS = ("attack", "kill", "fight", "hit", "stab", "shoot")
NOT_UNDERSTOOD = _any(
    r"(don't|do not|didn't) (know the word|understand|recogni[sz]e)|not a verb|only understood",
    r"isn't one I recogni|no verb in that|beg your pardon|noun missing|used the word",
    r"can't use multiple|don't know (how to|that|what)",
    r"express that another way|too many nouns|please re(word|phrase)",
)
NOT_HERE = _any(
    r"can't see any|don't see (any|that)|not something you need to refer|see no such",
    r"(isn't|is not|'s not) (here|important)|just scenery|need(n't| not) refer",
    r"cannot see .{1,30} here|can't see .{1,30} here|^\W*you see no\b|(don't|no) need to refer",
    r"needn't worry about|not make sense in th",
)
NOT_HELD = _any(r"(don't|do not) (even )?have|(aren't|not) (even )?(holding|carrying)|haven't got")
WALL = _any(
    r"(can't|cannot|can not) (go|walk|travel|move)\b|\bno (way|exit)\b|only (way|exits?)\b",
    r"\bis a wall\b|into (a|the) wall|(can|may) only go|that direction",
)
SHUT = _any(r"\b(closed|locked|shut|blocks?|blocked|blocking|bars|in the way|guards?)\b")
HANDS_FULL = _any(r"load is too heavy|too (many|much)\b|hands are full|(carry|hold) any ?more")
DARK = re.compile(r"pitch[ -](black|dark)|too dark to see|^darkness$", re.IGNORECASE | re.M)
TAKEN = _any(
    r"^(\(.*\)\s*)?(taken|removed|okay|ok|done|got it|you (take|pick|get|grab|now have))\b"
)
TAKEN_ASIDE = _any(r"\((first )?tak(en|ing)\b|(gives|hands) (it to )?you\b")
NOT_ALIVE = _any(r"something animate|can't (talk|speak) to")
DULL = _any(r"nothing (special|unusual|of interest|remarkable|interesting)|\b(just|only) an? \b")
BLOWS = _any(
    r"\b(blow|parr(y|ies)|miss(es)?|dodges?|swings?|wound\w*|stagger\w*|slash\w*|stroke|thrust",
    r"lunges?|ducks?|blood\w*|unconscious|knock\w*|stun\w*|disarm\w*|attacks|strikes?|crash\w*",
    r"gash|dazed|feint|jumps \w+ aside|knees|hits?)\b",
)
NEEDS = {
    "eat": _any(r"\byou('re| are| feel)[\w ]* (hungry|starving)\b|lack of food"),
    "drink": _any(r"\byou('re| are| feel)[\w ]* thirsty\b|\bparched\b"),
}
SLAIN = _any(r"\b(dies|dead|slain|corpse|carcass|last breath|breathes (his|her|its) last)\b")

_REFUSAL = _any(
    r"n't\b|\b(not|no|nothing|never|cannot|already|hardly|unable|impossible|useless|futile)\b",
    r"\b(fixed in place|securely|locked|seems|must|would|can only|how|why|what|if)\b|\?",
)
_DONE = _any(
    r"\b(opened|opens|opening|unlocked|unlocks|taken|dropped|done|is now|are now|reveal\w*",
    r"you (open|unlock|switch|turn|put|light|tie|find|discover|wear|insert|fill|pull|push|give)",
    r"click\w*|slides?|swings|appears|falls|uncover\w*)\b",
)
_WHICH = re.compile(r"\b(?:which|who)\b[^?]*?\bmean\b[,:]?([^?]*)\?", re.IGNORECASE)
_WANTS_MORE = _any(r"^\W*(what|whom?) (do|would) you (want|like) to \w+[^?]*\?")
_UNKNOWN_WORD = re.compile(r"know the word ['\"]([\w-]+)", re.IGNORECASE)
_ITEM = re.compile(r"^([^:\n]{2,50}): *(.+)$", re.MULTILINE)
_QUOTED = re.compile(r"[\"']([A-Za-z][A-Za-z ]{1,24})[.,!]?[\"'](?![a-z])")
_SHOUTED = re.compile(r"(?<=[a-z,] )([A-Z]{3,}(?: [A-Z]{2,}){0,2})\b")
_DEMAND = _any(
    r"\b(?:have to|need to|should|must|better|ought to) ([a-z' -]{3,50}?) (?:first|before)\b",
    r"\b(?:until|unless) you ([a-z' -]{3,50}?)(?: first)?[.!]",
)
_UNLEARNED = _any(r"(?:n't|not) (?:have|know) the (\w+) spell")
_HINDRANCE = _any(
    r"\bwhile (?:you(?:'re| are) )?(?:still )?(?:holding|carrying) ([a-z ]{3,30})",
    r"\bwhile (?:you(?:'re| are) )?(?:still )?(?:sitting|seated|lying|in bed)",
    r"\bfrom (?:your seat|(?:the|your) (?:bed|chair|couch|sofa|bench|stool))\b",
)
_ASIDE = re.compile(r"\([^)]*\)")
_HEAD = 160


def head(text: str) -> str:
    """The answer proper. What follows it is often the story's own business."""
    return _ASIDE.sub("", text.partition("\n\n")[0]).strip()[:_HEAD]


def complaint(text: str) -> Verdict | None:
    start = head(text).partition("\n")[0]
    if NOT_UNDERSTOOD.search(text[:_HEAD]):
        return Verdict.UNPARSED
    return Verdict.ABSENT if NOT_HERE.search(start) else None


def refuses(text: str) -> bool:
    return bool(_REFUSAL.search(re.split(r"(?<=[.!])\s", head(text), maxsplit=1)[0]))


def sounds_done(text: str) -> bool:
    return not refuses(text) and bool(_DONE.search(head(text)))


def shape(command: str, text: str) -> int:
    """The same for two answers that differ only in the words that they give back."""
    said = set(command.split())
    words = (word for word in prose.words_of(head(text)) if word not in said)
    return zlib.crc32(" ".join(words).encode())


def unknown_word(text: str) -> str:
    found = _UNKNOWN_WORD.search(text[:_HEAD])
    return found[1].lower() if found else ""


def choices(text: str, vocabulary: Vocabulary) -> list[str]:
    """The answers to "Which do you mean, the red ball or the blue ball?"."""
    found = _WHICH.search(text[:400])
    named = re.split(r",|\bor\b", found[1]) if found else []
    return list(
        dict.fromkeys(filter(None, (prose.name_of(n.split(" of ")[0], vocabulary) for n in named)))
    )


def wants_more(text: str) -> bool:
    """As in "What do you want to unlock it with?"."""
    return bool(_WANTS_MORE.search(text[:_HEAD].lstrip("([")) or _WANTS_MORE.search(head(text)))


def demanded(text: str, vocabulary: Vocabulary) -> list[str]:
    """What a refusal says to do first, as in "You'll have to get out of the boat first"."""
    said, found = head(text).lower(), []
    if demand := _DEMAND.search(said):
        found = [prose.normal(demand[1] or demand[2])]
        if found[0].startswith(("get out", "get off", "get up", "get down", "stand", "leave")):
            found += ["stand", "exit"]
        elif found[0].startswith(("open ", "unlock ")):  # It may not take the whole name.
            found = list(dict.fromkeys([*found, f"{found[0].split()[0]} {noun_of(found[0])}"]))
    elif spell := _UNLEARNED.search(said):
        found = [f"{verb} {spell[1]}" for verb in ("learn", "memorize") if vocabulary.knows(verb)][
            :1
        ]
    elif hindrance := _HINDRANCE.search(said):
        held = prose.name_of(hindrance[1] or "", vocabulary)
        found = [f"drop {held}"] if held else [] if hindrance[1] else ["stand"]
    return [
        command
        for command in found
        if vocabulary.is_verb(command.split()[0]) and not vocabulary.unknown_words(command)
        if {"it", "them", "that", "him", "her"}.isdisjoint(command.split())
    ]


def itemised(text: str, vocabulary: Vocabulary) -> dict[str, str]:
    """The answer for each thing, after a command with `all`."""
    named = ((prose.name_of(name, vocabulary), said) for name, said in _ITEM.findall(text))
    return {name: said for name, said in named if name}


def inventory(text: str, vocabulary: Vocabulary) -> list[str]:
    listing = _ASIDE.sub("", text.partition("\n\n")[0])
    first, *lines = listing.split("\n")
    if not lines:
        lines = re.split(r",|\band\b", re.split(r"carrying|holding|have|:", first)[-1])
    kept = (line for line in lines if not line.rstrip().endswith(":"))
    return list(dict.fromkeys(filter(None, (prose.name_of(line, vocabulary) for line in kept))))


def suggested(text: str, vocabulary: Vocabulary) -> list[str]:
    """Commands that the story itself puts in quotation marks or capitals."""
    said = [prose.normal(each) for each in (*_QUOTED.findall(text), *_SHOUTED.findall(text))]
    quoted = dict.fromkeys([*said, *(each.split()[0] for each in said if each.count(" ") == 1)])
    return [
        command
        for command in quoted
        if (words := command.split())
        and (vocabulary.is_verb(words[0]) or command in prose.OPPOSITE)
        and not vocabulary.is_meta(words[0])
        and words[0] not in prose.ABOUT_THE_GAME
        and not vocabulary.unknown_words(command)
    ]
