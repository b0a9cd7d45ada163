"""The summary of a run."""

from typing import Any

from kibitz.agents.kinds import kind_named
from kibitz.agents.protocol import HUMAN
from kibitz.saves import credit
from kibitz.saves.branches import Branch
from kibitz.saves.save import Save
from kibitz.saves.state import State
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Turn


def summary_of(
    save: Save, branch: Branch, head: Turn, state: State, seconds: float
) -> dict[str, Any]:
    """Neither a resumed run nor a rewinding agent hides any help or any turn."""
    totals, timeline = Totals.of(state), save.timeline
    options, game = state.get(("options",)), save.about("game")
    if totals.best_at:
        best_branch = timeline.branches.get(totals.best_at[0])
        best = timeline.turn(best_branch, totals.best_at[1])
    else:
        best_branch, best = branch, max(timeline.turns(branch), key=lambda turn: turn.score)
    return {
        "save": save.name,
        "path": str(save.path),
        "branch": branch.name,
        "game": game["title"],
        "release": game["release"],
        "seed": save.about("spec")["seed"],
        "agent": options["agent"],
        "model": options["model"],
        "turns": totals.turns,
        "branch_turns": head.number,
        "score": head.score,
        "points_by": credit.in_full(timeline.points_by(head)),
        "best_score": totals.best_score,
        "best_points_by": credit.in_full(timeline.points_by(best)),
        "best_branch": best_branch.name,
        "best_turn": best.number,
        "max_score": game["max_score"],
        "done": head.done,
        "deaths": totals.deaths,
        "aids": list(totals.aids),
        "human_turns": totals.by.get(HUMAN, 0),
        "chosen_by": credit.in_full(totals.chosen_by),
        "turns_by": dict(totals.by),
        "share_by": {name: round(count / totals.turns, 3) for name, count in totals.by.items()},
        "rewinds": totals.rewinds,
        "scout_steps": totals.scout_steps,
        "scout_seconds": round(totals.scout_seconds, 3),
        "prior_memory": bool(save.store.meta("prior_memory")),
        "model_calls": totals.model_calls,
        "model_seconds": round(totals.model_seconds, 3),
        "seconds": round(seconds, 3),
        **kind_named(save.about("spec")["kind"]).summarise(head, state),
    }
