"""Styled text. Everything shown is built here or with `Content`, so nothing is read as markup."""

from collections.abc import Iterable, Sequence

from textual.content import Content, Span
from textual.style import Style

from kibitz.core.plaintext import plain
from kibitz.saves.report import chooser_of
from kibitz.saves.turn import Turn

MUTED = "$foreground 62%"
FAINT = "$foreground 40%"
GOOD = "$text-success"
BAD = "$text-error"
WARN = "$text-warning"
LIT = "$text-accent"
COOL = "$text-primary"

_MOST_CHARACTERS = 12_000
ROUTINES = {"walk": "↝", "skill": "↻", "scout": "◎", "order": "▸"}
"""What plays many turns on one decision, each with its sign."""
_ACTORS = {"human": ("you", LIT), "model": ("model", COOL), "fallback": ("fallback", WARN)}
_ACTORS |= {by: (f"{sign} {by}", MUTED) for by, sign in ROUTINES.items()}


def styled(text: object, style: str = "") -> Content:
    shown = plain(str(text)).expandtabs(4)
    if len(shown) > _MOST_CHARACTERS:  # One huge block would freeze the screen.
        shown = f"{shown[: _MOST_CHARACTERS // 2]}\n[…]\n{shown[-_MOST_CHARACTERS // 2 :]}"
    spans = [Span(0, len(shown), style)] if style and shown else None
    return Content(shown, spans, strip_control_codes=False)


def joined(parts: Iterable[Content | None], between: str = "") -> Content:
    return styled(between, MUTED).join([part for part in parts if part])


def lines(parts: Iterable[Content | None]) -> Content:
    return Content("\n").join([part for part in parts if part is not None])


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with `right` at its right end; `left` is cut if they would meet."""
    room = max(1, width - right.cell_length - 1)
    return left.truncate(room, ellipsis=True, pad=True) + Content(" ") + right


def fitted(parts: Sequence[tuple[int, Content | None]], width: int) -> Content:
    """One line. Each part comes with its priority; the lowest go until the rest fit."""
    line = Content("")
    for least in sorted({priority for priority, _ in parts}):
        line = joined((part for priority, part in parts if priority >= least), " · ")
        if line.cell_length <= width:
            break
    return line


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def key_hint(key: str, meaning: str) -> Content:
    return styled(key, f"bold {LIT}") + styled(f" {meaning}")


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def who(by: str, chosen_by: str = "") -> Content:
    """If the model was asked, though a rule or the search found the command, it says so."""
    via = chooser_of(by, chosen_by or by).removeprefix(by)
    return styled(*_ACTORS.get(by, (by, MUTED))) + styled(via, WARN)


def played_by(turn: Turn) -> Content:
    return who(turn.by, turn.chosen_by)


def diff_lines(changes: Iterable[str]) -> Content:
    styles = {"+": GOOD, "-": BAD}
    return lines(
        styled(f"{line[0]} {line[1:].removeprefix('- ')}", styles[line[0]])
        if line[:1] in styles
        else styled(line.removeprefix("## "), MUTED)
        for line in changes
    )
