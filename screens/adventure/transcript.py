"""The story so far: each command with who typed it, the answer, points won and deaths."""

from collections.abc import Sequence
from itertools import pairwise

from textual.content import Content

from kibitz.agents.protocol import REOPENED
from kibitz.games.protocol import GameInfo
from kibitz.saves.turn import Remark, Turn
from kibitz.screens.feed import Block, Feed
from kibitz.screens.ink import BAD, ERRANDS, GOOD, LIT, MUTED, WARN, ink, joined, lines, spread, who

_OUTCOMES = {"death": ("✝ died", BAD), "victory": ("★ won", GOOD)}


class Transcript(Feed):
    def __init__(self, game: GameInfo) -> None:
        super().__init__(id="view")
        self._last: Turn | None = None
        self._hints: list[Content] = []

    def show_turns(self, turns: Sequence[Turn]) -> None:
        self._last, self._hints = turns[-1], []
        self.replace([_block(None, turns[0]), *(_block(*pair) for pair in pairwise(turns))])

    def add_turn(self, turn: Turn) -> None:
        self._hints = []
        self.set_live(None)
        self.add(_block(self._last, turn))
        self._last = turn

    def add_remark(self, remark: Remark) -> None:
        if remark.kind == "hint":
            self._hints.append(_hint(remark))
            self.set_live(lines(self._hints))


def _hint(remark: Remark) -> Content:
    return ink(f"\nyou whisper: {remark.text}", f"italic {LIT}")


def _block(before: Turn | None, turn: Turn) -> Block:
    fresh_start = before is None or turn.observation["restarted"]
    points = 0 if before is None or fresh_start else turn.score - before.score
    # Steps of an errand recede, so that the eye finds the turns on which something happened.
    routine = turn.by in ERRANDS and not points and not turn.outcome

    def block(width: int) -> Content:
        if turn.number == 0:
            return _answer(turn)
        tags = [
            ink(f"{points:+d}", f"bold {GOOD if points > 0 else BAD}") if points else None,
            ink(*_OUTCOMES[turn.outcome]) if turn.outcome in _OUTCOMES else None,
            who(turn.by),
            ink(turn.number, MUTED),
        ]
        command = ink(f"> {turn.action}", f"bold {LIT}" if turn.by == "human" else "bold")
        if routine:
            command = ink(command.plain, MUTED)
        right = joined(tags, " ")
        if command.cell_length + right.cell_length < width:
            heading = spread(command, right, width)
        else:
            heading = lines([command, right.right(width)])
        hints = [_hint(remark) for remark in turn.remarks if remark.kind == "hint"]
        if any(remark.kind == "rewind" for remark in turn.remarks):
            hints.insert(0, ink("\n" + "↶ a branch starts here ".ljust(width, "┄"), WARN))
        if turn.seen and any(remark.kind == REOPENED for remark in turn.remarks):
            hints.insert(0, ink(turn.seen["text"]))
            hints.insert(0, ink("\n" + "↻ the game was opened again ".ljust(width, "┄"), WARN))
        return lines([*hints, Content(""), heading, _answer(turn, MUTED if routine else "")])

    return block


def _answer(turn: Turn, style: str = "") -> Content:
    if turn.observation["refused"]:
        return ink(turn.text, f"italic {WARN}")
    place = turn.observation["place"]
    return lines(
        ink(
            line, "bold $text-primary" if line == place else BAD if _is_death(turn, line) else style
        )
        for line in ink(turn.text).plain.split("\n")
    )


def _is_death(turn: Turn, line: str) -> bool:
    return turn.outcome == "death" and line.strip().startswith("**")
