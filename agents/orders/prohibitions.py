"""What the orders forbid, and which of them contradict each other."""

from itertools import permutations

from kibitz.agents.orders.commands import WAYS, Command, parse, same_name
from kibitz.agents.orders.order import Order, Orders, Status
from kibitz.agents.orders.surroundings import Surroundings
from kibitz.core.plaintext import one_line

_HARMLESS = ("examine", "look", "read")
_ALIKE = ({"attack", "hit", "break", "stab", "kick"}, {"push", "move"}, {"light", "turn on"})


def covers(forbidden: Command, command: Command) -> bool:
    """Not to touch a thing is to do no more than look at it."""
    if forbidden.verb in WAYS:
        return forbidden.verb in (command.verb, command.verb.removeprefix("climb "))
    if forbidden.verb == "touch" and command.verb not in _HARMLESS:
        return any(same_name(forbidden.first, thing) for thing in command.things)
    verbs = {parse(f"{each.verb} x").verb for each in (forbidden, command)}
    if len(verbs) > 1 and not any(verbs <= each for each in _ALIKE):
        return False
    pairs = (forbidden.first, command.first), (forbidden.second, command.second)
    return all(not name or same_name(name, given) for name, given in pairs)


def forbids(order: Order, text: str, spot: str, around: Surroundings) -> bool:
    forbidden, command = parse(order.steps[0]), parse(text)
    if forbidden.verb in ("go to", "enter") and around.leads_to(text, spot, forbidden.first):
        is_covered = True
    elif command == Command("take", "all") and covers(forbidden, Command("take", forbidden.first)):
        is_covered = spot in around.sightings(forbidden.first)
    else:
        is_covered = covers(forbidden, command)
    if not is_covered or (order.unless and around.holds(order.unless)):
        return False
    return not order.where or spot in around.places(order.where)


def mark_contradictions(orders: Orders) -> None:
    """A prohibition holds against an order to do the same. Of opposite orders, neither does."""
    for _, order in orders.all():
        if order.status is Status.CONTRADICTED:
            order.status, order.why = Status.WAITING, ""
    live = [(note, order) for note, order in orders.all() if order.is_live]
    for (note, order), (others_note, other) in permutations(live, 2):
        if note is not others_note and not order.never and _clashes(order, other):
            order.status = Status.CONTRADICTED
            order.why = f'by "{one_line(others_note.text, 60)}"'


def _clashes(order: Order, other: Order) -> bool:
    steps, others = [parse(step) for step in order.steps], [parse(step) for step in other.steps]
    same_place = order.where == other.where or same_name(order.where, other.where)
    if other.never:
        applies = not other.unless and (same_place or not other.where)
        return applies and any(covers(others[0], step) for step in steps)
    return same_place and len(steps) == len(others) == 1 and steps[0].undoes(others[0])
