"""Comparing several tries from one turn, for a line of advice in the guide."""

from kibitz.agents.adventure.strategy.archive import Trial
from kibitz.agents.loop.agent import Reply
from kibitz.agents.loop.prompter import Prompter
from kibitz.agents.memory import guide
from kibitz.agents.models.replies import BadReply, object_schema, text_of, text_schema
from kibitz.agents.prompts import render
from kibitz.agents.protocol import (
    Runtime,
)
from kibitz.saves.turn import Remark

_SCHEMA = object_schema({"advice": text_schema(guide.LINE_LENGTH)})


async def compare(runtime: Runtime, prompter: Prompter | None, trial: Trial) -> None:
    """With no prompter, a rule writes the line."""
    request, line = render("adventure/compare", trial=trial), None
    seen = guide.content_words(request.rpartition("\n")[0])

    def read(reply: Reply) -> str:
        if not guide.is_grounded(said := text_of(reply.get("advice"), guide.LINE_LENGTH), seen):
            raise BadReply("the advice is not about these tries")
        return said

    if prompter:
        line = await prompter.side_request("compare", request, _SCHEMA, 80, read)
    line, tries = line or trial.advice(), len(trial.tries)
    if guide.add_line(runtime.notebook, line, f"compared {tries} tries from one turn"):
        runtime.remark(Remark("guide", f"Compared {tries} tries. {line}"))
