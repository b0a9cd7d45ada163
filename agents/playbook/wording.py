"""A playbook as the model reads it."""

from kibitz.agents.playbook import tree
from kibitz.agents.playbook.format import Playbook
from kibitz.agents.prompts import render


def playbook_prompt(playbook: Playbook, *, remembers: bool) -> str:
    conditions: dict[str, tuple[str | None, list[str]]] = {}
    for placed in tree.nodes(playbook, *playbook.states):
        if placed.node.is_judged:
            actions = conditions.setdefault(placed.label, (placed.node.condition, []))[1]
            below = (each.node.action for each in placed.below())
            actions += [each for each in dict.fromkeys(below) if each and each not in actions]
    return render(
        "playbook/playbook", playbook=playbook, conditions=conditions, remembers=remembers
    )
