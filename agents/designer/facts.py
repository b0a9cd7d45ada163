"""What a designer's guards and breakpoints can test."""

from typing import Any

from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.domains.domain import BLANK_FLAW, MISSING
from kibitz.games.levels.metrics import meanings
from kibitz.games.levels.state import DesignState
from kibitz.games.levels.targets import ends

METRICS = tuple(dict.fromkeys(name for each in DOMAINS.values() for name in meanings(each)))


def facts_of(design: DesignState, *, from_scratch: bool, dice: int) -> dict[str, Any]:
    requirements, draft = design.requirements, design.draft
    return {
        "domain": requirements.domain,
        "side_view": requirements.rules.side_view,
        "area": len(draft.rows) * len(draft.rows[0]),
        "blank": draft.flaw == BLANK_FLAW,
        "from_scratch": from_scratch,
        "valid": bool(draft.valid),
        "met": requirements.is_met(draft.verdict),
        "exact": not requirements.loss(draft.verdict),
        "longest_target": max(
            (
                int(ends(t)[0])
                for n, t in requirements.targets.items()
                if n in requirements.rules.targets
            ),
            default=0,
        ),
        "wants_rooms": ends(requirements.targets.get("rooms"))[0] > 1,
        "has_brief": bool(requirements.brief),
        "can_search": requirements.search,
        "changes_left": len(draft.grid.tiles)
        if (most := requirements.changes) is None
        else most - design.changes,
        "fate": design.fate,
        "stalled": 0 if design.finished else design.stalled,
        "steps_left": requirements.steps - (0 if design.finished else design.step),
        "dice": dice,
        **{
            name: MISSING if (value := draft.metrics.get(name)) is None else value
            for name in METRICS
        },
    }
