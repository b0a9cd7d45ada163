"""The decision loop. A kind of game subclasses `LoopAgent`, and supplies only what is its own."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Generic, TypeVar

from kibitz.agents.loop.prompter import Prompter, PromptStyle
from kibitz.agents.loop.situation import Line, Situation
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import (
    BadReply,
    object_schema,
    one_of,
    sentence_schema,
    text_of,
    text_schema,
)
from kibitz.agents.options import AUTO, NO_MODEL
from kibitz.agents.orders.following import Follower
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.prompts import render
from kibitz.agents.protocol import CONTROL, FALLBACK, MODEL, Agent, Decision, Runtime
from kibitz.games.protocol import Action, Observation
from kibitz.saves.credit import Chooser
from kibitz.saves.turn import Message, Remark

S = TypeVar("S", bound=Situation)
Reply = dict[str, Any]
Schema = dict[str, Any]


class LoopAgent(Agent, Generic[S]):
    style = PromptStyle()
    optional_fields: tuple[str, ...] = ()

    def __init__(self, runtime: Runtime) -> None:
        self.runtime, self.tactics = runtime, runtime.tactics
        self.follows_playbook = self.style.playbook
        self.prompter = Prompter(runtime, self.style, self.rules)
        self.advice = self.prompter.advice
        self.orders: Follower | None = None
        """A kind that takes standing orders sets this. Code can then lead, too."""

    @property
    def code_leads(self) -> bool:
        options = self.runtime.options
        return self.orders is not None and (options.lead == AUTO or options.model == NO_MODEL)

    async def decide(self, number: int, seen: Observation) -> Decision:
        if self.has_notes_to_read():
            await self.read_notes()
        ordered = self.orders.decision() if self.orders and self.code_leads else None
        if decision := ordered or await self.carry_on(number, seen):
            return decision
        if self.runtime.options.model == NO_MODEL:
            return self.decide_by_rule(await self.perceive(number, seen), CONTROL)
        if self.code_leads and (decision := await self.lead(number, seen)):
            return decision
        await self.reflect(number, seen)
        now = await self.perceive(number, seen)
        if decision := self.without_asking(now):
            return decision
        self._offer_order(now)
        prompt = await self.prompter.build(now, self.question)
        try:
            decision = await self.runtime.model.ask_with_retry(
                prompt.sections,
                lambda: self.schema(now),
                self.style.reply_tokens,
                lambda reply: self._read(now, reply),
            )
        except BadReply as problem:
            why = f"Two bad replies ({problem}), so code decided."
            decision = self.decide_by_rule(now, FALLBACK, why)
        return replace(
            decision, question=prompt.for_history, offered=tuple(now.menu), recalled=prompt.reasons
        )

    def schema(self, now: S) -> Schema:
        shared = {"reasoning": sentence_schema(self.style.reasoning_length)}
        if self.follows_playbook and now.uses_playbook:
            shared |= self.tactics.schema(now.facts)
        return object_schema(self.fields(now, shared), self.optional_fields)

    def _read(self, now: S, reply: Reply) -> Decision:
        judgement = Judgement(self.tactics, now.facts, text_of(reply.get("reasoning"), 2000))
        try:
            if self.follows_playbook and now.uses_playbook:
                judgement.read(reply)
            return _with(judgement, self._under_orders(now, self.ground(now, reply, judgement)))
        except BadReply:
            self.count_bad_reply()
            raise

    def _offer_order(self, now: S) -> None:
        if self.orders and (command := self.orders.next_step):
            now.menu = list(dict.fromkeys([command, *now.menu]))
            now.lines.append(Line(f"The person's notes call for: {command}", "a standing order"))

    def _under_orders(self, now: S, decision: Decision) -> Decision:
        """A model that repeats an order has not found the command."""
        if self.orders is None:
            return decision
        if ban := self.orders.withhold(now.number, decision.action):
            raise BadReply(f"the person watching has forbidden that ({ban.words})")
        is_ordered = self.orders.calls_for(decision.action)
        return replace(decision, chooser=Chooser.ORDER) if is_ordered else decision

    def decide_by_rule(self, now: S, by: str, fallback: str = "") -> Decision:
        """`fallback` says why the model's turn has come to this."""
        judgement = Judgement(self.tactics, now.facts)
        if self.follows_playbook and now.uses_playbook:
            judgement.follow_guards()
        decision = self.decide_under(now, judgement, by)
        remarks = (Remark("fallback", fallback),) if fallback else decision.remarks
        return replace(decision, remarks=remarks)

    def decide_under(self, now: S, judgement: Judgement, by: str) -> Decision:
        """Code chooses the actions, whoever has judged the transition."""
        return _with(judgement, self.choose(now, judgement, by))

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        self.prompter.close(decision)
        if result.outcome in ("death", "defeat"):
            self.prompter.note_death()
        spot = self.orders.here if self.orders else ""
        self.update(number, decision, result)
        if self.orders:
            self.orders.learn(number, decision.action if decision else "", spot, result)

    def hear(self, number: int, remark: Remark) -> None:
        self.prompter.hear(number, remark)
        if self.orders:
            self.orders.hear(number, remark)

    def has_notes_to_read(self) -> bool:
        return self.orders is not None and self.orders.is_behind

    async def read_notes(self) -> None:
        if self.orders:
            await self.orders.catch_up()

    def situation(self, number: int, seen: Observation, menu: list[str]) -> Situation:
        facts = {**self.tactics.facts(number, seen.score), **self.facts(seen)}
        return Situation(number, seen, facts, menu, cues=[seen.text])

    # What a kind of game must supply.

    @abstractmethod
    async def perceive(self, number: int, seen: Observation) -> S:
        """The facts of the moment, and the menu of what is worth doing."""

    @abstractmethod
    def rules(self, budget: Budget) -> list[Message]:
        """The start of every prompt. It must not change from turn to turn."""

    @abstractmethod
    def choose(self, now: S, judgement: Judgement, by: str) -> Decision:
        """With no model: the control, and the fallback."""

    # What it may supply, besides `Agent`'s `facts`, `suggestions`, `words` and `review`.

    def question(self, now: S, values: Mapping[str, Any], budget: Budget, room: int) -> str:
        """The end of the prompt, from a template that extends loop/prompts/turn.jinja.

        What can be shortened keeps within `room` tokens, which shrinks until the prompt fits.
        """
        return render("loop/turn", **values)

    def fields(self, now: S, shared: Schema) -> Schema:
        """The reply's fields: those that all kinds share, and its own."""
        return shared | {"action": one_of(now.menu) if now.menu else text_schema(200)}

    def ground(self, now: S, reply: Reply, judgement: Judgement) -> Decision:
        """The game's actions for a reply. `BadReply` sends its reason back to the model."""
        command = text_of(reply.get("action"), 400)
        if command not in now.menu if now.menu else not command:
            raise BadReply('"action" must be one of the commands')
        self.advice.check(command)
        return Decision((Action(command),), MODEL, judgement.reasoning)

    def update(self, number: int, decision: Decision | None, result: Observation) -> None:
        """Take in a turn, whoever chose it."""
        self.prompter.history.tell_turn(decision, result)

    async def carry_on(self, number: int, seen: Observation) -> Decision | None:
        """A turn that needs no choice, such as the next step of a walk."""
        return None

    async def lead(self, number: int, seen: Observation) -> Decision | None:
        """With `--lead auto`: ask small questions, and choose by rule. None asks the model."""
        return None

    async def reflect(self, number: int, seen: Observation) -> None:
        """Side requests to the model, ahead of a choice."""
        await self.prompter.revise_if_due(number, lambda _: "\n".join(self.prompter.history.recap))

    def without_asking(self, now: S) -> Decision | None:
        """A choice that is not worth a request."""
        return None

    def count_bad_reply(self) -> None:
        """For its summary."""


def _with(judgement: Judgement, decision: Decision) -> Decision:
    transition, variables = judgement.transition, judgement.changed_variables
    return replace(decision, transition=transition, variables=variables, path=judgement.path)
