"""The playbook's part in one decision: the transition, the variables, and the walk of its tree."""

from collections.abc import Callable, Mapping
from typing import Any

from kibitz.agents.playbook import tree
from kibitz.agents.playbook.tactics import Tactics
from kibitz.saves.turn import Transition


class Judgement:
    """It changes nothing. The runner advances the playbook once the decision is played."""

    def __init__(self, tactics: Tactics, facts: Mapping[str, Any], reasoning: str = "") -> None:
        self._tactics, self.facts, self.reasoning = tactics, dict(facts), reasoning
        self.transition: Transition | None = None
        self.stated: dict[str, str] = {}
        """The variables that the model has set. The tree leaves them alone."""
        self.path: Mapping[str, str] = {}
        self._set: dict[str, str] = {}
        self.holds: object = None
        """What the model has said of the tree's conditions."""

    def read(self, reply: Mapping[str, Any]) -> None:
        tactics = self._tactics
        self.transition = tactics.read_transition(reply.get("tactic"), self.reasoning, self.facts)
        self.stated = tactics.read_variables(reply.get("variables"))
        self.facts |= self.stated
        self.holds = reply.get("holds")

    def follow_guards(self) -> None:
        self.transition = self._tactics.by_guards(self.facts)

    @property
    def tactic(self) -> str:
        return self.transition.target if self.transition else self._tactics.name

    @property
    def changed_variables(self) -> dict[str, str]:
        return self._tactics.changed(self._set | self.stated)

    def allows(self, kind: str) -> bool:
        return self._tactics.allows(self.tactic, kind)

    def walk(self, attempt: tree.Attempt, for_briefs: tree.Attempt | None = None) -> None:
        walk = self._tactics.walk(
            self.tactic, self.facts, attempt, self.holds, self.stated, for_briefs
        )
        self.path, self._set = walk.path, self._set | walk.variables

    def first(self, is_possible: Callable[[str], bool]) -> str:
        """For a turn with room for one action: the first of the tree's that is possible, if any."""
        chosen: list[str] = []

        def attempt(action: str, save: bool) -> str:
            if chosen or not is_possible(action):
                return tree.UNABLE
            chosen.append(action)
            return tree.YES

        self.walk(attempt)
        return "".join(chosen)
