"""Walking a behaviour tree. Who judges its conditions, and what its actions do, is given."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from kibitz.agents.playbook.format import Briefed, BriefsNode, Node, Playbook

YES, NO, UNABLE, SAVING = "yes", "no", "unable", "saving"
"""NO is said of a condition, and UNABLE of a node whose deed came to nothing."""
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")

Attempt = Callable[[str, bool], str]
"""Tries an action, given whether to save up for it. Answers YES, UNABLE or SAVING."""


@dataclass(frozen=True)
class Placed:
    """A node, and where it stands."""

    node: Node
    state: str
    """Empty in the tree that all states share."""
    steps: tuple[int, ...] = ()
    keys: tuple[str | int, ...] = ()
    """Down to it in the YAML."""

    @property
    def is_first(self) -> bool:
        """It is of the tree that a brief has made."""
        return self.keys[:1] == ("first",)

    @property
    def id(self) -> str:
        return "/".join(["^" if self.is_first else self.state, *map(str, self.steps)]) or "/"

    @property
    def label(self) -> str:
        """What a model calls its condition."""
        return self.node.name or ".".join([self.state or "tree", *(str(n + 1) for n in self.steps)])

    @property
    def children(self) -> list["Placed"]:
        return [
            Placed(child, self.state, (*self.steps, at), (*self.keys, self.node.deeds[0], at))
            for at, child in enumerate(self.node.children)
        ]

    def below(self) -> Iterator["Placed"]:
        """Itself first."""
        yield self
        for child in self.children:
            yield from child.below()


def roots(playbook: Playbook, *states: str) -> list[Placed]:
    """A brief's tree, those of these states, and then the shared one."""
    trees = [(playbook.states[name].tree, name, ("states", name, "tree")) for name in states]
    first = playbook.first if isinstance(playbook, Briefed) else None
    listed = [(first, "", ("first",)), *trees, (playbook.tree, "", ("tree",))]
    return [Placed(tree, name, (), keys) for tree, name, keys in listed if tree]


def nodes(playbook: Playbook, *states: str) -> Iterator[Placed]:
    return (each for root in roots(playbook, *states) for each in root.below())


def filled(action: str, variables: Mapping[str, Any]) -> str:
    return PLACEHOLDER.sub(lambda found: str(variables.get(found[1].strip(), "")), action)


@dataclass
class Walk:
    holds: Callable[[Placed], bool]
    attempt: Attempt
    facts: dict[str, Any]
    """The guards' own: a `set` changes it for the rest of the walk."""
    fixed: Collection[str]
    """Variables that it may not set."""
    for_briefs: Attempt | None = None
    """In place of `attempt`, for the nodes that a brief has made."""
    path: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    """Those that the walk set."""

    def visit(self, placed: Placed) -> bool:
        node = placed.node
        self.path[placed.id] = NO
        if (node.condition or node.guard) and not self.holds(placed):
            return False
        if node.action:
            is_briefs = placed.is_first or isinstance(node, BriefsNode)
            attempt = self.for_briefs if self.for_briefs and is_briefs else self.attempt
            self.path[placed.id] = attempt(filled(node.action, self.facts), node.save)
        else:
            self.path[placed.id] = YES if self._succeeds(placed) else UNABLE
        return self.path[placed.id] != UNABLE

    def _succeeds(self, placed: Placed) -> bool:
        node = placed.node
        if node.set:
            values = {name: value for name, value in node.set.items() if name not in self.fixed}
            self.facts.update(values)
            self.variables.update(values)
            return bool(values)
        visits = map(self.visit, placed.children)
        if node.each:
            return any([*visits])
        return any(visits) if node.selector else all(visits)
