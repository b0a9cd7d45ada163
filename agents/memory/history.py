"""What has been said to the model, kept so that each prompt begins with the one before it."""

from functools import lru_cache

from kibitz.agents.models.budget import Budget
from kibitz.saves.state import State
from kibitz.saves.turn import Message

RECAP_LINES = 8
MOST_NEWS = 30

_MESSAGES = ("history", "messages")
_NEWS = ("history", "news")
_RECAP = ("history", "recap")


@lru_cache(maxsize=512)
def _message(role: str, text: str) -> Message:
    """The very same object on each turn, so that comparing two prompts costs next to nothing."""
    return Message(role, text, "history")


class History:
    """Closed exchanges, and the news that the model has not been told yet.

    A server reads only the part of a prompt that it has not cached, and that is most of a
    turn's time. So exchanges are only ever added, until `forget` drops them all at once.
    """

    def __init__(self, state: State) -> None:
        self._state = state

    @property
    def messages(self) -> list[Message]:
        return [_message(role, text) for role, text in self._state.get(_MESSAGES, ())]

    def tell(self, text: str, brief: str) -> None:
        """Add news, with one line that stands in for it when room is short."""
        self._state.append(_NEWS, [text, brief], keep=MOST_NEWS)
        self._state.append(_RECAP, brief, keep=RECAP_LINES)

    def news(self, budget: Budget, room: int) -> str:
        """The news within `room` tokens: the newest in full, the older in brief or not at all."""
        items: list[list[str]] = self._state.get(_NEWS, [])
        told: list[str] = []
        whole = True
        for text, brief in reversed(items):
            if not told:
                text = budget.clip(text, room)
            whole = whole and (not told or budget.text_tokens(text) <= room / 2)
            choice = text if whole else brief
            if told and budget.text_tokens(choice) > room:
                break
            told.append(choice)
            room -= budget.text_tokens(choice)
        return "\n\n".join(reversed(told))

    def close(self, question: str, reply: str, keep: int = 0) -> None:
        """The model has been told the news. With `keep`, only that many messages stay."""
        self._state.append(_MESSAGES, ["user", question], keep)
        self._state.append(_MESSAGES, ["assistant", reply], keep)
        self._state.delete(_NEWS)

    def recap(self) -> list[str]:
        """The last turns before the news, a line each."""
        briefs: list[str] = self._state.get(_RECAP, [])
        return briefs[: max(0, len(briefs) - len(self._state.get(_NEWS, ())))]

    def forget(self, summary: str) -> None:
        """Drop every exchange, and put `summary` ahead of the news."""
        self._state.delete(_MESSAGES)
        if summary:
            self._state.set(_NEWS, [[summary, summary], *self._state.get(_NEWS, ())])

    def drop_news(self) -> None:
        self._state.delete(_NEWS)
