"""Short tests of a model: its speed, whether it follows a schema, and the server's cache."""

import uuid
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from kibitz.agents.models.asker import Connection
from kibitz.agents.models.chat import Reply, Request
from kibitz.agents.models.quirks import Quirks
from kibitz.agents.models.replies import BadReply
from kibitz.agents.options import Options
from kibitz.agents.runner.offline import standalone_asker
from kibitz.saves.turn import Message

SCHEMA_TRIES = 5

_ROOMS = ("cellar", "attic", "garden", "library", "kitchen", "chapel", "stable")
_THINGS = ("lamp", "rope", "key", "coin", "map")
_DIARY_LINES = 35
# The prompt never mentions these, so only a schema that is enforced or described can.
_ACTIONS = ("wind the sextant", "salute the heron")
_SCHEMA = {
    "type": "object",
    "properties": {"action": {"enum": list(_ACTIONS)}},
    "required": ["action"],
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Speed:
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


async def measure_speed(connection: Connection, model: str, context: int) -> Speed:
    """Give the context that play will use, because a change of context reloads the model."""
    server = await connection.server()

    async def ask(*messages: Message, tokens: int = 32) -> Reply:
        request = Request(model, messages, None, context, tokens, temperature=0.7)
        return await server.chat(request, lambda channel, text: None)

    # The first request after a load is slow for reasons that no turn shares.
    await ask(Message("user", "Say hello."), tokens=1)
    diary = " ".join(
        f"In the {_ROOMS[n % len(_ROOMS)]} I found a {_THINGS[n % len(_THINGS)]}."
        for n in range(_DIARY_LINES)
    )
    # A random start keeps an earlier run's cache from making this prompt look fast.
    start = Message("user", f"Diary {uuid.uuid4().hex[:8]}. {diary}\nRetell this at length.")
    fresh = await ask(start)
    extended = await ask(start, Message("assistant", fresh.content), Message("user", "Go on."))
    return Speed(fresh, extended)


async def valid_replies(connection: Connection, model: str, context: int) -> tuple[int, Quirks]:
    """How many of `SCHEMA_TRIES` answers fit the schema, asked for as in play, and how."""
    asker, good = standalone_asker(connection, Options(model, context=context)), 0
    for place in _ROOMS[:SCHEMA_TRIES]:
        question = Message("user", f"You are in the {place}. Give your next action as JSON.")
        with suppress(BadReply):
            await asker.ask_with_retry([question], lambda: _SCHEMA, 64, _check)
            good += 1
    return good, await asker.quirks()


def _check(reply: dict[str, Any]) -> None:
    if reply.get("action") not in _ACTIONS:
        raise BadReply("that action is not on offer")


def _rate(tokens: int, seconds: float) -> float | None:
    return tokens / seconds if tokens and seconds else None
