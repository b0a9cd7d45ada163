"""The actions of a playbook's tree in a story: a kind of command, or `type` and a command."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from kibitz.agents.adventure.language import prose
from kibitz.agents.adventure.menu.candidates import Option
from kibitz.agents.adventure.menu.ranking import PROMISING
from kibitz.agents.adventure.world.tries import HANDS
from kibitz.agents.adventure.world.world import World
from kibitz.agents.playbook.judgement import Judgement
from kibitz.core.plaintext import suggestion

_TYPE = "type "


class TreeAction(NamedTuple):
    command: str
    """Empty if the tree has reached no action that is possible."""
    kind: str
    """Set if any command of that kind will do."""


def check_action(text: str) -> str:
    if text.startswith(_TYPE):
        return prose.kind_of(text.removeprefix(_TYPE))
    if text not in prose.ACTIONS:
        advice = suggestion(text, prose.ACTIONS)
        raise ValueError(f"there is no such action. {advice} For a command, write: type {text}")
    return text


def tree_action(
    judgement: Judgement, world: World, options: Sequence[Option], is_barred: Callable[[str], bool]
) -> TreeAction:
    """A kind is possible if a command of it is promising; a command, unless it is spent here."""
    barred = {"", *world.tries().spent, *world.tries(HANDS).spent}

    def meant_by(action: str) -> TreeAction:
        if action.startswith(_TYPE):
            return TreeAction(prose.normal(action.removeprefix(_TYPE)), "")
        fresh = (o.command for o in options if o.kind == action and o.worth >= PROMISING)
        return TreeAction(next(fresh, ""), action)

    def is_possible(action: str) -> bool:
        command = meant_by(action).command
        is_open = command not in barred and not is_barred(command)
        return is_open and judgement.allows(prose.kind_of(command))

    return meant_by(judgement.first(is_possible))
