"""What can be wrong with a playbook whose YAML has the right shape."""

from collections.abc import Collection, Iterator
from typing import Any

from kibitz.agents.expression import Expression
from kibitz.agents.kinds import KINDS, Kind, kind_named, played_as
from kibitz.agents.playbook import tree
from kibitz.agents.playbook.format import ANY_STATE, DEEDS, Node, Playbook, Way
from kibitz.agents.yamlfile import Fault, Place
from kibitz.core.plaintext import suggestion

MOST_NODES, MOST_JUDGED = 400, 30


def fact_samples(playbook: Playbook, kind: Kind) -> dict[str, Any]:
    """A value of the right type for every name that a guard may use."""
    general = {"turn": 0, "score": 0, "tactic": "", "turns_in_tactic": 0}
    return dict.fromkeys(playbook.variables, "") | general | dict(kind.facts)


def fact_choices(playbook: Playbook, kind: Kind) -> dict[str, Collection[str]]:
    """All that a name can be, where that is known."""
    variables = {name: each.choices for name, each in playbook.variables.items() if each.choices}
    return {**variables, "tactic": list(playbook.states), **kind.choices}


def faults(playbook: Playbook, game: str | None) -> Iterator[Fault]:
    if playbook.game not in ([played_as(game)] if game else KINDS):
        yield (
            ["game"],
            f"it is for {playbook.game}, not for {played_as(game or '') or ' or '.join(KINDS)}.",
        )
        return
    kind = kind_named(playbook.game)
    yield from _unknown_names(playbook, kind)
    yield from _bad_guards(playbook, kind)
    yield from _bad_nodes(playbook, kind)
    for name in kind.acted_on.keys() & playbook.variables.keys():
        if why := _bad_action(playbook, kind, f"{kind.acted_on[name]} {{{name}}}", ""):
            yield ["variables", name], why
    # A misspelt state would also seem unreachable.
    if {playbook.start, *(s for w in playbook.transitions for s in (w.to, *w.sources))} <= {
        *playbook.states,
        ANY_STATE,
    }:
        yield from _unreachable(playbook)


def _unknown_names(playbook: Playbook, kind: Kind) -> Iterator[Fault]:
    states = list(playbook.states)
    uses: list[tuple[Place, str, str, Collection[str]]] = [
        (["start"], playbook.start, "state", states)
    ]
    for name, tactic in playbook.states.items():
        for key, actions in (("prefer", tactic.prefer), ("may", tactic.may)):
            uses += [
                (["states", name, key, at], each, "action", kind.actions)
                for at, each in enumerate(actions)
            ]
    for at, way in enumerate(playbook.transitions):
        uses.append((["transitions", at, "to"], way.to, "state", states))
        sources = [*states, ANY_STATE]
        uses += [(["transitions", at, "from"], each, "state", sources) for each in way.sources]
    for name, variable in playbook.variables.items():
        if variable.choices and variable.start:
            uses.append((["variables", name, "start"], variable.start, "choice", variable.choices))
    for placed in tree.nodes(playbook, *states):
        for name, value in (placed.node.set or {}).items():
            place = [*placed.keys, "set", name]
            uses.append((place, name, "variable", playbook.variables))
            if name in playbook.variables and (choices := playbook.variables[name].choices):
                uses.append((place, value, "choice", choices))
        for name in tree.PLACEHOLDER.findall(placed.node.action or ""):
            uses.append(([*placed.keys, "action"], name.strip(), "variable", playbook.variables))
    for at_fault, word, what, known in uses:
        if word not in known:
            advice = suggestion(word, known) if known else "The playbook declares none."
            yield at_fault, f"there is no {what} {word}. {advice}"
    if ANY_STATE in states:
        yield ["states", ANY_STATE], f"{ANY_STATE} means every state, so it cannot name one."


def _bad_guards(playbook: Playbook, kind: Kind) -> Iterator[Fault]:
    samples, choices = fact_samples(playbook, kind), fact_choices(playbook, kind)
    guarded: list[tuple[Place, Way | Node]] = [
        (("transitions", at), way) for at, way in enumerate(playbook.transitions)
    ]
    guarded += [(placed.keys, placed.node) for placed in tree.nodes(playbook, *playbook.states)]
    for place, part in guarded:
        for key in ("guard", "only_if"):
            try:
                if text := getattr(part, key, ""):
                    Expression(text, samples).check_choices(choices)
            except ValueError as error:
                yield [*place, key], f"bad guard: {error}"
        if part.hard and not part.guard:
            what = "transition" if isinstance(part, Way) else "condition"
            yield [*place, "hard"], f"only a {what} with a guard can be hard."


def _bad_nodes(playbook: Playbook, kind: Kind) -> Iterator[Fault]:
    placed_nodes = list(tree.nodes(playbook, *playbook.states))
    judged: dict[str, str | None] = {}
    for placed in placed_nodes:
        node, keys = placed.node, placed.keys
        if len(node.deeds) > 1:
            yield keys, f"a node has one of {', '.join(DEEDS)}, not {' and '.join(node.deeds)}."
        elif node.deeds and not getattr(node, node.deeds[0]):
            yield [*keys, node.deeds[0]], f"this {node.deeds[0]} is empty."
        elif not (node.deeds or node.condition or node.guard):
            yield keys, f"a node needs a condition, or one of {', '.join(DEEDS)}."
        if node.save and not node.action:
            yield [*keys, "save"], "only an action can be saved up for."
        if node.is_judged and judged.setdefault(placed.label, node.condition) != node.condition:
            yield [*keys, "name"], f"another condition is called {placed.label}."
        if node.action and (why := _bad_action(playbook, kind, node.action, placed.state)):
            yield [*keys, "action"], why
    if len(placed_nodes) > MOST_NODES or len(judged) > MOST_JUDGED:
        limits = f"{MOST_NODES} nodes, and {MOST_JUDGED} conditions for the model"
        yield placed_nodes[0].keys, f"the trees are too large: the limits are {limits}."


def _bad_action(playbook: Playbook, kind: Kind, action: str, state: str) -> str:
    """It is tried with every choice of the variables in it."""
    declared = playbook.variables
    names = [name.strip() for name in tree.PLACEHOLDER.findall(action)]
    if any(
        name not in declared or not (declared[name].choices or declared[name].start)
        for name in names
    ):
        return ""
    values = {name: declared[name].choices or [declared[name].start] for name in names}
    usual = {name: listed[0] for name, listed in values.items()}
    for variables in [usual | {name: value} for name in values for value in values[name]] or [
        usual
    ]:
        text = tree.filled(action, variables)
        try:
            verb = kind.check_action(text) if kind.check_action else text
        except ValueError as error:
            return f"bad action `{text}`: {error}"
        if verb and verb not in kind.actions:
            return f"there is no action {verb}. {suggestion(verb, kind.actions)}"
        if verb and state and (may := playbook.states[state].may) and verb not in may:
            return f"{state} may not {verb}, so this action would never be taken."
    return ""


def _unreachable(playbook: Playbook) -> Iterator[Fault]:
    reached = [playbook.start]
    for state in reached:
        reached += {way.to for way in playbook.transitions if way.leaves(state)} - set(reached)
    for state in playbook.states:
        if state not in reached:
            advice = f"Add one with `to: {state}`, or remove the state."
            yield (
                ["states", state],
                f"no transition leads from {playbook.start} to {state}. {advice}",
            )
