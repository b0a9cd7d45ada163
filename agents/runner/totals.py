"""The running counts of a branch, and the summary that is made of them."""

from collections.abc import Sequence
from typing import Any

from kibitz.agents.protocol import HUMAN
from kibitz.saves.branches import Branch
from kibitz.saves.save import Save
from kibitz.saves.state import State
from kibitz.saves.turn import Call, Turn

_TOTALS = "totals"


def count_call(state: State, call: Call) -> None:
    state.add((_TOTALS, "model_calls"))
    state.add((_TOTALS, "model_seconds"), round(call.seconds, 4))


def count_turn(state: State, turn: Turn, aids: Sequence[str]) -> None:
    if turn.number:
        state.add((_TOTALS, "by", turn.by))
        state.add((_TOTALS, "seconds"), sum(turn.timings.values()))
    if turn.outcome == "death":
        state.add((_TOTALS, "deaths"))
    state.set(
        (_TOTALS, "best_score"), max(turn.score, state.get((_TOTALS, "best_score"), turn.score))
    )
    count_aids(state, aids)


def aids_with(state: State, aids: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted({*state.get((_TOTALS, "aids"), ()), *aids}))


def count_aids(state: State, aids: Sequence[str]) -> None:
    """An aid that was on for one turn has helped the score for good."""
    state.set((_TOTALS, "aids"), list(aids_with(state, aids)))


def seconds_played(state: State) -> float:
    return float(state.get((_TOTALS, "seconds"), 0.0))


def summary(save: Save, branch: Branch, head: Turn, state: State, seconds: float) -> dict[str, Any]:
    """Counts cover the whole branch, so that a resumed run hides no earlier help."""
    totals, options, game = state.get((_TOTALS,)), state.get(("options",)), save.about("game")
    by = totals.get("by", {})
    return {
        "save": save.name,
        "path": str(save.path),
        "branch": branch.name,
        "game": game["title"],
        "release": game["release"],
        "seed": save.about("spec")["seed"],
        "agent": options["agent"],
        "model": options["model"],
        "turns": head.number,
        "score": head.score,
        "best_score": totals["best_score"],
        "max_score": game["max_score"],
        "done": head.done,
        "deaths": totals.get("deaths", 0),
        "aids": totals["aids"],
        "human_turns": by.get(HUMAN, 0),
        "turns_by": by,
        "prior_memory": bool(save.store.meta("prior_memory")),
        "model_calls": totals.get("model_calls", 0),
        "model_seconds": round(totals.get("model_seconds", 0.0), 3),
        "seconds": round(seconds, 3),
    }
