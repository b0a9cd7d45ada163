"""What the person watching has told the agent."""

from typing import NamedTuple

from kibitz.agents.models.replies import BadReply
from kibitz.agents.prompts import render
from kibitz.saves.state import Model, State, push
from kibitz.saves.turn import Remark

_MOST_HINTS = 30


class Hint(NamedTuple):
    turn: int
    text: str
    age: int = 0
    """How many of the model's decisions have been played since."""
    action: str = ""
    """The one that the person stopped, if the text is their reason."""

    @property
    def words(self) -> str:
        kind = "rejected" if self.action else "hint"
        return render("loop/heard", kind=kind, text=self.text, action=self.action)


class Advice(Model):
    hints: list[Hint] = []
    rejected: list[str] = []
    """Actions that the person has stopped, for this turn only."""

    def hear(self, number: int, remark: Remark, *, keeps_reasons: bool) -> bool:
        """Returns whether it is kept as a hint."""
        if remark.kind == "rejected":
            self.rejected += dict.fromkeys([remark.action, *remark.action.split("; ")])
        if is_kept := remark.kind == "hint" or bool(
            keeps_reasons and remark.action and remark.text
        ):
            push(self.hints, Hint(number, remark.text, 0, remark.action), _MOST_HINTS)
        return is_kept

    def age_hints(self, life: int) -> None:
        self.hints = [hint._replace(age=hint.age + 1) for hint in self.hints if hint.age + 1 < life]

    def check(self, action: str) -> None:
        if action in self.rejected:
            raise BadReply(f'the person watching has just rejected "{action}"')


def migrate(state: State) -> None:
    """In format 1, each kind of game keeps its hints and its news in a way of its own."""
    turns, news = sum(state.get(("totals", "by"), {}).values()), ("history", "news")
    if lines := state.get(("news",)):
        state.set(news, [[line, line] for line in lines])
        state.set(("news",), None)
    for address in ("history", "hints"), ("hints",):
        if (old := state.get(address)) and len(old[0]) == 2:
            hints = [Hint(at, text, max(turns - at, 0)) for at, text in old]
            twice = {hint.words for hint in hints}
            state.set(address, None)
            state.set(("hints",), hints)
            state.set(news, [each for each in state.get(news, ()) if each[0] not in twice])
    for name, mind in state.get(("minds",), {}).items():
        if "hint" in mind:
            (text, age), (at, rejected) = mind["hint"], mind.get("rejected", (0, []))
            hint = Hint(turns, text.removeprefix(f"{Hint(0, '').words} "), age)
            state.set(("minds", name, "loop"), Advice([hint], rejected * (at > turns)))
            state.set(("minds", name, "hint"), None)
