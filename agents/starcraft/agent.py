"""The commander under a playbook: a state machine, a behaviour tree, variables and a memory."""

from collections.abc import Sequence

import msgspec

from kibitz.agents.loop.prompter import PromptStyle
from kibitz.agents.loop.situation import Line, Situation
from kibitz.agents.playbook import tree
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.prompts import render
from kibitz.agents.protocol import HUMAN, MODEL, Decision, Runtime
from kibitz.agents.starcraft.facts import facts_of
from kibitz.agents.starcraft.match_log import MatchLog
from kibitz.agents.starcraft.naive import NaiveAgent
from kibitz.agents.starcraft.order_list import OrderList
from kibitz.games.protocol import Observation
from kibitz.games.starcraft.names import name_key
from kibitz.games.starcraft.orders import NOTHING, Order, parse_order
from kibitz.games.starcraft.rules import KIND
from kibitz.games.starcraft.summary import STANCES
from kibitz.saves.state import Model
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Remark

PRIORITY = "PriorityUnit"


class _Match(Model):
    log: MatchLog = msgspec.field(default_factory=MatchLog, name="chronicle")
    last_orders: list[str] = []
    reviewed: bool = msgspec.field(default=False, name="concluded")


class StarCraftAgent(NaiveAgent):
    style = PromptStyle(reply_tokens=360)

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._match = runtime.state.model(_Match)

    async def perceive(self, number: int, seen: Observation) -> Situation:
        now = await super().perceive(number, seen)
        tactics = self.tactics.choices(now.facts)  # The model may change it in the same reply.
        orders = map(parse_order, now.menu)
        now.menu = [str(o) for o in orders if not all(self._objection(t, o) for t in tactics)]
        if self.tactics.remembers:
            now.lines = [Line(line, "the last decision") for line in self._match.last_orders]
        return now

    def _objection(self, tactic: str, order: Order) -> str:
        if order.verb in ("wait", "prioritize") or self.tactics.allows(tactic, order.verb):
            return self.rejection(order)
        return f"the tactic {tactic} does not allow {order.verb}"

    def give(self, own: Sequence[object], judgement: Judgement, by: str) -> OrderList:
        """The model's own orders have the first call on the money, and the tree has the rest."""
        report, facts = self.game.report, judgement.facts
        facts |= facts_of(report)
        orders = OrderList(report, facts, lambda o: self._objection(judgement.tactic, o), by)
        if is_stated := PRIORITY in judgement.stated:
            orders.attempt(f"prioritize {facts[PRIORITY]}", False)
        for order in own:
            orders.give(order)
        judgement.walk(orders.attempt)
        if PRIORITY in self.tactics.playbook.variables and not is_stated:
            orders.attempt(f"prioritize {facts[PRIORITY] or NOTHING}", False)
        return orders

    def choose(self, now: Situation, judgement: Judgement, by: str) -> Decision:
        orders, playbook, way = (
            self.give((), judgement, by),
            self.tactics.playbook,
            judgement.transition,
        )
        reasons = [f"To {way.target}, as {way.condition}"] if way else []
        for placed in tree.nodes(playbook, *playbook.states):
            mark, node = judgement.path.get(placed.id), placed.node
            if mark == tree.SAVING:
                reasons.append(f"Saving up to {node.action}.")
            elif mark == tree.YES and node.condition:
                reasons.append(node.condition[0].upper() + node.condition[1:])
        return orders.decision(" ".join(dict.fromkeys(reasons)) or "Routine.")

    def update(self, number: int, decision: Decision | None, result: Observation) -> None:
        super().update(number, decision, result)
        report, taken = self.game.report, self.game.order_results.taken
        if decision is None or (result.refused and not result.outcome):
            return
        self._match.log.take_in(report)
        if report.alarms or any(each.startswith(("Lost", "Destroyed")) for each in report.events):
            story = f"At {result.place}, after {decision.action}: {' '.join(report.events)}"
            self.prompter.long_term.notice(number, story, 0.8 if report.alarms else 0.5)
        faults = [each.text for each in decision.remarks[:3]]
        self._match.last_orders = [f"Last orders: {'; '.join(taken)}.", *faults]
        if decision.by in (HUMAN, MODEL) and any(each.startswith("prioritize") for each in taken):
            self._adopt_priority(number, report.priority or NOTHING)
        if decision.by == HUMAN and not result.outcome:
            self._warn_of_undoing(taken)
        if result.outcome:
            enemy = report.enemy.race if self.game.info.key == KIND else "Practice arena"
            opponent = f"{enemy} level {self.game.rules.level}"
            self._match.log.keep_lessons(report, opponent, self.runtime.notebook)

    def _warn_of_undoing(self, typed: Sequence[str]) -> None:
        tactic = self.tactics.name
        for verb in (parse_order(text).verb for text in typed):
            if verb in STANCES and not self.tactics.allows(tactic, verb):
                words = (
                    f"The tactic {tactic} does not allow {verb}, so the agent may undo it. "
                    "To make it stand, force another tactic before you hand back."
                )
                self.runtime.remark(Remark("menu", words))

    def _adopt_priority(self, number: int, unit: str) -> None:
        """Or the variable would undo a typed order at the next decision."""
        now = self.tactics.variables
        if PRIORITY in now and name_key(now[PRIORITY]) != name_key(unit):
            self.tactics.store(number, {PRIORITY: unit.title()})

    def wants_review(self) -> bool:
        has_played = MODEL in Totals.of(self.runtime.state).by and self.runtime.options.has_model
        return has_played and not self._match.reviewed

    async def review(self) -> None:
        budget, report = await self.runtime.model.budget(), self.game.report
        story = "\n".join(self._match.log.lines)
        shown = budget.clip(story, budget.context // 6)
        lead = render("starcraft/lessons", story=shown, result=report.result)
        sources = [story, *report.offers, self.game.observe().text]
        await self.prompter.revise_guide(lead, sources, "after the match")
        self._match.reviewed = True
