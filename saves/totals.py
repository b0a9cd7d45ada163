"""The running counts of a branch. They include the tries that the agent itself went back from."""

from collections.abc import Sequence

from kibitz.saves.credit import Chooser
from kibitz.saves.state import Model, State, count
from kibitz.saves.turn import Call, Turn


class Totals(Model):
    by: dict[str, int] = {}
    chosen_by: dict[str, int] = {}
    seconds: float = 0.0
    deaths: int = 0
    rewinds: int = 0
    best_score: int | None = None
    best_at: tuple[int, int] | None = None
    """The branch and the turn."""
    aids: tuple[str, ...] = ()
    model_calls: int = 0
    notes_read: int = 0
    """The calls among those that read a note."""
    model_seconds: float = 0.0
    scout_steps: int = 0
    scout_seconds: float = 0.0

    def __post_init__(self) -> None:
        if not self.chosen_by:  # As in a save of format 1.
            for by, turns in self.by.items():
                count(self.chosen_by, Chooser.of(by).value, turns)

    @classmethod
    def of(cls, state: State) -> "Totals":
        return state.model(cls, "totals")

    @property
    def turns(self) -> int:
        return sum(self.by.values())

    def count_call(self, call: Call) -> None:
        self.model_calls += 1
        self.notes_read += call.purpose == "note"
        self.model_seconds += round(call.seconds, 4)

    def count_turn(self, turn: Turn, branch: int) -> None:
        if turn.number:
            count(self.by, turn.by)
            count(self.chosen_by, turn.chosen_by)
            self.seconds += sum(turn.timings.values())
        self.deaths += turn.outcome == "death"
        if self.best_score is None or turn.score > self.best_score:
            self.best_score, self.best_at = turn.score, (branch, turn.number)

    def aids_with(self, aids: Sequence[str]) -> tuple[str, ...]:
        return tuple(sorted({*self.aids, *aids}))

    def count_aids(self, aids: Sequence[str]) -> None:
        """An aid that was on for one turn has helped the score for good."""
        self.aids = self.aids_with(aids)
