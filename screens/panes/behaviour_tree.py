"""A behaviour tree as text, with the path of the last decision lit."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from textual.content import Content

from kibitz.screens.feed import Block
from kibitz.screens.text import FAINT, GOOD, LIT, MUTED, WARN, joined, styled

if TYPE_CHECKING:
    from kibitz.agents.playbook.format import Playbook
    from kibitz.agents.playbook.tree import Placed

_MARKS = {
    "yes": ("✓", GOOD),
    "saving": ("…", WARN),
    "unable": ("∅", MUTED),
    "no": ("✗", FAINT),
    "": ("·", FAINT),
}
_LIT = ("yes", "saving")
_COMPOSITES = {"selector": "?", "sequence": "→", "each": "⇉"}


def tree_lines(
    playbook: "Playbook", tactic: str, path: Mapping[str, str], *, roomy: bool
) -> list[Block]:
    """A branch that came to nothing is folded. Without room, only the lit ends of the path show."""
    from kibitz.agents.playbook.tree import roots

    trees = roots(playbook, tactic)
    if not trees:
        return []
    if not roomy:
        ends = [_end(trail, path) for root in trees for trail in _trails([root], path)]
        nothing = "The tree did nothing." if path else "The tree was not walked."
        return [joined(ends, " · ") or styled(nothing, MUTED)]
    return [cut(line) for root in trees for line in _lines(root, path, "", "")]


def cut(line: Content) -> Block:
    return lambda width: line.truncate(width, ellipsis=True)


def _trails(trail: list["Placed"], path: Mapping[str, str]) -> Iterator[list["Placed"]]:
    last = trail[-1]
    if path.get(last.id) in _LIT and last.node.action:
        yield trail
    for child in last.children:
        yield from _trails([*trail, child], path)


def _end(trail: list["Placed"], path: Mapping[str, str]) -> Content:
    sign, style = _MARKS.get(path[trail[-1].id], _MARKS[""])
    nodes = (each.node for each in trail)
    names = "".join(f"{node.name} ▸ " for node in nodes if node.name not in (None, node.action))
    return styled(f"{sign} ", style) + styled(names, MUTED) + styled(trail[-1].node.action, LIT)


def _lines(placed: "Placed", path: Mapping[str, str], lead: str, indent: str) -> Iterator[Content]:
    node, mark = placed.node, path.get(placed.id, "")
    lit = mark in _LIT
    sign, style = _MARKS.get(mark, _MARKS[""])
    settings = (f"{name} = {value}" for name, value in (node.set or {}).items())
    effect = node.action or ", ".join(settings)
    kind = _COMPOSITES.get(node.deeds[0], "") if node.deeds else ""
    title = node.name or ("" if placed.steps else placed.state or "always")
    test = node.condition or node.guard
    parts = [
        styled(sign, style),
        styled(kind, MUTED),
        styled(title * (title != effect), "bold" if lit else FAINT),
        styled(effect, f"bold {LIT}" if lit else FAINT),
        styled(f"if {test}" if test else "", MUTED if lit else FAINT),
    ]
    yield styled(lead, LIT if lit else FAINT) + joined(parts, " ")
    if placed.steps and path and not any(path.get(each.id) in _LIT for each in placed.below()):
        return
    for child in (children := placed.children):
        branch, below = "╰ " if child is children[-1] else "├│"
        yield from _lines(child, path, indent + branch, indent + below)
