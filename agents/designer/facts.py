"""What a designer's guards and breakpoints can test."""

from typing import Any

from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.domains.domain import MISSING, NOTHING_YET
from kibitz.games.levels.sheet import Sheet

METRICS = tuple(dict.fromkeys(name for each in DOMAINS.values() for name in each.targets))


def facts_of(sheet: Sheet, *, from_scratch: bool, dice: int) -> dict[str, Any]:
    commission, draft = sheet.commission, sheet.draft
    return {
        "domain": commission.domain,
        "side_view": commission.rules.side_view,
        "area": len(draft.rows) * len(draft.rows[0]),
        "blank": draft.flaw == NOTHING_YET,
        "from_scratch": from_scratch,
        "valid": bool(draft.valid),
        "met": commission.is_met(draft.verdict),
        "exact": not commission.loss(draft.verdict),
        "longest_target": max(commission.targets.values(), default=0),
        "has_brief": bool(commission.brief),
        "can_search": commission.search,
        "changes_left": len(draft.grid.tiles)
        if (most := commission.changes) is None
        else most - sheet.changes,
        "fate": sheet.fate,
        "stalled": 0 if sheet.finished else sheet.stalled,
        "steps_left": commission.steps - (0 if sheet.finished else sheet.step),
        "dice": dice,
        **{
            name: MISSING if (value := draft.metrics.get(name)) is None else value
            for name in METRICS
        },
    }
