"""Short trials of a model: its speed, its obedience to a schema, and the server's cache."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kibitz.agents.models.chat import ChatServer, Reply, Request
from kibitz.saves.turn import Message

SMALLEST_CONTEXT = 1024
SCHEMA_TRIES = 5

_ROOMS = ("cellar", "attic", "garden", "library", "kitchen", "chapel", "stable")
_THINGS = ("lamp", "rope", "key", "coin", "map")
_DIARY_LINES = 35
_THINKING_ROOM = 400
# The prompt never mentions these, so only a schema that is enforced can produce them.
_ACTIONS = ("wind the sextant", "salute the heron")
_SCHEMA = {
    "type": "object",
    "properties": {"action": {"enum": list(_ACTIONS)}},
    "required": ["action"],
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Pace:
    fresh: Reply
    extended: Reply
    """The answer to the same prompt with one more exchange at its end."""

    @property
    def reading(self) -> float | None:
        """Tokens a second, if the server reports its times."""
        return _rate(self.fresh.prompt_tokens, self.fresh.prompt_seconds)

    @property
    def writing(self) -> float | None:
        return _rate(
            self.fresh.reply_tokens + self.extended.reply_tokens,
            self.fresh.reply_seconds + self.extended.reply_seconds,
        )

    @property
    def reuses_cache(self) -> bool:
        return self.extended.prompt_seconds < self.fresh.prompt_seconds / 2


class Trials:
    """They use the context that play will use, because a change of context reloads the model."""

    def __init__(self, server: ChatServer, model: str, context: int) -> None:
        self._server = server
        self._model = model
        self._context = context

    async def pace(self) -> Pace:
        # The first request after a load is slow for reasons that no turn shares.
        await self._ask((Message("user", "Say hello."),), tokens=1)
        diary = " ".join(
            f"In the {_ROOMS[n % len(_ROOMS)]} I found a {_THINGS[n % len(_THINGS)]}."
            for n in range(_DIARY_LINES)
        )
        # A random start keeps an earlier run's cache from making this prompt look fast.
        start = (Message("user", f"Diary {uuid.uuid4().hex[:8]}. {diary}\nRetell this at length."),)
        fresh = await self._ask(start, tokens=32)
        more = (*start, Message("assistant", fresh.content), Message("user", "Go on."))
        return Pace(fresh, await self._ask(more, tokens=32))

    async def obedient_replies(self) -> int:
        """How many of `SCHEMA_TRIES` replies fit the schema."""
        room = _THINKING_ROOM if (await self._server.card(self._model)).always_thinks else 0
        good = 0
        for place in _ROOMS[:SCHEMA_TRIES]:
            question = Message("user", f"You are in the {place}. Give your next action as JSON.")
            reply = await self._ask((question,), tokens=64 + room, schema=_SCHEMA)
            good += _fits(reply.content)
        return good

    async def _ask(
        self, messages: tuple[Message, ...], tokens: int, schema: Mapping[str, Any] | None = None
    ) -> Reply:
        request = Request(self._model, messages, schema, self._context, tokens, temperature=0.7)
        return await self._server.chat(request, lambda channel, text: None)


def _fits(content: str) -> bool:
    try:
        return json.loads(content) in [{"action": action} for action in _ACTIONS]
    except ValueError:
        return False


def _rate(tokens: int, seconds: float) -> float | None:
    return tokens / seconds if tokens and seconds else None
