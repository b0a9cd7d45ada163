"""Reading the part of a brief that is in plain terms already. No word of it may be left over."""

import re
from typing import NamedTuple

from kibitz.agents.starcraft.briefs import terms, words
from kibitz.agents.starcraft.briefs.terms import Term, When
from kibitz.agents.starcraft.facts import PRODUCERS
from kibitz.games.starcraft.names import BUILDINGS

MAXED, EARLY = 190, 20
"""In supply, and in army supply."""
UNTIL, BELOW, BY = "until", "below", "by"
_N = r"(\d{1,6}(?:\.\d{1,3})?)"
_LEADS = "as soon as|by|after|when|whenever|once|until|till|before|from|if|against|for the first"
_OF_WEIGHT = (
    f"{_LEADS}|{words.NAME}|attack|retreat|expand|most|max|maxed|no|not|never|dont|than|army|supply"
    "|they|theyre|their|them|he|hes|his|him|enemy|opponent|lose|lost|kill|killed|see"
)
_LEAD = (
    rf"\b(?P<lead>{_LEADS}|at|with|below|under|around|near|past|for(?= \d+ min))"
    rf"(?: (?!(?:{_OF_WEIGHT})\b)[a-z]+){{0,4}}? "
)
"""A few words may stand before the figure, but none that would change what it means."""
_TRIGGERS = {
    rf"(?:{_N} (?:army supply|supply of army|army)"
    rf"|army(?: supply)?(?: [a-z]+){{0,2}} {_N}(?: supply)?)": terms.ARMY,
    rf"(?:{_N} (?:supply|food|pop)|supply (?:hits |reaches |is |of )?{_N})": terms.SUPPLY,
    rf"(?:{_N} ?(?:minutes?|mins?)(?: mark| in)?|minute {_N})": terms.MINUTES,
    r"(?:maxed(?: out)?|max(?:imum)?(?: supply)?|full supply)": "maxed",
    r"(?:outnumbered|losing|behind|weaker)": terms.OUTNUMBERED,
    r"(?:ahead|stronger|winning)": terms.AHEAD,
    r"(?:(?:they|he|enemy) (?:go|goes|has|have|makes?|gets?)|(?<=against )enemy) air": terms.AIR,
    r"(?<=against )air": terms.AIR,
    rf"{_N} (?P<name>{words.NAME})": "count",
}
_WAITING = r"\b(?:home|wait|sit|camp|turtle|defen\w+)\b"
_NOW = re.compile(r"\b(?:right )?now\b|\bimmediately\b|\bat once\b")
_LIMIT = re.compile(r"\b(?:at most|not? more than|up to|stop at|max(?:imum)?|cap|limit|tops)\b")
_NEGATIONS = ("no", "not", "never", "dont", "avoid", "skip", "stop", "without")
_MAKING = {
    *("make", "build", "train", "get", "go", "mass", "spam", "add", "research", "use", "produce"),
    *("making", "building", "training", "using", "hold", "take", "stay", "keep"),
    *("want", "need", "grab", "give", "gimme"),
}
_FILLERS = {"a", "an", "the", "some", "any", "of", "on", "to", "at", "do", "please", "your", "also"}
_FILLERS |= {"can", "could", "would", "you", "i", "id", "we", "me", "us", "lets", "ok", "yo", "hey"}
_FILLERS |= {"tho", "lol", "with", "in", "total", "about", "maybe", "my", "our", "rest"}
_OF_NUMBER = {"more", "another", "lots", "many", "just", "least", "only", "for", "units", "level"}


class Timed(NamedTuple):
    rest: str
    when: When | None = None
    lead: str = ""
    """`UNTIL`, `BELOW`, `BY`, or nothing if it is for that time and after."""
    words: str = ""


def split_trigger(part: str) -> Timed:
    for pattern, of in _TRIGGERS.items():
        if not (found := re.search(rf"{_LEAD}{pattern}\b", part)):
            continue
        rest = f"{part[: found.start()]} {part[found.end() :]}"
        is_deed: object = words.speaks_of_fighting(rest) or re.search("retreat|expand", rest)
        is_deed = is_deed or re.fullmatch(r"\W*(go|leave|move)\W*", rest)
        is_deed = is_deed or (found["lead"] in ("until", "till") and re.search(_WAITING, rest))
        if of == "count" and found["lead"] == "with" and not is_deed:
            continue  # As in "1 base with 24 probes".
        if of == "count" and not (words.names_in(rest) or words.has_ordinal(rest) or is_deed):
            continue  # As in "stop at 40 probes".
        number = next((each for each in found.groups()[1:] if each and each[0].isdecimal()), 0)
        when = When(words.meaning(found["name"]) if of == "count" else of, float(number))
        is_end = re.match("until|till|before|for", found["lead"])
        lead = UNTIL if is_end else BY if found["lead"] == "by" else ""
        lead = BELOW if re.search(r"\b(below|under|drops?|falls?)\b", found[0]) else lead
        return Timed(rest, When(terms.SUPPLY, MAXED) if of == "maxed" else when, lead, found[0])
    return Timed(_NOW.sub(" ", part), When(terms.NOW)) if _NOW.search(part) else Timed(part)


def is_negated(part: str) -> bool:
    return any(word in _NEGATIONS for word in _LIMIT.sub(" ", part).split())


