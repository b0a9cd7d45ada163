"""A model that reads lost runs, and proposes one edit to the playbook."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from kibitz.agents.models.asker import RETRY_ROOM, Asker
from kibitz.agents.models.replies import (
    BadReply,
    object_schema,
    one_of,
    sentence_schema,
    text_of,
    text_schema,
)
from kibitz.agents.playbook import editing
from kibitz.agents.problems import Problem
from kibitz.agents.prompts import render
from kibitz.agents.protocol import MODEL
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line
from kibitz.saves.turn import Message, Turn

_REPLY_TOKENS, _PROBLEMS, _CHANGES, _MOST_VALUE = 220, 4, 4, 10_000


@dataclass(frozen=True)
class Proposal:
    text: str
    reasoning: str
    by: str = MODEL


def account_of(turns: Sequence[Turn], problems: Sequence[Problem], outcome: str) -> str:
    """How a run went: its problems, its changes of tactic, and its end."""
    changes = [
        f"turn {turn.number}: {each.source} to {each.target}, as {one_line(each.reason, 100)}"
        for turn in turns
        for each in turn.transitions
    ]
    longest = sorted(problems, key=lambda each: each.turn - each.last_turn)[:_PROBLEMS]
    return render(
        "training/lost",
        outcome=outcome,
        problems=sorted(longest),
        changes=changes[-_CHANGES:],
        end=one_line(turns[-1].text, 500) if turns else "",
    )


async def propose(
    model: Asker,
    text: str,
    lost: Sequence[str],
    tried: Sequence[str],
    check: Callable[[str], None],
) -> Proposal:
    """`check` raises `BadInput` for an edit that cannot be tried. That goes back to the model."""
    budget, knobs, lines = await model.budget(), editing.knobs_of(text), text.split("\n")
    line = {"type": "integer", "minimum": 1, "maximum": len(lines)}
    value = {"type": "number", "minimum": 0, "maximum": _MOST_VALUE}
    forms = [
        *[object_schema({"number": one_of(knobs), "to": value})] * bool(knobs),
        object_schema({"replace": line, "with": text_schema(200)}),
        object_schema({"after": line, "add": text_schema(200)}),
    ]
    schema = object_schema({"reasoning": sentence_schema(300), "edit": {"anyOf": forms}})

    def read(reply: dict[str, Any]) -> Proposal:
        try:
            check(edited := _applied(text, knobs, reply.get("edit")))
        except BadInput as problem:
            raise BadReply(problem.message.rstrip(".")) from None
        return Proposal(edited, text_of(reply.get("reasoning"), 300))

    numbered = [(at, each) for at, each in enumerate(lines, 1) if each.strip()[:1] not in ("", "#")]
    rules = Message("system", render("training/coach", lines=numbered), "rules")
    question = Message("user", render("training/ask", tried=tried[-5:]), "turn")
    room = budget.spare([rules, question], _REPLY_TOKENS + RETRY_ROOM)
    if room < 100 * len(lost):
        raise BadInput("The playbook does not fit", "Give a larger --context.")
    runs = [Message("user", budget.clip(each, room // len(lost) - 10), "history") for each in lost]
    return await model.ask_with_retry([rules, *runs, question], lambda: schema, _REPLY_TOKENS, read)


def _applied(text: str, knobs: dict[str, editing.Knob], edit: object) -> str:
    match edit:
        case {"number": str(label), "to": int() | float() as to} if label in knobs:
            if not 0 <= to <= _MOST_VALUE:
                raise BadReply(f'"to" must be from 0 to {_MOST_VALUE}')
            return editing.turned(text, knobs[label], to)
        case {"replace": int(line), "with": str(new)}:
            return editing.spliced(text, line, one_line(new), keep=False)
        case {"after": int(line), "add": str(new)}:
            return editing.spliced(text, line, one_line(new), keep=True)
    raise BadReply('"edit" must have one of the three forms')
