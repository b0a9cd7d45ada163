"""The orders that a part of a brief could mean. Left free, a small model invents its own."""

import re
from collections.abc import Iterator

from kibitz.agents.starcraft.briefs import words
from kibitz.agents.starcraft.briefs.plain import BELOW, BY, UNTIL, split_trigger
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
OF_THE_ENEMY = re.compile(r"\b(they|their|them|he|his|enemy|opponent|counter|against|beat|those)")
_COUNTERING = re.compile(r"\b(counter|anti|against|deal with|answer to)")
_MINUTES, _MOST_NAMES = 30, 3


def choices_for(part: str) -> tuple[list[str], list[str]]:
    """Those to list, and any others: a part that asks for a counter leaves the unit open."""
    named = {*words.names_in(part)}
    if named and named <= words.FOREIGN.keys() and not OF_THE_ENEMY.search(part):
        return [], []
    rest, when, lead, _ = split_trigger(part)
    if when and lead == BELOW:
        return [f"retreat below {when.number:g} army supply"] * (when.of in (ARMY, SUPPLY)), []
    names = {name: n for name, n in words.counts_in(rest).items() if name not in words.FOREIGN}
    if len(names) > 1 and names.get("assimilator") == [] and "assimilator" not in rest:
        del names["assimilator"]  # Beside another thing, "gas" is what that costs.
    counts = sorted(int(each) for each in words.numbers_in(rest) if each.is_integer())[:2]
    at = "" if when is None or when.of in STATES else when.words
    fights = words.speaks_of_fighting(rest)
    grows = re.search(rf"\b(?:{_GROWING}|{'|'.join(words.ORDINALS)})", rest)
    listed = [
        each
        for name, its in list(names.items())[:_MOST_NAMES]
        for each in _of_a_thing(name, its[:2], at, lead, fights=fights)
    ]
    if at:
        if fights or not (grows or (names and not re.search(rf"\b(?:{_HOLDING})", rest))):
            listed += [f"attack at {at}", f"never attack before {at}"]
        if grows and not names:
            listed += _of_a_thing("nexus", counts[:1], at, lead)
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
        is_open = _COUNTERING.search(part)
        return listed, [f"make {plural(name)}" for name in UNITS if is_open and name != "probe"]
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
    has_end = not timed.when and re.search(r"\b(until|till)\b", part)
    return bool(has_end or ((is_open or has_state) and words.names_in(timed.rest)))


def _of_a_thing(
    name: str, counts: list[int], at: str, lead: str, *, fights: bool = False
) -> Iterator[str]:
    """What is wanted before a time is begun at once, and what is not wanted ends with it."""
    at = "" if lead == BY else at
    start, end = ("", f" until {at}") if at and lead == UNTIL else (f" at {at}" * bool(at), "")
    if name == "nexus":
        for count in counts:
            yield f"hold {count} bases{end}"
            nth = next((word for word, each in words.ORDINALS.items() if each == count), "")
            yield from [f"no {nth} base{end}"] * bool(nth)
            yield from [f"expand to {count} bases{start}"] * bool(at)
        yield from (f"expand{start}", f"never expand{end}") * (not counts)
        return
    many = name if name in (*words.GROUPS, *UPGRADES) else plural(name)
    for count in counts:
        yield from (f"make {count} {many}{start}", f"at most {count} {many}{end}")
        yield from [f"attack with {count} {many}"] * (fights and name in UNITS and name != "probe")
    if not counts:
        yield from (
            f"{'research' if name in UPGRADES else 'make'} {many}{start}",
            f"no {many}{end}",
        )


def _of_a_number(count: int, part: str) -> Iterator[str]:
    """It has come with no name or measure that is known here."""
    if words.has_ordinal(part):
        yield from _of_a_thing("nexus", [count], "", "")
        return
    is_time = re.search(r"\bmin", part)
    if count <= _MINUTES:
        yield f"attack at {count} minutes"
    if count > _MINUTES and not is_time:
        yield from (f"attack at {count} supply", f"at most {count} probes")
    if count < 9 and not is_time:
        yield f"hold {count} bases"
