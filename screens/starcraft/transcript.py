"""The match so far: each decision's orders, and what happened after them."""

from collections.abc import Mapping
from typing import Any

from textual.content import Content

from kibitz.saves.turn import Turn
from kibitz.screens.feed import Block
from kibitz.screens.panes.turn_log import BRANCH_STARTS, TurnLog, has_remark, unusual_player
from kibitz.screens.text import BAD, GOOD, LIT, MUTED, WARN, joined, lines, styled

_OUTCOMES = {"victory": ("★ Victory", GOOD), "defeat": ("✝ Defeat", BAD), "tie": ("= A tie", WARN)}
_WHERE = {True: "in the practice arena", False: "against StarCraft II's AI"}


class Transcript(TurnLog):
    def show_live(self, state: Mapping[str, Any]) -> None:
        said = [*_events(state), *self.pending_hints]
        self.set_live(lines(said) if said else None)

    def blocks(self, turn: Turn, before: Turn | None) -> list[Block | Content]:
        state, place = turn.observation["state"], turn.observation["place"]
        when = (turn.seen or {}).get("place") or (before or turn).observation["place"]
        if turn.number == 0:
            return [styled(f"A match at level {state['level']}, {_WHERE[state['arena']]}.", MUTED)]
        blocks: list[Block | Content] = [*self.hints(turn.remarks)]
        if has_remark(turn, "rewind"):
            blocks.append(lambda width: styled(f"{BRANCH_STARTS} ".ljust(width, "┄"), WARN))
        orders = joined((_order(action, turn.by) for action in turn.actions), "; ")
        blocks.append(joined([styled(when, MUTED), unusual_player(turn), orders], " "))
        refusals = [
            each.text for each in turn.remarks if each.kind in ("refused", "invalid", "partial")
        ]
        blocks += [styled(f"  {note}", f"italic {WARN}") for note in (*refusals, *state["notes"])]
        if not turn.observation["refused"]:
            blocks += _events(state)
        if turn.outcome in _OUTCOMES:
            words, style = _OUTCOMES[turn.outcome]
            where = f"at {place}, {_WHERE[state['arena']]}, level {state['level']}"
            blocks.append(styled(f"{words} {where}", f"bold {style}"))
        return blocks


def _order(action: Mapping[str, Any], by: str) -> Content:
    """The model's own orders stand out from the tree's."""
    if by == "human":
        return styled(action["text"] or "wait", f"bold {LIT}")
    own = action["args"].get("by") == "model"
    return styled(action["text"], "bold" if own else MUTED if action["kind"] == "wait" else "")


def _events(state: Mapping[str, Any]) -> list[Content]:
    told = [event for event in state["events"] if not event.startswith("The match ends")]
    return [styled(f"  {each}", BAD if each in state["alarms"] else MUTED) for each in told]
