"""Finding the notes in a memory, and reading those that are commands already."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kibitz.agents.orders.commands import WAYS, is_whole, name_in, parse, way_in, words_in
from kibitz.agents.orders.surroundings import Words
from kibitz.saves.memory.text import PARTS, Memory

_MARKER = re.compile(r"^\s*(?:>\s*)*(?:[-*+•–]|\d{1,3}[.)])\s+(?:\[ \]\s+)?|^\s*>\s*")
_NO_NOTE = re.compile(r"\s*(#{1,6}\s.*|<!--.*-->\s*|\W*|[-*+]\s+\[[xX]\].*|\W*~~.*~~\W*)")
_UNFINISHED = re.compile(r"\b(?:the|an?|of|and|to|with|is|by|that|or|for|from)\s*$")
_PLACE = re.compile(r"(?:at|in|when) ([^:,]{2,40})([:,]) *(.+)")
_BANNED_AT = re.compile(r"(.+?) (?:at|from|in) (the .+)")
BETWEEN = re.compile(r"\s*(?:(?:[,;.!→–—]|-?>|\s-\s|\bthen\b|\band\b)\s*)+")
_ALSO = re.compile(r"\b(take|get|drop|wear|open|eat|touch) ((?:\w+ ){1,3})(and|or) (?=(.+))")
NEGATION = re.compile(r"\b(?:never|don'?t|do not|must not|mustn't|shouldn't|should not|avoid)\b")
EXCEPTION = re.compile(r" (?:without|unless|until)\b(?: you(?: have| hold| are \w+ing|'ve got))?")
_NEEDS_READING = re.compile(
    r"\b(?:it|them|him|her|there|you|is|are|not|no|if|but|or|before|when|while|except|times)\b"
)


class Tip(NamedTuple):
    """What a note says, before it is put in the game's words."""

    where: str
    do: list[str]
    never: list[str]
    unless: str


def notes_in(part: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its last line. A line that is plainly unfinished goes on."""
    note, last = "", ""
    for at, line in enumerate([*part.split("\n"), ""]):
        is_blank = bool(_NO_NOTE.fullmatch(line))
        is_open = bool(_UNFINISHED.search(last)) or _hangs(last, line)
        if note and (is_blank or _MARKER.match(line) or not is_open):
            yield at - 1, note
            note = ""
        if not is_blank:
            note = " ".join([*note.split(), *re.sub(r"[*`]", "", _MARKER.sub("", line)).split()])
        last = line


def _hangs(last: str, line: str) -> bool:
    indent, before = (len(each) - len(each.lstrip()) for each in (line, last))
    return indent > before and bool(_MARKER.match(last))


def persons_notes(memory: Memory, agents_lines: Collection[str]) -> list[str]:
    parts = (
        "\n".join(line * (part == "pinned" or line not in agents_lines) for line in lines)
        for part in PARTS
        for lines in [getattr(memory, part).split("\n")]
    )
    return list(dict.fromkeys(note for part in parts for _, note in notes_in(part)))


def plain_tip(note: str, words: Words) -> Tip | None:
    """For `at shed: unlock door with key, in` and `never down without lamp`.

    A note is read here only if no word of it is lost.
    """
    text, where = note.lower(), ""
    if place := _PLACE.fullmatch(text):
        where, text = name_in(place[1]), place[3]
        if place[2] != ":" and _NEEDS_READING.search(place[1]):
            return None
    do: list[str] = []
    never: list[str] = []
    for clause in _clauses(text, words):
        if not (negation := NEGATION.match(clause)):
            do.append(clause.removeprefix("always "))
            if never and not place:
                return None  # "Never take the gem and open the box" may forbid both.
            continue
        ban, *exception = EXCEPTION.split(clause[negation.end() :].strip(), maxsplit=1)
        if (spot := _BANNED_AT.fullmatch(ban)) and not is_whole(ban) and not where:
            ban, where = spot[1], name_in(spot[2])
        if not _is_command(ban, words) or _NEEDS_READING.search(unless := "".join(exception)):
            return None
        never.append(f"{ban} without {unless.strip()}" if unless else ban)
    others = [clause for clause in do if not _is_command(clause, words)]
    # A program has no dictionary, so among several commands a lone word may be one of its own.
    is_list = not words.has_dictionary and len(do) - len(others) > 1
    if any(" " in clause or not is_list for clause in others):
        return None
    return Tip(where, do, never, "") if do or never else None


def _clauses(text: str, words: Words) -> Iterator[str]:
    def repeating(found: re.Match[str]) -> str:
        """As in "take the lamp and the rope"."""
        following = name_in(BETWEEN.split(found[4])[0]).partition(" ")[0]
        if words.is_verb(following) or way_in(following) or NEGATION.match(found[4]):
            return found[0]
        return f"{found[1]} {found[2]}, {'never ' * (found[3] == 'or')}{found[1]} "

    if not NEGATION.search(text) or " and " not in text:
        text = _ALSO.sub(repeating, text)
    for clause in filter(None, BETWEEN.split(text)):
        said = clause.split()
        is_route = all(map(way_in, said)) and len(words_in(clause)) == len(said)
        yield from said if is_route else [clause.strip()]


def _is_command(clause: str, words: Words) -> bool:
    said, command = name_in(clause).split(), parse(clause)
    if not said or _NEEDS_READING.search(clause) or EXCEPTION.search(clause):
        return False
    verbs = (command.verb.partition(" ")[0], said[0])
    is_known = command.verb in WAYS or said[0].isdigit() or any(map(words.is_verb, verbs))
    return is_known and is_whole(clause) and all(len(each.split()) <= 3 for each in command.things)
