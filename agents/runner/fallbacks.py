"""Noticing that a run is played by rules while the person believes that it is the model's."""

from collections import Counter

from kibitz.agents.models import replies
from kibitz.agents.protocol import FALLBACK, MODEL
from kibitz.agents.runner import events
from kibitz.saves.turn import QUESTIONS

ENOUGH_TO_TELL = 3
"""Turns. The screen does not warn of a bad start."""

_THINKS = (
    "it spends its replies on thinking",
    "Turn thinking off (--no-think), raise --context, or choose a model that need not think.",
)
_NO_JSON = (
    "its replies are not JSON, so the server is not holding it to the schema",
    "Update the server, or choose another model. `kibitz doctor --model NAME` tests one.",
)
_CAUSES = {
    replies.THOUGHT_ON: _THINKS,
    replies.ONLY_THOUGHT: _THINKS,
    replies.NOT_JSON: _NO_JSON,
    replies.EMPTY: (
        "its replies are empty",
        "Check its chat template and the server's log, or choose another model.",
    ),
    replies.RAN_ON: (
        "its replies run on until they are cut off",
        "Lower --temperature, or choose a larger model.",
    ),
}
_UNPLAYABLE = "its answers cannot be played", "Choose a larger model, or whisper a hint."
_NO_PROGRESS = "its choices got nowhere", "Choose a larger model, or make the task easier."


class Fallbacks:
    """Counts from the start of the run, or from the last change of model."""

    def __init__(self) -> None:
        self._model = self._problem = self._example = self._shown = ""
        self._asked = 0
        self._causes: Counter[tuple[str, str]] = Counter()

    def notice(self, event: events.Event) -> events.FallingBack | None:
        """Returns what the screen should now say, if that has changed."""
        match event:
            case events.Configured(options) if options.model != self._model:
                self._model, self._asked = options.model, 0
                self._causes.clear()
            case events.Answered(call) if call.purpose in QUESTIONS:
                self._asked += call.fate in ("used", "invalid")
                self._problem = call.problem
                if call.fate == "invalid":
                    self._count()
            case events.Answered(call) if call.fate == "invalid":
                self._problem = call.problem
            case events.Played(turn):
                self._asked += turn.by in (MODEL, FALLBACK)
                if turn.by == FALLBACK:
                    self._count()
                self._problem = ""
            case _:
                return None
        before, self._shown = self._shown, self.warning if self._asked >= ENOUGH_TO_TELL else ""
        return None if self._shown == before else events.FallingBack(self._shown)

    def _count(self) -> None:
        cause = _CAUSES.get(self._problem, _UNPLAYABLE) if self._problem else _NO_PROGRESS
        self._causes[cause] += 1
        if cause is _UNPLAYABLE:
            self._example = self._problem

    @property
    def warning(self) -> str:
        """Empty unless most of the turns that were the model's to choose fell back."""
        if (fell := self._causes.total()) * 2 <= self._asked:
            return ""
        cause, advice = commonest = self._causes.most_common(1)[0][0]
        example = f" ({self._example.rstrip('.')})" if commonest is _UNPLAYABLE else ""
        return (
            f"{self._model} is not playing: {fell} of its {self._asked} turns fell back to rules, "
            f"because {cause}{example}. {advice}"
        )
