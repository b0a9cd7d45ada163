"""Which terms still stand, when a later one says otherwise."""

from collections.abc import Sequence

from msgspec.structs import replace

from kibitz.agents.starcraft.briefs.terms import (
    ATTACK,
    BASES,
    CAP,
    HOLD,
    MAKE,
    NOW,
    ONLY,
    RETREAT,
    Term,
)
from kibitz.games.starcraft.names import SUPPORT, UNITS


def standing_terms(briefs: Sequence[Sequence[Term]]) -> list[Term]:
    standing: list[Term] = []
    for brief in briefs:
        if any(term.verb == ONLY for term in brief):
            standing = [each for each in standing if not _makes_an_army(each)]
        for term in brief:
            standing = [*filter(None, (_under(old, term) for old in standing)), term]
    return standing


def _makes_an_army(term: Term) -> bool:
    return term.verb in (MAKE, ONLY) and term.what in UNITS and term.what not in SUPPORT


def _under(old: Term, new: Term) -> Term | None:
    """What is left of the old one."""
    if new.verb in (ATTACK, HOLD, RETREAT):
        is_once, was_once = (bool(each.when and each.when.of == NOW) for each in (new, old))
        is_same = old.verb in ((RETREAT,) if new.verb == RETREAT else (ATTACK, HOLD))
        is_over = is_same and (not is_once or old.verb == HOLD)
        return None if is_over or (was_once and is_once) else old
    if old.verb == CAP and not old.count and old.what in new.needs:
        return None
    if old.what != new.what or old.verb in (ATTACK, HOLD, RETREAT):
        return old
    had, wants = old.count or 0, new.count or 0
    if new.verb == CAP:
        if old.verb == CAP:
            return None if bool(old.when) == bool(new.when) else old
        return old if new.when else None if not wants else _unbounded(old)
    if old.verb == CAP:
        return None if not old.when and (not had or wants > had) else old
    is_next_step = new.what == "nexus" and new.when and wants > had
    return _unbounded(old) if is_next_step else None


def _unbounded(term: Term) -> Term:
    return replace(term, verb=MAKE) if term.verb == BASES else term
