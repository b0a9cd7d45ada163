"""Why a term cannot be carried out, and what it takes in this match."""

from collections.abc import Sequence

from msgspec.structs import replace

from kibitz.agents.starcraft.briefs import terms
from kibitz.agents.starcraft.briefs.plain import plain_terms
from kibitz.agents.starcraft.briefs.sentences import parts_of
from kibitz.agents.starcraft.briefs.terms import Term, When
from kibitz.agents.starcraft.briefs.words import FOREIGN, GROUPS
from kibitz.agents.starcraft.facts import fact_for, facts_of
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line, straighten
from kibitz.games.starcraft.names import BUILDINGS, SUPPORT, UNITS, UPGRADES, plural
from kibitz.games.starcraft.orders import MOST_WORKERS
from kibitz.games.starcraft.report import MINUTE, Report

LONGEST = 500
_MOST_SUPPLY, _MOST_MINUTES, _MOST_BASES, _MOST_BUILDINGS = 200, 60, 16, 40


def checked_brief(given: str) -> str:
    """Before a match starts. What only a model can read is checked once it has been read."""
    if len(brief := one_line(straighten(given))) > LONGEST:
        raise BadInput("That brief is too long", f"The limit is {LONGEST} characters.")
    found: list[Term] = []
    for part in parts_of(brief):
        for term in plain_terms(part) or ():
            if why := fault(term) or contradiction(term, found):
                raise BadInput("That brief cannot be followed", f'"{part}": {why}.')
            found.append(term)
    return brief


def fault(term: Term) -> str:
    """In any match."""
    when, what, count = term.when, term.what, term.count or 0
    for name in (what, when.of if when else ""):
        if name in FOREIGN:
            return f"that is {FOREIGN[name]}, and you command the Protoss"
    if what == "pylon":
        return "pylons are built as they are needed"
    if term.verb == terms.ONLY and (what not in UNITS or what in SUPPORT):
        return "only combat units can be the only ones"
    if what == "nexus" and term.count is not None and not 1 <= count <= _MOST_BASES:
        return f"a match has room for 1 to {_MOST_BASES} bases at most"
    if what == "probe" and term.count is not None and not 1 <= count <= MOST_WORKERS:
        return f"the workers can number from 1 to {MOST_WORKERS}"
    if term.verb != terms.CAP and count > (_MOST_BUILDINGS if what in BUILDINGS else 100):
        return f"there is no room for {count} {plural(what)}"
    if (
        term.verb != terms.CAP
        and what in UPGRADES
        and count > 1 + 2 * UPGRADES[what].endswith("Level")
    ):
        return f"{what} has no level {count}"
    return _fault_in(when) if when else ""


def _fault_in(when: When) -> str:
    if when.of in GROUPS or when.of in UPGRADES:
        return "only supply, minutes, units and buildings can be counted"
    if when.of == terms.MINUTES:
        return f"a match ends after {_MOST_MINUTES} minutes" * (when.number >= _MOST_MINUTES)
    return f"the supply ends at {_MOST_SUPPLY}" * (when.number > _MOST_SUPPLY)


def contradiction(term: Term, earlier: Sequence[Term]) -> str:
    """With another part of the same brief."""
    for other in earlier:
        for one, two in ((term, other), (other, term)):
            is_wanted = two.verb in (terms.MAKE, terms.ONLY, terms.BASES)
            is_lasting = not one.when and one.count is not None and not two.is_more
            is_barred = one.verb in (terms.CAP, terms.BASES) and is_wanted and is_lasting
            most = one.count or 0
            is_over = two.what == one.what and (two.count or 1) > most and not two.when
            is_never = (one.verb, one.when, two.verb) == (terms.HOLD, None, terms.ATTACK)
            if is_never or (is_barred and (is_over or (not most and one.what in two.needs))):
                return f'it contradicts "{other.words}"'
    return ""


def fault_here(term: Term, report: Report) -> str:
    when = term.when
    counted = [when.of] if when and (when.of in UNITS or when.of in BUILDINGS) else []
    wanted = [term.what] if term.verb in (terms.MAKE, terms.ONLY, terms.BASES) else []
    for name in (*wanted, *counted):
        if name not in report.offers:
            return f"this game has no {name if name in UPGRADES else plural(name)}"
    for name in wanted:
        offer, count = report.offers[name], term.count or 1
        if name == "nexus" and count > (most := report.bases + offer.most):
            return f"this map has room for {most} bases of yours"
        if (supply := offer.supply * count) > _MOST_SUPPLY:
            return f"that takes {supply} supply, and the supply ends at {_MOST_SUPPLY}"
    return ""


def fitted(term: Term, report: Report, earlier: Sequence[Term] = ()) -> Term:
    """With what depends on the match, and on the moment at which it was said."""
    if term.is_more or (term.verb == terms.CAP and term.count is None):
        asked = (each.count or 0 for each in earlier if each.what == term.what and term.is_more)
        there = max([facts_of(report)[fact_for(term.what)], *asked])
        term = replace(term, count=max(there + (term.count or 0), 1), is_more=False)
    if term.when and term.when.of == terms.NOW:
        return replace(term, when=When(terms.NOW, round(report.loop / MINUTE, 2)))
    made = term.when.of if term.verb == terms.ATTACK and term.when else term.what
    if (
        term.verb not in (terms.MAKE, terms.ONLY, terms.BASES, terms.ATTACK)
        or made not in UNITS | BUILDINGS | UPGRADES
    ):
        return term
    if made in ("probe", "nexus", "pylon"):
        return term
    made = "high templar" if made == "archon" else made
    return replace(term, needs=_needs(made, report), maker=report.offers[made].maker)


def _needs(name: str, report: Report) -> tuple[str, ...]:
    offer = report.offers[name]
    direct = [each for each in (offer.maker, offer.needs) if each in BUILDINGS and each != "nexus"]
    return (*dict.fromkeys(one for each in direct for one in (*_needs(each, report), each)),)
