"""Edits of a playbook that its lost runs point to, the likeliest first. No model is asked."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from operator import mul

from kibitz.agents.kinds import Kind
from kibitz.agents.playbook import editing, tree
from kibitz.agents.playbook.format import Playbook, Way
from kibitz.agents.problems import DEATH, DEFEAT, LOOP, LOST_POINTS, REFUSED, Problem
from kibitz.saves.turn import Turn

_ON_THE_SPOT = (LOOP, REFUSED, DEATH, LOST_POINTS)
"""Problems whose own turns are to blame."""


@dataclass(frozen=True)
class Repair:
    text: str
    """The whole playbook."""
    why: str
    suspicion: float


@dataclass
class Evidence:
    """Which parts of the playbook were at work in the lost runs."""

    runs: int = 0
    turns: int = 0
    tactics: Counter[str] = field(default_factory=Counter)
    ways: Counter[tuple[str, str]] = field(default_factory=Counter)
    marks: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By node, and what became of it."""
    blamed: Counter[str] = field(default_factory=Counter)
    """For each node, the runs in which it acted during a problem."""
    defeats: int = 0

    def add(self, turns: Sequence[Turn], problems: Sequence[Problem]) -> None:
        self.runs, self.turns = self.runs + 1, self.turns + len(turns)
        self.defeats += any(each.kind == DEFEAT for each in problems)
        spans = [range(p.turn, p.last_turn + 1) for p in problems if p.kind in _ON_THE_SPOT]
        acted = set()
        for turn in turns:
            self.tactics[turn.tactic] += 1
            self.ways.update((each.source, each.target) for each in turn.transitions)
            self.marks.update(turn.path.items())
            if any(turn.number in span for span in spans):
                acted |= {node for node, mark in turn.path.items() if mark == tree.YES}
        self.blamed.update(acted)

    def share(self, count: float) -> float:
        return count / max(self.turns, 1)


def repairs(text: str, playbook: Playbook, kind: Kind, seen: Evidence) -> list[Repair]:
    """Some may not parse, or may change nothing."""
    found = chain(
        *(_of_way(text, playbook, at, way, seen) for at, way in enumerate(playbook.transitions)),
        *(
            _of_node(text, playbook, kind, each, seen)
            for each in tree.nodes(playbook, *playbook.states)
        ),
        _of_tactics(text, playbook, seen),
    )
    return sorted((each for each in found if each.suspicion > 0), key=lambda r: -r.suspicion)


def _of_tactics(text: str, playbook: Playbook, seen: Evidence) -> Iterator[Repair]:
    for name, tactic in playbook.states.items():
        share = seen.share(seen.tactics[name])
        if tactic.may:
            why = f"The tactic {name} allows only {', '.join(tactic.may)}."
            weight = 1.2 / len(tactic.may) ** 0.5
            yield Repair(editing.without(text, ("states", name, "may")), why, weight * share)
        if tactic.prefer:
            why = f"The tactic {name} prefers {', '.join(tactic.prefer)}."
            yield Repair(editing.without(text, ("states", name, "prefer")), why, 0.2 * share)


def _of_way(text: str, playbook: Playbook, at: int, way: Way, seen: Evidence) -> Iterator[Repair]:
    sources = [name for name in playbook.states if way.leaves(name)]
    keys, name = ("transitions", at), f"The transition to {way.to} (number {at + 1})"
    if taken := sum(seen.ways[source, way.to] for source in sources):
        # It may come too soon, or lead where the run is wasted.
        weight = 0.3 + 0.3 * seen.share(seen.tactics[way.to]) + 0.2 * bool(seen.defeats)
        why = f"{name} was taken {taken} time{'s' * (taken > 1)}."
        yield from _other_guards(text, keys, way.guard, why, weight, easier=False)
        yield Repair(editing.without(text, keys), why, 0.6 * weight)
        return
    weight = seen.share(sum(seen.tactics[source] for source in sources))
    weight *= 0.4 if seen.tactics[way.to] else 1
    why = f"{name} was never taken."
    yield from _other_guards(text, keys, way.guard, why, weight, easier=True)
    if way.only_if:
        yield Repair(editing.without(text, (*keys, "only_if")), why, 0.9 * weight)


