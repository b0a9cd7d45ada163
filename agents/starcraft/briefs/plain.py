"""Reading the part of a brief that is in plain terms already. No word of it may be left over."""

import re

from kibitz.agents.starcraft.briefs import terms, words
from kibitz.agents.starcraft.briefs.terms import Term, When

MAXED, EARLY = 190, 20
"""In supply, and in army supply."""
_N = r"(\d{1,6}(?:\.\d{1,3})?)"
_LEAD = (
    r"\b(?P<lead>as soon as|at|by|after|when|whenever|once|with|until|till|before|from|if"
    r"|below|under)"
    r"(?: (?:you|we|your|our|the|are|youre|were|is|have|has|reach|hit|drops?|falls?|to|below|under"
    r"|about|around|at|least))* "
)
_TRIGGERS = {
    rf"(?:{_N} (?:army supply|supply of army|army)"
    rf"|army(?: supply)?(?: [a-z]+){{0,2}} {_N}(?: supply)?)": terms.ARMY,
    rf"(?:{_N} (?:supply|food|pop)|supply (?:hits |reaches |is |of )?{_N})": terms.SUPPLY,
    rf"(?:{_N} ?(?:minutes?|mins?)(?: mark| in)?|minute {_N})": terms.MINUTES,
    r"(?:maxed(?: out)?|max(?:imum)?(?: supply)?|full supply)": "maxed",
    r"(?:outnumbered|losing|behind|weaker)": terms.OUTNUMBERED,
    r"(?:ahead|stronger|winning)": terms.AHEAD,
    rf"{_N} (?P<name>{words.NAME})": "count",
}  # fmt: skip
_NOW = re.compile(r"\b(?:right )?now\b|\bimmediately\b|\bat once\b")
_LIMIT = re.compile(
    r"\b(?:at most|no more than|not more than|up to|stop at|max(?:imum)?|cap|limit)\b"
)
_NEGATIONS = {"no", "not", "never", "dont", "avoid", "skip", "stop", "without"}
_MAKING = {
    *("make", "build", "train", "get", "go", "mass", "add", "research", "use", "produce"),
    *("making", "building", "training", "using", "hold", "take", "stay", "keep", "have"),
}
_FILLERS = {
    *("a", "an", "the", "some", "any", "more", "of", "on", "to", "at", "do", "please", "your"),
    *("lots", "many", "just", "least", "enemy", "their", "for", "also", "units", "level"),
}


def plain_terms(part: str, after: Term | None = None) -> list[Term] | None:
    """None if it is not plain. A bare name takes its verb from the term that it comes `after`."""
    text, when, lead = split_trigger(part)
    has_limit, text = bool(_LIMIT.search(text)), _LIMIT.sub(" ", text)
    said = re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+|\S", words.without_names(text))
    names, is_negated = words.names_in(text), bool(_NEGATIONS & {*said})
    numbers = [each for each in said if each[0].isdecimal()]
    ordinals = re.findall(rf"\b({'|'.join(words.ORDINALS)})\b", text)
    rest = {*said} - _NEGATIONS - _FILLERS - {*numbers} - {"nd", "rd", "th", *ordinals}
    if rest & {"attack", "retreat", "defend"}:
        return None if numbers or has_limit else _of_the_army(rest, names, is_negated, when, lead)
    is_expanding = bool(rest & {"expand", "expanding"} or ordinals)
    if (
        rest - _MAKING - {"only", "expand", "expanding"}
        or len(numbers) > 1
        or "." in "".join(numbers)
    ):
        return None
    count = words.ORDINALS[ordinals[0]] if ordinals else int(numbers[0]) if numbers else None
    if len(names := names or ["nexus"] * is_expanding) != 1 or (ordinals and names != ["nexus"]):
        return None
    if when and when.of in (terms.OUTNUMBERED, terms.AHEAD):
        return None
    (name,), ends = names, lead in ("until", "till", "before")
    when = None if lead == "by" or (when and when.of == terms.NOW) else when
    if after and not (rest or is_negated or has_limit or count or when):
        is_negated = after.verb == terms.CAP and not after.count
        rest = {"only"} if after.verb == terms.ONLY else rest
    if is_negated or has_limit or (count is not None and "only" in rest and name != "nexus"):
        if (when and not ends) or (has_limit and count is None):
            return None
        is_first = name == "nexus" and (count is None or bool(ordinals))
        most = (count or 2) - 1 if is_first else count if has_limit or "only" in rest else 0
        if count and not most and not is_first and "more" not in said:
            return None
        most = most or (count if count and "more" in said else 0)
        return [Term(terms.CAP, each, most, when) for each in words.GROUPS.get(name, [name])]
    name = words.GROUPS.get(name, [name])[0]
    if ends and name != "nexus":
        return None
    if name != "nexus":
        verb = terms.ONLY if "only" in rest else terms.MAKE
        return [Term(verb, name, count, when) if count != 0 else Term(terms.CAP, name, 0)]
    if ends:
        return [Term(terms.CAP, name, count, when)] if count else None
    is_exact = count is not None and not is_expanding and "least" not in said
    return [Term(terms.BASES if is_exact else terms.MAKE, name, count, when)]


def split_trigger(part: str) -> tuple[str, When | None, str]:
    """The rest of the part, when it is for, and the word that leads into that."""
    for pattern, of in _TRIGGERS.items():
        if not (found := re.search(rf"{_LEAD}{pattern}\b", part)):
            continue
        rest = f"{part[: found.start()]} {part[found.end() :]}"
        if of == "count" and not (words.names_in(rest) or re.search("attack|retreat|expand", rest)):
            continue  # As in "stop at 40 probes".
        number = next((each for each in found.groups()[1:] if each and each[0].isdecimal()), 0)
        when = When(words.meaning(found["name"]) if of == "count" else of, float(number))
        return rest, When(terms.SUPPLY, MAXED) if of == "maxed" else when, found["lead"]
    if _NOW.search(part):
        return _NOW.sub(" ", part), When(terms.NOW), ""
    return part, None, ""


def _of_the_army(
    rest: set[str], names: list[str], is_negated: bool, when: When | None, lead: str
) -> list[Term] | None:
    target = "main" if "main" in rest else "expansion" if names == ["nexus"] else ""
    if (names and not target) or len(rest - {"main", "early", "late", "only"}) != 1:
        return None
    ends = lead in ("until", "till", "before")
    if "retreat" in rest:
        if is_negated or ends:
            return [Term(terms.RETREAT)] if is_negated and when is None else None
        is_fit = when is None or when.of in (terms.NOW, terms.OUTNUMBERED, terms.ARMY, terms.SUPPLY)
        return [Term(terms.RETREAT, when=when or When(terms.NOW))] if is_fit else None
    if when and when.of == terms.OUTNUMBERED:
        return [Term(terms.HOLD, when=When(terms.AHEAD))] if is_negated else None
    if "defend" in rest:
        if is_negated or (when and not ends):
            return None
        return [Term(terms.ATTACK, when=when) if when else Term(terms.HOLD)]
    if is_negated:
        return [Term(terms.HOLD, when=when)] if when is None or ends else None
    usual = When(terms.ARMY, EARLY) if "early" in rest else When(terms.SUPPLY, MAXED)
    when = when or (usual if rest & {"early", "late"} else When(terms.NOW))
    return None if lead in ("until", "till") else [Term(terms.ATTACK, target, when=when)]
