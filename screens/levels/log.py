"""The edits so far, each with what became of it."""

from collections.abc import Sequence

from textual.content import Content

from kibitz.core.plaintext import one_line
from kibitz.games.levels.game import FOR_BRIEF
from kibitz.games.levels.sheet import KEPT, REJECTED
from kibitz.saves.turn import Remark, Turn
from kibitz.screens.feed import Feed
from kibitz.screens.ink import BAD, COOL, GOOD, LIT, MUTED, WARN, ink, joined, lines, who

_FATES = {KEPT: ("✓", GOOD), REJECTED: ("✗", BAD)}


class Log(Feed, can_focus=False):
    def __init__(self) -> None:
        super().__init__(id="log")
        self._hints: list[Content] = []

    def show_turns(self, turns: Sequence[Turn]) -> None:
        self._hints = []
        self.replace([lines(_told(turn)) for turn in turns])

    def add_turn(self, turn: Turn) -> None:
        self._hints = []
        self.set_live(None)
        self.add(lines(_told(turn)))

    def add_remark(self, remark: Remark) -> None:
        if remark.kind == "hint":
            self._hints.append(_hint(remark))
            self.set_live(lines(self._hints))


def _hint(remark: Remark) -> Content:
    return ink(f"you whisper: {remark.text}", f"italic {LIT}")


def _told(turn: Turn) -> list[Content]:
    says, refused = turn.text.partition("\n")[0], turn.observation["refused"]
    if not turn.number:
        return [ink(says, MUTED)]
    told = [_hint(each) for each in turn.remarks if each.kind == "hint"]
    told += [ink("↶ a branch starts here", WARN) for each in turn.remarks if each.kind == "rewind"]
    sign = _FATES.get(REJECTED if refused else turn.observation["state"]["fate"], ("•", MUTED))
    for_brief = any(action["args"].get(FOR_BRIEF) for action in turn.actions)
    heading = [
        ink(*sign),
        who(turn.by) if turn.by in ("human", "fallback") else None,
        ink(one_line(turn.action, 100), f"bold {LIT}" if turn.by == "human" else "bold"),
        ink("for the brief", COOL) if for_brief else None,
    ]
    faults = [ink(each.text, f"italic {WARN}") for each in turn.remarks if each.kind == "invalid"]
    return [*told, joined(heading, " "), *faults, ink(says, WARN if refused else MUTED)]
