"""The memory as it is shown while nobody edits it: each note with its orders beneath."""

from collections.abc import Iterator

from textual.content import Content

from kibitz.agents.orders.notes import notes_in
from kibitz.agents.orders.order import Note, Order, Orders, Status
from kibitz.saves.memory.text import PARTS, Memory, lines_of
from kibitz.screens.text import BAD, COOL, GOOD, LIT, MUTED, WARN, joined, styled

_SIGNS = {
    Status.WAITING: ("○", MUTED),
    Status.FIRED: ("▸", LIT),
    Status.WORKED: ("✓", GOOD),
    Status.FAILED: ("✗", BAD),
    Status.NOT_UNDERSTOOD: ("?", WARN),
    Status.CONTRADICTED: ("≠", WARN),
}


def with_orders(memory: Memory, orders: Orders) -> list[Content]:
    """Nothing, if there is no note."""
    written = {note.text: note for note in orders.notes if not note.heard_at}
    hints = [note for note in reversed(orders.notes) if note.heard_at]
    shown, has_notes = [styled("Hints", "bold")] * bool(hints), bool(hints)
    for hint in hints:
        shown += [styled(hint.text), *_beneath(hint)]
    for part, heading in PARTS.items():
        text = getattr(memory, part)
        notes = {at: written[note] for at, note in notes_in(text) if note in written}
        has_notes |= bool(notes)
        shown += [styled(f"## {heading}", "bold")] * bool(text)
        for at, line in enumerate(lines_of(text)):
            shown += [styled(line), *(_beneath(notes[at]) if at in notes else ())]
    return shown if has_notes else []


def _beneath(note: Note) -> Iterator[Content]:
    if not note.reader:
        yield styled("  … not read yet", f"italic {MUTED}")
    yield from map(_line, note.orders)


def _line(order: Order) -> Content:
    sign, style = _SIGNS[order.status]
    parts = [styled(f"  {sign} {order.standing}", style), styled(order.words, COOL) or None]
    return joined(parts, " · ")
