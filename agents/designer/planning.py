"""The small question of a design: which generator to start from."""

from collections.abc import Collection
from typing import Any, NamedTuple

from kibitz.agents.models.asker import Asker
from kibitz.agents.models.replies import BadReply, object_schema, one_of, sentence_schema, text_of
from kibitz.agents.prompts import conversation
from kibitz.games.levels.readings import NOTE
from kibitz.games.levels.state import DesignState
from kibitz.games.levels.targets import targets_in_words

_FROM_ABOVE = {
    "maze": "maze",
    "rooms": "bsp",
    "tunnels": "digger",
    "cave": "cellular",
    "hall": "flat",
}
_FROM_THE_SIDE = {"platforms": "platforms", "cave": "cellular", "plain": "flat"}


class Plan(NamedTuple):
    tool: str
    reasoning: str


async def pick_generator(
    model: Asker, design: DesignState, allowed: Collection[str], tried: Collection[str]
) -> Plan | None:
    """One that has been tried in vain is not offered while there are others."""
    requirements = design.requirements
    every = _FROM_THE_SIDE if requirements.rules.side_view else _FROM_ABOVE
    shapes = {shape: tool for shape, tool in every.items() if tool in allowed}
    shapes = {shape: tool for shape, tool in shapes.items() if tool not in tried} or shapes
    if len(shapes) < 2:
        return None

    def read(reply: dict[str, Any]) -> Plan:
        if (shape := str(reply.get("shape"))) not in shapes:
            raise BadReply(f'"shape" must be one of {", ".join(shapes)}')
        return Plan(shapes[shape], text_of(reply.get("reasoning"), 200))

    said = [each.text for each in design.readings if each.source != NOTE or each.unscored]
    prompt = conversation(
        "designer/shape",
        side_view=requirements.rules.side_view,
        said=said[-4:],
        targets=targets_in_words(requirements.targets),
    )
    schema = object_schema({"reasoning": sentence_schema(90), "shape": one_of(shapes)})
    return await model.cooled(0.5).ask_briefly("shape", prompt, schema, 60, read)
