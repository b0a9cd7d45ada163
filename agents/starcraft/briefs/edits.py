"""A playbook with a brief's terms in it."""

from collections.abc import Callable, Iterator, Sequence

from kibitz.agents.playbook import tree
from kibitz.agents.playbook.format import Briefed, Limit, Node, Playbook, Tactic, Variable, Way
from kibitz.agents.starcraft.briefs import terms
from kibitz.agents.starcraft.briefs.terms import Term, When
from kibitz.agents.starcraft.facts import PRIORITY, PRODUCERS, fact_for, finished
from kibitz.games.starcraft.names import BUILDINGS, SUPPORT, UNITS, UPGRADES
from kibitz.games.starcraft.orders import MOST_WORKERS

_MEASURES = {terms.SUPPLY: "supply_used", terms.ARMY: "army_supply", terms.MINUTES: "minutes"}
_NO_GAS = ("zealot", "probe", "nexus", "gateway", "forge", "photon cannon", "shield battery")
_WINDOW = 1.5
"""Minutes for which an attack or a retreat that is set by the clock stays due."""
_MARCH, _REST = 9, 6
"""Decisions that an ordered attack gets to arrive, and that pass before the next."""


def briefed(playbook: Playbook, said: Sequence[Term], words: Sequence[str]) -> Playbook:
    """Of two terms on one thing, the later holds."""
    if not said:
        return playbook
    standing = list({_subject(term): term for term in said}.values())
    standing = [term for term in standing if not _is_overruled(term, said)]
    standing += _implied(standing)
    book = Briefed(**dict(playbook)).model_copy(update={"rules": [*playbook.rules, *words]})
    made = [each for each in standing if each.verb in (terms.MAKE, terms.ONLY, terms.BASES)]
    book = _with_production(book, made)
    book = book.model_copy(update={"limits": list(_limits(standing, made))})
    for term in standing:
        if term.verb in (terms.ATTACK, terms.HOLD, terms.RETREAT):
            book = _with_fighting(_with_an_attack(book), term)
    return book


def _is_overruled(cap: Term, said: Sequence[Term]) -> bool:
    """By a later word for more than it allows."""
    later = said[len(said) - said[::-1].index(cap) :]
    wanted = (each for each in later if each.what == cap.what and each.verb != terms.CAP)
    is_lasting = cap.verb == terms.CAP and not cap.when
    return is_lasting and any((each.count or 0) > (cap.count or 0) for each in wanted)


def _implied(standing: Sequence[Term]) -> list[Term]:
    """An attack that waits for some units needs them made."""
    named = {term.what for term in standing}
    return [
        Term(terms.MAKE, when.of, int(when.number), None, term.needs, term.maker)
        for term in standing
        if term.verb == terms.ATTACK and (when := term.when) and term.maker and when.of not in named
    ]


def _subject(term: Term) -> tuple[str, str]:
    if term.verb in (terms.ATTACK, terms.HOLD):
        return terms.ATTACK, ""
    is_bound = term.verb == terms.CAP and (term.count or term.when)
    return (term.verb, term.what) if is_bound or term.verb == terms.RETREAT else ("", term.what)


def _guard(when: When) -> str:
    if when.of == terms.OUTNUMBERED:
        return "enemy_at_army > army_supply"
    if when.of == terms.AHEAD:
        return "army_supply > 1.3 * enemy_army_supply and army_supply >= 20"
    fact = "minutes" if when.of == terms.NOW else _MEASURES.get(when.of) or finished(when.of)
    # Units come in twos and fours, so the supply may never be exactly full.
    return f"{fact} >= {min(when.number, 196) if when.of == terms.SUPPLY else when.number:g}"


def _all(*guards: str) -> str:
    given = [each for each in guards if each]
    return " and ".join(f"({g})" if " or " in g and len(given) > 1 else g for g in given)


def _limits(standing: Sequence[Term], made: Sequence[Term]) -> Iterator[Limit]:
    for term in standing:
        is_exact = term.verb == terms.BASES or term.what == "probe"
        if term.verb == terms.CAP:
            yield Limit(
                of=[term.what], most=term.count or 0, until=_guard(term.when) if term.when else ""
            )
        elif is_exact:
            yield Limit(of=[term.what], most=term.count or MOST_WORKERS)
        if term.verb != terms.CAP and term.what == "nexus" and term.when and (term.count or 0) > 1:
            yield Limit(of=["nexus"], most=(term.count or 0) - 1, until=_guard(term.when))
    if any(term.verb == terms.ONLY for term in made):
        wanted = {term.what for term in made}
        wanted |= {"high templar"} if "archon" in wanted else set()
        yield Limit(of=[name for name in UNITS if name not in (*SUPPORT, *wanted)], most=0)


def _with_production(book: Briefed, made: Sequence[Term]) -> Briefed:
    if not made:
        return book
    nodes = [
        Node(name=None, guard=_guard(t.when) if t.when else "", each=list(_nodes(t))) for t in made
    ]
    nodes = [each for node in nodes for each in ([node] if node.guard else node.children)]
    variables = dict(book.variables)
    army = [t for t in made if t.what in UNITS and t.what not in SUPPORT and t.count is None]
    if main := next((term.what for term in army[::-1] if not term.when), ""):
        # The priority unit has the first call on the money, so it must not be another.
        about = "the unit to save up for"
        variables[PRIORITY] = Variable(about=about, choices=[main.title()], start=main.title())
        book = _pruned(book, lambda node: PRIORITY in (node.set or {}))
        nodes.insert(0, Node(set={PRIORITY: main.title()}))
    if any(term.what == "probe" for term in made):
        book = _pruned(book, lambda node: (node.action or "").startswith("workers"))
    unique = [node for at, node in enumerate(nodes) if node not in nodes[:at]]
    first = Node(name="brief", each=unique)
    verbs = [(each.node.action or "").partition(" ")[0] for each in tree.Placed(first, "").below()]
    states = {name: _allowing(tactic, verbs) for name, tactic in book.states.items()}
    return book.model_copy(update={"first": first, "variables": variables, "states": states})


