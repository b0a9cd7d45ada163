"""The guards that a brief's times stand for, and going through a playbook's trees."""

from collections.abc import Callable

from kibitz.agents.playbook.format import Briefed, Node
from kibitz.agents.starcraft.briefs import terms
from kibitz.agents.starcraft.briefs.terms import When
from kibitz.agents.starcraft.facts import finished

_MEASURES = {terms.SUPPLY: "supply_used", terms.ARMY: "army_supply", terms.MINUTES: "minutes"}


def guard_for(when: When) -> str:
    if when.of == terms.OUTNUMBERED:
        return "enemy_at_army > army_supply"
    if when.of == terms.AIR:
        return "enemy_air_supply > 0"
    if when.of == terms.AHEAD:
        return "army_supply > 1.3 * enemy_army_supply and army_supply >= 20"
    fact = "minutes" if when.of == terms.NOW else _MEASURES.get(when.of) or finished(when.of)
    # Units come in twos and fours, so the supply may never be exactly full.
    return f"{fact} >= {min(when.number, 196) if when.of == terms.SUPPLY else when.number:g}"


def all_of(*guards: str) -> str:
    given = [each for each in guards if each]
    return " and ".join(f"({g})" if " or " in g and len(given) > 1 else g for g in given)


def mapped(book: Briefed, change: Callable[[Node], Node | None]) -> Briefed:
    def visit(node: Node | None) -> Node | None:
        if node is None or not node.children:
            return node and change(node)
        kept = list(filter(None, map(visit, node.children)))
        return change(node.model_copy(update={node.deeds[0]: kept})) if kept else None

    states = {n: t.model_copy(update={"tree": visit(t.tree)}) for n, t in book.states.items()}
    return book.model_copy(update={"states": states, "tree": visit(book.tree)})


def pruned(book: Briefed, is_unwanted: Callable[[Node], bool]) -> Briefed:
    return mapped(book, lambda node: None if is_unwanted(node) else node)
