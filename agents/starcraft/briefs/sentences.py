"""Cutting a brief into parts that stand alone. What one part says of the next is carried over."""

import re
from collections.abc import Iterator

from kibitz.agents.starcraft.briefs import terms, words
from kibitz.agents.starcraft.briefs.plain import UNTIL, is_negated, plain_terms, split_trigger
from kibitz.games.starcraft.names import UNITS, plural

_SENTENCE_END = re.compile(r"[:;!?\n]|\.(?!\d)| [-–—] |[–—]")
_JOINT = re.compile(r"((?:\s*(?:,|&|\b(?:and|then|but|or|nor|plus|so)\b)\s*)+)")
_CLAUSE_END = re.compile(r"[,:;!?\n]|\.(?!\d)|\b(?:and|then|but|so)\b")
_MEASURE = r"\b(?:min(?:ute)?s?|supply|army|food|pop|clock|times|seconds?)\b"
_BEFORE_A_MEASURE = r"\b(?:at|by|after|around|until|till|before|below|under) $"
_LEADS_IN = re.compile(
    r"(?:when|whenever|once|if|unless|after|at|as soon as|by|until|before|against|for the first)\b"
    r"(?! most| l)"
)
_BARE_NAME = re.compile(rf"(?:an? |some |\d+ )?{words.NAME}")
_BARE_DEED = re.compile(r"(?:attack|retreat)")
LEANING = "…"
"""It ends a part that has no meaning without another."""


def parts_of(brief: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(_with_names(words.in_digits(brief))):
        cut = ["", *_JOINT.split(sentence)]
        pieces = [
            (joint, " ".join(text.split())) for joint, text in zip(cut[::2], cut[1::2], strict=True)
        ]
        yield from _joined(_with_conditions([each for each in pieces if re.search(r"\w", each[1])]))


def _with_names(brief: str) -> str:
    """In "4 of them", "4 is plenty" and "go when you have 4", the thing that was named last."""

    def named(found: re.Match[str]) -> str:
        *_, before = _CLAUSE_END.split(brief[: found.start()])
        clause = before + _CLAUSE_END.split(brief[found.start() :])[0]
        names = words.names_in(brief[: found.start()])
        if words.speaks_of_fighting(clause):
            names = [each for each in names if each in UNITS and each != "probe"]
        is_measure = re.search(_MEASURE, clause) or re.search(_BEFORE_A_MEASURE, before)
        is_bare = not (words.names_in(clause) or words.has_ordinal(clause) or is_measure)
        return f"{found[1]} {plural(names[-1])}" if names and (found[2] or is_bare) else found[0]

    count = r"(?<![\d.])\b(\d{1,2})\b(?!\.\d)"
    count += r"( of (?:them|those|these)\b| (?=(?:is|are|tops|max)\b(?! \d)))?"
    return re.sub(count, lambda found: named(found) + " " * (found[2] == " "), brief).replace(
        "  ", " "
    )


def _with_conditions(pieces: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """A piece that only says when is for those that follow it, or else for the one before."""
    found: list[tuple[str, str]] = []
    condition, is_used = "", True
    for joint, text in pieces:
        if _LEADS_IN.match(text) and (plain_terms(text) is None or not split_trigger(text).when):
            timed = split_trigger(f"attack {text}")
            if timed.rest.strip() == "attack" or not timed.when:
                condition, is_used = text if is_used else f"{condition} and {text}", False
                continue
        if not is_used and found and "and" in joint:  # As in "expand, at 4:30, and make adepts".
            found[-1], condition, is_used = (found[-1][0], f"{found[-1][1]} {condition}"), "", True
        has_own = split_trigger(text).when and is_used
        condition = "" if has_own else condition
        found.append((joint, f"{text} {condition}".strip()))
        is_used = True
    if not is_used:
        joint, text = found.pop() if found else ("", "")
        found.append((joint, f"{text} {condition}".strip()))
    return found


def _joined(pieces: list[tuple[str, str]]) -> list[str]:
    parts: list[str] = []
    names: list[str] = []
    """Bare ones at the start, which what follows may speak of."""
    for joint, text in pieces:
        last = parts[-1] if parts else ""
        text = _next_deed(text, last) if "then" in joint else text
        timed = split_trigger(text)
        is_name = bool(_BARE_NAME.fullmatch(timed.rest.strip()))
        before = plain_terms(last) if last else None
        is_listed = is_name and (not text[0].isdecimal() or words.OF_THE_ENEMY.search(last))
        if is_name and not parts:
            names.append(text)
        elif names and re.fullmatch(rf"{words.NAME} only", text):
            parts, names = [f"{each} only" for each in names] + [text], []
        elif names and plain_terms(text) is None and _shares(names, text):
            parts, names = [" and ".join([*names, text])], []
        elif not last or "but" in joint:
            parts, names = [*parts, *names, text], []
        elif before is None and (is_listed or _BARE_DEED.fullmatch(text) or _refers(text, last)):
            parts[-1] = f"{last}{', ' if joint.strip() == ',' else f' {joint.strip()} '}{text}"
        elif re.search(r"\bn?or\b", joint) and is_negated(last) and not is_negated(text):
            if timed.words and not split_trigger(last).when:
                parts[-1] = f"{last} {timed.words}"
            parts.append(f"never {text}")
        elif before and (is_name or _BARE_DEED.fullmatch(text)):
            parts.append(_after(before[-1], text, is_name=is_name))
        else:
            parts.append(text)
    return [*names, *parts]


def _next_deed(text: str, last: str) -> str:
    """In "turtle until 9:00, then kill him" the attack is not for now."""
    has_more = split_trigger(text).when or words.names_in(text) or words.numbers_in(text)
    if has_more or is_negated(text) or not words.speaks_of_fighting(text):
        return text
    timed = split_trigger(last)
    return f"attack at {timed.when.words}" if timed.when and timed.lead == UNTIL else "attack"


def _refers(text: str, last: str) -> bool:
    """As in "I hate zealots, so leave them out"."""
    rest = split_trigger(text).rest
    is_named = words.names_in(last) or words.has_ordinal(last)
    stands_alone = words.names_in(rest) or words.numbers_in(rest) or words.speaks_of_fighting(rest)
    points_back = re.search(r"\b(them|those|it|else)\b", text)
    has_condition = re.search(r"\b(if|when)\b", text)
    return bool(points_back and is_named and not (stands_alone or has_condition))


def _shares(names: list[str], text: str) -> bool:
    """As in "zealots and adepts are useless"."""
    return not names[-1][0].isdecimal() and bool(re.match(rf"{words.NAME} ", text))


def _after(term: terms.Term, text: str, *, is_name: bool) -> str:
    if not is_name:
        has_count = (
            text == "attack" and term.count and term.what in UNITS and term.verb == terms.MAKE
        )
        return f"attack with {term.count} {term.what}" if has_count else f"{text} {LEANING}"
    if term.verb == terms.CAP:
        if term.what in ("nexus", "probe") or bool(term.count) != text[0].isdecimal():
            return text
        return f"{'at most' if term.count else 'no'} {text}"
    is_awaited = term.verb == terms.ATTACK and term.when and term.when.of in UNITS
    if is_awaited and text[0].isdecimal():
        return f"and {text} {LEANING}"
    return f"only {text}" if term.verb == terms.ONLY and not text[0].isdecimal() else text
