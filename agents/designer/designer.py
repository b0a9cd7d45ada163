"""The designer: it sees the level and its metrics, gives a rationale and a plan, calls tools."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, cast

from kibitz.agents.designer.briefing import REPLY_TOKENS, RESERVED, Briefing
from kibitz.agents.designer.facts import facts_of
from kibitz.agents.designer.logbook import Logbook
from kibitz.agents.designer.tooling import PLAYBOOK, calls_schema, spelled
from kibitz.agents.memory.diary import Diary
from kibitz.agents.models.replies import BadReply, object_schema, sentence_schema, text_of
from kibitz.agents.options import NO_MODEL
from kibitz.agents.playbook import tree
from kibitz.agents.prompts import render
from kibitz.agents.protocol import CONTROL, FALLBACK, HUMAN, MODEL, Agent, Decision, Seat
from kibitz.core.plaintext import one_line
from kibitz.games.levels.calls import MOST_CALLS, BadCall, tools_of
from kibitz.games.levels.game import FOR_BRIEF, Workshop
from kibitz.games.levels.person import VERBS
from kibitz.games.protocol import Action, Observation
from kibitz.saves.turn import Remark

EDITS = ("totals", "edits")
_PLAN, _REJECTED, _HINTS, _UNCONCLUDED = ("plan",), ("rejected",), ("hints",), ("unconcluded",)
_SENTENCE = 160
_HINT_LIFE, _PATIENCE = 12, 3
_PASS = (Action("pass", "pass"),)


class Designer(Agent):
    follows_playbook = True

    def __init__(self, seat: Seat) -> None:
        self.seat, self._tactics = seat, seat.tactics
        self.game = cast(Workshop, seat.game)
        self._logbook = Logbook(seat.state)
        self._diary = Diary(seat)
        self._briefing = Briefing(seat, self.game, self._logbook)

    async def decide(self, number: int, seen: Observation) -> Decision:
        facts = {**self._tactics.facts(number, seen.score), **self.facts(seen)}
        if self.seat.options.model == NO_MODEL:
            return self._by_playbook(facts, CONTROL)
        is_hinted = any(number - turn < _PATIENCE for turn, _ in self.seat.state.get(_HINTS, ()))
        if facts["stalled"] >= _PATIENCE and not facts["met"] and not is_hinted:
            words = f"{facts['stalled']} steps have gained nothing, so the playbook takes this one."
            decision = self._by_playbook(facts, FALLBACK)
            if decision.actions != _PASS:
                return replace(decision, remarks=(Remark("fallback", words),))
        budget, tools = await self.seat.model.budget(), self._tools(facts)
        reminders = await self._diary.recall(number, self.game.sheet.says)
        lines = [*reminders, *self._standing(number, facts, tools)]
        sections, recalled = self._briefing.prompt(budget, lines, RESERVED)
        try:
            decision = await self.seat.model.ask_with_retry(
                sections,
                lambda: self._schema(facts, tools),
                REPLY_TOKENS,
                lambda reply: self._read(facts, reply),
            )
        except BadReply as problem:
            remark = Remark("invalid", f"Two bad replies: {str(problem).rstrip('.')}.")
            decision = Decision(_PASS, FALLBACK, remarks=(remark,))
        return replace(decision, offered=tuple(tools), recalled=recalled)

    def _by_playbook(self, facts: Mapping[str, Any], by: str) -> Decision:
        transition = self._tactics.by_guards(facts)
        why = f"To {transition.target}, as {transition.condition} " if transition else ""
        decision = self._by_tree(Decision((), by, "", transition), facts, None)
        tactic = self._tactics.playbook.states[transition.target if transition else facts["tactic"]]
        return replace(decision, actions=decision.actions or _PASS, reasoning=why + tactic.do)

    def _tools(self, facts: Mapping[str, Any]) -> list[str]:
        """The model may change its tactic in the same reply."""
        commission, tactics = self.game.sheet.commission, self._tactics
        useless = ["finish"] * (not facts["met"]) + ["connect"] * facts["valid"]
        return [
            tool
            for tool in tools_of(commission.rules, search=commission.search)
            if tool not in useless
            and any(tactics.allows(each, tool) for each in tactics.choices(facts))
        ] + [PLAYBOOK]

    def _schema(self, facts: Mapping[str, Any], tools: Sequence[str]) -> dict[str, Any]:
        sheet, tactical = self.game.sheet, self._tactics.schema(facts)
        if not self._tactics.playbook.variables:
            del tactical["variables"]
        return object_schema(
            {
                "reasoning": sentence_schema(_SENTENCE),
                "plan": sentence_schema(_SENTENCE),
                **tactical,
                **({FOR_BRIEF: {"type": "boolean"}} if sheet.commission.brief else {}),
                "calls": calls_schema(tools, sheet.commission.rules, sheet.draft.grid),
            }
        )

    def _standing(
        self, number: int, facts: Mapping[str, Any], tools: Sequence[str]
    ) -> Iterator[tuple[str, str]]:
        """Lines for the prompt, each with why it is there."""
        tactics, state = self._tactics, self.seat.state
        for turn, hint in state.get(_HINTS, ()):
            if number - turn < _HINT_LIFE:
                yield f"The person watching whispered: {hint}", f"at turn {turn}"
        if plan := state.get(_PLAN):
            yield f"Your plan was: {plan}", "its last reply"
        for name, value in tactics.recalled.items():
            yield f"[{name}]:<{value}>", "a variable of the playbook"
        left = f"Steps left: {facts['steps_left']}"
        yield f"Tactic: {tactics.name}. {left}. Tools: {', '.join(tools)}.", "what is allowed now"
        if way := tactics.advised(facts):
            yield f"Advice: change to {way.to}, as {way.when}", f"its guard holds: {way.guard}"
        if holding := tactics.holding(facts):
            yield f"Conditions that seem to hold: {', '.join(holding)}", "their guards hold"

    def _action(self, text: str, tactic: str, by: str) -> Action:
        call = self.game.check(text)
        if call.tool != "pass" and not self._tactics.allows(tactic, call.tool):
            raise BadCall(f"the tactic {tactic} does not allow {call.tool}.")
        if str(call) in self.seat.state.get(_REJECTED, ()):
            raise BadCall(f"the person watching has just rejected {call}.")
        return Action(str(call), call.tool, {"by": by})

    def _by_tree(self, decision: Decision, facts: Mapping[str, Any], holds: object) -> Decision:
        """Adds the calls of the playbook's tree."""
        tactic = decision.transition.target if decision.transition else self._tactics.name
        actions = list(decision.actions)

        def attempt(text: str, save: bool) -> str:
            try:
                actions.append(self._action(text, tactic, "tree"))
            except BadCall:
                return tree.UNABLE
            return tree.YES

        stated = decision.variables
        walk = self._tactics.walk(tactic, {**facts, **stated}, attempt, holds, stated)
        variables = self._tactics.changed({**walk.variables, **stated})
        return replace(
            decision, actions=tuple(actions[:MOST_CALLS]), variables=variables, path=walk.path
        )

    def _read(self, facts: Mapping[str, Any], reply: dict[str, Any]) -> Decision:
        reasoning, plan = (text_of(reply.get(key), 1000) for key in ("reasoning", "plan"))
        transition = self._tactics.read_transition(reply.get("tactic"), reasoning, facts)
        tactic = transition.target if transition else self._tactics.name
        variables = self._tactics.changed(self._tactics.read_variables(reply.get("variables")))
        said = " ".join(filter(None, [reasoning, plan and f"Plan: {plan}"]))
        decision = Decision(
            (), MODEL, said, transition, variables, note=one_line(plan, 2 * _SENTENCE)
        )
        calls = reply.get("calls", reply.get("orders", reply.get("action")))
        calls = [calls] if isinstance(calls, str | dict) else calls
        try:
            if not isinstance(calls, list) or not 0 < len(calls) <= MOST_CALLS:
                raise BadCall(f'"calls" must be a list of 1 to {MOST_CALLS} tool calls.')
            for text in map(spelled, calls):
                if text.lower() == PLAYBOOK:
                    decision = self._by_tree(decision, facts, reply.get("holds"))
                else:
                    action = self._action(text, tactic, MODEL)
                    decision = replace(decision, actions=(*decision.actions, action))
        except BadCall as fault:
            self.seat.state.add((*EDITS, "invalid"))
            raise BadReply(str(fault).rstrip(".")) from None
        marks = {FOR_BRIEF: True} if reply.get(FOR_BRIEF) is True and facts["has_brief"] else {}
        actions = (
            replace(each, args={**each.args, **marks}) for each in decision.actions[:MOST_CALLS]
        )
        return replace(decision, actions=tuple(actions) or _PASS)

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        if decision is None or result.refused:
            return
        state, sheet = self.seat.state, self.game.sheet
        state.delete(_REJECTED)
        self._logbook.take_in(decision, sheet)
        if decision.by != HUMAN and decision.actions != _PASS:
            state.add((*EDITS, sheet.fate))
            self._diary.notice(number, f"{decision.action}. {sheet.says}", 0.8)
            for action in decision.actions:
                state.add(("totals", "calls", action.args["by"]))
        if decision.by == MODEL:
            state.set(_PLAN, decision.note)
            state.set(_UNCONCLUDED, True)
        if sheet.finished and decision.by == CONTROL and sheet.commission.brief:
            self.seat.remark(Remark("menu", "With no model, nobody has read the brief."))
        if sheet.finished and decision.by != HUMAN:
            self._logbook.keep_lessons(sheet, self.seat.notebook)

    def hear(self, number: int, remark: Remark) -> None:
        state = self.seat.state
        if remark.kind == "hint":
            state.append(_HINTS, [number, remark.text], keep=3)
            return
        if remark.kind == "rejected":
            state.set(_REJECTED, [*state.get(_REJECTED, ()), *remark.action.split("; ")])
        self._logbook.note(render("memory/heard", **vars(remark)))

    def has_a_last_word(self) -> bool:
        has_model = self.seat.options.model not in ("", NO_MODEL)
        return has_model and bool(self.seat.state.get(_UNCONCLUDED))

    async def conclude(self) -> None:
        remark = await self._briefing.look_back()
        self.seat.state.delete(_UNCONCLUDED)
        self.seat.remark(remark)

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        dice = Random(f"{self.seat.seed}:{seen.moves}").randrange(100)
        return facts_of(self.game.sheet, from_scratch=self.game.is_from_scratch, dice=dice)

    def suggestions(self, seen: Observation) -> list[str]:
        domain = self.game.sheet.commission.rules
        terms = [
            *(f"target {name}=" for name in domain.targets),
            "accept annealing",
            "accept greedy",
        ]
        return [*tools_of(domain, search=True), *terms, *VERBS]

    def words(self) -> list[str]:
        domain = self.game.sheet.commission.rules
        return [*domain.tiles, *domain.targets, *tools_of(domain, search=True)]
