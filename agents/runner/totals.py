"""The running counts of a branch, and the summary that is made of them."""

from collections.abc import Sequence
from typing import Any

from kibitz.agents.kinds import kind_named
from kibitz.agents.protocol import HUMAN
from kibitz.saves.branches import Branch
from kibitz.saves.save import Save
from kibitz.saves.state import State
from kibitz.saves.turn import Call, Turn

_TOTALS = "totals"


def count_call(state: State, call: Call) -> None:
    state.add((_TOTALS, "model_calls"))
    state.add((_TOTALS, "model_seconds"), round(call.seconds, 4))


def count_turn(state: State, turn: Turn, aids: Sequence[str], branch: int) -> None:
    if turn.number:
        state.add((_TOTALS, "by", turn.by))
        count_seconds(state, sum(turn.timings.values()))
    if turn.outcome == "death":
        state.add((_TOTALS, "deaths"))
    if turn.score > state.get((_TOTALS, "best_score"), turn.score - 1):
        state.set((_TOTALS, "best_score"), turn.score)
        state.set((_TOTALS, "best_at"), [branch, turn.number])
    count_aids(state, aids)


def count_seconds(state: State, seconds: float) -> None:
    state.add((_TOTALS, "seconds"), seconds)


def count_rewind(state: State) -> None:
    state.add((_TOTALS, "rewinds"))


def aids_with(state: State, aids: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted({*state.get((_TOTALS, "aids"), ()), *aids}))


def count_aids(state: State, aids: Sequence[str]) -> None:
    """An aid that was on for one turn has helped the score for good."""
    state.set((_TOTALS, "aids"), list(aids_with(state, aids)))


def seconds_played(state: State) -> float:
    return float(state.get((_TOTALS, "seconds"), 0.0))


def _best_of(save: Save, branch: Branch) -> tuple[int, int]:
    """For a save whose totals do not say where its best score is."""
    return branch.id, max(save.timeline.turns(branch), key=lambda turn: turn.score).number


def summary(save: Save, branch: Branch, head: Turn, state: State, seconds: float) -> dict[str, Any]:
    """Counts cover the whole branch, and every try that the agent itself went back from.

    So neither a resumed run nor a rewinding agent hides any help or any turn.
    """
    totals, options, game = state.get((_TOTALS,)), state.get(("options",)), save.about("game")
    by = totals.get("by", {})
    turns = sum(by.values())
    best_branch, best_turn = totals.get("best_at") or _best_of(save, branch)
    return {
        "save": save.name,
        "path": str(save.path),
        "branch": branch.name,
        "game": game["title"],
        "release": game["release"],
        "seed": save.about("spec")["seed"],
        "agent": options["agent"],
        "model": options["model"],
        "turns": turns,
        "branch_turns": head.number,
        "score": head.score,
        "best_score": totals["best_score"],
        "best_branch": save.timeline.branches.get(best_branch).name,
        "best_turn": best_turn,
        "max_score": game["max_score"],
        "done": head.done,
        "deaths": totals.get("deaths", 0),
        "aids": totals["aids"],
        "human_turns": by.get(HUMAN, 0),
        "turns_by": by,
        "share_by": {name: round(count / turns, 3) for name, count in by.items()},
        "rewinds": totals.get("rewinds", 0),
        "scout_steps": totals.get("scout_steps", 0),
        "scout_seconds": round(totals.get("scout_seconds", 0.0), 3),
        "prior_memory": bool(save.store.meta("prior_memory")),
        "model_calls": totals.get("model_calls", 0),
        "model_seconds": round(totals.get("model_seconds", 0.0), 3),
        "seconds": round(seconds, 3),
        **kind_named(save.about("spec")["kind"]).summarise(head, state),
    }
