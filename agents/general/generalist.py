"""A player with a playbook, a history and a memory, that reads a game by its text alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from kibitz.agents.general.experience import Experience
from kibitz.agents.general.phrases import language_of, starts_afresh
from kibitz.agents.memory import guide
from kibitz.agents.memory.diary import Diary
from kibitz.agents.memory.history import History
from kibitz.agents.memory.recall import Recalled, memory_room, news_room, recall
from kibitz.agents.models.asker import RETRY_ROOM
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import (
    BadReply,
    as_json,
    object_schema,
    sentence_schema,
    text_of,
    text_schema,
)
from kibitz.agents.options import NO_MODEL
from kibitz.agents.playbook import tree
from kibitz.agents.playbook.wording import playbook_prompt
from kibitz.agents.prompts import render
from kibitz.agents.protocol import CONTROL, FALLBACK, MODEL, REOPENED, RULE, Agent, Decision, Seat
from kibitz.core.plaintext import one_line, straighten
from kibitz.games.protocol import Action, Observation
from kibitz.saves.turn import Message, Remark

REPLY_TOKENS, _LONGEST = 200, 80
_IDEAS, _LISTED, _NOISE = 8, 30, 0.3
_REJECTED, _DIED = ("rejected",), ("memory", "died")


class Generalist(Agent):
    follows_playbook = True

    def __init__(self, seat: Seat) -> None:
        self.seat, self._tactics, info = seat, seat.tactics, seat.game.info
        language = language_of(info.scenery.get("language", "eng"))
        self._experience, self._history = Experience(seat.state, language), History(seat.state)
        self._diary = Diary(seat)
        playbook = playbook_prompt(seat.tactics.playbook, remembers=seat.tactics.remembers)
        self._fixed = [
            Message(
                "system", render("general/rules", title=info.title, language=language), "rules"
            ),
            Message("system", playbook, "playbook"),
        ]

    async def decide(self, number: int, seen: Observation) -> Decision:
        scene, rejected = self._experience.scene, self.seat.state.get(_REJECTED, ())
        options = self._experience.options()
        barred = {*rejected, *filter(self._would_undo, options)}
        options = {text: n for text, n in options.items() if text not in barred} or options
        facts = self._tactics.facts(number, seen.score) | dict(self.facts(seen))
        if len(scene["listed"]) == 1 and not scene["open"]:
            return Decision((Action(scene["listed"][0]),), RULE, "Nothing else can be done.")
        if self.seat.options.model == NO_MODEL:
            return self._by_rule(number, options, facts, CONTROL)
        menu = list(options)[: _IDEAS if scene["open"] else _LISTED]
        sections, recalled = await self._prompt(number, seen, menu, facts)
        listed = {"type": "string", "enum": menu}
        schema = object_schema(
            {
                "reasoning": sentence_schema(200),
                **self._tactics.schema(facts),
                "action": {"anyOf": [listed, text_schema(_LONGEST)]} if scene["open"] else listed,
            }
        )
        try:
            decision = await self.seat.model.ask_with_retry(
                sections, lambda: schema, REPLY_TOKENS, lambda reply: self._read(reply, facts)
            )
        except BadReply as problem:
            remark = Remark("fallback", f"Two bad replies ({problem}), so code decided.")
            decision = replace(self._by_rule(number, options, facts, FALLBACK), remarks=(remark,))
        question = sections[-1].content
        return replace(decision, question=question, offered=tuple(menu), recalled=recalled)

    def _would_undo(self, command: str) -> bool:
        """A program gives no sign that it has gone back, so the words are all there is to go by."""
        return self.seat.course.stake.in_this_life and starts_afresh(command)

    def _by_rule(
        self, number: int, options: Mapping[str, float], facts: dict[str, Any], by: str
    ) -> Decision:
        dice = Random(f"{self.seat.seed}:{number}")
        best = max(options, key=lambda text: options[text] * (1 + _NOISE * dice.random()))
        why = "It seems the most promising, after all that was tried."
        decision = Decision((Action(best),), by, why, self._tactics.by_guards(facts))
        return self._by_tree(decision, facts, None)

    def _by_tree(self, decision: Decision, facts: Mapping[str, Any], holds: object) -> Decision:
        """The tree's first possible action is played in place of the choice."""
        tactics, scene, typed = self._tactics, self._experience.scene, list[str]()

        def attempt(action: str, save: bool) -> str:
            text = action.partition(" ")[2]
            is_barred = typed or text in self.seat.state.get(_REJECTED, ())
            if (
                is_barred
                or self._would_undo(text)
                or not (scene["open"] or text in scene["listed"])
            ):
                return tree.UNABLE
            typed.append(text)
            return tree.YES

        tactic, stated = (
            decision.transition.target if decision.transition else tactics.name,
            decision.variables,
        )
        walk = tactics.walk(tactic, {**facts, **stated}, attempt, holds, stated)
        return replace(
            decision,
            actions=tuple(map(Action, typed)) or decision.actions,
            variables=tactics.changed({**walk.variables, **stated}),
            path=walk.path,
        )

    def _read(self, reply: dict[str, Any], facts: Mapping[str, Any]) -> Decision:
        scene, reasoning = self._experience.scene, text_of(reply.get("reasoning"), 2000)
        text = straighten(text_of(reply.get("action"), 10 * _LONGEST)).lstrip("> ")
        listed = {each.lower(): each for each in scene["listed"]}
        if text.lower() not in listed:
            if not scene["open"]:
                raise BadReply(f'"{one_line(text, 40)}" is not on the menu')
            if len(text) > _LONGEST or not any(map(str.isalnum, text)):
                raise BadReply('"action" must be one short command')
        if self._would_undo(text):
            raise BadReply("that could lose what the person watching has played")
        if (text := listed.get(text.lower(), text)) in self.seat.state.get(_REJECTED, ()):
            raise BadReply(f'the person watching has just rejected "{text}"')
        transition = self._tactics.read_transition(reply.get("tactic"), reasoning, facts)
        variables = self._tactics.read_variables(reply.get("variables"))
        decision = Decision((Action(text),), MODEL, reasoning, transition, variables)
        return self._by_tree(decision, facts, reply.get("holds"))

    def _start(self, budget: Budget) -> tuple[list[Message], Recalled]:
        room = memory_room(budget, self._fixed, REPLY_TOKENS + RETRY_ROOM)
        recalled = recall(self.seat.notebook.memory, budget, room)
        memory = Message("system", recalled.text, "memory")
        return [*self._fixed, memory, *self._history.messages], recalled

    async def _prompt(
        self, number: int, seen: Observation, menu: Sequence[str], facts: Mapping[str, Any]
    ) -> tuple[list[Message], tuple[tuple[str, str], ...]]:
        seat, tactics, history = self.seat, self._tactics, self._history
        budget, reminders = await seat.model.budget(), await self._diary.recall(number, seen.text)

        def question() -> Message:
            text = render(
                "general/turn",
                news=history.news(budget, news_room(budget)),
                lines=[budget.clip(line, 70) for line, _ in reminders],
                score=seen.score,
                tactic=tactics.name,
                variables=tactics.recalled,
                advice=tactics.advised(facts),
                is_open=self._experience.scene["open"],
                menu=menu,
            )
            return Message("user", text, "turn")

        (start, recalled), died = self._start(budget), bool(seat.state.get(_DIED))
        if died or (history.messages and budget.spare([*start, question()], guide.ROOM) < 0):
            remark = await guide.revise_guide(seat, start, history, recalled, died=died)
            history.forget("\n".join(history.recap()))
            seat.state.delete(_DIED)
            seat.remark(remark)
            start, recalled = self._start(budget)
        recalled.report(seat)
        return [*start, question()], (*recalled.reasons, *reminders)

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        seat, command = self.seat, decision.action if decision else ""
        seat.state.delete(_REJECTED)
        if decision and decision.question:
            reply = {"reasoning": one_line(decision.reasoning, 160), "tactic": self._tactics.name}
            said = {**reply, "variables": decision.variables, "action": command}
            self._history.close(decision.question, as_json(said))
        points = self._experience.learn(command, result, seat.game.legal())
        died = result.outcome in ("death", "defeat")
        news = render(
            "adventure/news",
            by=decision.by if decision else "",
            command=command,
            text=result.text,
            points=points,
            died=result.outcome == "death",
            restarted=result.restarted,
        )
        self._history.tell(news, f"> {command or '(start)'}: {one_line(result.text, 70)}")
        if died:
            seat.state.set(_DIED, True)
        if command and (died or not self._experience.scene["stale"]):
            self._diary.notice(
                number, f'"{command}": {result.text}', 0.9 if died or points else 0.4
            )

    def hear(self, number: int, remark: Remark) -> None:
        if remark.kind == REOPENED:
            self.learn(number, None, replace(self.seat.game.observe(), restarted=True))
            return
        if remark.kind == "rejected":
            self.seat.state.append(_REJECTED, remark.action)
        news = render("memory/heard", **vars(remark))
        self._history.tell(news, one_line(news, 300))

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        return self._experience.facts() | {"place": seen.place, "text": seen.text}

    def suggestions(self, seen: Observation) -> list[str]:
        return list(self._experience.options())

    def words(self) -> list[str]:
        return list(dict.fromkeys(" ".join(self._experience.options()).split()))
