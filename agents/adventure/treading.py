"""A playbook's behaviour tree in an adventure, where a turn has room for one command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.menu import PROMISING, Option
from kibitz.agents.playbook.tactics import Tactics
from kibitz.agents.playbook.tree import UNABLE, YES
from kibitz.agents.protocol import Decision
from kibitz.core.plaintext import suggestion

_TYPE = "type "


def check_action(text: str) -> str:
    """A kind of action, or `type` and a command."""
    if text.startswith(_TYPE):
        return reading.kind_of(text.removeprefix(_TYPE))
    if text not in reading.ACTIONS:
        advice = suggestion(text, reading.ACTIONS)
        raise ValueError(f"there is no such action. {advice} For a command, write: type {text}")
    return text


@dataclass(frozen=True)
class Trodden:
    command: str
    """Empty if the walk reached no action that is possible."""
    kind: str
    """Set if any command of that kind will do."""
    path: Mapping[str, str]
    variables: Mapping[str, str]

    def onto(self, decision: Decision, tactics: Tactics) -> Decision:
        variables = tactics.changed({**self.variables, **decision.variables})
        return replace(decision, path=self.path, variables=variables)


def tread(
    tactics: Tactics,
    tactic: str,
    facts: Mapping[str, Any],
    options: Sequence[Option],
    spent: Sequence[str],
    judgement: object = None,
) -> Trodden:
    """A kind is possible if a command of it is promising; a command, unless it is `spent` here."""
    chosen: list[tuple[str, str]] = []

    def attempt(action: str, save: bool) -> str:
        fresh = (
            each.command for each in options if each.kind == action and each.worth >= PROMISING
        )
        typed = action.startswith(_TYPE)
        command = reading.normal(action.removeprefix(_TYPE)) if typed else next(fresh, "")
        if (
            chosen
            or not command
            or command in spent
            or not tactics.allows(tactic, reading.kind_of(command))
        ):
            return UNABLE
        chosen.append((command, "" if typed else action))
        return YES

    walk = tactics.walk(tactic, dict(facts), attempt, judgement)
    return Trodden(*(chosen[0] if chosen else ("", "")), walk.path, walk.variables)
