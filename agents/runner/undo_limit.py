"""A person's turns, which the agent never restarts or rewinds past."""

from dataclasses import replace
from functools import reduce

from kibitz.agents.protocol import HUMAN, UndoLimit
from kibitz.core.errors import Failure
from kibitz.saves.branches import Branch
from kibitz.saves.marks import Mark
from kibitz.saves.timeline import Timeline
from kibitz.saves.turn import Turn


class WouldUndo(Failure):
    """The agent's decision was not played."""

    words = "the agent would start again, and lose what you played. Rewind, or type restart"


def _is_given_up(turn: Turn) -> bool:
    """The person ended the story with no points. To hand that back is to ask for a new start."""
    return turn.by == HUMAN and turn.done and turn.score <= 0


def _counts(turn: Turn) -> bool:
    return turn.by == HUMAN and not turn.observation["refused"] and not _is_given_up(turn)


def undo_limit_after(undo_limit: UndoLimit, turn: Turn) -> UndoLimit:
    restarted = turn.observation["restarted"]
    if _counts(turn):
        return UndoLimit(turn.branch, turn.number, not restarted)
    return (
        replace(undo_limit, blocks_restart=False) if restarted or _is_given_up(turn) else undo_limit
    )


def undo_limit_at(timeline: Timeline, branch: Branch, number: int) -> UndoLimit:
    since: int | None = number + 1
    while since := timeline.marks.next(branch, since or 0, Mark.HUMAN, -1):
        if _counts(timeline.turn(branch, since)):
            return reduce(undo_limit_after, timeline.turns(branch, since, number), UndoLimit())
    return UndoLimit()
