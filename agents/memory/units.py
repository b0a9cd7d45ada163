"""Decision units. Each reads working memory and writes to it, in the order that is configured.

Units that follow each other share one request: a model writes their fields in order, so each sees
those before it. A unit that has work to do after its answer ends the request.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from kibitz.agents.models.asker import Asker
from kibitz.agents.models.replies import BadReply, object_schema
from kibitz.saves.turn import Message

T = TypeVar("T")
REPLY_TOKENS = 240
Fields = dict[str, tuple[Mapping[str, Any], str]]
"""Each with its schema, and with what the prompt says of it."""


class Unit(Generic[T]):
    """`T` is what the units of one kind of game think about."""

    ends_a_request = False

    def fields(self, thought: T) -> Fields:
        return {}

    def read(self, thought: T, reply: Mapping[str, Any]) -> None:
        """May raise `BadReply`, which has the whole request made again."""

    def by_rule(self, thought: T) -> None:
        """In place of `read`: with no model, or after bad replies."""

    async def then(self, thought: T) -> None:
        pass


async def think(
    units: Sequence[Unit[T]],
    thought: T,
    model: Asker | None,
    prompt: Callable[[Fields], Awaitable[Sequence[Message]]],
) -> tuple[bool, str]:
    """Returns whether a model gave the last answer, and if it failed to, why."""
    groups: list[list[Unit[T]]] = [[]]
    for unit in units:
        groups[-1].append(unit)
        groups += [[]] * unit.ends_a_request
    answered, problem = False, ""
    for group in filter(None, groups):
        fields = {name: field for unit in group for name, field in unit.fields(thought).items()}
        is_last = group[-1] is units[-1]
        answered, problem = False, ""
        if model and fields:
            problem = await _ask(group, thought, model, await prompt(fields), fields, is_last)
            answered = not problem
        for unit in () if answered else group:
            unit.by_rule(thought)
        for unit in group:
            await unit.then(thought)
    return answered, problem


async def _ask(
    group: Sequence[Unit[T]],
    thought: T,
    model: Asker,
    sections: Sequence[Message],
    fields: Fields,
    is_last: bool,
) -> str:
    def read(reply: dict[str, Any]) -> None:
        for unit in group:
            unit.read(thought, reply)

    schema = object_schema({name: field for name, (field, _) in fields.items()})
    try:
        if is_last:
            await model.ask_with_retry(sections, lambda: schema, REPLY_TOKENS, read)
        else:
            await model.ask("recall", sections, schema, REPLY_TOKENS, read)
    except BadReply as problem:
        return str(problem)
    return ""
