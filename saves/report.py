"""A turn as `--json` and plain output print it."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from kibitz.core.plaintext import one_line, plain
from kibitz.saves.credit import in_words
from kibitz.saves.turn import Turn


def turn_object(turn: Turn) -> dict[str, Any]:
    return {
        "turn": turn.number,
        "by": turn.by,
        "chosen_by": turn.chosen_by or None,
        "actor": turn.actor,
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
        "actions": list(turn.actions),
        "path": dict(turn.path),
    }


def chooser_of(by: str, chosen_by: str) -> str:
    """A turn at which the model was asked, though code found the command, says so."""
    return f"{by}, via {chosen_by}" if by == "model" != chosen_by else by


def turn_text(turn: Turn) -> str:
    if turn.number == 0:
        return plain(f"{turn.text}\n")
    actor = turn.actor * (turn.actor != Turn.actor)
    facts = [
        f"turn {turn.number}",
        actor,
        chooser_of(turn.by, turn.chosen_by),
        turn.tactic,
        f"score {turn.score}",
        turn.outcome,
    ]
    lines = [
        *(f"  ({remark.labelled})" for remark in turn.remarks),
        *([f"  ({turn.reasoning})"] if turn.reasoning else []),
        f"> {turn.action}    [{', '.join(filter(None, facts))}]",
        turn.text,
    ]
    return plain("\n".join(lines) + "\n")


def score_out_of(score: int, most: int | None) -> str:
    return f"{score}/{most}" if most else str(score)


def _credit_text(summary: Mapping[str, Any]) -> str:
    if not summary["turns"]:
        return ""
    points, best = (in_words(summary[key]) for key in ("points_by", "best_points_by"))
    at_best = f" (at the best: {best})" * (summary["best_score"] != summary["score"])
    return f"Points by: {points}{at_best}. Turns chosen by: {in_words(summary['chosen_by'])}. "


def _judging_text(summary: Mapping[str, Any]) -> str:
    asked, against = summary["judgements"].values()
    judged = f"The model differed from the rules in {against} of {asked} judgements. "
    by = summary["transitions_by"]
    return f"Changes of tactic by: {in_words(by)}. " * bool(by) + judged * bool(asked)


def _match_text(summary: Mapping[str, Any], resume: str) -> str:
    orders, result, name = summary["orders"], summary["result"], shlex.quote(summary["save"])
    return (
        f"{summary['game']} ({summary['release']}): {result or 'unfinished'} at {summary['time']}, "
        f"turn {summary['turns']} ({summary['human_turns']} yours). "
        f"Orders: {orders['executed']} executed, {orders['refused']} refused, "
        f"{orders['invalid']} invalid. {_judging_text(summary)}{_credit_text(summary)}"
        + (f"The replay is {summary['replay']}. " if summary.get("replay") else "")
        + (f"Watch it with: kibitz replay {name}" if result else f"Go on with: {resume}")
    )


def _design_text(summary: Mapping[str, Any], resume: str) -> str:
    metrics, edits, name = summary["metrics"], summary["edits"], shlex.quote(summary["save"])
    shown = {key: "none" if value in (None, -1) else value for key, value in metrics.items()}
    missed = [key for key, is_met in summary["targets_met"].items() if not is_met]
    values = [
        f"{key} {shown[key]} (target {str(value).lstrip('=')}{', missed' * (key in missed)})"
        for key, value in summary["targets"].items()
    ]
    unscored = "".join(f'Not scored: "{one_line(text)}". ' for text in summary["not_scored"])
    validity = {True: "valid", False: "not valid", None: "perhaps valid"}[summary["valid"]]
    return (
        f"A {summary['release']} {summary['domain']} level: {', '.join([validity, *values])}. "
        f"The targets are {'met' if summary['met'] else 'not met'}. {unscored}"
        f"Edits: {edits['kept']} kept, {edits['rejected']} rejected, "
        f"{summary['human_turns']} yours. {_credit_text(summary)}"
        f"Next: kibitz level play {name}, kibitz level export {name} or {resume}"
    )


def resume_command(save: str, flags: Sequence[str]) -> str:
    return shlex.join(["kibitz", "resume", save, *flags])


def summary_text(summary: Mapping[str, Any], flags: Sequence[str] = ()) -> str:
    """`flags` are those that going on with the save will need."""
    text = _design_text if "met" in summary else _match_text if "result" in summary else _game_text
    lines = text(summary, resume_command(summary["save"], flags)), summary.get("warning")
    return "\n".join(filter(None, lines))


def _game_text(summary: Mapping[str, Any], resume: str) -> str:
    rewinds, steps = summary["rewinds"], summary["scout_steps"]
    return (
        f"{summary['turns']} turns ({summary['human_turns']} yours), "
        f"score {score_out_of(summary['score'], summary['max_score'])}, "
        f"best {summary['best_score']}, aids: {', '.join(summary['aids']) or 'none'}. "
        + _credit_text(summary)
        + (f"Rewinds: {rewinds}; the best is on {summary['best_branch']}. " if rewinds else "")
        + (f"The scout took {steps:,} steps on copies. " if steps else "")
        + f"Go on with: {resume}"
    )


def score_with_aids(score: int, most: int | None, aids: Sequence[str]) -> str:
    return f"{score_out_of(score, most)} ({', '.join(aids) or 'no aids'})"