def _allowing(tactic: Tactic, verbs: Sequence[str]) -> Tactic:
    may = list(dict.fromkeys(filter(None, [*tactic.may, *verbs])))
    return tactic.model_copy(update={"may": may}) if tactic.may else tactic


def _nodes(term: Term) -> Iterator[Node]:
    what, count = term.what, term.count
    if what == "probe":
        yield Node(action=f"workers {count or MOST_WORKERS}")
        return
    if what == "nexus":
        safe = "gateways > 0 and not under_attack"
        yield Node(guard=f"bases < {count} and {safe}", action="expand", save=True)
        return
    fact, is_unit = fact_for(what), what in UNITS
    most = count or (None if is_unit and what not in SUPPORT else 1)
    if what in UPGRADES and UPGRADES[what].endswith("Level"):
        most = count or 3
    lacking = f"{fact} < {most}" if most else ""
    for name in term.needs:
        yield Node(guard=f"{fact_for(name)} == 0", action=f"build {name}", save=True)
    if what not in (*_NO_GAS, "assimilator"):
        wanted = "2 * bases" if is_unit and not most else "1"
        guard = f"gateways > 0 and assimilators < {wanted} and workers >= 14 + 3 * assimilators"
        yield Node(guard=guard, action="build assimilator", save=True)
    if what == "archon":
        yield Node(guard=_all(lacking, "high_templars < 2"), action="train high templar", save=True)
    if is_unit:
        yield Node(guard=lacking, action=f"train {what}{' 10' * (not most)}", save=True)
    else:
        verb = "build" if what in BUILDINGS else "research"
        yield Node(guard=lacking, action=f"{verb} {what}", save=True)
    if is_unit and not most and term.maker in PRODUCERS:
        makers, each = fact_for(term.maker), 3 if term.maker == "gateway" else 1
        enough = f"{makers} < {each} * bases or ({makers} < {4 * each} and gas > 300)"
        yield Node(guard=_all(f"{fact} > 0", enough), action=f"build {term.maker}")


def _mapped(book: Briefed, change: Callable[[Node], Node | None]) -> Briefed:
    def visit(node: Node | None) -> Node | None:
        if node is None or not node.children:
            return node and change(node)
        kept = list(filter(None, map(visit, node.children)))
        return node.model_copy(update={node.deeds[0]: kept}) if kept else None

    states = {n: t.model_copy(update={"tree": visit(t.tree)}) for n, t in book.states.items()}
    return book.model_copy(update={"states": states, "tree": visit(book.tree)})


def _pruned(book: Briefed, is_unwanted: Callable[[Node], bool]) -> Briefed:
    return _mapped(book, lambda node: None if is_unwanted(node) else node)


def _states_that(book: Playbook, verb: str) -> list[str]:
    nodes = tree.nodes(book, *book.states)
    found = (each.state for each in nodes if (each.node.action or "").startswith(verb))
    return list(dict.fromkeys(filter(None, found)))


def _with_an_attack(book: Briefed) -> Briefed:
    """For a playbook that has no tactic to attack in, or none to come home in."""
    attacks = _states_that(book, "attack")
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


def _with_fighting(book: Briefed, term: Term) -> Briefed:
    attacks, when = _states_that(book, "attack"), term.when
    others = [name for name in book.states if name not in attacks]
    due = _guard(when) if when else ""
    if when and when.of in (terms.NOW, terms.MINUTES):
        lasting, due = due, f"{due} and minutes < {when.number + _WINDOW:g}"
    else:
        lasting = due
    into = out_of = ordered = ""
    if term.verb == terms.HOLD:
        into, ordered = lasting or "false", f"not ({lasting})" if when else "true"
    elif term.verb == terms.ATTACK:
        is_now = when and when.of == terms.NOW
        into, out_of = lasting, f"turns_in_tactic >= {_MARCH} or enemy_at_army > army_supply"
        fresh = f"minutes < {when.number + 0.3:g} or " if when and is_now else ""
        ordered = _all(due, "army_supply > 0", f"{fresh}turns_in_tactic >= {_REST}")
    elif when is None:
        out_of = "army_supply == 0"
    elif when.of == terms.NOW:
        into, ordered = f"minutes >= {when.number + _WINDOW:g}", due
    elif when.of == terms.OUTNUMBERED:
        ordered = due
    else:
        into, ordered = f"army_supply >= {when.number:g}", f"army_supply < {when.number:g}"

    def gated(way: Way) -> Way:
        leaves = way.to not in attacks and any(map(way.leaves, attacks))
        gate = into if way.to in attacks else out_of * leaves
        if gate and leaves and any(map(way.leaves, others)):
            gate = f"tactic not in {attacks!r} or {gate}"
        return way.model_copy(update={"only_if": _all(gate, way.only_if)})

    # A person's order to retreat is not held up by their order to attack.
    kept = [
        way if way in book.ordered and way.to not in attacks else gated(way)
        for way in book.transitions
    ]
    mine = [new for old, new in zip(book.transitions, kept, strict=True) if old in book.ordered]
    if ordered:
        home = next((each for each in _states_that(book, "retreat") if each in others), others[0])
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
    return _mapped(
        book, lambda n: n.model_copy(update=aimed) if (n.action or "").startswith("attack") else n
    )
