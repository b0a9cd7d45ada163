"""The orders of one decision. Each is checked against the tactic, and against what is left."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kibitz.agents.playbook.tree import SAVING, UNABLE, YES
from kibitz.agents.protocol import ORDER, Decision
from kibitz.agents.starcraft.facts import facts_of
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Action
from kibitz.games.starcraft.names import plural
from kibitz.games.starcraft.orders import MOST_AT_ONCE, NOTHING, BadOrder, Order, parse_order
from kibitz.games.starcraft.report import Report
from kibitz.games.starcraft.summary import STANCES
from kibitz.games.starcraft.validation import ImpossibleOrder, OrderValidator
from kibitz.saves.credit import Chooser
from kibitz.saves.turn import Remark

TREE = "tree"
INVALID, REFUSED, PARTIAL = "invalid", "refused", "partial"


class OrderList:
    def __init__(
        self,
        report: Report,
        facts: dict[str, Any],
        objection: Callable[[Order], str],
        by: str,
        room: Callable[[str], int | None] = lambda name: None,
    ) -> None:
        """`facts` is kept up to date. `objection` says why an order is forbidden, if it is.

        `room` is how many more of a thing a brief allows, if it limits that.
        """
        self._room = room
        self._report, self._facts, self._objection = report, facts, objection
        self._validator, self._by = OrderValidator(report), by
        self._taken: list[tuple[Order, str]] = []
        self._remarks: list[Remark] = []
        self.verbs: set[str] = set()
        """Of all that were asked for, even if they stand already."""

    def decision(self, reasoning: str) -> Decision:
        listed = [Action(str(order), order.verb, {"by": by}) for order, by in self._taken]
        sources = {by for _, by in self._taken}
        is_trees = sources and sources <= {TREE, ORDER}
        return Decision(
            tuple(listed) or (Action("wait", "wait"),),
            self._by,
            reasoning,
            remarks=tuple(self._remarks),
            chooser=(Chooser.ORDER if ORDER in sources else Chooser.RULE) if is_trees else None,
        )

    def _take(self, order: Order, by: str) -> str:
        """Returns why not all of it was taken, if it was not."""
        if why := self._objection(order):
            raise ImpossibleOrder(why)
        if len(self._taken) >= MOST_AT_ONCE:
            raise ImpossibleOrder("there are too many orders")
        if order.verb in STANCES and any(each.verb in STANCES for each, _ in self._taken):
            raise ImpossibleOrder("the army has its order already")
        if order.verb == "prioritize" and any(each.verb == order.verb for each, _ in self._taken):
            raise ImpossibleOrder("the priority unit is chosen already")
        order, cut = self._within_limits(order)
        order, why = self._validator.take(order, unqueued=by in (TREE, ORDER))
        self._taken.append((order, by))
        money = {"minerals": self._validator.minerals, "gas": self._validator.gas}
        self._facts.update(facts_of(self._report, self._validator.ordered) | money)
        return why or cut

    def _within_limits(self, order: Order) -> tuple[Order, str]:
        if (room := self._room(order.product)) is None or order.count <= room:
            return order, ""
        if room < 1:
            raise ImpossibleOrder(f"the brief allows no more {plural(order.product)}")
        return replace(order, count=room), "the brief allows no more"

    def give(self, text: object) -> None:
        """One of the model's own. What cannot be done goes no further, and is remarked on."""
        shown, by = one_line(str(text), 60), self._by
        try:
            order = self._held_to_limits(parse_order(text if isinstance(text, str) else ""))
            repeated = not order.product and (order, by) in self._taken
            if order.verb != "wait" and not repeated and (why := self._take(order, by)):
                taken = self._taken[-1][0].count
                self._remarks.append(Remark(PARTIAL, f"Only {taken} of {shown}: {why}."))
        except BadOrder as fault:
            self._remarks.append(Remark(INVALID, f'"{shown}" is not an order: {fault}'))
        except ImpossibleOrder as fault:
            self._remarks.append(Remark(REFUSED, f'Refused "{shown}": {fault}.'))

    def _held_to_limits(self, order: Order) -> Order:
        """The staff makes probes and the priority unit with no order, and so past any limit."""
        self.verbs.add(order.verb)
        if order.verb == "prioritize" and self._room(order.what) is not None:
            return Order("prioritize", NOTHING)
        if order.verb == "workers" and (room := self._room("probe")) is not None:
            return replace(order, count=max(1, min(order.count, self._facts["workers"] + room)))
        return order

    def attempt(self, text: str, save: bool, by: str = TREE) -> str:
        """One of a tree's. To fail is a normal thing for it."""
        try:
            order = self._held_to_limits(parse_order(text))
        except BadOrder:
            return UNABLE
        if self._stands_already(order):
            return UNABLE if self._objection(order) else YES
        try:
            self._take(order, by)
        except ImpossibleOrder as fault:
            if save and fault.for_money:
                self._validator.set_aside(order)
                return SAVING
            return UNABLE
        return YES

    def _stands_already(self, order: Order) -> bool:
        report = self._report
        return order in (
            Order("wait"),
            Order(report.stance),
            Order(report.stance, report.target),
            Order("workers", "", report.worker_limit),
            Order("prioritize", report.priority or NOTHING),
        )
