"""A playbook in play. The model judges which condition holds; this allows only what is written."""

from collections.abc import Mapping
from typing import Any

from kibitz.agents.expression import Expression, suggestion
from kibitz.agents.models.replies import BadReply, text_schema
from kibitz.agents.playbook.format import Playbook, Tactic, Way
from kibitz.saves.errors import BadInput
from kibitz.saves.plaintext import one_line
from kibitz.saves.state import State
from kibitz.saves.turn import Transition

VARIABLE_LENGTH = 60

_NOW = ("tactic", "now")
_SINCE = ("tactic", "since")
_FORCED = ("tactic", "forced_for")


class Tactics:
    def __init__(self, playbook: Playbook, samples: Mapping[str, Any], state: State) -> None:
        self.playbook = playbook
        self._state = state
        self._guards = {
            way.guard: Expression(way.guard, samples) for way in playbook.transitions if way.guard
        }

    @property
    def name(self) -> str:
        name: str = self._state.get(_NOW)
        return name if name in self.playbook.states else self.playbook.start

    @property
    def tactic(self) -> Tactic:
        return self.playbook.states[self.name]

    @property
    def variables(self) -> dict[str, str]:
        return {
            name: self._state.get(("variables", name, "value"), variable.start)
            for name, variable in self.playbook.variables.items()
        }

    def facts(self, number: int, score: int) -> dict[str, Any]:
        """What guards know in every kind of game."""
        held = number - self._state.get(_SINCE, 1)
        general = {"turn": number, "score": score, "tactic": self.name, "turns_in_tactic": held}
        return self.variables | general

    def open_ways(self, facts: Mapping[str, Any]) -> list[Way]:
        if self._state.get(_FORCED):
            return []
        return [
            way
            for way in self.playbook.transitions
            if way.leaves(self.name) and (not way.hard or self._holds(way, facts))
        ]

    def advised(self, facts: Mapping[str, Any]) -> Way | None:
        """The first transition whose guard holds."""
        return next((way for way in self.open_ways(facts) if self._holds(way, facts)), None)

    def _holds(self, way: Way, facts: Mapping[str, Any]) -> bool:
        return bool(way.guard) and self._guards[way.guard].holds(facts)

    def by_guards(self, facts: Mapping[str, Any]) -> Transition | None:
        way = self.advised(facts)
        return Transition(self.name, way.to, "guard", way.guard, way.when) if way else None

    def choices(self, facts: Mapping[str, Any]) -> list[str]:
        return list(dict.fromkeys([self.name, *(way.to for way in self.open_ways(facts))]))

    def schema(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        """The `tactic` and `variables` properties of this turn's reply."""
        variables = {
            name: {"type": "string", "enum": variable.choices}
            if variable.choices
            else text_schema(VARIABLE_LENGTH)
            for name, variable in self.playbook.variables.items()
        }
        return {
            "tactic": {"type": "string", "enum": self.choices(facts)},
            "variables": {"type": "object", "properties": variables, "additionalProperties": False},
        }

    def read_transition(
        self, asked: object, reason: str, facts: Mapping[str, Any]
    ) -> Transition | None:
        wanted = one_line(str(asked or self.name), 40).lower()
        if wanted == self.name.lower():
            return None
        ways = [way for way in self.open_ways(facts) if way.to.lower() == wanted]
        if not ways:
            allowed = ", ".join(self.choices(facts))
            raise BadReply(f'the tactic cannot go from {self.name} to "{wanted}" (only {allowed})')
        way = next((way for way in ways if self._holds(way, facts)), ways[0])
        return Transition(self.name, way.to, "model", reason, way.when)

    def read_variables(self, given: object) -> dict[str, str]:
        """The declared variables that a reply changes. Anything else in it is passed over."""
        if not isinstance(given, dict):
            return {}
        changed = {}
        for name, now in self.variables.items():
            value, choices = given.get(name), self.playbook.variables[name].choices
            if isinstance(value, str | int | float):
                text = one_line(str(value), VARIABLE_LENGTH)
                if text != now and (text in choices if choices else any(map(str.isalnum, text))):
                    changed[name] = text
        return changed

    def advance(
        self, number: int, transition: Transition | None, variables: Mapping[str, str]
    ) -> None:
        """Take in one decision of the agent's."""
        self._state.delete(_FORCED)
        if transition:
            self._enter(transition.target, number)
        for name, value in variables.items():
            self._state.set(("variables", name), {"value": value, "turn": number})

    def force(self, name: str, number: int) -> Transition:
        """A person may go to any state. The agent makes at least its next decision in it."""
        if name not in self.playbook.states:
            raise BadInput("No such tactic", suggestion(name, self.playbook.states))
        transition = Transition(self.name, name, "human", "forced by you")
        self._enter(name, number)
        self._state.set(_FORCED, 1)
        return transition

    def _enter(self, name: str, number: int) -> None:
        self._state.set(_NOW, name)
        self._state.set(_SINCE, number)
