"""Reading what a villager does. A line that is no command is said aloud."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from kibitz.core.errors import Failure
from kibitz.games.village.world import COINS, World

LONGEST_LINE = 400
_SAME = {
    **dict.fromkeys(("walk", "visit"), "go"),
    **dict.fromkeys(("get", "pick"), "take"),
    **dict.fromkeys(("brew", "cook", "forge", "catch", "gather", "mine", "bake", "craft"), "make"),
    **dict.fromkeys(("drink", "use"), "eat"),
    **dict.fromkeys(("ask", "tell", "talk"), "say"),
    **{"l": "look", "i": "inventory", "z": "wait", "rest": "wait", "pay": "give", "hand": "give"},
}
USAGE = {
    "go": "go PLACE",
    "find": "find PERSON",
    "say": "say to PERSON: WORDS",
    "whisper": "whisper to PERSON: WORDS",
    "give": "give [N] THING to PERSON",
    "buy": "buy [N] THING [from PERSON]",
    "sell": "sell [N] THING [to PERSON]",
    **{verb: f"{verb} [N] THING" for verb in ("take", "drop", "make", "eat")},
    "offer": "offer QUEST to PERSON",
    "accept": "accept [QUEST]",
    **{verb: f"{verb} [MINUTES]" for verb in ("wait", "work")},
    "become": "become PERSON",
    **{verb: verb for verb in ("sleep", "look", "inventory", "quests", "help")},
}
_FILLER = re.compile(r"\b(to|from|the|an?|some|up|for|with|minutes?|around|quest)\b|[,.!]")
_COUNTS = {
    word: n
    for n, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
}


class Impossible(Failure):
    """The text says why."""


@dataclass(frozen=True)
class Deed:
    verb: str
    person: str = ""
    thing: str = ""
    """An item, a place or a quest."""
    count: int | None = None
    words: str = ""


def spellings(world: World, key: str) -> list[str]:
    """The longest first, and in small letters."""
    found = {key.replace("_", " "), world.names.get(key, key)}
    if key in world.items:
        found |= {f"{world.names[key]}s", world.items[key].plural or key}
    if key in world.characters:
        found |= {world.characters[key].role, world.names[key].split()[-1]}
    found |= {"coin"} if key == COINS else set()
    return sorted(
        {re.sub(r"^(the|an?) ", "", each.lower()) for each in found}, key=lambda s: (-len(s), s)
    )


def mentioned(world: World, keys: Iterable[str], text: str) -> list[tuple[str, re.Match[str]]]:
    """In their order in the text."""
    patterns = {key: "|".join(map(re.escape, spellings(world, key))) for key in keys}
    found = (
        (key, re.search(rf"(?i)(?<!\w)({each})(?!\w)", text)) for key, each in patterns.items()
    )
    return sorted(
        ((key, match) for key, match in found if match), key=lambda p: (p[1].start(), -p[1].end())
    )


def count_in(text: str) -> tuple[int | None, str]:
    """And the text without it."""
    if found := re.search(rf"(?i)(?<![\w-])([0-9]{{1,7}}|{'|'.join(_COUNTS)})\b", text):
        return _COUNTS.get(found[1].lower()) or int(found[1]), text[: found.start()] + text[
            found.end() :
        ]
    return None, text


def _speech(world: World, verb: str, text: str) -> Deed:
    rest, person = re.sub(r"(?i)^(to|with)\s+(the\s+)?", "", text), ""
    for key, match in mentioned(world, world.characters, rest)[:1]:
        if match.start() == 0 and rest[match.end() : match.end() + 1] != "'":
            person, text = key, rest[match.end() :].lstrip(" ,:") or "Hello."
    words = text.strip()
    words = words[1:-1] if words[:1] == words[-1:] == '"' else words
    if not any(map(str.isalnum, words)):
        raise Impossible("There is nothing to say. Type `help` for what can be done.")
    if len(words) > LONGEST_LINE:
        raise Impossible(
            f"That is too much to say at once: the limit is {LONGEST_LINE} characters."
        )
    return Deed(verb, person, words=words)


def _command(world: World, verb: str, text: str) -> tuple[Deed, str]:
    """And the words that it has no use for."""
    kinds = {"THING": [COINS, *world.items], "PLACE": [*world.places], "QUEST": [*world.quests]}
    things = [key for kind, keys in kinds.items() if kind in USAGE[verb] for key in keys]
    found = {}
    for slot, keys in (
        ("thing", things),
        ("person", world.characters if "PERSON" in USAGE[verb] else ()),
    ):
        for key, match in mentioned(world, keys, text)[:1]:
            found[slot], text = key, text[: match.start()] + text[match.end() :]
    count, text = (
        count_in(text) if "[N]" in USAGE[verb] or "MINUTES" in USAGE[verb] else (None, text)
    )
    return Deed(verb, found.get("person", ""), found.get("thing", ""), count), _FILLER.sub(
        "", text.lower()
    ).strip()


def parse_deed(world: World, line: str) -> Deed:
    first, _, rest = line.strip().partition(" ")
    verb = _SAME.get(first.lower(), first.lower())
    if verb in ("say", "whisper"):
        return _speech(world, verb, rest)
    if verb in USAGE:
        deed, left = _command(world, verb, rest)
        # "I am a stranger" and "look out for wolves" begin like commands.
        is_talk = len(left.split()) > 1 or (left and (first == "I" or line.rstrip().endswith("?")))
        if not is_talk:
            needs = USAGE[verb].split("[from")[0].split("[to")[0].split("[QUEST")[0]
            lacks = ("PERSON" in needs and not deed.person) or (
                re.search("THING|PLACE|QUEST", needs) and not deed.thing
            )
            if left or lacks:
                unknown = f"There is no {left!r} to {verb}. " * bool(left)
                raise Impossible(f"{unknown}The form is: {USAGE[verb]}")
            if deed.count == 0:
                raise Impossible("The number must be 1 or more.")
            return deed
    match = re.match(r"([^,:]{1,40})[,:]\s*(.+)", line.strip())
    named = mentioned(world, world.characters, match[1]) if match else []
    if match and named and named[0][1][0] == match[1].strip():
        return _speech(world, "say", line.strip())
    return _speech(world, "say", f'"{line.strip().strip(chr(34))}"')
