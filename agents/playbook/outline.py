"""A playbook as a list of short lines, to show how two differ."""

from collections.abc import Iterator
from dataclasses import dataclass

from kibitz.agents.playbook import tree
from kibitz.agents.playbook.format import Briefed, Playbook


@dataclass(frozen=True)
class Edit:
    """What some words of a person's have done to the playbook."""

    text: str
    reading: str
    lines: tuple[str, ...]
    """Each starts with `+` or `-`."""
    problems: tuple[str, ...]
    is_undone: bool


def changes(old: Playbook, new: Playbook) -> tuple[str, ...]:
    """What comes stands ahead of what it replaces, and all is in the new playbook's order."""
    before, after = (dict.fromkeys(_lines(each)) for each in (old, new))
    added = (f"+{line}" for line in after if line not in before)
    return (*added, *(f"-{line}" for line in before if line not in after))


def _lines(playbook: Playbook) -> Iterator[str]:
    for limit in playbook.limits if isinstance(playbook, Briefed) else ():
        until = f" until {limit.until}" * bool(limit.until)
        yield f"limit {', '.join(limit.of)}: {limit.most}{until}"
    for way in playbook.transitions:
        guards = (("if", way.guard), ("only if", way.only_if))
        is_ordered = isinstance(playbook, Briefed) and way in playbook.ordered
        name = f"{', '.join(way.sources)} → {way.to}{' at once' * is_ordered}"
        yield from (f"{name} {word} {guard}" for word, guard in guards if guard)
    for name, variable in playbook.variables.items():
        yield f"{name} starts as {variable.start}"
    for placed in tree.nodes(playbook, *playbook.states):
        node = placed.node
        deed = node.action or ", ".join(f"{k} = {v}" for k, v in (node.set or {}).items())
        if deed or node.guard:
            where = "first" if placed.is_first else placed.state or "always"
            guard = f" if {node.guard}" * bool(node.guard)
            yield f"{where}: {deed or node.name or 'what follows'}{guard}"
    for name, tactic in playbook.states.items():
        yield from (f"{name} may {verb}" for verb in tactic.may)
    yield from (f"rule: {rule}" for rule in playbook.rules)
