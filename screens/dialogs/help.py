"""Help, made from the keys as they are bound now."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from kibitz.screens.dialogs.dialog import Dialog
from kibitz.screens.text import COOL, MUTED, key_hint, lines, styled

_BOTH_WAYS = {
    ("slower", "faster"): "Slower, faster",
    ("back", "forward"): "One turn back, on",
    ("far_back", "far_forward"): "Ten turns back, on",
    ("last_problem", "next_problem"): "Previous, next problem",
    ("last_score", "next_score"): "Previous, next score",
    ("last_death", "next_death"): "Previous, next death",
    ("last_transition", "next_transition"): "Previous, next tactic",
    ("last_bookmark", "next_bookmark"): "Previous, next bookmark",
}
_WIDEST, _FRAME = 136, 5


class HelpDialog(Dialog[None]):
    keys = "↑↓ scroll · esc closes"
    BINDINGS = [Binding("question_mark,q", "cancel", show=False)]

    def __init__(self, groups: Mapping[str, Sequence[Binding]], notes: Sequence[str]) -> None:
        blocks = [self._block(job, keys) for job, keys in groups.items()]
        room = min(_WIDEST, self.app.size.width * 96 // 100) - _FRAME
        below = (Static(styled(note, MUTED), classes="gap") for note in notes)
        super().__init__("Help", Static(_in_columns(blocks, room)), *below)
        self.box.can_focus = True

    def _block(self, job: str, keys: Sequence[Binding]) -> list[Content]:
        shown = {key.id: self.app.get_key_display(key) for key in keys}
        rows = {}
        for key in keys:
            pair = next((p for p in _BOTH_WAYS if key.id in p and shown.keys() >= {*p}), None)
            if pair:
                one, other = (shown[each] for each in pair)
                held = one.rpartition("+")[0]
                rows[_BOTH_WAYS[pair]] = (
                    f"{one} {other.removeprefix(f'{held}+') if held else other}"
                )
            else:
                rows[key.tooltip or key.description.capitalize()] = self.app.get_key_display(key)
        width = max(map(len, rows.values()))
        hints = [key_hint(f"{key:>{width}}", meaning) for meaning, key in rows.items()]
        return [styled(job, f"bold {COOL}"), *hints] if job else hints


def _in_columns(blocks: Sequence[list[Content]], room: int) -> Content:
    """As many as fit, of about the same height."""
    for count in range(min(3, len(blocks)), 0, -1):
        columns: list[list[Content]] = [[] for _ in range(count)]
        for block in blocks:
            column = min(columns, key=len)
            column += [Content("")] * bool(column) + block
        widths = [max(line.cell_length for line in column) + 2 for column in columns]
        if sum(widths) - 2 <= room:
            break
    return lines(
        Content("").join(map(_padded, row, widths)).rstrip()
        for row in zip_longest(*columns, fillvalue=Content(""))
    )


def _padded(line: Content, width: int) -> Content:
    return line.pad_right(width - line.cell_length)
