"""What the orders forbid, and which of them contradict each other."""

from collections.abc import Callable
from itertools import permutations

from kibitz.agents.orders.commands import WAYS, Command, parse, same_name
from kibitz.agents.orders.notes import BETWEEN
from kibitz.agents.orders.order import Order, Orders, Status
from kibitz.agents.orders.surroundings import Surroundings
from kibitz.core.plaintext import one_line

_HARMLESS = ("examine", "look", "read")
_ALIKE = ({"attack", "hit", "break", "stab", "kick"}, {"push", "move"}, {"light", "turn on"})


def covers(
    forbidden: Command, command: Command, is_same: Callable[[str, str], bool] = same_name
) -> bool:
    """Not to touch a thing is to do no more than look at it. `it` may be anything."""

    def names(name: str, given: str) -> bool:
        return not name or given in ("it", "them") or bool(given and is_same(name, given))

    if forbidden.verb in WAYS:
        return forbidden.verb in (command.verb, command.verb.removeprefix("climb "))
    if forbidden.verb == "touch" and command.verb not in _HARMLESS:
        return any(names(forbidden.first, thing) for thing in command.things)
    verbs = {parse(f"{each.verb} x").verb for each in (forbidden, command)}
    if len(verbs) > 1 and not any(verbs <= each for each in _ALIKE):
        return False
    return names(forbidden.first, command.first) and names(forbidden.second, command.second)


def forbids(order: Order, text: str, spot: str, around: Surroundings) -> bool:
    """A line may hold several commands."""
    forbidden = parse(order.steps[0])

    def is_covered(part: str) -> bool:
        if forbidden.verb in ("go to", "enter") and around.leads_to(part, spot, forbidden.first):
            return True
        if (command := parse(part)).first in ("all", "everything") and forbidden.first:
            command = command._replace(first=forbidden.first)
            is_about = spot in around.sightings(command.first) or command.verb != "take"
            return covers(forbidden, command) and is_about
        return covers(forbidden, command, around.is_same)

    if not any(map(is_covered, BETWEEN.split(text))):
        return False
    if order.unless and around.holds(order.unless):
        return False
    return not order.where or spot in around.places(order.where, by_name=True)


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
