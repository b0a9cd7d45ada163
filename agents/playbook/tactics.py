"""A playbook in play. The model judges which condition holds; this allows only what is written."""

from collections.abc import Collection, Mapping
from functools import cache, partial
from typing import Any

import msgspec

from kibitz.agents.expression import Expression
from kibitz.agents.models.replies import BadReply, object_schema, one_of, text_schema
from kibitz.agents.playbook import tree
from kibitz.agents.playbook.format import Node, Playbook, Tactic, Way
from kibitz.agents.playbook.outline import Edit
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line, suggestion
from kibitz.saves.state import Address, Model, State
from kibitz.saves.turn import Transition

VARIABLE_LENGTH = 60

_TRUTH = {"type": "boolean"}


class _Current(Model):
    now: str = ""
    since: int = 1
    forced_for: int = 0


class _Variable(Model):
    value: str
    turn: int


class Position(Model):
    tactic: _Current = msgspec.field(default_factory=_Current)
    variables: dict[str, _Variable] = {}


class Tactics:
    def __init__(
        self,
        playbook: Playbook,
        samples: Mapping[str, Any],
        state: State,
        *,
        remembers: bool = True,
        home: Address = (),
    ) -> None:
        """Unless it `remembers`, a variable holds only for the decision that sets it.

        `home` is where in the state it keeps its place, if several share one state.
        """
        self.playbook = self.written = playbook
        self.edits: tuple[Edit, ...] = ()
        """What makes the playbook that is played differ from the written one."""
        self.remembers = remembers
        self._at = state.model(Position, *home)
        self._expression = cache(partial(Expression, samples=samples))

    def play_by(self, playbook: Playbook, edits: tuple[Edit, ...]) -> None:
        self.playbook, self.edits = playbook, edits

    def holds(self, guard: str, facts: Mapping[str, Any]) -> bool:
        return bool(guard) and self._expression(guard).holds(facts)

    @property
    def name(self) -> str:
        name = self._at.tactic.now
        return name if name in self.playbook.states else self.playbook.start

    @property
    def tactic(self) -> Tactic:
        return self.playbook.states[self.name]

    @property
    def variables(self) -> dict[str, str]:
        stored = self._at.variables if self.remembers else {}
        found = {}
        for name, variable in self.playbook.variables.items():
            value = stored[name].value if name in stored else variable.start
            # The playbook may have been edited since.
            found[name] = value if value in (variable.choices or [value]) else variable.start
        return found

    @property
    def recalled(self) -> dict[str, str]:
        """The variables that a prompt gives back."""
        return self.variables if self.remembers else {}

    @property
    def since(self) -> int:
        return self._at.tactic.since

    def set_at(self, variable: str) -> int | None:
        return stored.turn if (stored := self._at.variables.get(variable)) else None

    def allows(self, tactic: str, kind: str) -> bool:
        may = self.playbook.states[tactic].may
        return not may or kind in may

    def facts(self, number: int, score: int) -> dict[str, Any]:
        """What guards know in every kind of game."""
        held = number - self.since
        general = {"turn": number, "score": score, "tactic": self.name, "turns_in_tactic": held}
        return self.variables | general

    def open_ways(self, facts: Mapping[str, Any]) -> list[Way]:
        if self._at.tactic.forced_for:
            return []
        return [
            way
            for way in self.playbook.transitions
            if way.leaves(self.name) and (not way.hard or self._holds(way, facts))
            if not way.only_if or self.holds(way.only_if, facts)
        ]

    def advised(self, facts: Mapping[str, Any]) -> Way | None:
        """The first transition whose guard holds."""
        return next((way for way in self.open_ways(facts) if self._holds(way, facts)), None)

    def _holds(self, part: Way | Node, facts: Mapping[str, Any]) -> bool:
        return self.holds(part.guard, facts)

    def judged(self, facts: Mapping[str, Any]) -> dict[str, Node]:
        """The conditions that this decision's walk could meet, by their labels."""
        placed = tree.nodes(self.playbook, *self.choices(facts))
        return {each.label: each.node for each in placed if each.node.is_judged}

    def holding(self, facts: Mapping[str, Any]) -> list[str]:
        """Those conditions, in the guards' opinion."""
        return [label for label, node in self.judged(facts).items() if self._holds(node, facts)]

    def walk(
        self,
        tactic: str,
        facts: dict[str, Any],
        attempt: tree.Attempt,
        judgement: object = None,
        stated: Collection[str] = (),
        for_briefs: tree.Attempt | None = None,
    ) -> tree.Walk:
        """Where the model's `judgement` is silent on a condition, its guard decides.

        The tree leaves alone the variables that the model has `stated`.
        """
        said = judgement if isinstance(judgement, dict) else {}

        def holds(placed: tree.Placed) -> bool:
            verdict = said.get(placed.label) if placed.node.is_judged else None
            return verdict if isinstance(verdict, bool) else self._holds(placed.node, facts)

        if tactic != facts["tactic"]:
            facts.update(tactic=tactic, turns_in_tactic=0)
        walk = tree.Walk(holds, attempt, facts, stated, for_briefs)
        for root in tree.roots(self.playbook, tactic):
            walk.visit(root)
        return walk

    def changed(self, variables: Mapping[str, str]) -> dict[str, str]:
        now = self.variables
        return {name: value for name, value in variables.items() if value != now.get(name)}

    def by_guards(self, facts: Mapping[str, Any]) -> Transition | None:
        way = self.advised(facts)
        return Transition(self.name, way.to, "guard", way.guard, way.when) if way else None

    def choices(self, facts: Mapping[str, Any]) -> list[str]:
        return list(dict.fromkeys([self.name, *(way.to for way in self.open_ways(facts))]))

    def schema(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        """The playbook's fields of this turn's reply: `holds`, `tactic` and `variables`."""
        variables = {
            name: one_of(variable.choices) if variable.choices else text_schema(VARIABLE_LENGTH)
            for name, variable in self.playbook.variables.items()
        }
        judged = dict.fromkeys(self.judged(facts), _TRUTH)
        return {
            **({"holds": object_schema(judged)} if judged else {}),
            "tactic": one_of(self.choices(facts)),
            **({"variables": object_schema(variables, variables)} if variables else {}),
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
        if not any(map(str.isalpha, reason)):
            raise BadReply(f"a change of tactic to {ways[0].to} needs a reason, in the reasoning")
        way = next((way for way in ways if self._holds(way, facts)), ways[0])
        return Transition(self.name, way.to, "model", reason, way.when)

    def read_variables(self, given: object) -> dict[str, str]:
        """The declared variables that a reply states. Anything else in it is passed over."""
        if not isinstance(given, dict):
            return {}
        stated, loosely = {}, {_plain(str(name)): value for name, value in given.items()}
        for name in self.playbook.variables:
            value = given.get(name, loosely.get(_plain(name)))
            choices = self.playbook.variables[name].choices
            if isinstance(value, str | int | float):
                text = one_line(str(value), VARIABLE_LENGTH)
                if text not in choices:
                    text = next((each for each in choices if _plain(each) == _plain(text)), text)
                if text in choices if choices else any(map(str.isalnum, text)):
                    stated[name] = text
        return stated

    def advance(
        self, number: int, transition: Transition | None, variables: Mapping[str, str]
    ) -> None:
        """Take in one decision of the agent's."""
        self._at.tactic.forced_for = 0
        if transition:
            self._at.tactic = _Current(transition.target, number)
        self.store(number, variables)

    def store(self, number: int, variables: Mapping[str, str]) -> None:
        for name, value in variables.items() if self.remembers else ():
            self._at.variables[name] = _Variable(value, number)

    def force(self, name: str, number: int) -> Transition:
        """A person may go to any state. The agent makes at least its next decision in it."""
        if name not in self.playbook.states:
            raise BadInput("No such tactic", suggestion(name, self.playbook.states))
        transition = Transition(self.name, name, "human", "forced by you")
        self._at.tactic = _Current(name, number, forced_for=1)
        return transition


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
