"""The orders that a part of a brief could mean. Left free, a small model invents its own."""

import re
from collections.abc import Iterator

from kibitz.agents.starcraft.briefs import words
from kibitz.agents.starcraft.briefs.plain import BELOW, BY, UNTIL, Timed, is_negated, split_trigger
from kibitz.agents.starcraft.briefs.terms import ARMY, STATES, SUPPLY
from kibitz.agents.starcraft.facts import PRODUCERS
from kibitz.games.starcraft.names import SUPPORT, UNITS, UPGRADES, plural

_FIGHTING = f"{words.FIGHTING}|go\\b|charge|leave"
_HOLDING = "home|sit|stay|defen|turtle|passive|wait|hold|camp|patien|peace|pacifis|guard|come to"
_DELAYING = "safe|before|earl|refrain|until|till|delay|didnt|wont|cant|shouldnt|forbid|off\\b"
_LEAVING = (
    "retreat|back|run\\b|flee|withdraw|home|bail|get out|disengage|call off|surrender|death\\b"
)
_LEAVING += "|avoid|to the last|outnumber|outgun"
_GROWING = "expan|greed|econ|macro|(?:take|half) the map|spread|mining"
_WANTING = r"\b(counter|anti|against|deal with|answer to|make|build|train|want|get|like|love)\b"
_ONLY = r"\b(only|solely|(?:nothing|anything) else)\b"
_LIMITING = r"stop|cut|cap\b|capp|max|limit|enough|plenty|most|more|beyond|past|over\b|exceed|tops"
_LIMITING += "|only|under|below|up to|keep it to"
_CHATTING = r"\b(was|were|did|had|went|lost|died|last|yesterday)\b"
WANTED, UNWANTED, LIMIT, TOO_MANY = "wanted", "unwanted", "the limit", "too many"
CUE = "the cue to attack"
_CUE = re.compile(
    rf"\b(?:at(?! least| most)|with|when|once|until|till) (?:[a-z]+ ){{0,3}}\d+ {words.NAME}\b"
)
NO_ORDER = "no order"
ATTACK, WAIT, RETREAT, STAND = "attack", "stay home", "run away", "never run"
_MINUTES, _MOST_NAMES = 30, 4


Answers = Iterator[tuple[str, str]]
"""What a model may say of a subject, each with the order that it stands for."""


def choices_for(part: str) -> dict[str, dict[str, str]]:
    """For each subject that it touches. A model that is asked of each in turn leaves none out."""
    named = {*words.names_in(part)}
    if named and named <= words.FOREIGN.keys() and not words.OF_THE_ENEMY.search(part):
        return {}
    timed = _timed(part)
    rest, when, lead, _ = timed
    names = {name: n for name, n in words.counts_in(rest).items() if name not in words.FOREIGN}
    if re.match(r"(they|theyre|he|hes|(the )?(enemy|opponent))\b", part) and len(names) == 1:
        names = {}
    if len(names) > 1 and names.get("assimilator") == [] and "assimilator" not in rest:
        del names["assimilator"]  # Beside another thing, "gas" is what that costs.
    counts = sorted(int(each) for each in words.numbers_in(rest) if each.is_integer())[:2]
    if "nexus" not in names and (words.has_ordinal(rest) or _hints(_GROWING, rest)):
        names["nexus"] = counts[:1] if words.has_ordinal(rest) or not names else []
    at = "" if when is None or when.of in STATES or lead == BELOW else when.words
    found = {
        _subject(name, count, rest): dict(_of_a_thing(name, count, at, lead, rest))
        for name, its in list(names.items())[:_MOST_NAMES]
        for count in its[:1] or _usual_count(name, rest)
    }
    if not names and re.search(r"\bground\b", rest):
        found["ground units"] = {WANTED: "no air"}
    if army := dict(_of_the_army(part, timed, names, counts)):
        found["army"] = army
    elif not found and re.search(_WANTING, part):
        # It describes a thing, or asks for a counter.
        things = (each for each in (*UNITS, "photon cannon", "air") if each != "probe")
        count = "".join(f"{each} " for each in counts[:1])
        verb = "only" if not count and re.search(r"\bonly\b", part) else "make"
        found["unit"] = {_many(name): f"{verb} {count}{_many(name)}" for name in things}
    if lead == BY and not is_negated(rest):  # A deadline is for what is wanted.
        found = {s: {WANTED: each[WANTED]} if WANTED in each else each for s, each in found.items()}
    # Given the chance, a small model also passes over what is plainly an order.
    is_barred = is_negated(rest) and words.speaks_of_fighting(rest)
    is_sure = (names or at or is_barred) and not re.search(_CHATTING, rest)
    is_sure = is_sure and not (names and words.OF_THE_ENEMY.search(rest))
    return {
        subject: answers if is_sure and (len(answers) > 1 or at) else answers | {NO_ORDER: ""}
        for subject, answers in found.items()
    }


def has_unknown_condition(part: str) -> bool:
    """To make or forbid a thing regardless would be another order."""
    timed = split_trigger(part)
    is_open = re.search(r"\b(if|unless|in case|when|whenever|once)\b", timed.rest)
    has_state = timed.when and timed.when.of in STATES[1:]
    has_end = not timed.when and re.search(r"\b(until|till)\b", part)
    if not timed.when and _CUE.search(part) and len(words.names_in(part)) == 1:
        return False
    return bool(has_end or ((is_open or has_state) and words.names_in(timed.rest)))


