"""The orders that a part of a brief could mean. Left free, a small model invents its own."""

import re
from collections.abc import Iterator

from kibitz.agents.starcraft.briefs import words
from kibitz.agents.starcraft.briefs.plain import BELOW, split_trigger
from kibitz.agents.starcraft.briefs.terms import ARMY, STATES, SUPPLY
from kibitz.games.starcraft.names import UNITS, UPGRADES, plural

_FIGHTING = f"{words.FIGHTING}|go|charge"
_HOLDING = "home|sit|stay|defen|turtle|passive|wait|hold|safe|camp|patien|peace|guard"
_LEAVING = "retreat|back|run|flee|withdraw|home|bail|get out|disengage|d(?:ie|eath)|los[ei]|fight"
_GROWING = "expan|greed|econ|macro|map|grow|spread|mining"
_WITH_NO_FIGURE = {
    _FIGHTING: ("attack now", "attack early", "attack late"),
    f"{_FIGHTING}|{_HOLDING}": ("never attack",),
    _LEAVING: ("retreat now", "retreat when outnumbered", "never retreat"),
    _GROWING: ("expand", "never expand"),
}
"""An order that nobody asked for can lose the match, so the start of some word must hint at it."""
_OF_THE_ENEMY = re.compile(r"\b(they|their|them|he|his|enemy|opponent|counter|against|beat|those)")
_MINUTES, _MOST_NAMES = 30, 3


def choices_for(part: str) -> tuple[list[str], list[str]]:
    """Those to list, and any others: a part that names no unit may still describe one."""
    named = {*words.names_in(part)}
    if named and named <= words.FOREIGN.keys() and not _OF_THE_ENEMY.search(part):
        return [], []
    rest, when, lead, _ = split_trigger(part)
    if when and lead == BELOW:
        return [f"retreat below {when.number:g} army supply"] * (when.of in (ARMY, SUPPLY)), []
    names = [each for each in dict.fromkeys(words.names_in(rest)) if each not in words.FOREIGN]
    counts = sorted(int(each) for each in words.numbers_in(rest) if each.is_integer())[:2]
    at = "" if when is None or when.of in STATES else when.words
    listed = [each for name in names[:_MOST_NAMES] for each in _of_a_thing(name, counts, at)]
    if at:
        if not names or re.search(rf"\b(?:{_FIGHTING}|{_HOLDING})", rest):
            listed += [f"attack at {at}", f"never attack before {at}"]
        listed += [f"expand at {at}"] * (not names)
    elif not names and counts:
        listed += (each for count in counts for each in _of_a_number(count, rest))
    elif not names:
        is_later = re.search(r"\b(if|when|once|early|late|later|soon)\b", part)
        listed = [
            each
            for hints, orders in _WITH_NO_FIGURE.items()
            for each in orders
            if re.search(rf"\b(?:{hints})", part) and not (is_later and each.endswith("now"))
        ]
        return listed, [f"make {plural(name)}" for name in UNITS if name != "probe"]
    return list(dict.fromkeys(listed)), []


def most_orders(part: str) -> int:
    """One for each thing that it names, and one for an attack at a time that it gives."""
    timed = split_trigger(part)
    names = {*words.names_in(timed.rest)} - words.FOREIGN.keys()
    return max(
        1, min(len(names) + bool(timed.when and words.speaks_of_fighting(part)), _MOST_NAMES)
    )


def has_unknown_condition(part: str) -> bool:
    """To make or forbid a thing regardless would be another order."""
    timed = split_trigger(part)
    is_open = re.search(r"\b(if|unless|in case|when|whenever|once)\b", timed.rest)
    has_state = timed.when and timed.when.of in STATES[1:]
    return bool((is_open or has_state) and words.names_in(timed.rest))


def _of_a_thing(name: str, counts: list[int], at: str) -> Iterator[str]:
    many = (
        name if name in (*words.GROUPS, *UPGRADES) else "bases" if name == "nexus" else plural(name)
    )
    if name == "nexus":
        for count in counts:
            yield f"hold {count} bases"
            yield from [f"no {word} base" for word, nth in words.ORDINALS.items() if nth == count][
                :1
            ]
            yield from [f"expand to {count} bases at {at}"] * bool(at)
        yield from ("expand", "never expand") * (not counts)
    elif counts:
        for count in counts:
            yield from (f"make {count} {many}", f"at most {count} {many}")
            yield from [f"attack with {count} {many}"] * (name in UNITS and name != "probe")
    else:
        yield f"{'research' if name in UPGRADES else 'make'} {many}"
        yield f"no {many}"
        yield from [f"make {many} at {at}"] * bool(at)


def _of_a_number(count: int, part: str) -> Iterator[str]:
    """It has come with no name or measure that is known here."""
    is_time = re.search(r"\bmin", part)
    if count <= _MINUTES:
        yield f"attack at {count} minutes"
    if count > _MINUTES and not is_time:
        yield from (f"attack at {count} supply", f"at most {count} probes")
    if count < 9 and not is_time:
        yield f"hold {count} bases"
