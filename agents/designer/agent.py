"""The designer: it sees the level and its metrics, gives a rationale and a plan, calls tools."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, cast

from kibitz.agents.designer.aiming import aim
from kibitz.agents.designer.edit_log import EditCounts, EditLog
from kibitz.agents.designer.facts import facts_of
from kibitz.agents.designer.level_text import areas, level_text
from kibitz.agents.designer.planning import pick_generator
from kibitz.agents.designer.tool_calls import MOST_OWN_CALLS, PLAYBOOK, calls_schema, spelled
from kibitz.agents.loop.agent import LoopAgent, Reply, Schema
from kibitz.agents.loop.prompter import PromptStyle
from kibitz.agents.loop.situation import Line, Situation
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import (
    BadReply,
    sentence_schema,
    text_of,
)
from kibitz.agents.options import AUTO
from kibitz.agents.playbook import tree
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.prompts import render
from kibitz.agents.protocol import (
    CONTROL,
    FALLBACK,
    HUMAN,
    MODEL,
    RULE,
    Decision,
    Runtime,
)
from kibitz.core.plaintext import one_line
from kibitz.games.levels.calls import AUTOMATIC, GENERATORS, MOST_CALLS, BadCall, tools_of
from kibitz.games.levels.game import AIM, FOR_BRIEF, Workshop
from kibitz.games.levels.human_commands import VERBS
from kibitz.games.levels.metrics import meanings
from kibitz.games.levels.readings import HINT
from kibitz.games.levels.state import KEPT
from kibitz.games.levels.wording import status_in_words
from kibitz.games.protocol import Action, Observation
from kibitz.saves.credit import Chooser
from kibitz.saves.state import count
from kibitz.saves.turn import Message, Remark

_SENTENCE = 160
_PATIENCE, _RECENT = 3, 4
_FREE_STEPS = 3
"""With `--lead auto`, for the words that no target scores. A rejected edit ends them."""
_PASS = (Action("pass", "pass"),)


class Designer(LoopAgent[Situation]):
    """The level is the history, so each prompt is fixed text and one question."""

    style = PromptStyle(reply_tokens=400, reasoning_length=_SENTENCE)

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self.game = cast(Workshop, runtime.game)
        self._log, self._counts = runtime.state.model(EditLog), EditCounts.of(runtime.state)

    @property
    def code_leads(self) -> bool:
        return self.runtime.options.lead == AUTO

    def hear(self, number: int, remark: Remark) -> None:
        super().hear(number, remark)
        if remark.kind == HINT:
            self._log.hints = [*dict.fromkeys([*self._log.hints, remark.text])]

    async def carry_on(self, number: int, seen: Observation) -> Decision | None:
        is_blank = self.game.is_from_scratch
        decision = await aim(self.runtime, self.game.design, self._log.hints, from_scratch=is_blank)
        return None if decision and decision.action in self.advice.rejected else decision

    async def lead(self, number: int, seen: Observation) -> Decision | None:
        """The model picks the generators, and edits by hand where no search can help."""
        now, design = await self.perceive(number, seen), self.game.design
        is_hinted = any(each.source == HINT and not each.targets for each in design.readings[-1:])
        has_more_to_do = is_hinted or (design.to_draw and now.facts["met"] and not design.finished)
        done = self._log.free_steps
        may_go_on = not done or (done < _FREE_STEPS and design.fate == KEPT)
        is_stuck = now.facts["stalled"] == _PATIENCE - 1 and not now.facts["met"]
        if (has_more_to_do and may_go_on) or is_stuck or self.advice.rejected:
            return None
        decision = self.decide_by_rule(now, RULE)
        if decision.actions[0].kind not in GENERATORS or " " in decision.actions[0].text:
            return decision
        tactic = decision.transition.target if decision.transition else self.tactics.name
        allowed = [tool for tool in now.menu if self.tactics.allows(tactic, tool)]
        plan = await pick_generator(self.runtime.model, design, allowed, self._log.tools)
        if plan is None:
            return decision
        actions = Action(plan.tool, plan.tool, {"by": MODEL}), *decision.actions[1:]
        return replace(
            decision,
            actions=actions,
            by=MODEL,
            reasoning=plan.reasoning,
            chooser=decision.chosen_by,
        )

    async def perceive(self, number: int, seen: Observation) -> Situation:
        design, now = self.game.design, self.situation(number, seen, [])
        useless = ["finish"] * (not now.facts["met"]) + ["connect"] * now.facts["valid"]
        tactics = self.tactics.choices(now.facts)  # The model may change it in the same reply.
        now.menu = [
            tool
            for tool in tools_of(design.requirements.rules, search=design.requirements.search)
            if tool not in useless and any(self.tactics.allows(each, tool) for each in tactics)
        ] + [PLAYBOOK]
        now.cues, now.lines = [design.says], list(self._lines(now))
        now.reasons = [Line(line, "a recent turn") for line in self._log.lines[-_RECENT:]]
        return now

    def _lines(self, now: Situation) -> Iterator[Line]:
        design, grid = self.game.design, self.game.design.draft.grid
        if design.locked:
            yield Line(f"Locked tiles, in: {areas(grid, design.locked)}.", "you locked them")
        if spared := design.draft.spared:
            yield Line(f"Made for the brief, in: {areas(grid, spared)}.", "its own edits")
        if (most := design.requirements.changes) is not None:
            changed = f"Tiles changed so far: {design.changes}, of {most} at most."
            yield Line(changed, "the change budget")
        if self._log.plan:
            yield Line(f"Your plan was: {self._log.plan}", "its last reply")
        left = f"Steps left: {now.facts['steps_left']}"
        yield Line(f"{left}. Tools: {', '.join(now.menu)}.", "what is allowed now")

    def without_asking(self, now: Situation) -> Decision | None:
        stalled = now.facts["stalled"]
        is_hinted = any(hint.age < _PATIENCE and not hint.action for hint in self.advice.hints)
        if stalled < _PATIENCE or now.facts["met"] or is_hinted:
            return None
        why = f"{stalled} steps have gained nothing, so the playbook takes this one."
        decision = self.decide_by_rule(now, CONTROL, why)
        return None if decision.actions == _PASS else replace(decision, by=FALLBACK)

    def rules(self, budget: Budget) -> list[Message]:
        requirements, grid = self.game.design.requirements, self.game.design.draft.grid
        text = render(
            "designer/rules",
            domain=requirements.rules,
            width=grid.width,
            height=grid.height,
            search=requirements.search,
            most=MOST_OWN_CALLS,
        )
        return [Message("system", text, "rules")]

    def question(self, now: Situation, values: Mapping[str, Any], budget: Budget, room: int) -> str:
        design, draft, edits = self.game.design, self.game.design.draft, self._log.lines[-_RECENT:]
        while len(edits) > 1 and budget.text_tokens(" ".join(edits)) > room // 6:
            del edits[0]
        troubled = [cell for trouble in draft.troubles for cell in trouble.cells]
        focus = [*troubled[:1], *design.edited[len(design.edited) // 2 :], 0][0]
        return render(
            "designer/turn",
            edits=[budget.clip(line, max(room // 6, 60)) for line in edits],
            level=level_text(draft.grid, focus, budget, room),
            standing=status_in_words(design.requirements, draft),
            met=bool(design.requirements.targets) and now.facts["met"],
            troubles=draft.troubles[: 2 if room < 800 else None],
            brief=design.requirements.brief,
            unscored=[part.text for part in design.to_draw],
            **values,
        )

    def fields(self, now: Situation, shared: Schema) -> Schema:
        design = self.game.design
        return {
            "reasoning": shared["reasoning"],
            "plan": sentence_schema(_SENTENCE),
            **shared,
            **({FOR_BRIEF: {"type": "boolean"}} if design.requirements.brief else {}),
            "calls": calls_schema(now.menu, design.requirements.rules, design.draft.grid),
        }

    def ground(self, now: Situation, reply: Reply, judgement: Judgement) -> Decision:
        calls = reply.get("calls", reply.get("orders", reply.get("action")))
        calls, actions = [calls] if isinstance(calls, str | dict) else calls, []
        if not isinstance(calls, list) or not 0 < len(calls) <= MOST_CALLS:
            raise BadReply(f'"calls" must be a list of 1 to {MOST_CALLS} tool calls')
        try:
            for text in map(spelled, calls):
                is_own = text.lower() != PLAYBOOK
                actions += [self._call(text, judgement, MODEL)] if is_own else self._tree(judgement)
        except BadCall as fault:
            raise BadReply(str(fault).rstrip(".")) from None
        if reply.get(FOR_BRIEF) is True and now.facts["has_brief"]:
            actions = [replace(each, args={**each.args, FOR_BRIEF: True}) for each in actions]
        plan = text_of(reply.get("plan"), 1000)
        said = " ".join(filter(None, [judgement.reasoning, plan and f"Plan: {plan}"]))
        return replace(_decision(actions, MODEL, said), note=one_line(plan, 2 * _SENTENCE))

    def count_bad_reply(self) -> None:
        count(self._counts.edits, "invalid")

    def choose(self, now: Situation, judgement: Judgement, by: str) -> Decision:
        if by == FALLBACK:  # A bad call costs its step, and leaves the level as it is.
            return Decision(_PASS, by)
        way, tactic = judgement.transition, self.tactics.playbook.states[judgement.tactic]
        why = f"To {way.target}, as {way.condition} " if way else ""
        return _decision(self._tree(judgement), by, why + tactic.do)

    def _call(self, text: str, judgement: Judgement, by: str) -> Action:
        call = self.game.check(text)
        if call.tool != "pass" and not judgement.allows(call.tool):
            raise BadCall(f"the tactic {judgement.tactic} does not allow {call.tool}.")
        if str(call) in self.advice.rejected:
            raise BadCall(f"the person watching has just rejected {call}.")
        return Action(str(call), call.tool, {"by": by})

    def _tree(self, judgement: Judgement) -> list[Action]:
        actions = []

        def attempt(text: str, save: bool) -> str:
            try:
                actions.append(self._call(text, judgement, "tree"))
            except BadCall:
                return tree.UNABLE
            return tree.YES

        judgement.walk(attempt)
        return actions

    def update(self, number: int, decision: Decision | None, result: Observation) -> None:
        if decision is None or result.refused:
            return
        design = self.game.design
        self._log.take_in(decision, design)
        if decision.actions[0].kind == AIM:
            return
        if decision.by != HUMAN and decision.actions != _PASS:
            count(self._counts.edits, design.fate)
            self.prompter.long_term.notice(number, f"{decision.action}. {design.says}", 0.8)
            for action in decision.actions:
                count(self._counts.calls, action.args["by"])
        if decision.by == MODEL and decision.question:
            self._log.plan, self._log.to_review = decision.note, True
        if design.finished and decision.by != HUMAN:
            self._log.keep_lessons(design, self.runtime.notebook)

    def wants_review(self) -> bool:
        return self.runtime.options.has_model and self._log.to_review

    async def review(self) -> None:
        budget, design = await self.runtime.model.budget(), self.game.design
        story, domain = "\n".join(self._log.lines), design.requirements.rules
        shown, ended = (
            budget.clip(story, budget.context // 8),
            status_in_words(design.requirements, design.result),
        )
        lead = render("designer/lessons", story=shown, standing=ended)
        sources = [story, *domain.tiles, *domain.targets]
        await self.prompter.revise_guide(lead, sources, "after the design")
        self._log.to_review = False

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        dice = Random(f"{self.runtime.seed}:{seen.moves}").randrange(100)
        return facts_of(self.game.design, from_scratch=self.game.is_from_scratch, dice=dice)

    def suggestions(self, seen: Observation) -> list[str]:
        domain = self.game.design.requirements.rules
        terms = [
            *(f"target {name}=" for name in meanings(domain)),
            "accept annealing",
            "accept greedy",
        ]
        return [*tools_of(domain, search=True), *terms, *VERBS]

    def words(self) -> list[str]:
        domain = self.game.design.requirements.rules
        return [*domain.tiles, *meanings(domain), *tools_of(domain, search=True)]


def _decision(calls: Sequence[Action], by: str, reasoning: str) -> Decision:
    """The calls of an edit are judged together, so one of code's makes the whole edit code's."""
    actions, chooser = tuple(calls[:MOST_CALLS]), None
    if any(each.kind == "search" for each in actions):
        chooser = Chooser.SEARCH
    elif any(each.args["by"] != MODEL or each.kind in AUTOMATIC for each in actions):
        chooser = Chooser.RULE
    return Decision(actions or _PASS, by, reasoning, chooser=chooser)
