"""The commander under a playbook: a state machine, a behaviour tree, variables and a memory."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from kibitz.agents.memory import guide, recall
from kibitz.agents.memory.diary import Diary
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import text_of
from kibitz.agents.options import NO_MODEL
from kibitz.agents.playbook import tree
from kibitz.agents.playbook.wording import playbook_prompt
from kibitz.agents.prompts import render
from kibitz.agents.protocol import HUMAN, MODEL, Decision, Seat
from kibitz.agents.starcraft.chronicle import Chronicle
from kibitz.agents.starcraft.commander import RESERVED, Commander, Recalled
from kibitz.agents.starcraft.docket import Docket
from kibitz.games.protocol import Observation
from kibitz.games.starcraft.names import squashed
from kibitz.games.starcraft.orders import NOTHING, Order, parse_order
from kibitz.games.starcraft.rules import KIND
from kibitz.games.starcraft.summary import STANCES
from kibitz.saves.turn import Message, Remark, Transition

PRIORITY = "PriorityUnit"
_HINTS, _LAST, _CONCLUDED = ("hints",), ("last_orders",), ("concluded",)
_HINT_LIFE = 12
"""Decisions for which a hint is repeated, since no history holds it."""


class Strategist(Commander):
    follows_playbook = True

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self._tactics = tactics = seat.tactics
        self._playbook = Message(
            "system", playbook_prompt(tactics.playbook, remembers=tactics.remembers), "playbook"
        )
        self._chronicle, self._diary = Chronicle(seat.state), Diary(seat)
        self._reminders: list[tuple[str, str]] = []

    async def decide(self, number: int, seen: Observation) -> Decision:
        events = self.game.report.events
        self._reminders = await self._diary.recall(number, *events[:2]) if events else []
        return await super().decide(number, seen)

    def _objection(self, tactic: str, order: Order) -> str:
        if order.verb not in ("wait", "prioritize") and not self._tactics.allows(
            tactic, order.verb
        ):
            return f"the tactic {tactic} does not allow {order.verb}"
        return self._rejection(order)

    def _menu(self, facts: Mapping[str, Any]) -> list[str]:
        """The model may change its tactic in the same reply."""
        tactics = self._tactics.choices(facts)
        orders = map(parse_order, super()._menu(facts))
        return [str(o) for o in orders if not all(self._objection(each, o) for each in tactics)]

    def _properties(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        return self._tactics.schema(facts)

    def _start(
        self, budget: Budget, last: Message, reply: int
    ) -> tuple[list[Message], recall.Recalled]:
        return recall.beside(self.seat, [self._rules(budget), self._playbook], last, budget, reply)

    def _prompt(
        self, number: int, facts: Mapping[str, Any], menu: Sequence[str], budget: Budget
    ) -> tuple[list[Message], Recalled]:
        standing = [*self._reminders, *self._standing(number, facts)]
        question = self._question(menu, budget, [line for line, _ in standing])
        start, recalled = self._start(budget, question, RESERVED)
        recalled.report(self.seat)
        return [*start, question], (*recalled.reasons, *standing)

    def _standing(self, number: int, facts: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        """Lines for the prompt, each with why it is there."""
        tactics, state = self._tactics, self.seat.state
        for turn, hint in state.get(_HINTS, ()):
            if 0 < number - turn < _HINT_LIFE:
                yield f"The person watching whispered earlier: {hint}", f"at step {turn}"
        if tactics.remembers:
            for line in state.get(_LAST, ()):
                yield line, "the last decision"
            yield (
                f"This is step {number}. [Tactic]:<{tactics.name}> since step {tactics.since}",
                "strategic memory",
            )
        for name, value in tactics.recalled.items():
            yield f"[{name}]:<{value}> since step {tactics.set_at(name) or 1}", "strategic memory"
        if way := tactics.advised(facts):
            yield f"Advice: change to {way.to}, as {way.when}", f"its guard holds: {way.guard}"
        if holding := tactics.holding(facts):
            yield f"Conditions that seem to hold: {', '.join(holding)}", "their guards hold"

    def _decision(
        self,
        number: int,
        asked_with: Mapping[str, Any],
        reply: dict[str, Any],
        orders: Sequence[object],
    ) -> Decision:
        reasoning = text_of(reply.get("reasoning"), 2000)
        transition = self._tactics.read_transition(reply.get("tactic"), reasoning, asked_with)
        variables = self._tactics.read_variables(reply.get("variables"))
        decision = Decision((), MODEL, reasoning, transition, variables)
        return self._carried_out(number, decision, orders, reply.get("holds"))

    def _without_model(self, number: int, by: str) -> Decision:
        transition = self._tactics.by_guards(self._facts(number))
        decision = self._carried_out(number, Decision((), by, "", transition), (), None)
        return replace(decision, reasoning=self._reasons(transition, decision.path))

    def _carried_out(
        self, number: int, decision: Decision, orders: Sequence[object], holds: object
    ) -> Decision:
        """The model's own orders have the first call on the money, and the tree has the rest."""
        tactics, transition = self._tactics, decision.transition
        tactic = transition.target if transition else tactics.name
        facts = self._facts(number) | dict(decision.variables)
        docket = Docket(self.game.report, facts, lambda order: self._objection(tactic, order))
        if PRIORITY in decision.variables:
            docket.attempt(f"prioritize {facts[PRIORITY]}", False)
        for order in orders:
            docket.give(order, MODEL)
        walk = tactics.walk(tactic, facts, docket.attempt, holds, decision.variables)
        variables = {**walk.variables, **decision.variables}
        if PRIORITY in tactics.playbook.variables and PRIORITY not in decision.variables:
            docket.attempt(f"prioritize {facts[PRIORITY] or NOTHING}", False)
        return replace(
            decision,
            actions=docket.actions,
            variables=tactics.changed(variables),
            remarks=tuple(docket.remarks),
            path=walk.path,
        )

    def _reasons(self, transition: Transition | None, path: Mapping[str, str]) -> str:
        playbook = self._tactics.playbook
        reasons = [f"To {transition.target}, as {transition.condition}"] if transition else []
        for placed in tree.nodes(playbook, *playbook.states):
            mark, node = path.get(placed.id), placed.node
            if mark == tree.SAVING:
                reasons.append(f"Saving up to {node.action}.")
            elif mark == tree.YES and node.condition:
                reasons.append(node.condition[0].upper() + node.condition[1:])
        return " ".join(dict.fromkeys(reasons)) or "Routine."

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        super().learn(number, decision, result)
        report, said = self.game.report, self.game.said
        if decision is None or (result.refused and not result.outcome):
            return
        self._chronicle.take_in(report)
        if report.alarms or any(each.startswith(("Lost", "Destroyed")) for each in report.events):
            story = f"At {result.place}, after {decision.action}: {' '.join(report.events)}"
            self._diary.notice(number, story, 0.8 if report.alarms else 0.5)
        lines = [
            f"Last orders: {'; '.join(said.taken)}.",
            *(each.text for each in decision.remarks[:3]),
        ]
        self.seat.state.set(_LAST, lines)
        if decision.by in (HUMAN, MODEL) and any(
            order.startswith("prioritize") for order in said.taken
        ):
            self._adopt_priority(number, report.priority or NOTHING)
        if decision.by == HUMAN and not result.outcome:
            self._warn_of_undoing(said.taken)
        if result.outcome:
            arena = self.game.info.key != KIND
            opponent = (
                f"{'Practice arena' if arena else report.enemy.race} level {self.game.rules.level}"
            )
            self._chronicle.keep_lessons(report, opponent, self.seat.notebook)

    def _warn_of_undoing(self, typed: Sequence[str]) -> None:
        tactic = self._tactics.name
        for verb in (parse_order(text).verb for text in typed):
            if verb in STANCES and not self._tactics.allows(tactic, verb):
                words = (
                    f"The tactic {tactic} does not allow {verb}, so the agent may undo it. "
                    "To make it stand, force another tactic before you hand back."
                )
                self.seat.remark(Remark("menu", words))

    def _adopt_priority(self, number: int, unit: str) -> None:
        """Or the variable would undo a typed order at the next decision."""
        now = self._tactics.variables
        if PRIORITY in now and squashed(now[PRIORITY]) != squashed(unit):
            self._tactics.store(number, {PRIORITY: unit.title()})

    def hear(self, number: int, remark: Remark) -> None:
        super().hear(number, remark)
        if remark.kind == "hint":
            self.seat.state.append(_HINTS, [number, remark.text], keep=3)

    def has_a_last_word(self) -> bool:
        state = self.seat.state
        played = state.get(("totals", "by", MODEL)) and self.seat.options.model not in (
            "",
            NO_MODEL,
        )
        return bool(played) and not state.get(_CONCLUDED)

    async def conclude(self) -> None:
        budget, story = await self.seat.model.budget(), "\n".join(self._chronicle.lines)
        text = render(
            "starcraft/lessons",
            story=budget.clip(story, budget.context // 6),
            result=self.game.report.result,
            most=guide.MOST_ADDED,
            full=guide.is_full(self.seat, budget),
        )
        request = Message("user", text, "revise")
        start, recalled = self._start(budget, request, guide.REPLY_TOKENS)
        seen = guide.content_words(
            " ".join([story, *self.game.report.offers, self.game.observe().text])
        )
        remark = await guide.ask_for_revision(
            self.seat, [*start, request], recalled, seen, "after the match"
        )
        self.seat.state.set(_CONCLUDED, True)
        self.seat.remark(remark)
