"""What the person watching has told the agent."""

from typing import NamedTuple

from kibitz.agents.models.replies import BadReply
from kibitz.saves.state import Model, State, push
from kibitz.saves.turn import Remark

_MOST_HINTS = 5


class Hint(NamedTuple):
    turn: int
    text: str
    age: int = 0
    """How many of the model's decisions have been played since."""


class Advice(Model):
    hints: list[Hint] = []
    rejected: list[str] = []
    """Actions that the person has stopped, for this turn only."""

    def hear(self, number: int, remark: Remark) -> None:
        if remark.kind == "hint":
            push(self.hints, Hint(number, remark.text), _MOST_HINTS)
        elif remark.kind == "rejected":
            self.rejected += dict.fromkeys([remark.action, *remark.action.split("; ")])

    def age_hints(self, life: int) -> None:
        self.hints = [hint._replace(age=hint.age + 1) for hint in self.hints if hint.age + 1 < life]

    def check(self, action: str) -> None:
        if action in self.rejected:
            raise BadReply(f'the person watching has just rejected "{action}"')


def migrate(state: State) -> None:
    """In format 1, each kind of game keeps its hints and its news in a way of its own."""
    turns = sum(state.get(("totals", "by"), {}).values())
    for address in ("history", "hints"), ("hints",):
        if (hints := state.get(address)) and len(hints[0]) == 2:
            state.set(address, None)
            state.set(("hints",), [[at, text, max(turns - at, 0)] for at, text in hints])
    if news := state.get(("news",)):
        state.set(("history", "news"), [[line, line] for line in news])
        state.set(("news",), None)
    for name, mind in state.get(("minds",), {}).items():
        if "hint" in mind:
            (text, age), home = mind["hint"], ("minds", name)
            hint = [turns, text.removeprefix("The person watching whispers: "), age]
            state.set((*home, "loop", "hints"), [hint])
            state.set((*home, "hint"), None)
