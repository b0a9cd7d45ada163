"""Conditions that stop a run after a turn. docs/debugger.md lists the forms."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kibitz.agents.expression import Expression
from kibitz.agents.kinds import Kind
from kibitz.agents.playbook.checking import fact_choices, fact_samples
from kibitz.agents.playbook.format import Playbook
from kibitz.agents.protocol import PLAYERS
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line, straighten, suggestion
from kibitz.saves.turn import Turn

LOOP_TURNS = 12
MOST = 50
_LONGEST = 400
_REFUSED = (
    " Back-references, look-arounds and counts over 1000 could run for ever, and are refused."
)
_TURN_FACTS = {"by": "", "action": "", "text": "", "outcome": "", "points": 0, "done": False}
_TURN_CHOICES = {
    "by": list(PLAYERS),
    "outcome": ["death", "victory", "defeat", "tie"],
}
_FORM = re.compile(r"(tactic|turn|text|if)\s*(?::|=(?!=))\s*(.*)")


@dataclass
class TurnView:
    """What a breakpoint can look at."""

    turns: Sequence[Turn]
    """The last few, ending with the one just played."""
    invalid: bool
    rewrote: bool
    more_facts: Callable[[], Mapping[str, Any]]

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    @property
    def points(self) -> int:
        return self.turn.score - self.turns[-2].score if len(self.turns) > 1 else 0

    @cached_property
    def facts(self) -> dict[str, Any]:
        turn = self.turn
        own = {name: getattr(turn, name) for name in _TURN_FACTS if name != "points"}
        return {**self.more_facts(), **own, "turn": turn.number, "points": self.points}

    def loops(self) -> bool:
        since = [turn for turn in self.turns if turn.score == self.turn.score]
        alike = [turn for turn in since if turn.text == self.turn.text]
        repeats = sum(turn.action == self.turn.action for turn in alike)
        return repeats >= 3 or (len(alike) >= 5 and alike[-5].number == self.turn.number - 4)

    def entered(self, tactic: str | None) -> bool:
        return any(tactic in (None, each.target) for each in self.turn.transitions)


@dataclass(frozen=True)
class Breakpoint:
    text: str
    holds: Callable[[TurnView], bool]
    lasting: bool = False
    """It can hold for many turns on end, and stops the run only at the first."""


_PLAIN: dict[str, Callable[[TurnView], bool]] = {
    "death": lambda view: view.turn.outcome == "death",
    "score": lambda view: view.points != 0,
    "tactic": lambda view: view.entered(None),
    "loop": TurnView.loops,
    "invalid": lambda view: view.invalid,
    "memory": lambda view: view.rewrote,
}


def parse_breakpoint(given: str, playbook: Playbook, kind: Kind) -> Breakpoint:
    text = straighten(given).strip()
    try:
        return _parse(text, playbook, kind)
    except ValueError as error:
        raise BadInput("Bad breakpoint", f"`{one_line(text, 80)}`: {error}") from None


def _parse(text: str, playbook: Playbook, kind: Kind) -> Breakpoint:
    if len(text) > _LONGEST:
        raise ValueError(f"it is longer than {_LONGEST} characters.")
    if text.lower() in _PLAIN:
        return Breakpoint(text.lower(), _PLAIN[text.lower()], lasting=text.lower() == "loop")
    form = _FORM.fullmatch(text)
    word, rest = form.groups() if form else ("turn" if text.isdecimal() else "if", text)
    if word == "turn":
        if not rest.isdecimal() or int(rest) < 1:
            raise ValueError("turn needs a number from 1, as in turn:20.")
        return Breakpoint(f"turn:{int(rest)}", lambda view: view.turn.number == int(rest))
    if word == "tactic":
        if rest not in playbook.states:
            raise ValueError(
                f"the playbook has no tactic {rest}. {suggestion(rest, playbook.states)}"
            )
        return Breakpoint(f"tactic:{rest}", lambda view: view.entered(rest))
    if word == "text":
        found = searcher(rest)
        return Breakpoint(
            f"text:{rest}",
            lambda view: any(map(found, (view.turn.text, view.turn.action, view.turn.reasoning))),
        )
    samples = fact_samples(playbook, kind) | _TURN_FACTS
    if not form and re.fullmatch(r"\w*(:.*)?", text) and not isinstance(samples.get(text), bool):
        forms = [*_PLAIN, "tactic:NAME", "turn:N", "text:PATTERN"]
        raise ValueError(f"that is no breakpoint and no condition. {suggestion(text, forms)}")
    expression = Expression(rest, samples)
    expression.check_choices(fact_choices(playbook, kind) | _TURN_CHOICES)
    return Breakpoint(text, lambda view: expression.holds(view.facts), lasting=True)


def searcher(pattern: str) -> Callable[[str], object]:
    """RE2 takes time in step with the text, whatever the pattern, so none can run for ever."""
    import re2

    if not pattern:
        raise ValueError("text needs a pattern, as in text:locked.")
    options = re2.Options()
    options.case_sensitive = options.log_errors = False
    try:
        search: Callable[[str], object] = re2.compile(pattern, options).search
    except re2.error as error:
        cause = (
            error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        )
        refused = re.match(
            "invalid (escape|perl|repetition)|bad repetition|pattern too", str(cause)
        )
        raise ValueError(f"bad pattern: {cause}.{_REFUSED if refused else ''}") from None
    return search


class Breakpoints:
    """Those of one save, and what they need to remember from turn to turn."""

    def __init__(self, facts: Callable[[], Mapping[str, Any]]) -> None:
        self.set: dict[str, Breakpoint] = {}
        self.invalid = self.rewrote = False
        self._facts = facts
        self._turns: deque[Turn] = deque(maxlen=LOOP_TURNS)
        self._holding: set[str] = set()

    def go_to(self, turns: Iterable[Turn]) -> None:
        """What holds already at this point does not stop the next turn."""
        self._turns.clear()
        self._turns.extend(turns)
        self._check()

    def after(self, turn: Turn) -> list[str]:
        """Those that stop the run at this turn."""
        self._turns.append(turn)
        return self._check()

    def _check(self) -> list[str]:
        view = TurnView(list(self._turns), self.invalid, self.rewrote, self._facts)
        holding = [each for each in self.set.values() if each.holds(view)]
        hit = [each.text for each in holding if each.text not in self._holding]
        self._holding = {each.text for each in holding if each.lasting}
        self.invalid = self.rewrote = False
        return hit
