"""The parts of a game's view: the log of its turns, and gauges of its state."""

from collections.abc import Callable, Sequence

from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget

from kibitz.saves.report import chooser_of
from kibitz.saves.turn import Remark, Turn
from kibitz.screens.feed import Block, Feed
from kibitz.screens.text import LIT, WARN, lines, played_by, styled

BRANCH_STARTS = "↶ a branch starts here"


class TurnLog(Feed):
    HINT_PREFIX = "you whisper: "

    def __init__(self, id: str = "view") -> None:
        super().__init__(id=id)
        self.pending_hints: list[Content] = []
        """Given since the last turn. The next turn brings them again."""
        self._last: Turn | None = None

    def blocks(self, turn: Turn, before: Turn | None) -> Sequence[Block]:
        raise NotImplementedError

    def show_turns(self, turns: Sequence[Turn]) -> None:
        self._last = None
        self.replace([])
        for turn in turns:
            self.add_turn(turn)

    def add_turn(self, turn: Turn) -> None:
        self.set_live(None)
        for block in self.blocks(turn, self._last):
            self.add(block)
        self._last, self.pending_hints = turn, []

    def add_remark(self, remark: Remark) -> None:
        if hints := self.hints([remark]):
            self.pending_hints += hints
            self.set_live(lines(self.pending_hints))

    def preamble(self, turn: Turn) -> list[Content]:
        """The hints before a turn, and whether a branch starts with it."""
        return self.hints(turn.remarks) + [styled(BRANCH_STARTS, WARN)] * has_remark(turn, "rewind")

    def hints(self, remarks: Sequence[Remark]) -> list[Content]:
        texts = (each.text for each in remarks if each.kind == "hint")
        return [styled(self.HINT_PREFIX + text, f"italic {LIT}") for text in texts]


class LoggedView(Vertical):
    """A game's view that has a log of the turns, and a picture of the state after the last."""

    transcript: TurnLog

    def show_state_after(self, turn: Turn) -> None:
        raise NotImplementedError

    def show_turns(self, turns: Sequence[Turn]) -> None:
        self.transcript.show_turns(turns)
        self.show_state_after(turns[-1])

    def add_turn(self, turn: Turn) -> None:
        self.transcript.add_turn(turn)
        self.show_state_after(turn)

    def add_remark(self, remark: Remark) -> None:
        self.transcript.add_remark(remark)


def unusual_player(turn: Turn) -> Content | None:
    """For a log in which the agent's own turns go unlabelled."""
    is_unusual = turn.by in ("human", "fallback") or chooser_of(turn.by, turn.chosen_by) != turn.by
    return played_by(turn) if is_unusual else None


def has_remark(turn: Turn, kind: str) -> bool:
    return any(remark.kind == kind for remark in turn.remarks)


class Gauge(Widget):
    """Its text is drawn anew for the room that it has."""

    ALLOW_SELECT = False
    _draw: Callable[[int, int], Content] | None = None

    def show(self, draw: Callable[[int, int], Content]) -> None:
        """`draw` gets the width and the height."""
        self._draw = draw
        self.refresh()

    def render(self) -> Content:
        return self._draw(*self.size) if self._draw and self.size.area else Content("")
