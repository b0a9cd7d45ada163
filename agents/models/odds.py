"""The model's odds for each choice that a stored reply had.

Logprobs slow every token by a third or more, and tell only of the path that was taken.
So play does without them. To get the odds, the stored prompt is sent again with the model's own
reply up to the choice, and the model is asked for one token at each point where the choices part.
"""

import math
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any

from kibitz.agents.models.asker import collate
from kibitz.agents.models.chat import ChatServer, Request
from kibitz.agents.models.errors import ModelError
from kibitz.core.errors import BadInput
from kibitz.saves.turn import Call

_MOST_REQUESTS = 12

NextTokens = Callable[[str], Awaitable[Sequence[tuple[str, float]]]]


def _choices(schema: Mapping[str, Any]) -> list[str]:
    listed = (each.get("enum", ()) for each in schema.get("anyOf", [schema]))
    return [choice for choices in listed for choice in choices if isinstance(choice, str)]


async def odds_of(call: Call, server: ChatServer) -> dict[str, dict[str, float]]:
    """For each field of the reply that had a list of choices, the probability of each."""
    messages, found = collate(call.messages), {}

    async def next_tokens(start: str, said: str) -> Sequence[tuple[str, float]]:
        request = Request(call.model, messages, None, call.options["context"], 1, 1.0)
        tokens = await server.next_tokens(request, start + said)
        if not tokens and not said:
            raise ModelError("No odds", f"This server gives no logprobs for {call.model}.")
        return tokens

    for field, schema in (call.schema or {}).get("properties", {}).items():
        value = re.search(rf'"{re.escape(field)}"\s*:\s*"([^"\\]*)"', call.answer)
        if value and len(choices := _choices(schema)) > 1:
            ask = partial(next_tokens, call.answer[: value.start(1)])
            found[field] = await weigh(list(dict.fromkeys([*choices, value[1]])), ask)
    if not found:
        raise BadInput("No odds", "This reply made no choice from a list.")
    return found


async def weigh(choices: Sequence[str], next_tokens: NextTokens) -> dict[str, float]:
    """Follows the likeliest beginnings until each is the beginning of one choice alone."""
    odds = dict.fromkeys(choices, 0.0)
    open_paths = [(1.0, "")]
    for _ in range(_MOST_REQUESTS):
        if not open_paths:
            break
        open_paths.sort()
        chance, said = open_paths.pop()
        for token, logprob in await next_tokens(said):
            longer = said + token
            fits = [c for c in choices if f'{c}"'.startswith(longer) or longer.startswith(f'{c}"')]
            if token and len(fits) == 1:
                odds[fits[0]] += chance * math.exp(logprob)
            elif token and fits:
                open_paths.append((chance * math.exp(logprob), longer))
    return odds
