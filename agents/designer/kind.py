"""Level design, as the runner and the playbook checker know it."""

from pathlib import Path
from typing import Any

from kibitz.agents.designer.agent import Designer
from kibitz.agents.designer.aiming import FAULT
from kibitz.agents.designer.edit_log import EditCounts
from kibitz.agents.designer.facts import facts_of
from kibitz.agents.designer.tool_calls import calls_reply
from kibitz.agents.kinds import Kind
from kibitz.agents.signs import Signs, Symptoms, refusal_of
from kibitz.games.levels.calls import TOOLS, parse_call
from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.readings import targets_of
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.state import KEPT, REJECTED, SET, DesignState, Draft, design_state_of
from kibitz.games.levels.targets import target_in_words
from kibitz.saves.state import State
from kibitz.saves.turn import Turn

_SAMPLE = DesignState(Requirements(), Draft(["#"], False, {}, "", 0, [], []), "")


def _check_action(text: str) -> str:
    return "" if (tool := parse_call(text).tool) == "pass" else tool


def _summarise(turn: Turn, state: State) -> dict[str, Any]:
    design, counts = design_state_of(turn.observation["state"]), EditCounts.of(state)
    requirements, result = design.requirements, design.result.measured(design.requirements)
    by_model = (part for each in design.readings for part in each.parts if part.by_model)
    missed = requirements.missed(result.metrics)
    return {
        "domain": requirements.domain,
        "targets": {
            name: each if isinstance(each, int) else target_in_words(each)
            for name, each in requirements.targets.items()
        },
        "targets_met": {name: name not in missed for name in requirements.targets},
        "brief": requirements.brief,
        "read_by_model": [*targets_of(by_model)],
        "not_scored": {part.text: part.problem for part in design.unscored},
        "metrics": {"valid": result.valid, **result.metrics},
        "valid": result.valid,
        "met": design.met,
        "steps": design.step,
        "rows": result.rows,
        "edits": {fate: counts.edits.get(fate, 0) for fate in (KEPT, REJECTED, "invalid")},
        "calls_by": dict(counts.calls),
    }


def _rests(turn: Turn) -> str:
    if fault := next((each["args"].get(FAULT) for each in turn.actions), ""):
        return f"the brief cannot be met: {fault}"
    if not turn.done or turn.observation["refused"]:
        return ""
    design = design_state_of(turn.observation["state"])
    ending = f"the design is finished, and its targets are {'met' if design.met else 'not met'}"
    if missed := design.requirements.missed(design.result.metrics):
        ending += f" ({', '.join(missed)})"
    return ending + (", but some of the brief is not scored" if design.unscored else "")


def _signs(turn: Turn) -> Signs:
    return Signs(refusal=refusal_of(turn))


KIND = Kind(
    agents={"kibitz": Designer},
    playbook=Path(__file__).with_name("designer.yaml"),
    actions=TOOLS,
    facts=facts_of(_SAMPLE, from_scratch=True, dice=0),
    lasting=("tools", "minds"),
    aids=(),
    check_action=_check_action,
    choices={"domain": tuple(DOMAINS), "fate": (KEPT, REJECTED, SET)},
    summarise=_summarise,
    rests=_rests,
    has_lead=True,
    symptoms=Symptoms(_signs, 15, "no edit made a better level", counts_losses=False),
    as_reply=calls_reply,
)
