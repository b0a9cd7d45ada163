"""A playbook with a brief's terms in it."""

from collections.abc import Collection, Iterator, Sequence

from kibitz.agents.playbook import tree
from kibitz.agents.playbook.format import (
    Briefed,
    BriefsNode,
    Limit,
    Node,
    Playbook,
    Tactic,
    Variable,
)
from kibitz.agents.starcraft.briefs import terms
from kibitz.agents.starcraft.briefs.fighting import with_fighting
from kibitz.agents.starcraft.briefs.guards import all_of, guard_for, mapped, pruned
from kibitz.agents.starcraft.briefs.precedence import standing_terms
from kibitz.agents.starcraft.briefs.terms import Term
from kibitz.agents.starcraft.facts import PRIORITY, PRODUCERS, fact_for
from kibitz.games.starcraft.names import BUILDINGS, SUPPORT, UNITS, UPGRADES
from kibitz.games.starcraft.orders import MOST_WORKERS

_NO_GAS = ("zealot", "probe", "nexus", "gateway", "forge", "photon cannon", "shield battery")
_WANTS = (terms.MAKE, terms.ONLY, terms.BASES)
_FIGHTS = (terms.ATTACK, terms.HOLD, terms.RETREAT)


def briefed(playbook: Playbook, said: Sequence[Sequence[Term]], words: Sequence[str]) -> Playbook:
    """`said` has the terms of each brief, the oldest first."""
    if not (standing := standing_terms(said)):
        return playbook
    standing += _implied(standing, playbook)
    book = Briefed(**dict(playbook)).model_copy(update={"rules": [*playbook.rules, *words]})
    made = [each for each in standing if each.verb in _WANTS]
    grows = _may_expand(playbook) and all(term.what != "nexus" for term in standing)
    book = _with_production(book, made, grows=grows)
    book = book.model_copy(update={"limits": list(_limits(standing, made))})
    for term in standing:
        if term.verb in _FIGHTS:
            book = with_fighting(book, term)
    return book


def _may_expand(playbook: Playbook) -> bool:
    return "expand" in (playbook.states[playbook.start].may or ["expand"])


def _implied(standing: Sequence[Term], playbook: Playbook) -> list[Term]:
    """An attack needs what it waits for: the units, or an economy that can reach the supply."""
    named, found = {term.what for term in standing}, []
    for term in standing:
        if term.verb not in (terms.ATTACK, terms.HOLD) or (when := term.when) is None:
            continue
        if term.maker and when.of not in named and not term.is_done:
            found.append(Term(terms.MAKE, when.of, int(when.number), None, term.needs, term.maker))
        if when.of in (terms.SUPPLY, terms.ARMY) and when.number > 60 and not _may_expand(playbook):
            growth = Term(terms.MAKE, "nexus", 2 + (when.number > 150)), Term(terms.MAKE, "probe")
            found += (each for each in growth if not named & {"nexus", each.what})
    return found


def _limits(standing: Sequence[Term], made: Sequence[Term]) -> Iterator[Limit]:
    for term in standing:
        is_exact = term.verb == terms.BASES or term.what == "probe"
        if term.verb == terms.CAP:
            yield Limit(
                of=[term.what],
                most=term.count or 0,
                until=guard_for(term.when) if term.when else "",
            )
        elif is_exact:
            yield Limit(of=[term.what], most=term.count or MOST_WORKERS)
        if term.verb != terms.CAP and term.what == "nexus" and term.when and (term.count or 0) > 1:
            yield Limit(of=["nexus"], most=(term.count or 0) - 1, until=guard_for(term.when))
    if any(term.verb == terms.ONLY for term in made):
        wanted = {term.what for term in made}
        wanted |= {"high templar"} if "archon" in wanted else set()
        yield Limit(of=[name for name in UNITS if name not in (*SUPPORT, *wanted)], most=0)


