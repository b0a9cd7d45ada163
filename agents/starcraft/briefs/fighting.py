"""A playbook's transitions, under a brief's word on when to attack and when to retreat."""

from kibitz.agents.playbook import tree
from kibitz.agents.playbook.format import Briefed, Node, Playbook, Tactic, Way
from kibitz.agents.starcraft.briefs import terms
from kibitz.agents.starcraft.briefs.guards import all_of, guard_for, mapped
from kibitz.agents.starcraft.briefs.terms import Term

_WINDOW = 1.5
"""Minutes for which an order to retreat now stays due, and bars an attack."""
_MARCH, _REST = 9, 6
"""Decisions that an ordered attack gets to arrive, and that pass before the next."""


def states_that(book: Playbook, verb: str) -> list[str]:
    nodes = tree.nodes(book, *book.states)
    found = (each.state for each in nodes if (each.node.action or "").startswith(verb))
    return list(dict.fromkeys(filter(None, found)))


def _with_an_attack(book: Briefed) -> Briefed:
    """For a playbook that has no tactic to attack in, or none to come home in."""
    attacks = states_that(book, "attack")
    if attacks and len(attacks) < len(book.states):
        return book
    name, action = ("holding", "retreat") if attacks else ("attacking", "attack")
    states = book.states | {name: Tactic(do=f"{action.title()}.", tree=Node(action=action))}
    is_spent = not attacks
    when, guard = (
        ("the attack is spent.", "army_supply < 8") if is_spent else ("you have rested.", "")
    )
    back = Way.model_validate(
        {
            "from": [name],
            "to": book.start,
            "when": when,
            "guard": guard or f"turns_in_tactic >= {_REST}",
        }
    )
    return book.model_copy(update={"states": states, "transitions": [*book.transitions, back]})


def with_fighting(book: Briefed, term: Term) -> Briefed:
    book = _with_an_attack(book)
    attacks, when = states_that(book, "attack"), term.when
    others = [name for name in book.states if name not in attacks]
    due = guard_for(when) if when else ""
    into = out_of = ordered = ""
    if term.verb == terms.HOLD:
        into, ordered = due or "false", f"not ({due})" if when and when.of == terms.MINUTES else ""
        ordered = ordered or "true" * (when is None)
    elif term.verb == terms.ATTACK:
        is_now = bool(when and when.of == terms.NOW)
        into = due * (not is_now and not term.is_done)
        out_of = f"turns_in_tactic >= {_MARCH} or enemy_at_army > army_supply"
        rested = f"turns_in_tactic >= {_REST}" * (not term.is_single_attack)
        ordered = all_of(due * (not is_now), "army_supply > 0", rested) * (not term.is_done)
    elif when is None:
        out_of = "army_supply == 0"
    elif when.of == terms.NOW:
        into, ordered = (f"minutes {sign} {when.number + _WINDOW:g}" for sign in (">=", "<"))
    elif when.of == terms.OUTNUMBERED:
        ordered = due
    else:
        into, ordered = f"army_supply >= {when.number:g}", f"army_supply < {when.number:g}"

    def gated(way: Way) -> Way:
        leaves = way.to not in attacks and any(map(way.leaves, attacks))
        gate = into if way.to in attacks else out_of * leaves
        if gate and leaves and any(map(way.leaves, others)):
            gate = f"tactic not in {attacks!r} or {gate}"
        return way.model_copy(update={"only_if": all_of(gate, way.only_if)})

    # A person's order to retreat is not held up by their order to attack.
    kept = [
        way if way in book.ordered and way.to not in attacks else gated(way)
        for way in book.transitions
    ]
    mine = [new for old, new in zip(book.transitions, kept, strict=True) if old in book.ordered]
    if ordered:
        home = next((each for each in states_that(book, "retreat") if each in others), others[0])
        ends = (
            {"from": others, "to": attacks[0]}
            if term.verb == terms.ATTACK
            else {"from": attacks, "to": home}
        )
        way = Way.model_validate(
            ends | {"when": f'you are told "{term.words}".', "guard": ordered, "hard": True}
        )
        kept, mine = [way, *kept], [way, *mine]
    book = book.model_copy(update={"transitions": kept, "ordered": mine})
    if term.verb != terms.ATTACK or not term.what:
        return book
    aimed = {"action": f"attack {term.what}"}
    return mapped(
        book, lambda n: n.model_copy(update=aimed) if (n.action or "").startswith("attack") else n
    )