def _timed(part: str) -> Timed:
    """As in "a 170 supply timing", a figure with its measure needs no "at"."""
    timed = split_trigger(part)
    led = re.sub(r"\b(?=(?<!\.)[\d.]+ (?:min|supply|army|food)|maxed)", "at ", part, count=1)
    return timed if timed.when else split_trigger(led)


def _hints(starts: str, text: str) -> bool:
    """An order that nobody asked for can lose the match, so some word must hint at it."""
    return bool(re.search(rf"\b(?:{starts})", text))


def _many(name: str) -> str:
    is_mass = name in ("air", "skytoss", *UPGRADES) or name.endswith("templar")
    return "bases" if name == "nexus" else name if is_mass else plural(name)


def _usual_count(name: str, rest: str) -> list[int | None]:
    singles = map(words.meaning, re.findall(rf"\ban? ({words.NAME})\b", rest))
    is_one = name != "nexus" and name in singles and not is_negated(rest)
    return [1 if is_one else None]


def _subject(name: str, count: int | None, rest: str) -> str:
    if name == "nexus" and (count is None or words.has_ordinal(rest)):
        return "expanding"
    return _many(name) if count is None else f"{count} {_many(name)}"


def _of_a_thing(name: str, count: int | None, at: str, lead: str, rest: str) -> Answers:
    """What is wanted before a time is begun at once, and what is not wanted ends with it."""
    many, at = _many(name), "" if lead == BY else at
    start, end = ("", f" until {at}") if at and lead == UNTIL else (f" at {at}" * bool(at), "")
    if start and words.speaks_of_fighting(rest):
        start = ""  # The time is the attack's.
    nth = next((word for word in rest.split() if words.ORDINALS.get(word) == count), "")
    if name == "nexus" and count is None:
        yield from ((WANTED, f"expand{start}"), (UNWANTED, f"never expand{end}"))
    elif name == "nexus" and nth:
        yield from ((WANTED, f"expand to {count} bases{start}"), (UNWANTED, f"no {nth} base{end}"))
        yield from [(LIMIT, f"hold {count} bases")] * (not end)
    elif name == "nexus":
        yield WANTED, f"expand to {count} bases{start}" if start else f"hold {count} bases{end}"
        yield LIMIT, f"{'at most' if end else 'hold'} {count} bases{end}"
    elif count is not None:
        is_exact = name in PRODUCERS and rest.lstrip().startswith(str(count)) and not start
        yield WANTED, f"{'hold' if is_exact else 'make'} {count} {many}{start}"
        yield LIMIT if _hints(_LIMITING, rest) else TOO_MANY, f"at most {count} {many}{end}"
        is_army = name in UNITS and name not in (*SUPPORT, "probe")
        if is_army and not at and _CUE.search(rest) and not words.speaks_of_fighting(rest):
            yield CUE, f"attack with {count} {many}"
    else:
        is_army = name in words.GROUPS or (name in UNITS and name not in SUPPORT)
        is_only = is_army and re.search(_ONLY, rest) and not at
        verb = "research" if name in UPGRADES else "only" if is_only else "make"
        yield from ((WANTED, f"{verb} {many}{start}"), (UNWANTED, f"no {many}{end}"))


def _of_the_army(
    part: str, timed: Timed, names: dict[str, list[int]], counts: list[int]
) -> Answers:
    rest, when, lead, _ = timed
    fights, holds = _hints(_FIGHTING, rest), _hints(_HOLDING, rest)
    figure = ""
    if when and when.of not in STATES:
        if lead == BELOW and when.of in (ARMY, SUPPLY):
            yield RETREAT, f"retreat below {when.number:g} army supply"
            if fights and is_negated(rest):
                yield WAIT, f"never attack before {when.words}"
        elif not names or words.speaks_of_fighting(rest) or re.search("home|defen|army", rest):
            figure = when.words
    elif names:
        for name, its in names.items():
            if its and name in UNITS and name != "probe" and words.speaks_of_fighting(rest):
                yield ATTACK, f"attack with {its[0]} {_many(name)}"
    elif counts and (fights or holds or _hints(_LEAVING, rest)):
        if re.search(r"\b(below|under)\b", rest):
            yield RETREAT, f"retreat below {counts[0]} army supply"
        else:
            figure = f"{counts[0]} {'minutes' if counts[0] <= _MINUTES else 'supply'}"
    else:
        is_later = re.search(r"\b(if|when|whenever|once|where)\b", part)
        stage = next(iter(re.findall(r"\b(?:early|late)\b", part)), "" if is_later else "now")
        yield from [(ATTACK, f"attack {stage}")] * bool(fights and stage)
        is_for_now = re.search(r"\b(first|start|early|while|bit)\b", part)
        yield from [(WAIT, "never attack")] * ((fights or holds) and not (is_later or is_for_now))
        if _hints(_LEAVING, part):
            yield RETREAT, "retreat when outnumbered" if is_later else "retreat now"
            if re.search(r"\b(no|not|never|dont|death|last|ever)\b", part):
                yield STAND, "never retreat"
    if figure:
        yield ATTACK, f"attack at {figure}"
        if holds or lead == UNTIL or is_negated(part) or not fights or _hints(_DELAYING, part):
            yield WAIT, f"never attack before {figure}"