def _with_production(book: Briefed, made: Sequence[Term], *, grows: bool) -> Briefed:
    """Bases come first, then buildings and what is counted, and last what has no end."""
    if not made:
        return book
    endless = [term for term in made if _is_endless(term)]
    counted = {term.what for term in made if (term.count or 0) > 1}
    ranked = sorted(made, key=lambda term: (term.what != "nexus", term in endless))
    nodes = [node for term in ranked for node in _timed(term, list(_nodes(term, counted)))]
    trained = {term.what: _timed(term, [_training(term, endless)])[0] for term in endless}
    if grows and (maker := next((t.maker for t in endless if t.maker != "gateway"), "")):
        # Saving up for one costly unit after another would keep the playbook on one base.
        guard = f"bases < 2 and {fact_for(maker)} > 0 and not under_attack"
        nodes.append(Node(guard=guard, action="expand", save=True))
    # Gateways can spend all that is mined, so the playbook still says when an army is due.
    nodes += (trained.pop(term.what) for term in endless if term.maker != "gateway")
    book = _with_training(book, list(trained.values()))
    variables = dict(book.variables)
    if main := next((term.what for term in endless[::-1] if not term.when), ""):
        # The priority unit has the first call on the money, so it must not be another.
        about = "the unit to save up for"
        variables[PRIORITY] = Variable(about=about, choices=[main.title()], start=main.title())
        book = pruned(book, lambda node: PRIORITY in (node.set or {}))
        nodes.insert(0, Node(set={PRIORITY: main.title()}))
    if any(term.what == "probe" for term in made):
        book = pruned(book, lambda node: (node.action or "").startswith("workers"))
    unique = [node for at, node in enumerate(nodes) if node not in nodes[:at]]
    first = Node(name="brief", each=unique)
    verbs = [(each.node.action or "").partition(" ")[0] for each in tree.Placed(first, "").below()]
    verbs += ["train"] * bool(trained)
    states = {name: _allowing(tactic, verbs) for name, tactic in book.states.items()}
    return book.model_copy(update={"first": first, "variables": variables, "states": states})


def _is_endless(term: Term) -> bool:
    return term.what in UNITS and term.what not in SUPPORT and term.count is None


def _timed(term: Term, nodes: list[Node]) -> list[Node]:
    return [Node(guard=guard_for(term.when), each=nodes)] if term.when else nodes


def _training(term: Term, endless: Sequence[Term]) -> Node:
    """Units of one building share it."""
    rivals = (each for each in endless if each.maker == term.maker and each is not term)
    shares = (f"{fact_for(term.what)} < 3 + 1.5 * {fact_for(r.what)}" for r in rivals if not r.when)
    guard = all_of(*shares)
    return BriefsNode(guard=guard, action=f"train {term.what} {3 if guard else 10}", save=True)


def _with_training(book: Briefed, nodes: list[Node]) -> Briefed:
    """Ahead of the playbook's own, wherever it trains an army."""

    def ahead(node: Node) -> Node:
        trains = [(each.action or "").startswith("train") for each in node.each or ()]
        at = trains.index(True) if any(trains) else None
        each = node.each or []
        return (
            node
            if at is None
            else node.model_copy(update={"each": [*each[:at], *nodes, *each[at:]]})
        )

    if not nodes or (edited := mapped(book, ahead)) != book:
        return edited if nodes else book
    return book.model_copy(update={"tree": Node(each=[*filter(None, [book.tree]), *nodes])})


def _allowing(tactic: Tactic, verbs: Sequence[str]) -> Tactic:
    may = list(dict.fromkeys(filter(None, [*tactic.may, *verbs])))
    return tactic.model_copy(update={"may": may}) if tactic.may else tactic


def _nodes(term: Term, counted: Collection[str]) -> Iterator[Node]:
    """`counted` has the things for which the brief gives a number of its own."""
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
        guard = f"gateways > 0 and assimilators < {wanted} and gas < 200"
        guard += " and workers >= 14 + 3 * assimilators"
        yield Node(guard=guard, action="build assimilator", save=True)
    if what == "archon":
        yield Node(
            guard=all_of(lacking, "high_templars < 2"), action="train high templar", save=True
        )
    if most:
        verb = "train" if is_unit else "build" if what in BUILDINGS else "research"
        yield Node(guard=lacking, action=f"{verb} {what}", save=True)
    elif term.maker in PRODUCERS and term.maker not in counted:
        makers, each = fact_for(term.maker), 3 if term.maker == "gateway" else 1
        rich = "minerals > 500" if term.maker == "gateway" else "gas > 300"
        enough = f"{makers} < bases or ({makers} < {4 * each} and {rich})"
        yield Node(guard=all_of(f"{fact} > 0", enough), action=f"build {term.maker}")
