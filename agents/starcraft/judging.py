"""The model's judgement of a transition: the small question, and where the rules would differ."""

import re
from typing import Any

from msgspec.structs import replace

from kibitz.agents.models.replies import object_schema, one_of, sentence_schema, text_of
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.prompts import conversation, render
from kibitz.agents.protocol import DISAGREEMENT, Decision, Runtime
from kibitz.agents.starcraft.briefs.words import in_digits, names_in
from kibitz.core.plaintext import one_line
from kibitz.games.starcraft.names import BUILDINGS, UPGRADES
from kibitz.games.starcraft.report import Report
from kibitz.games.starcraft.summary import summary
from kibitz.saves.credit import Chooser
from kibitz.saves.state import Model, State, count
from kibitz.saves.turn import Remark

ASK_EVERY = 3
"""Decisions, while nothing alarming happens."""
_BEYOND_ARMIES = (
    r"\b(minute|time|early|late|mineral|money|econom|expan|max|unit|fl[yi]|ground|building|upgrade"
    r"|tech|terran|zerg|protoss|seen|scout|(more|fewer|\d) bases?)"
)


class Judgements(Model):
    asked: int = 0
    disagreed: int = 0
    transitions: dict[str, int] = {}
    """By who took them."""
    tactic_by: Chooser = Chooser.RULE

    @classmethod
    def of(cls, state: State) -> "Judgements":
        return state.model(cls, "totals", "judgements")


class _Last(Model):
    turn: int = -ASK_EVERY
    holds: dict[str, bool] = {}
    """Its answers on the conditions that have no guard. They stand until it is next asked."""


class Judge:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._tactics = runtime, runtime.tactics
        self._last, self.counts = runtime.state.model(_Last, "judged"), Judgements.of(runtime.state)

    def _conditions(self, facts: dict[str, Any]) -> dict[str, str]:
        nodes = self._tactics.judged(facts).items()
        return {label: node.condition or "" for label, node in nodes if not node.guard}

    def is_due(self, number: int, report: Report, facts: dict[str, Any]) -> bool:
        """It must not depend on the guards, or to be asked would give their answer away."""
        has_choice = self._tactics.open_ways(facts) or self._conditions(facts)
        is_urgent = (
            report.alarms or report.enemy.at_our_army or self._last.turn < self._tactics.since - 1
        )
        return bool(has_choice and (is_urgent or number - self._last.turn >= ASK_EVERY))

    def unasked(self, facts: dict[str, Any]) -> Judgement:
        judgement = Judgement(self._tactics, facts)
        judgement.holds = self._last.holds
        return judgement

    async def ask(
        self, number: int, report: Report, facts: dict[str, Any], notes: list[str]
    ) -> Judgement | None:
        """None if its reply is unusable."""
        tactics, conditions = self._tactics, self._conditions(facts)

        def read(reply: dict[str, Any]) -> Judgement:
            judgement = Judgement(tactics, facts, text_of(reply.get("reasoning"), 400))
            said = reply.get("holds") if isinstance(reply.get("holds"), dict) else {}
            holds = {label: (said or {}).get(label) is True for label in conditions}
            judgement.read({"tactic": reply.get("tactic"), "holds": holds})
            self._last.holds = holds
            return judgement

        truths = object_schema({label: {"type": "boolean"} for label in conditions})
        fields = {"reasoning": sentence_schema(160), **({"holds": truths} if conditions else {})}
        schema = object_schema(fields | {"tactic": one_of(tactics.choices(facts))})
        ways = tactics.open_ways(facts)
        prompt = conversation(
            "starcraft/tactic",
            summary=_for_judging(report, [*(way.when for way in ways), *conditions.values()]),
            tactics=tactics,
            held=facts["turns_in_tactic"],
            ways=ways,
            conditions=conditions,
            notes=notes,
        )
        tokens = 80 + 12 * len(conditions)
        found = await self._runtime.model.cooled(0.5).ask_briefly(
            "tactic", prompt, schema, tokens, read
        )
        self._last.turn = number
        return found

    def compared(self, judgement: Judgement, facts: dict[str, Any]) -> tuple[Remark, ...]:
        """What the guards would have done otherwise. The model never sees it."""
        tactics, found = self._tactics, []
        advised = tactics.advised(facts)
        has_opinion = advised or all(way.guard for way in tactics.open_ways(facts))
        if has_opinion and judgement.tactic != (advised.to if advised else tactics.name):
            does = (
                f"goes to {judgement.tactic}"
                if judgement.transition
                else f"stays in {tactics.name}"
            )
            would = f"go to {advised.to}: {one_line(advised.guard, 150)}" if advised else "stay"
            found.append(f"The model {does}. The rules would {would}.")
        said, holding = (
            judgement.holds if isinstance(judgement.holds, dict) else {},
            tactics.holding(facts),
        )
        guarded = (label for label, node in tactics.judged(facts).items() if node.guard)
        if other := [
            each for each in guarded if said.get(each, each in holding) is (each not in holding)
        ]:
            answers = ", ".join(f"{'yes' if said[each] else 'no'} to {each}" for each in other)
            found.append(f"The model says {answers}. The rules say the opposite.")
        return (Remark(DISAGREEMENT, " ".join(found)),) if found else ()

    def count(self, decision: Decision, *, was_asked: bool) -> None:
        counts = self.counts
        counts.asked += was_asked
        counts.disagreed += any(each.kind == DISAGREEMENT for each in decision.remarks)
        if way := decision.transition:
            counts.tactic_by = Chooser.of(way.by)
            count(counts.transitions, counts.tactic_by.value)


def _for_judging(report: Report, conditions: list[str]) -> str:
    """Reading is most of a small model's time, so what no condition names is left out."""
    said = in_digits(" ".join(conditions))
    is_of_armies = all(re.search("army|enemy|attack", each.lower()) for each in conditions)
    if is_of_armies and {*names_in(said)} <= {"nexus"} and not re.search(_BEYOND_ARMIES, said):
        return render("starcraft/armies", report=report, enemy=report.enemy)
    named, is_general = {*names_in(said)}, any(word in said for word in ("building", "upgrade"))
    buildings = {k: n for k, n in report.buildings.items() if is_general or k in (*named, "nexus")}
    of_works = is_general or named & (BUILDINGS.keys() | UPGRADES.keys()) - {"nexus"}
    making, upgrades = (report.making, report.upgrades) if of_works else ({}, {})
    events = [each for each in report.events if not each.startswith(("Finished", "Researched"))]
    shown = replace(report, buildings=buildings, making=making, upgrades=upgrades, events=events)
    return summary(replace(shown, saving=False))
