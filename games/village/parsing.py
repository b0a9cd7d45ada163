"""Reading what a villager does. A line that is no command is said aloud."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from kibitz.core.errors import Failure
from kibitz.games.protocol import EDITION
from kibitz.games.village.world import COINS, World

LONGEST_LINE = 400
_SYNONYMS = {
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
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Impossible(Failure):
    """The text says why."""


@dataclass(frozen=True)
class Command:
    verb: str
    person: str = ""
    thing: str = ""
    """An item, a place or a quest."""
    count: int | None = None
    words: str = ""


def _spellings(world: World, key: str) -> list[str]:
    """The longest first, and in lower case."""
    found = {key.replace("_", " "), world.names.get(key, key)}
    if key in world.items:
        found |= {f"{world.names[key]}s", world.items[key].plural or key}
    if key in world.characters:
        found |= {world.characters[key].role, world.names[key].split()[-1]}
    found |= {"coin"} if key == COINS else set()
    bare = {re.sub(r"^(the|an?) ", "", each.lower()) for each in found}
    return sorted(bare, key=lambda each: (-len(each), each))


def mentioned(world: World, keys: Iterable[str], text: str) -> list[tuple[str, re.Match[str]]]:
    """In their order in the text."""
    found = []
    for key in keys:
        pattern = "|".join(map(re.escape, _spellings(world, key)))
        if match := re.search(rf"(?i)(?<!\w)({pattern})(?!\w)", text):
            found.append((key, match))
    return sorted(found, key=lambda pair: (pair[1].start(), -pair[1].end()))


def _without(match: re.Match[str]) -> str:
    return match.string[: match.start()] + match.string[match.end() :]


def count_in(text: str) -> tuple[int | None, str]:
    """And the text without it."""
    if found := re.search(rf"(?i)(?<![\w-])([0-9]{{1,7}}|{'|'.join(_NUMBERS)})\b", text):
        word = found[1].lower()
        return _NUMBERS.index(word) + 1 if word in _NUMBERS else int(word), _without(found)
    return None, text


def _parse_speech(world: World, verb: str, text: str) -> Command:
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
    return Command(verb, person, words=words)


def _parse_arguments(world: World, verb: str, text: str) -> tuple[Command, str]:
    """And the words that it has no use for."""
    kinds = {"THING": [COINS, *world.items], "PLACE": [*world.places], "QUEST": [*world.quests]}
    usage, thing, person, count = USAGE[verb], "", "", None
    things = [key for kind, keys in kinds.items() if kind in usage for key in keys]
    if found := mentioned(world, things, text):
        thing, text = found[0][0], _without(found[0][1])
    if "PERSON" in usage and (found := mentioned(world, world.characters, text)):
        person, text = found[0][0], _without(found[0][1])
    if "[N]" in usage or "MINUTES" in usage:
        count, text = count_in(text)
    return Command(verb, person, thing, count), _FILLER.sub("", text.lower()).strip()


def spelled_out(world: World, text: str) -> str:
    """With spaces in its ids, as they are looked for."""
    return re.sub(r"\w+", lambda w: w[0].replace("_", " ") if w[0] in world.names else w[0], text)


def parse_command(world: World, line: str, edition: int = EDITION) -> Command:
    line = spelled_out(world, line) if edition >= 3 and "_" in line else line
    first, _, rest = line.strip().partition(" ")
    verb = _SYNONYMS.get(first.lower(), first.lower())
    if verb in ("say", "whisper"):
        return _parse_speech(world, verb, rest)
    if verb in USAGE:
        command, left = _parse_arguments(world, verb, rest)
        # "I am a stranger" and "look out for wolves" begin like commands.
        is_talk = len(left.split()) > 1 or (left and (first == "I" or line.rstrip().endswith("?")))
        if not is_talk:
            needs = re.sub(r"\[.*?\]", "", USAGE[verb])
            lacks_thing = re.search("THING|PLACE|QUEST", needs) and not command.thing
            if left or lacks_thing or ("PERSON" in needs and not command.person):
                unknown = f"There is no {left!r} to {verb}. " * bool(left)
                raise Impossible(f"{unknown}The form is: {USAGE[verb]}")
            if command.count == 0:
                raise Impossible("The number must be 1 or more.")
            return command
    match = re.match(r"([^,:]{1,40})[,:]\s*(.+)", line.strip())
    named = mentioned(world, world.characters, match[1]) if match else []
    if match and named and named[0][1][0] == match[1].strip():
        return _parse_speech(world, "say", line.strip())
    return _parse_speech(world, "say", f'"{line.strip().strip(chr(34))}"')
