"""The whole branch on one line, with its marks and, given the height, its score above it."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message

from kibitz.agents.problems import Problem
from kibitz.core.errors import KibitzError
from kibitz.saves.branches import Branch
from kibitz.saves.marks import Mark, Marks
from kibitz.screens.curve import curve
from kibitz.screens.painting import Painted
from kibitz.screens.text import BAD, COOL, FAINT, GOOD, LIT, MUTED, WARN, lines, styled

SIGNS = {
    Mark.BOOKMARK: ("⚑", WARN, "bookmark"),
    Mark.DEATH: ("✝", BAD, "death"),
    Mark.SCORE: ("▲", GOOD, "score"),
    Mark.HUMAN: ("●", LIT, "your turn"),
    Mark.TRANSITION: ("◇", COOL, "change of tactic"),
}
"""Where turns share a cell, the first of these wins."""
PROBLEM, TROUBLED = ("!", f"bold {BAD}"), ("━", BAD)
"""A problem's first turn, which only a bookmark or a death hides, and its other turns."""
_ABOVE_PROBLEMS = 2
_RANK = [next((at for at, mark in enumerate(SIGNS) if bits & mark), 0) for bits in range(32)]
_SIGN_BY_RANK = [sign[:2] for sign in SIGNS.values()]
_LONGEST_NAME = 16


class TimelineBar(Painted):
    @dataclass
    class Picked(Message):
        number: int

    def __init__(self) -> None:
        super().__init__(id="timeline")
        self.cursor: int | None = None
        self._source: tuple[Marks, Branch] | None = None
        self._marks: dict[int, int] = {}
        self._cells: dict[int, tuple[int, int]] = {}
        """For each column that has a mark: the rank of its best, and that one's turn."""
        self._scores: list[int] = []
        self._scale = (0, 0)
        """The columns, and the turn that lies in the last."""
        self._read_to = -1
        self.problems: Sequence[Problem] = ()

    def show(self, marks: Marks, branch: Branch, *, afresh: bool = False) -> None:
        if afresh:
            self._marks, self._read_to, self._scale = {}, -1, (0, 0)
        if self._source and self._source[1].id != branch.id:
            self.problems = [each for each in self.problems if each.last_turn <= branch.fork]
        self._source = marks, branch
        self.refresh()

    def _name_label(self, branch: Branch) -> Content:
        return styled(branch.name, MUTED).truncate(_LONGEST_NAME, ellipsis=True) + Content(" ")

    def _column(self, number: int) -> int:
        columns, last = self._scale
        return number * (columns - 1) // last

    def _number(self, column: int) -> int:
        """The last turn that lies in or before a column."""
        columns, last = self._scale
        return min(last, ((column + 1) * last - 1) // (columns - 1))

    def _catch_up(self, marks: Marks, branch: Branch) -> None:
        new = marks.between(branch, self._read_to + 1, branch.head)
        self._marks |= new
        self._read_to = branch.head
        columns = max(3, self.size.width - self._name_label(branch).cell_length)
        last = (columns - 1) // 2
        while last < branch.head:  # By steps, so that the marks do not shuffle on every turn.
            last = columns - 1 if last < columns - 1 else last + last // 4 + 1
        if (columns, last) != self._scale:
            self._scale, self._cells, self._scores, new = (columns, last), {}, [], self._marks
        for number, bits in new.items():
            column, found = self._column(number), (_RANK[bits], number)
            self._cells[column] = min(found, self._cells.get(column, found))
        if self.size.height > 1 and (new or len(self._scores) <= self._column(branch.head)):
            known = max(0, len(self._scores) - 1)
            wanted = map(self._number, range(known, self._column(branch.head) + 1))
            self._scores[known:] = marks.scores(branch, (min(n, branch.head) for n in wanted))

    def _problem_starts(self) -> dict[int, int]:
        """The turn, by its column."""
        starts = {self._column(each.turn): each.turn for each in self.problems[::-1]}
        hidden = {column for column, (rank, _) in self._cells.items() if rank < _ABOVE_PROBLEMS}
        return {column: turn for column, turn in starts.items() if column not in hidden}

    def render(self) -> Content:
        if self._source is None:
            return Content("")
        marks, branch = self._source
        try:
            self._catch_up(marks, branch)
        except KibitzError as problem:
            return styled(problem.title, BAD)
        here = self._column(branch.head if self.cursor is None else self.cursor)
        shared, cells = self._column(branch.fork), []
        starts = self._problem_starts()
        spans = ((self._column(p.turn), self._column(p.last_turn)) for p in self.problems)
        troubled = {column for first, last in spans for column in range(first, last + 1)}
        for column in range(self._column(branch.head) + 1):
            if column in starts or column in self._cells:
                is_start = column in starts
                sign, style = PROBLEM if is_start else _SIGN_BY_RANK[self._cells[column][0]]
                style = BAD if column in troubled and style == COOL else style
                cells.append((sign, f"reverse {style}" if column == here else style))
            elif column == here:
                cells.append(("┃", "bold"))
            elif column in troubled:
                cells.append(TROUBLED)
            else:
                cells.append(("┄" if column <= shared else "─", FAINT))
        name = self._name_label(branch)
        line = name + Content.assemble(*cells)
        if self.size.height <= 1:
            return line
        [scores] = curve(self._scores, min(0, *self._scores), max(1, *self._scores), 1)
        return lines([styled(scores, "$success 45%").pad_left(name.cell_length), line])

    def _pick(self, event: events.MouseEvent) -> None:
        if self._source is None or not self._scale[0]:
            return
        branch = self._source[1]
        x = event.screen_x - self.content_region.x - self._name_label(branch).cell_length
        column = min(max(x, 0), self._scale[0] - 1)
        number = self._cells[column][1] if column in self._cells else self._number(column)
        number = self._problem_starts().get(column, number)
        self.post_message(self.Picked(min(number, branch.head) if x >= 0 else 0))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._pick(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._pick(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    async def on_mouse_scroll_up(self) -> None:
        await self.run_action("screen.move(-1)")

    async def on_mouse_scroll_down(self) -> None:
        await self.run_action("screen.move(1)")
