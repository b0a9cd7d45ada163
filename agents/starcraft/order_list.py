"""The orders of one decision. Each is checked against the tactic, and against what is left."""

from collections.abc import Callable
from typing import Any

from kibitz.agents.playbook.tree import SAVING, UNABLE, YES
from kibitz.agents.protocol import Decision
from kibitz.agents.starcraft.facts import facts_of
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Action
from kibitz.games.starcraft.orders import MOST_AT_ONCE, NOTHING, BadOrder, Order, parse_order
from kibitz.games.starcraft.report import Report
from kibitz.games.starcraft.summary import STANCES
from kibitz.games.starcraft.validation import ImpossibleOrder, OrderValidator
from kibitz.saves.credit import Chooser
from kibitz.saves.turn import Remark

TREE = "tree"
INVALID, REFUSED = "invalid", "refused"


class OrderList:
    def __init__(
        self, report: Report, facts: dict[str, Any], objection: Callable[[Order], str], by: str
    ) -> None:
        """`facts` is kept up to date. `objection` says why an order is forbidden, if it is."""
        self._report, self._facts, self._objection = report, facts, objection
        self._validator, self._by = OrderValidator(report), by
        self._taken: list[tuple[Order, str]] = []
        self._remarks: list[Remark] = []

    def decision(self, reasoning: str) -> Decision:
        listed = [Action(str(order), order.verb, {"by": by}) for order, by in self._taken]
        is_trees = listed and all(by == TREE for _, by in self._taken)
        return Decision(
            tuple(listed) or (Action("wait", "wait"),),
            self._by,
            reasoning,
            remarks=tuple(self._remarks),
            chooser=Chooser.RULE if is_trees else None,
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
        order, why = self._validator.take(order, unqueued=by == TREE)
        self._taken.append((order, by))
        money = {"minerals": self._validator.minerals, "gas": self._validator.gas}
        self._facts.update(facts_of(self._report, self._validator.ordered) | money)
        return why

    def give(self, text: object) -> None:
        """One of the model's own. What cannot be done goes no further, and is remarked on."""
        shown, by = one_line(str(text), 60), self._by
        try:
            order = parse_order(text if isinstance(text, str) else "")
            repeated = not order.product and (order, by) in self._taken
            if order.verb != "wait" and not repeated and (why := self._take(order, by)):
                taken = self._taken[-1][0].count
                self._remarks.append(Remark("partial", f"Only {taken} of {shown}: {why}."))
        except BadOrder as fault:
            self._remarks.append(Remark(INVALID, f'"{shown}" is not an order: {fault}'))
        except ImpossibleOrder as fault:
            self._remarks.append(Remark(REFUSED, f'Refused "{shown}": {fault}.'))

    def attempt(self, text: str, save: bool) -> str:
        """One of the tree's. To fail is a normal thing for it."""
        try:
            order = parse_order(text)
        except BadOrder:
            return UNABLE
        if self._stands_already(order):
            return UNABLE if self._objection(order) else YES
        try:
            self._take(order, TREE)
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
