"""Two branches side by side: both score curves, what differed where they part, and their turns."""

from collections.abc import Iterator
from itertools import pairwise, zip_longest

from textual.content import Content

from kibitz.core.plaintext import one_line
from kibitz.saves.branches import Branch
from kibitz.saves.compare import Side, compare
from kibitz.saves.report import score_with_aids
from kibitz.saves.save import Save
from kibitz.saves.turn import Turn
from kibitz.screens.curve import curve
from kibitz.screens.dialogs.dialog import Dialog
from kibitz.screens.feed import Block, Feed
from kibitz.screens.text import BAD, COOL, GOOD, LIT, MUTED, joined, lines, spread, styled

_TURNS_LISTED = 200
_CURVE_ROWS = 3
_COLOURS, _SHARED = (COOL, LIT), "$foreground 35%"

_Step = tuple[Turn, Turn] | None


def _halves(left: Content, right: Content, width: int) -> Content:
    half = max(4, (width - 3) // 2)
    cut = (side.truncate(half, ellipsis=True, pad=True) for side in (left, right))
    return styled(" │ ", "$foreground 25%").join(cut)


class CompareDialog(Dialog[None]):
    large = True
    keys = "↑↓ scroll · esc closes"

    def __init__(self, save: Save, left: Branch, right: Branch) -> None:
        self._feed = Feed(classes="fill")
        super().__init__("Compare", self._feed)
        self._timeline = save.timeline
        self._found = compare(save, left, right)
        self._sides = (self._found.left, self._found.right)
        self._blocks = [self._curves, *self._differences(), *self._turns()]

    def on_mount(self) -> None:
        self._feed.replace(self._blocks, top=0)

    def _curves(self, width: int) -> Content:
        """On one scale, with the shared turns dimmed."""
        columns = max(4, (width - 3) // 2)
        last = max(side.branch.head for side in self._sides)
        numbers = [round(column * last / (columns - 1)) for column in range(columns)]
        scores = [
            self._timeline.marks.scores(side.branch, (n for n in numbers if n <= side.branch.head))
            for side in self._sides
        ]
        low, high = min(0, *scores[0], *scores[1]), max(1, *scores[0], *scores[1])
        shared = sum(number <= self._found.last_shared for number in numbers)

        def half(side: Side, values: list[int], colour: str) -> list[Content]:
            score = score_with_aids(side.score, None, side.aids)
            name, head = side.branch.name, side.branch.head
            rows = curve(values, low, high, _CURVE_ROWS)
            return [
                styled(name, f"bold {colour}") + styled(f"  {head} turns", MUTED),
                styled(f"score {score}, best {side.best_score}"),
                *(styled(row[:shared], _SHARED) + styled(row[shared:], colour) for row in rows),
                spread(styled("turn 0", MUTED), styled(last, MUTED), columns),
            ]

        left, right = map(half, self._sides, scores, _COLOURS)
        return lines(_halves(*pair, width) for pair in zip(left, right, strict=True))

    def _differences(self) -> Iterator[Block]:
        found = self._found.differences()
        yield styled(f"\n{self._found.parting()}", "bold")
        if not found:
            yield styled("Memory, playbook, model and options were the same there.", MUTED)
        for topic, changes in found.items():
            yield styled(topic.capitalize(), "underline")
            for line in changes[:200]:
                if line[:1] in "-+":
                    at = "-+".index(line[0])
                    branch = styled(f"  {self._sides[at].branch.name}: ", _COLOURS[at])
                    yield branch + styled(line[1:].strip())
                else:
                    yield styled(f"  {line.removeprefix('## ')}", MUTED)

    def _turns(self) -> Iterator[Block]:
        first = self._found.last_shared
        steps = (
            pairwise(self._timeline.turns(side.branch, first, first + _TURNS_LISTED))
            for side in self._sides
        )
        yield Content("")
        for left, right in zip_longest(*steps):
            yield _row(left, right)
        if any(side.branch.head > first + _TURNS_LISTED for side in self._sides):
            yield styled(f"These are the first {_TURNS_LISTED} turns after they part.", MUTED)


def _row(left: _Step, right: _Step) -> Block:
    def two_lines(step: _Step) -> tuple[Content, Content]:
        if step is None:
            return Content(""), Content("")
        before, turn = step
        points = turn.score - before.score
        parts = [
            styled(turn.number, MUTED),
            styled(turn.action, "bold"),
            styled(f"{points:+d}", GOOD if points > 0 else BAD) if points else None,
            styled(turn.outcome, GOOD if turn.outcome == "victory" else BAD),
        ]
        return joined(parts, " "), styled(f"  {one_line(turn.text, 120)}", MUTED)

    pairs = list(zip(two_lines(left), two_lines(right), strict=True))
    return lambda width: lines(_halves(*pair, width) for pair in pairs)
