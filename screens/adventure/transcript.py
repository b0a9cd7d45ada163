"""The story so far: each command with who typed it, the answer, points won and deaths."""

from functools import partial

from textual.content import Content

from kibitz.games.protocol import GameInfo
from kibitz.saves.turn import REOPENED, Turn
from kibitz.screens.feed import Block
from kibitz.screens.panes.game_view import BRANCH_STARTS, TurnLog, has_remark
from kibitz.screens.text import (
    BAD,
    COOL,
    GOOD,
    LIT,
    MUTED,
    ROUTINES,
    WARN,
    joined,
    lines,
    played_by,
    spread,
    styled,
)

_OUTCOMES = {"death": ("✝ died", BAD), "victory": ("★ won", GOOD)}


class Transcript(TurnLog):
    HINT_PREFIX = "\nyou whisper: "

    def __init__(self, game: GameInfo) -> None:
        super().__init__()

    def blocks(self, turn: Turn, before: Turn | None) -> list[Block]:
        return [partial(_block, before, turn, self.hints(turn.remarks))]


def _block(before: Turn | None, turn: Turn, hints: list[Content], width: int) -> Content:
    if turn.number == 0:
        return _answer(turn)
    points = turn.score - before.score if before and not turn.observation["restarted"] else 0
    # Steps of a routine recede, so that the eye finds the turns on which something happened.
    dimmed = MUTED if turn.by in ROUTINES and not points and not turn.outcome else ""
    tags = [
        styled(f"{points:+d}", f"bold {GOOD if points > 0 else BAD}") if points else None,
        styled(*_OUTCOMES[turn.outcome]) if turn.outcome in _OUTCOMES else None,
        played_by(turn),
        styled(turn.number, MUTED),
    ]
    command = styled(f"> {turn.action}", f"bold {LIT}" if turn.by == "human" else dimmed or "bold")
    right = joined(tags, " ")
    if command.cell_length + right.cell_length < width:
        heading = spread(command, right, width)
    else:
        heading = lines([command, right.right(width)])
    above = []
    if turn.seen and has_remark(turn, REOPENED):
        above += [_rule("↻ the game was opened again", width), styled(turn.seen["text"])]
    if has_remark(turn, "rewind"):
        above.append(_rule(BRANCH_STARTS, width))
    return lines([*above, *hints, Content(""), heading, _answer(turn, dimmed)])


def _rule(words: str, width: int) -> Content:
    return styled("\n" + f"{words} ".ljust(width, "┄"), WARN)


def _answer(turn: Turn, style: str = "") -> Content:
    if turn.observation["refused"]:
        return styled(turn.text, f"italic {WARN}")

    def style_of(line: str) -> str:
        if line == turn.observation["place"]:
            return f"bold {COOL}"
        return BAD if turn.outcome == "death" and line.strip().startswith("**") else style

    return lines(styled(line, style_of(line)) for line in styled(turn.text).plain.split("\n"))
