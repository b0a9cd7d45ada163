"""What has been said to the model, kept so that each prompt begins with the one before it."""

from functools import lru_cache
from typing import NamedTuple

import msgspec

from kibitz.agents.models.budget import Budget
from kibitz.agents.prompts import render
from kibitz.agents.protocol import HUMAN, Decision
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Observation
from kibitz.saves.state import Model, push
from kibitz.saves.turn import Message

RECAP_LINES = 8
MOST_NEWS = 30


@lru_cache(maxsize=512)
def _message(role: str, text: str) -> Message:
    """The very same object on each turn, so that comparing two prompts costs next to nothing."""
    return Message(role, text, "history")


class News(NamedTuple):
    text: str
    brief: str
    """One line, which stands in for it when room is short."""


class History(Model):
    messages: list[tuple[str, str]] = []
    news: list[News] = []
    """What the model has not been told yet."""
    briefs: list[str] = msgspec.field(default_factory=list, name="recap")
    score: int | None = None
    since: tuple[int, str] | None = None
    """The turn at which older ones were dropped, and why."""

    @property
    def shown(self) -> list[Message]:
        return [_message(role, text) for role, text in self.messages]

    @property
    def questions(self) -> list[str]:
        return [text for role, text in self.messages if role == "user"]

    @property
    def recap(self) -> list[str]:
        """The last turns before the news, a line each."""
        return self.briefs[: max(0, len(self.briefs) - len(self.news))]

    def tell(self, text: str, brief: str = "") -> None:
        push(self.news, News(text, brief or text), MOST_NEWS)
        push(self.briefs, brief or text, RECAP_LINES)

    def tell_turn(
        self, decision: Decision | None, result: Observation, *, briefly: bool = False
    ) -> None:
        by, command = (decision.by, decision.action) if decision else ("", "")
        goes_on = by and not result.restarted and self.score is not None
        points, self.score = result.score - (self.score or 0) if goes_on else 0, result.score
        who = " (typed by the person watching)" if by == HUMAN else ""
        gain = f" ({points:+d} points)" if points else ""
        brief = f"> {command or '(start)'}{who}: {one_line(result.text, 70)}{gain}"
        by = "walk" if decision and decision.follow_up else by
        text = render("memory/news", by=by, command=command, result=result, points=points)
        self.tell(brief if briefly else text, brief)

    def news_within(self, budget: Budget, room: int) -> str:
        """The newest in full, the older in brief or not at all."""
        told: list[str] = []
        whole = True
        for text, brief in reversed(self.news):
            if not told:
                text = budget.clip(text, room)
            whole = whole and (not told or budget.text_tokens(text) <= room / 2)
            choice = text if whole else brief
            if told and budget.text_tokens(choice) > room:
                break
            told.append(choice)
            room -= budget.text_tokens(choice)
        return "\n\n".join(reversed(told))

    def close(self, question: str, reply: str, keep: int | None) -> None:
        """The model has been told the news. With `keep`, only that many messages stay."""
        messages = [*self.messages, ("user", question), ("assistant", reply)]
        self.messages, self.news = messages[-keep:] if keep else messages, []

    def forget(self, summary: str, since: tuple[int, str]) -> None:
        """Drop every exchange, and put `summary` ahead of the news."""
        self.messages, self.since = [], since
        self.news[:0] = [News(summary, summary)] * bool(summary)
