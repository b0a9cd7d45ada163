"""The commander under a playbook: a state machine, a behaviour tree, variables and a memory."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec

from kibitz.agents.loop.agent import Reply
from kibitz.agents.loop.prompter import PromptStyle
from kibitz.agents.loop.situation import Line, Situation
from kibitz.agents.options import AUTO
from kibitz.agents.playbook import tree
from kibitz.agents.playbook.format import Briefed
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.prompts import render
from kibitz.agents.protocol import (
    CONTROL,
    FALLBACK,
    HUMAN,
    MODEL,
    ORDER,
    RULE,
    UNDO,
    Decision,
    Runtime,
)
from kibitz.agents.starcraft.briefs.briefing import Briefing
from kibitz.agents.starcraft.facts import PRIORITY, fact_for, facts_of
from kibitz.agents.starcraft.judging import Judge
from kibitz.agents.starcraft.match_log import MatchLog
from kibitz.agents.starcraft.naive import NaiveAgent
from kibitz.agents.starcraft.order_list import INVALID, PARTIAL, REFUSED, TREE, OrderList
from kibitz.games.protocol import Observation
from kibitz.games.starcraft.names import name_key
from kibitz.games.starcraft.orders import NOTHING, Order, parse_order
from kibitz.games.starcraft.rules import KIND
from kibitz.games.starcraft.summary import STANCES
from kibitz.saves.credit import Chooser
from kibitz.saves.state import Model
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Remark, Transition


class _Match(Model):
    log: MatchLog = msgspec.field(default_factory=MatchLog, name="chronicle")
    last_orders: list[str] = []
    had_priority: bool = False
    worker_limit: int = 0
    usual_workers: int = 0
    """The limit on workers before a brief changed it."""
    reviewed: bool = msgspec.field(default=False, name="concluded")


class StarCraftAgent(NaiveAgent):
    style = PromptStyle(advice=False, reply_tokens=360)

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._match = runtime.state.model(_Match)
        self._briefing, self._judge = Briefing(runtime), Judge(runtime)

    @property
    def code_leads(self) -> bool:
        return self.runtime.options.lead == AUTO

    def has_notes_to_read(self) -> bool:
        return self._briefing.is_behind

    async def read_notes(self) -> None:
        await self._briefing.catch_up(self.game.report)

    def hear(self, number: int, remark: Remark) -> None:
        self._briefing.hear(remark)
        if remark.kind == UNDO:
            self.advice.hints = [each for each in self.advice.hints if each.text != remark.text]
        else:
            super().hear(number, remark)

    async def carry_on(self, number: int, seen: Observation) -> Decision | None:
        """A brief's attack or retreat is nobody's to judge."""
        playbook = self.tactics.playbook
        if not isinstance(playbook, Briefed) or not playbook.ordered:
            return None
        now = await self.perceive(number, seen)
        for way in (each for each in self.tactics.open_ways(now.facts) if each in playbook.ordered):
            judgement = Judgement(self.tactics, now.facts)
            judgement.transition = Transition(self.tactics.name, way.to, ORDER, way.guard, way.when)
            return replace(self.decide_under(now, judgement, ORDER), chooser=Chooser.ORDER)
        return None

    async def lead(self, number: int, seen: Observation) -> Decision:
        """The tree gives the orders, and the model judges the transitions."""
        now, judge, report = await self.perceive(number, seen), self._judge, self.game.report
        if report.result or not judge.is_due(number, report, now.facts):
            return self.decide_under(
                now, judge.unasked(now.facts), CONTROL if report.result else RULE
            )
        judgement = await judge.ask(number, report, now.facts, self._briefing.unfollowed)
        if judgement is None:
            return self.decide_by_rule(now, FALLBACK, "The reply was unusable, so code decided.")
        remarks = judge.compared(judgement, now.facts)
        decision = self.decide_under(now, judgement, MODEL)
        chooser = Chooser.MODEL if judgement.transition else decision.chooser or Chooser.RULE
        reasoning = judgement.reasoning or decision.reasoning
        return replace(decision, reasoning=reasoning, remarks=remarks, chooser=chooser)

    def ground(self, now: Situation, reply: Reply, judgement: Judgement) -> Decision:
        remarks = self._judge.compared(judgement, now.facts)
        decision = super().ground(now, reply, judgement)
        chooser = Chooser.MODEL if judgement.transition else decision.chooser
        return replace(decision, remarks=(*decision.remarks, *remarks), chooser=chooser)

    async def perceive(self, number: int, seen: Observation) -> Situation:
        now = await super().perceive(number, seen)
        tactics = self.tactics.choices(now.facts)  # The model may change it in the same reply.
        orders = map(parse_order, now.menu)
        now.menu = [
            str(order)
            for order in orders
            if not all(self._objection(tactic, order) for tactic in tactics)
            if self._room(now.facts, order.product) != 0
        ]
        if self.tactics.remembers:
            now.lines = [Line(line, "the last decision") for line in self._match.last_orders]
        return now

    def _objection(self, tactic: str, order: Order) -> str:
        if order.verb in ("wait", "prioritize") or self.tactics.allows(tactic, order.verb):
            return self.rejection(order)
        return f"the tactic {tactic} does not allow {order.verb}"

    def _room(self, facts: Mapping[str, Any], name: str) -> int | None:
        """How many more of it the briefs allow. None if they set no limit."""
        playbook = self.tactics.playbook
        limits = playbook.limits if isinstance(playbook, Briefed) else ()
        live = (e for e in limits if name in e.of and not self.tactics.holds(e.until, facts))
        most = min((each.most for each in live), default=None)
        return None if most is None else max(most - facts[fact_for(name)], 0)

    def give(self, own: Sequence[object], judgement: Judgement, by: str) -> OrderList:
        """The model's own orders have the first call on the money, and the tree has the rest."""
        report, facts = self.game.report, judgement.facts
        facts |= facts_of(report)
        objection, room = partial(self._objection, judgement.tactic), partial(self._room, facts)
        orders = OrderList(report, facts, objection, by, room)
        if is_stated := PRIORITY in judgement.stated:
            orders.attempt(f"prioritize {facts[PRIORITY]}", False)
        for order in own:
            orders.give(order)
        judgement.walk(orders.attempt, partial(orders.attempt, by=ORDER))
        if PRIORITY in self.tactics.playbook.variables and not is_stated:
            orders.attempt(f"prioritize {facts[PRIORITY] or NOTHING}", False)
        elif report.priority:
            # A limit ends it, and so does the undoing of a brief that brought the variable.
            wanted = NOTHING if self._match.had_priority and not is_stated else report.priority
            orders.attempt(f"prioritize {wanted}", False)
        usual = self._match.usual_workers
        if "workers" not in orders.verbs and (usual or room("probe") is not None):
            orders.attempt(f"workers {usual or report.worker_limit}", False, ORDER)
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
        if decision is not None:
            self._judge.count(decision, was_asked=decision.by == MODEL)
        super().update(number, decision, result)
        report, taken = self.game.report, self.game.order_results.taken
        self._match.worker_limit = self._match.worker_limit or report.worker_limit
        if decision is None or (result.refused and not result.outcome):
            return
        self._match.log.take_in(report)
        self._note_limits(decision)
        self._briefing.tick_off(facts_of(report), decision.transition)
        if report.alarms or any(each.startswith(("Lost", "Destroyed")) for each in report.events):
            story = f"At {result.place}, after {decision.action}: {' '.join(report.events)}"
            self.prompter.long_term.notice(number, story, 0.8 if report.alarms else 0.5)
        faults = [e.text for e in decision.remarks if e.kind in (INVALID, REFUSED, PARTIAL)][:3]
        self._match.last_orders = [f"Last orders: {'; '.join(taken)}.", *faults]
        if decision.by in (HUMAN, MODEL) and any(each.startswith("prioritize") for each in taken):
            self._adopt_priority(number, report.priority or NOTHING)
        if decision.by == HUMAN and not result.outcome:
            self._warn_of_undoing(taken)
        if result.outcome:
            enemy = report.enemy.race if self.game.info.key == KIND else "Practice arena"
            opponent = f"{enemy} level {self.game.rules.level}"
            self._match.log.keep_lessons(report, opponent, self.runtime.notebook)

    def _note_limits(self, decision: Decision) -> None:
        match, limit = self._match, self.game.report.worker_limit
        if limit != match.worker_limit:
            is_briefs = any(
                a.kind == "workers" and a.args.get("by") == ORDER for a in decision.actions
            )
            usual = (match.usual_workers or match.worker_limit) if is_briefs else 0
            match.usual_workers, match.worker_limit = usual * (usual != limit), limit
        match.had_priority = PRIORITY in self.tactics.playbook.variables

    def stance_chooser(self, by: str) -> Chooser:
        """A tactic's tree acts for whoever chose the tactic."""
        return self._judge.counts.tactic_by if by == TREE else super().stance_chooser(by)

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
        return has_played and not self.code_leads and not self._match.reviewed

    async def review(self) -> None:
        budget, report = await self.runtime.model.budget(), self.game.report
        story = "\n".join(self._match.log.lines)
        shown = budget.clip(story, budget.context // 6)
        lead = render("starcraft/lessons", story=shown, result=report.result)
        sources = [story, *report.offers, self.game.observe().text]
        await self.prompter.revise_guide(lead, sources, "after the match")
        self._match.reviewed = True
