"""Finding the notes in a memory, and reading those that are commands already."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kibitz.agents.orders.commands import WAYS, name_in, parse, words_in
from kibitz.agents.orders.surroundings import Words
from kibitz.saves.memory.text import PARTS, Memory

_MARKER = re.compile(r"^\s*(?:>\s*)*(?:[-*+•–]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?|^\s*>\s*")
_NO_NOTE = re.compile(r"\s*(#{1,6}\s.*|<!--.*-->\s*|\W*)")
_WRAPPED_AT = 60
_PLACE = re.compile(r"(?:at|in|when) ([^:,]{2,40})([:,]) *(.+)")
BETWEEN = re.compile(r"\s*(?:(?:[,;.!]|\bthen\b|\band\b)\s*)+")
NEGATION = re.compile(r"\b(?:never|don'?t|do not|must not|mustn't|shouldn't|should not|avoid)\b")
EXCEPTION = re.compile(r" (?:without|unless|until)\b(?: you(?: have| hold| are \w+ing|'ve got))?")
_NEEDS_READING = re.compile(r"\b(?:it|them|him|her|there|you|is|are|not|no|if|but|or|before)\b")


class Tip(NamedTuple):
    """What a note says, before it is put in the game's words."""

    where: str
    do: list[str]
    never: list[str]
    unless: str


def notes_in(part: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its last line. A note that an editor has wrapped is one note."""
    note, last = "", ""
    lines = [*part.split("\n"), ""]
    for at, line in enumerate(lines):
        is_blank = bool(_NO_NOTE.fullmatch(line))
        is_open = len(last) >= _WRAPPED_AT and last[-1] not in ".!?" and line[:1].islower()
        goes_on = not is_blank and not _MARKER.match(line) and (is_open or _hangs(last, line))
        if note and not goes_on:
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


def plain_tip(note: str, words: Words, *, strictly: bool) -> Tip | None:
    """For `at shed: unlock door with key, in` and `never down without lamp`.

    If a model is at hand, it is done `strictly`: a note that would lose a word is left to that.
    """
    text, tip = note.lower(), Tip("", [], [], "")
    if place := _PLACE.fullmatch(text):
        tip, text = tip._replace(where=name_in(place[1])), place[3]
        strictly = strictly and place[2] != ":"
        if place[2] != ":" and _NEEDS_READING.search(place[1]):
            return None
    for clause in filter(None, BETWEEN.split(text)):
        clause, listed = clause.removeprefix("always "), tip.do
        if negation := NEGATION.match(clause):
            clause, *exception = EXCEPTION.split(clause[negation.end() :], maxsplit=1)
            tip, listed = tip._replace(unless=name_in("".join(exception))), tip.never
        elif tip.never and not place:
            return None  # "Never take the gem and open the box" may forbid both.
        if not _is_command(clause, words, strictly) or _NEEDS_READING.search(tip.unless):
            return None
        listed.append(clause.strip())
    return tip if tip.do or tip.never else None


def _is_command(clause: str, words: Words, strictly: bool) -> bool:
    said, command = name_in(clause).split(), parse(clause)
    if not said or _NEEDS_READING.search(clause) or EXCEPTION.search(clause):
        return False
    is_known = command.verb in WAYS or said[0].isdigit()
    if not (is_known or words.is_verb(command.verb.partition(" ")[0]) or words.is_verb(said[0])):
        return False
    kept = words_in(str(command))
    is_whole = len([word for word in words_in(clause) if name_in(word)]) <= len(kept) + 1
    is_short = all(len(thing.split()) <= 2 for thing in command.things)
    return not strictly or (is_whole and is_short)