def _of_node(
    text: str, playbook: Playbook, kind: Kind, placed: tree.Placed, seen: Evidence
) -> Iterator[Repair]:
    node, keys = placed.node, placed.keys
    yes, no, unable, saving = (
        seen.marks[placed.id, mark] for mark in (tree.YES, tree.NO, tree.UNABLE, tree.SAVING)
    )
    if not (visits := yes + no + unable + saving):
        return
    name, reach = f"The node {placed.label}", seen.share(visits)
    name += f" ({node.action})" * bool(node.action)
    if node.action and seen.blamed[placed.id]:
        weight = 0.6 + 0.6 * seen.blamed[placed.id] / seen.runs * seen.share(yes) ** 0.25
        yield Repair(editing.without(text, keys), f"{name} acted during a problem.", weight)
    if saving:
        why = f"{name} held the money back in {saving} turns."
        yield Repair(editing.without(text, (*keys, "save")), why, 1.2 * seen.share(saving))
    if node.guard and no == visits:
        weight = reach * (0.45 + 0.15 * min(len(list(placed.below())) - 1, 2) + 0.15 * node.save)
        yield from _other_guards(text, keys, node.guard, f"{name} never held.", weight, easier=True)
    elif node.guard:
        why = f"{name} held in {visits - no} of {visits} turns."
        weight = 0.3 * reach * (visits - no) / visits
        yield from _other_guards(text, keys, node.guard, why, weight, easier=False)
        yield from _other_guards(
            text, keys, node.guard, why, 0.2 * reach * no / visits, easier=True
        )
    if not node.action:
        return
    if yes:
        why = f"{name} acted in {yes} turns."
        yield Repair(editing.without(text, keys), why, 0.4 * seen.share(yes))
        for factor in (3, 0.5):
            scaled = editing.with_numbers(node.action, partial(mul, factor))
            weight = seen.share(yes) * (0.75 if factor > 1 else 0.3)
            yield Repair(editing.with_value(text, (*keys, "action"), scaled), why, weight)
    yield from _forbidden(text, playbook, kind, placed, seen)


def _forbidden(
    text: str, playbook: Playbook, kind: Kind, placed: tree.Placed, seen: Evidence
) -> Iterator[Repair]:
    action = placed.node.action or ""
    if "{" in action or not seen.marks[placed.id, tree.UNABLE] or seen.marks[placed.id, tree.YES]:
        return
    verb = kind.check_action(action) if kind.check_action else action
    for name in [placed.state] if placed.state else playbook.states:
        if verb and (may := playbook.states[name].may) and verb not in may:
            edited = editing.with_value(text, ("states", name, "may"), [*may, verb])
            why = f"The tactic {name} does not allow {verb}, which its tree calls for."
            yield Repair(edited, why, 0.3 + 0.9 * seen.share(seen.tactics[name]))


_THRESHOLD = re.compile(r"(?<=[\w)] )([<>])(=? *)(\d+(?:\.\d+)?)(?![\w.])")
_ORDER = re.compile(r"(?<= )[<>](?==? )")


def _other_guards(
    text: str, keys: editing.Keys, guard: str, why: str, weight: float, *, easier: bool
) -> Iterator[Repair]:
    """The guard, made easier or harder to meet."""

    def moved(factor: float, only: Callable[[re.Match[str]], bool]) -> str:
        def move(found: re.Match[str]) -> str:
            by = factor if (found[1] == "<") == easier else 1 / factor
            value = editing.with_numbers(found[3], lambda old: max(old, by > 1) * by)
            return f"{found[1]}{found[2]}{value}" if only(found) else found[0]

        return _THRESHOLD.sub(move, guard)

    largest = max((float(found[3]) for found in _THRESHOLD.finditer(guard)), default=0)
    guards = [(1.0, moved(4, lambda _: True)), (0.8, moved(2, lambda _: True))]
    guards.append((0.85, moved(10, lambda found: float(found[3]) == largest)))
    guards.append((0.6, moved(10, lambda _: True)))
    if len(signs := list(_ORDER.finditer(guard))) == 1:
        flipped = _ORDER.sub("<" if signs[0][0] == ">" else ">", guard)
        guards.append((0.7, flipped))
    for share, new in guards:
        if new != guard:
            yield Repair(editing.with_value(text, (*keys, "guard"), new), why, share * weight)
