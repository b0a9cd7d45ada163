"""The remarks that say how a note was read and how its orders ended, and reading them back."""

import re

from kibitz.agents.orders.order import Note, Order, Status
from kibitz.agents.protocol import BRIEF
from kibitz.core.plaintext import one_line
from kibitz.saves.turn import Remark

KIND = "order"
_FAILED = re.compile(rf'(".*?") {Status.FAILED}(?:: (.*))?', re.S)
_UNUSABLE = re.compile(
    rf'Read (".*?"): (?:.*?; )?({Status.NOT_UNDERSTOOD}|{Status.CONTRADICTED})(?:: (.*))?\.', re.S
)


def dropped(text: str) -> Remark:
    return Remark(KIND, f'No longer following "{one_line(text, 60)}".')


def read(note: Note) -> Remark:
    orders = (o.words if o.is_live or o.is_over else o.standing for o in note.orders)
    return Remark(KIND, f'Read "{one_line(note.text, 60)}": {"; ".join(orders)}.')


def ended(note: Note, order: Order) -> Remark:
    why = f": {order.why}" * bool(order.why)
    return Remark(KIND, f'"{one_line(note.text, 60)}" {order.status}{why}')


def failure_in(remark: Remark) -> str:
    """A sentence, if the remark tells of an order that failed in play."""
    found = _FAILED.fullmatch(remark.text) if remark.kind == KIND else None
    return _sentence(f"The order {found[1]} failed", found[2]) if found else ""


def misreading_in(remark: Remark) -> str:
    """A sentence, if the remark tells of a note that gave no order to follow."""
    found = _UNUSABLE.fullmatch(remark.text) if remark.kind in (KIND, BRIEF) else None
    return _sentence(f"The note {found[1]} was {found[2]}", found[3]) if found else ""


def _sentence(what: str, why: str | None) -> str:
    return f"{what}: {one_line(why, 160).rstrip('.')}." if why else f"{what}."