def plain_terms(part: str) -> list[Term] | None:
    """None if it is not plain."""
    timed = split_trigger(part)
    text = _LIMIT.sub(" ", timed.rest)
    said = re.findall(r"\d+(?:nd|rd|th|\.\d+)?|[^\W\d_]+|\S", words.without_names(text))
    negations = sum(word in _NEGATIONS for word in said)
    counts = [words.ORDINALS.get(w) or w for w in said if w in words.ORDINALS or w.isdecimal()]
    rest = {w for w in said if not w.isdecimal()} - {*_NEGATIONS, *_FILLERS, *words.ORDINALS}
    if negations > 1 or len(counts) > 1 or len(str(counts and counts[0])) > 6:
        return None
    if rest & {"attack", "retreat", "defend"}:
        has_figure = text != timed.rest or any(map(str.isdecimal, said))
        return None if has_figure or "stop" in said else _of_the_army(rest, timed, bool(negations))
    is_nth = bool(words.ORDINALS.keys() & {*said})
    is_expanding = is_nth or bool(rest & {"expand", "expanding"})
    names = words.names_in(text) or ["nexus"] * is_expanding
    if rest - _MAKING - _OF_NUMBER - {"expand", "expanding"} or len(names) != 1:
        return None
    when, (name,), count = timed.when, names, int(counts[0]) if counts else None
    if timed.lead == BELOW or (when and when.of in (terms.OUTNUMBERED, terms.AHEAD)):
        return None
    if is_expanding and name != "nexus":
        return None
    when = None if timed.lead == BY or (when and when.of == terms.NOW) else when
    is_limit = text != timed.rest or (count is not None and "only" in rest and name != "nexus")
    if not (negations or is_limit or timed.lead == UNTIL):
        return _to_make(name, count, when, {*said}, is_expanding=is_expanding)
    if (when and timed.lead != UNTIL) or rest & {"just", "many", "lots", "least", "another"}:
        return None
    if not negations:
        is_fit = count is not None and (is_limit or name == "nexus")
        return [Term(terms.CAP, name, count, when)] if is_fit else None
    if is_limit or "only" in rest or (count and not is_nth):
        return None
    # As many bases or workers as there are now, or none of any other thing.
    most = count - 1 if count else None if name in ("nexus", "probe") else 0
    return [Term(terms.CAP, each, most, when) for each in words.GROUPS.get(name, [name])]


def _to_make(
    name: str, count: int | None, when: When | None, said: set[str], *, is_expanding: bool
) -> list[Term] | None:
    name = words.GROUPS.get(name, [name])[0]
    if count == 0:
        return [Term(terms.CAP, name, 0)]
    if ("only" in said or ("just" in said and count is None)) and name != "nexus":
        return None if when else [Term(terms.ONLY, name)]
    is_one = count is None and bool(said & {"a", "an", "another"}) and "lots" not in said
    is_more = bool(said & {"more", "another", "add"}) and not words.ORDINALS.keys() & said
    if name == "nexus" and count is not None and not (is_expanding or is_more or "least" in said):
        return [Term(terms.BASES, name, count, when)]
    if (
        name in PRODUCERS
        and count
        and not (when or is_more or said & {*_MAKING, "least"} - {"hold"})
    ):
        return [Term(terms.BASES, name, count)]  # As in "4 gate".
    if count is None and (name in BUILDINGS or is_one):
        is_single = is_one or name not in terms.WANTED_OFTEN
        is_more = is_more or name == "nexus" or name in terms.WANTED_OFTEN
        count = 1 if is_single else 2
    if name == "probe" and "least" in said:
        count = None
    return [Term(terms.MAKE, name, count, when, is_more=is_more and count is not None)]


def _of_the_army(rest: set[str], timed: Timed, is_negated: bool) -> list[Term] | None:
    when, lead, names = timed.when, timed.lead, words.names_in(timed.rest)
    is_outlying = re.search(rf"\b(expansions?|{'|'.join(words.ORDINALS)})\b", timed.rest)
    target = "main" if "main" in rest else "expansion" if is_outlying else ""
    verbs = rest - {"main", "early", "late", "only", "enemy", "their"}
    if len(verbs) != 1 or names not in ([], ["nexus"]):
        return None
    is_bare = rest <= {*verbs, "only"} and not (names or target)
    if verbs == {"retreat"}:
        if is_negated or lead == UNTIL or not is_bare:
            return [Term(terms.RETREAT)] if is_negated and is_bare and when is None else None
        is_fit = when is None or when.of in (terms.NOW, terms.OUTNUMBERED, terms.ARMY)
        is_fit = is_fit or bool(when and when.of == terms.SUPPLY and lead == BELOW)
        return [Term(terms.RETREAT, when=when or When(terms.NOW))] if is_fit else None
    if lead == BELOW or (not is_bare and (is_negated or verbs == {"defend"})):
        return None
    if when and when.of == terms.OUTNUMBERED:
        return [Term(terms.HOLD, when=When(terms.AHEAD))] if is_negated else None
    if verbs == {"defend"}:
        return [Term(terms.ATTACK, when=when)] if lead == UNTIL and not is_negated else None
    if is_negated:
        return [Term(terms.HOLD, when=when)] if when is None or lead == UNTIL else None
    usual = When(terms.ARMY, EARLY) if "early" in rest else When(terms.SUPPLY, MAXED)
    when = when or (usual if rest & {"early", "late"} else When(terms.NOW))
    return None if lead == UNTIL else [Term(terms.ATTACK, target, when=when)]
