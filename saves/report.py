"""A turn as `--json` and plain output print it."""

from typing import Any

from kibitz.saves.plaintext import plain
from kibitz.saves.turn import Turn


def turn_object(turn: Turn) -> dict[str, Any]:
    return {
        "turn": turn.number,
        "by": turn.by,
        "tactic": turn.tactic,
        "reasoning": turn.reasoning,
        "action": turn.action,
        "observation": turn.text,
        "score": turn.score,
        "done": turn.done,
        "outcome": turn.outcome,
        "refused": turn.observation["refused"],
        "place": turn.observation["place"],
        "moves": turn.observation["moves"],
        "variables": dict(turn.variables),
        "transitions": [vars(transition) for transition in turn.transitions],
        "remarks": [vars(remark) for remark in turn.remarks],
    }


def turn_text(turn: Turn) -> str:
    if turn.number == 0:
        return plain(f"{turn.text}\n")
    facts = [f"turn {turn.number}", turn.by, turn.tactic, f"score {turn.score}", turn.outcome]
    lines = [
        *(f"  ({remark.kind}: {remark.text})" for remark in turn.remarks),
        *([f"  ({turn.reasoning})"] if turn.reasoning else []),
        f"> {turn.action}    [{', '.join(filter(None, facts))}]",
        turn.text,
    ]
    return plain("\n".join(lines) + "\n")


def score_out_of(score: int, most: int | None) -> str:
    return f"{score}/{most}" if most else str(score)
