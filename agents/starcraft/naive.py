"""The baseline: the summary of the moment, with no playbook and no memory."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, cast

from kibitz.agents.loop.agent import LoopAgent, Reply, Schema
from kibitz.agents.loop.prompter import PromptStyle
from kibitz.agents.loop.situation import Situation
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import (
    BadReply,
    list_schema,
    one_of,
)
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.prompts import render
from kibitz.agents.protocol import (
    CONTROL,
    HUMAN,
    MODEL,
    RULE,
    Decision,
    Runtime,
)
from kibitz.agents.starcraft.facts import facts_of
from kibitz.agents.starcraft.menu import worth_offering
from kibitz.agents.starcraft.order_list import INVALID, REFUSED, OrderList
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Observation
from kibitz.games.starcraft.game import StarCraft
from kibitz.games.starcraft.names import BUILDINGS, UNITS, UPGRADES
from kibitz.games.starcraft.orders import TARGETS, VERBS, Order, split_orders
from kibitz.games.starcraft.summary import summary
from kibitz.saves.credit import Chooser
from kibitz.saves.state import Model, State, count
from kibitz.saves.turn import Message

MOST_OWN_ORDERS = 5
_ROOMY_CONTEXT = 4096
_FIELDS = {"orders", "action", "tactic", "variables", "holds"}


class OrderCounts(Model):
    by: dict[str, int] = {}
    """Those that were carried out."""
    invalid: int = 0
    refused: int = 0
    stance: str = ""
    stance_by: Chooser = Chooser.RULE
    """Who last changed it. An order that it is under already changes nothing."""

    @classmethod
    def of(cls, state: State) -> "OrderCounts":
        return state.model(cls, "totals", "orders")


class NaiveAgent(LoopAgent[Situation]):
    style = PromptStyle(playbook=False, memory=False, hint_life=1, reply_tokens=360)

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self.game, self._counts = cast(StarCraft, runtime.game), OrderCounts.of(runtime.state)

    async def perceive(self, number: int, seen: Observation) -> Situation:
        report = self.game.report
        menu = [str(order) for order in worth_offering(report) if not self.rejection(order)]
        return replace(self.situation(number, seen, menu), cues=list(report.events[:2]))

    def rejection(self, order: Order) -> str:
        rejected = order.verb != "wait" and str(order) in self.advice.rejected
        return "the person watching has just rejected it" * rejected

    def without_asking(self, now: Situation) -> Decision | None:
        return self.decide_by_rule(now, CONTROL) if self.game.report.result else None

    def rules(self, budget: Budget) -> list[Message]:
        is_roomy = budget.context - budget.thinking >= _ROOMY_CONTEXT
        offers = self.game.report.offers if is_roomy else {}
        text = render(
            "starcraft/rules",
            prices={name: offer for name, offer in offers.items() if name not in UPGRADES},
            interval=self.game.rules.interval,
            playbook=self.follows_playbook,
        )
        return [Message("system", text, "rules")]

    def question(self, now: Situation, values: Mapping[str, Any], budget: Budget, room: int) -> str:
        report = summary(self.game.report)
        return render("starcraft/turn", summary=report, number=now.number, **values)

    def fields(self, now: Situation, shared: Schema) -> Schema:
        return shared | {"orders": list_schema(one_of(now.menu), MOST_OWN_ORDERS)}

    def ground(self, now: Situation, reply: Reply, judgement: Judgement) -> Decision:
        given = reply.get("orders", reply.get("action", []))
        if not isinstance(given, list | str) or not reply.keys() & _FIELDS:
            raise BadReply('"orders" must be a list of orders')
        own: list[object] = []
        for text in [given] if isinstance(given, str) else given:
            own += split_orders(text) if isinstance(text, str) else [text]
        return self.give(own[: 4 * MOST_OWN_ORDERS], judgement, MODEL).decision(judgement.reasoning)

    def count_bad_reply(self) -> None:
        self._counts.invalid += 1

    def choose(self, now: Situation, judgement: Judgement, by: str) -> Decision:
        picked = Random(f"{self.runtime.seed}:{now.number}").sample(now.menu, min(len(now.menu), 3))
        return self.give(picked, judgement, by).decision(
            "Picked from the possible orders at random."
        )

    def give(self, own: Sequence[object], judgement: Judgement, by: str) -> OrderList:
        """In real time the match has moved on since the question. Orders meet the present."""
        orders = OrderList(self.game.report, {}, self.rejection, by)
        for order in own:
            orders.give(order)
        return orders

    def update(self, number: int, decision: Decision | None, result: Observation) -> None:
        was, self._counts.stance = self._counts.stance, self.game.report.stance
        if decision is None:
            return
        counts, said, tell = self._counts, self.game.order_results, self.prompter.history.tell
        if decision.by == HUMAN and said.taken:
            tell(f"The person watching ordered: {'; '.join(said.taken)}.")
        if self.game.rules.realtime and said.taken and self.game.report.events:
            tell(one_line(f"Meanwhile: {' '.join(self.game.report.events)}"))
        kinds = [remark.kind for remark in decision.remarks]
        counts.invalid += kinds.count(INVALID) + len(said.invalid)
        counts.refused += kinds.count(REFUSED) + len(said.refused)
        sources = {action.text: action.args.get("by") for action in decision.actions}
        for order in (each for each in said.taken if each != "wait"):
            count(counts.by, sources.get(order) or decision.by)
        if was and was != counts.stance:
            given = (each for each in said.taken if each.startswith(counts.stance))
            by = next((sources.get(each) or decision.by for each in given), RULE)
            counts.stance_by = self.stance_chooser(by)

    def stance_chooser(self, by: str) -> Chooser:
        return Chooser.of(by)

    def earner(self, decision: Decision) -> Chooser:
        """Points come from fights, long after the order that sent the army into them."""
        return self._counts.stance_by

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        return facts_of(self.game.report)

    def suggestions(self, seen: Observation) -> list[str]:
        """What is possible now, then all else that this game has."""
        names = [name for name in self.game.report.offers if name != "nexus"]
        verbs = {"train": UNITS, "build": BUILDINGS, "research": UPGRADES, "prioritize": UNITS}
        others = [
            f"{verb} {name}" for verb, known in verbs.items() for name in names if name in known
        ]
        others += [f"attack {target}" for target in TARGETS]
        return [*(action.text for action in self.game.legal().actions), *others]

    def words(self) -> list[str]:
        return [*VERBS, *self.game.report.offers]
