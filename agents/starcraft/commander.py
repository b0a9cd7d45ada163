"""The baseline commander: the summary of the moment, and no playbook and no memory."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, cast

from kibitz.agents.models.asker import RETRY_ROOM
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import BadReply, object_schema, sentence_schema, text_of
from kibitz.agents.options import NO_MODEL
from kibitz.agents.prompts import render
from kibitz.agents.protocol import CONTROL, FALLBACK, HUMAN, MODEL, Agent, Decision, Seat
from kibitz.agents.starcraft.docket import INVALID, REFUSED, Docket
from kibitz.agents.starcraft.facts import facts_of
from kibitz.agents.starcraft.menu import worth_offering
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Observation
from kibitz.games.starcraft.game import StarCraft
from kibitz.games.starcraft.names import BUILDINGS, UNITS, UPGRADES
from kibitz.games.starcraft.orders import TARGETS, VERBS, Order, split_orders
from kibitz.games.starcraft.summary import summary
from kibitz.saves.turn import Message, Remark

REPLY_TOKENS = 360
RESERVED = REPLY_TOKENS + RETRY_ROOM
ORDERS = ("totals", "orders")
MOST_OWN_ORDERS = 5
_REASONING_LENGTH = 200
_NEWS, _REJECTED = ("news",), ("rejected",)
_MOST_NEWS = 8
_ROOMY_CONTEXT = 4096

Recalled = tuple[tuple[str, str], ...]


class Commander(Agent):
    follows_playbook = False

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.game = cast(StarCraft, seat.game)

    async def decide(self, number: int, seen: Observation) -> Decision:
        facts = self._facts(number)
        if self.seat.options.model == NO_MODEL or self.game.report.result:
            return self._without_model(number, CONTROL)
        budget = await self.seat.model.budget()
        menu = self._menu(facts)
        sections, recalled = self._prompt(number, facts, menu, budget)
        orders = {
            "type": "array",
            "items": {"type": "string", "enum": menu},
            "maxItems": MOST_OWN_ORDERS,
        }
        schema = object_schema(
            {
                "reasoning": sentence_schema(_REASONING_LENGTH),
                **self._properties(facts),
                "orders": orders,
            }
        )
        try:
            decision = await self.seat.model.ask_with_retry(
                sections,
                lambda: schema,
                REPLY_TOKENS,
                lambda reply: self._read(number, facts, reply),
            )
        except BadReply as problem:
            remark = Remark("fallback", f"Two bad replies ({problem}), so code decided.")
            decision = replace(self._without_model(number, FALLBACK), remarks=(remark,))
        return replace(decision, offered=tuple(menu), recalled=recalled)

    def _facts(self, number: int) -> dict[str, Any]:
        report = self.game.report
        return self.seat.tactics.facts(number, report.destroyed) | facts_of(report)

    def _menu(self, facts: Mapping[str, Any]) -> list[str]:
        return [str(o) for o in worth_offering(self.game.report) if not self._rejection(o)]

    def _rejection(self, order: Order) -> str:
        rejected = order.verb != "wait" and str(order) in self.seat.state.get(_REJECTED, ())
        return "the person watching has just rejected it" * rejected

    def _properties(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        return {}

    def _rules(self, budget: Budget) -> Message:
        offers = (
            self.game.report.offers if budget.context - budget.thinking >= _ROOMY_CONTEXT else {}
        )
        prices = {name: offer for name, offer in offers.items() if name not in UPGRADES}
        text = render(
            "starcraft/rules",
            prices=prices,
            interval=self.game.rules.interval,
            playbook=self.follows_playbook,
        )
        return Message("system", text, "rules")

    def _question(self, menu: Sequence[str], budget: Budget, lines: Sequence[str] = ()) -> Message:
        news = budget.clip("\n".join(self.seat.state.get(_NEWS, ())), budget.context // 16)
        text = render(
            "starcraft/turn", news=news, summary=summary(self.game.report), lines=lines, menu=menu
        )
        return Message("user", text, "turn")

    def _prompt(
        self, number: int, facts: Mapping[str, Any], menu: Sequence[str], budget: Budget
    ) -> tuple[list[Message], Recalled]:
        return [self._rules(budget), self._question(menu, budget)], ()

    def _read(self, number: int, facts: Mapping[str, Any], reply: dict[str, Any]) -> Decision:
        try:
            given = reply.get("orders", reply.get("action", []))
            if not isinstance(given, list | str) or not reply.keys() & {
                "orders",
                "action",
                "tactic",
                "variables",
                "holds",
            }:
                raise BadReply('"orders" must be a list of orders')
            texts = [given] if isinstance(given, str) else given
            orders = [
                o
                for text in texts
                for o in (split_orders(text) if isinstance(text, str) else [text])
            ]
            return self._decision(number, facts, reply, orders[: 4 * MOST_OWN_ORDERS])
        except BadReply:
            self.seat.state.add((*ORDERS, INVALID))
            raise

    def _decision(
        self,
        number: int,
        asked_with: Mapping[str, Any],
        reply: dict[str, Any],
        orders: Sequence[object],
    ) -> Decision:
        """In real time the match has moved on since the question. Orders meet the present."""
        docket = Docket(self.game.report, {}, self._rejection)
        for order in orders:
            docket.give(order, MODEL)
        reasoning = text_of(reply.get("reasoning"), 2000)
        return Decision(docket.actions, MODEL, reasoning, remarks=tuple(docket.remarks))

    def _without_model(self, number: int, by: str) -> Decision:
        dice, menu = Random(f"{self.seat.seed}:{number}"), self._menu({})
        docket = Docket(self.game.report, {}, self._rejection)
        for text in dice.sample(menu, min(len(menu), 3)):
            docket.give(text, by)
        return Decision(docket.actions, by, "Picked from the possible orders at random.")

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        if decision is None:
            return
        state, said = self.seat.state, self.game.said
        state.delete(_REJECTED)
        if decision.by == HUMAN and said.taken:
            self._tell(f"The person watching ordered: {'; '.join(said.taken)}.")
        elif decision.by != HUMAN:
            state.delete(_NEWS)
        if self.game.rules.realtime and said.taken and self.game.report.events:
            self._tell(f"Meanwhile: {' '.join(self.game.report.events)}")
        kinds = [remark.kind for remark in decision.remarks]
        state.add((*ORDERS, INVALID), kinds.count(INVALID) + len(said.invalid))
        state.add((*ORDERS, REFUSED), kinds.count(REFUSED) + len(said.refused))
        sources = {action.text: action.args.get("by") for action in decision.actions}
        for order in (each for each in said.taken if each != "wait"):
            state.add((*ORDERS, "by", sources.get(order) or decision.by))

    def _tell(self, text: str) -> None:
        self.seat.state.append(_NEWS, one_line(text), keep=_MOST_NEWS)

    def hear(self, number: int, remark: Remark) -> None:
        if remark.kind == "rejected":
            self.seat.state.set(
                _REJECTED, [*self.seat.state.get(_REJECTED, ()), *split_orders(remark.action)]
            )
        self._tell(render("memory/heard", **vars(remark)))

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
