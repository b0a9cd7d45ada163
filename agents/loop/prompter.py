"""Assembling every prompt within the token budget: rules, playbook, memory, history, question.

A server reads only the part of a prompt that it has not cached, and that is most of a turn's
time. So what is fixed comes first, and what changes comes last.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from kibitz.agents.loop.advice import Advice
from kibitz.agents.loop.situation import Line, Situation
from kibitz.agents.memory import guide
from kibitz.agents.memory.history import History
from kibitz.agents.memory.long_term import LongTermMemory
from kibitz.agents.memory.memory_text import MemoryStatus, MemoryText, fit_memory
from kibitz.agents.models.asker import RETRY_ROOM, Reader
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import BadReply, as_json
from kibitz.agents.options import MIN_CONTEXT
from kibitz.agents.playbook.format import Playbook
from kibitz.agents.playbook.wording import playbook_prompt
from kibitz.agents.prompts import render
from kibitz.agents.protocol import HUMAN, Decision, Runtime
from kibitz.core.plaintext import one_line
from kibitz.saves.turn import Message, Remark

S = TypeVar("S", bound=Situation)
T = TypeVar("T")
Question = Callable[[S, Mapping[str, Any], Budget, int], str]

_MENU_ROOM = 100
_LEAST_MEMORY, _LEAST_ROOM, _LEAST_NEWS = 130, 20, 80


@dataclass(frozen=True)
class PromptStyle:
    playbook: bool = True
    advice: bool = True
    """Whether the prompt says which guards hold."""
    memory: bool = True
    history: int | None = 0
    """How many earlier messages are shown. With None, all of them, until the context is full."""
    hint_life: int = 12
    """Decisions for which a hint is repeated, unless the history holds it."""
    reply_tokens: int = 256
    reasoning_length: int = 200


@dataclass(frozen=True)
class Prompt:
    sections: list[Message]
    for_history: str
    reasons: tuple[tuple[str, str], ...]


def news_room(budget: Budget) -> int:
    return (budget.context - budget.thinking) // 6


class Prompter:
    def __init__(
        self, runtime: Runtime, style: PromptStyle, rules: Callable[[Budget], list[Message]]
    ) -> None:
        self._runtime, self._style, self._rules = runtime, style, rules
        self.advice = runtime.state.model(Advice, *runtime.home)
        self.history = runtime.state.model(History, *runtime.home, "history")
        self.memory = runtime.state.model(MemoryStatus, *runtime.home, "memory")
        self._worded: tuple[Playbook, Message] | None = None
        """A cache."""

    @cached_property
    def long_term(self) -> LongTermMemory:
        return LongTermMemory(self._runtime)

    @property
    def _playbook(self) -> list[Message]:
        tactics = self._runtime.tactics
        if self._worded is None or self._worded[0] is not tactics.playbook:
            text = playbook_prompt(tactics.playbook, remembers=tactics.remembers)
            self._worded = tactics.playbook, Message("system", text, "playbook")
        return [self._worded[1]] * self._style.playbook

    async def build(self, now: S, question: Question[S]) -> Prompt:
        style, tactics, budget = (
            self._style,
            self._runtime.tactics,
            await self._runtime.model.budget(),
        )
        reserved = style.reply_tokens + RETRY_ROOM
        found = (
            await self.long_term.recall(now.number, *now.cues)
            if now.cues and style.playbook
            else []
        )
        lines = [*(Line(budget.clip(text, 70), why) for text, why in found), *now.lines]
        hints = self._hints(budget)
        advises = style.advice and style.playbook and now.uses_playbook
        values = {
            "menu": now.menu,
            "lines": [line.text for line in lines],
            "hints": [line.text for line in hints],
            "tactics": tactics if style.playbook else None,
            "advice": advises and tactics.advised(now.facts),
            "holding": advises and tactics.holding(now.facts),
        }
        most = room = self._question_room(budget, reserved)
        while True:
            news = self.history.news_within(budget, min(room, news_room(budget)))
            last = Message("user", question(now, values | {"news": news}, budget, room), "turn")
            if (size := budget.tokens([last])) <= most or room <= _LEAST_ROOM:
                break
            room = max(_LEAST_ROOM, min(room, size) - max(size - most, room // 16, 10))
        sections, memory = self._around(last, budget, reserved)
        self.memory.report(memory.left_out, self._runtime.remark)
        shown = sum(each.section == "history" for each in sections)
        reasons = (*memory.reasons, *self._reasons(shown, values), *lines, *now.reasons, *hints)
        # A window leaves old menus out. A whole history keeps them, for the sake of the cache.
        return Prompt(sections, news if style.history else last.content, reasons)

    def _hints(self, budget: Budget) -> list[Line]:
        """Those that the history does not hold. The newest have first call on the room."""
        lines: list[Line] = []
        room = news_room(budget)
        for hint in reversed(self.advice.hints):
            words = hint.words
            is_shown = hint.age and any(words[:50] in said for _, said in self.history.messages)
            if hint.age and self._style.history is None:  # Or repeats would fill the history again.
                room = min(room, news_room(budget) // 4)
            if hint.age < self._style.hint_life and not is_shown and room > _LEAST_ROOM:
                text = budget.clip(words, room)
                lines.insert(0, Line(text, f"said at turn {hint.turn}"))
                room -= budget.text_tokens(text)
        return lines

    def _news_and_hints(self, budget: Budget, room: int) -> str:
        hints = (line.text for line in self._hints(budget))
        return "\n".join([self.history.news_within(budget, room), *hints])

    def _reasons(self, messages: int, values: Mapping[str, Any]) -> Iterator[Line]:
        since, tactics = self.history.since, self._runtime.tactics
        if self._style.history is None and since:
            yield Line(f"Turns from {since[0]} on, and a recap of the few before", since[1])
        elif self._style.history is None:
            yield Line("Every turn so far", "the history has not been shortened yet")
        elif messages:
            yield Line(f"The last {messages} messages", "a window that slides")
        for name, value in tactics.recalled.items() if self._style.playbook else ():
            turn = tactics.set_at(name)
            yield Line(
                f"{name}: {value}", f"set at turn {turn}" if turn else "the playbook's start"
            )
        if way := values["advice"]:
            yield Line(f"Advice to change to {way.to}", f"its guard holds: {way.guard}")
        if holding := values["holding"]:
            yield Line(f"Conditions that seem to hold: {', '.join(holding)}", "their guards hold")

    def _question_room(self, budget: Budget, reserved: int) -> int:
        if self._style.history != 0:
            return budget.spare(self._start(budget)[0], reserved)
        room, memory = budget.spare(self.fixed(budget), reserved), self._runtime.notebook.memory
        if self._style.memory:
            room -= _LEAST_MEMORY + budget.text_tokens(memory.pinned + memory.run)
            room -= min(budget.text_tokens(memory.guide), max(room // 4, 0))
        return room

    def fixed(self, budget: Budget) -> list[Message]:
        return [*self._rules(budget), *self._playbook]

    def _start(self, budget: Budget, taken: int = 0) -> tuple[list[Message], MemoryText]:
        """Up to the memory. With no history, that gets all the room that is not `taken`."""
        style, fixed, memory = self._style, self.fixed(budget), self._runtime.notebook.memory
        if not style.memory:
            return fixed, MemoryText()
        if style.history == 0:
            # In steps, so that a question of another length does not move the cut in a long guide.
            room = max(budget.spare(fixed, taken) // 128 * 128, 60)
        else:
            room = budget.spare(fixed, style.reply_tokens + RETRY_ROOM + _MENU_ROOM)
            room -= news_room(budget) + max(budget.context - budget.thinking - MIN_CONTEXT, 0) // 5
            memory = self.memory.cached(memory) if style.history is None else memory
        fitted = fit_memory(memory, budget, room)
        return [*fixed, Message("system", fitted.text, "memory")], fitted

    def _around(
        self, last: Message, budget: Budget, reply: int
    ) -> tuple[list[Message], MemoryText]:
        """The whole prompt, less as many of the oldest exchanges as it takes to fit."""
        start, memory = self._start(budget, budget.tokens([last]) + reply)
        history = self.history.shown if self._style.history != 0 else []
        while history and budget.spare([*start, *history, last], reply) < 0:
            history = history[2:]
        return [*start, *history, last], memory

    async def side_request(
        self, purpose: str, request: str, schema: Mapping[str, Any], tokens: int, read: Reader[T]
    ) -> T | None:
        """A side request at the end of the running prompt, whose start the server has cached."""
        budget = await self._runtime.model.budget()
        text = f"{self._news_and_hints(budget, 200)}\n\n{request}".strip()
        sections, _ = self._around(Message("user", text, purpose), budget, tokens)
        if budget.spare(sections, tokens) < 0:
            return None
        try:
            return await self._runtime.model.ask(purpose, sections, schema, tokens, read)
        except BadReply:
            return None

    async def revise_if_due(self, number: int, recap: Callable[[Budget], str]) -> bool:
        """After a death, or before the history is dropped. Returns whether it was time."""
        style, history, shown = self._style, self.history, self.memory
        if style.history == 0 or not style.memory:
            return False
        budget = await self._runtime.model.budget()
        start = [*self._start(budget)[0], *history.shown]
        news = history.news_within(budget, news_room(budget))
        if style.history:
            is_full = shown.exchanges_since_revision >= style.history // 2
        else:
            needed = budget.text_tokens(news) + guide.ROOM
            is_full = bool(history.messages) and budget.spare(start, needed) < 0
        if not shown.died and not is_full:
            return False
        lead = render("loop/revise", died=shown.died)
        room = budget.spare(start, guide.REPLY_TOKENS + guide.REQUEST_TOKENS)
        news = self._news_and_hints(budget, min(max(room, _LEAST_NEWS), budget.context // 4))
        why = "after a death" if shown.died else "as the history was shortened"
        await self.revise_guide(f"{news}\n\n{lead}".strip(), [news, *history.questions], why)
        if style.history is None:
            # A new guide spoils the cache anyway, so this is the cheap moment to drop the history.
            when = "after a death" if shown.died else "when the context was full"
            history.forget(recap(budget), (number, f"older turns were dropped {when}"))
            shown.renew(self._runtime.notebook.memory)
        shown.died, shown.exchanges_since_revision = False, 0
        return True

    async def revise_guide(self, lead: str, sources: Sequence[str], why: str) -> None:
        """A new line must be about something in `sources`."""
        runtime, budget = self._runtime, await self._runtime.model.budget()
        request = Message("user", f"{lead}\n{guide.request(runtime.notebook, budget)}", "revise")
        sections, memory = self._around(request, budget, guide.REPLY_TOKENS)
        if budget.spare(sections, guide.REPLY_TOKENS) < 0:
            news = "The guide was not revised: the context has no room to ask."
        else:
            news = await guide.revise(runtime, sections, memory.guide, " ".join(sources), why)
        runtime.remark(Remark("guide", news))

    def note_death(self) -> None:
        self.memory.died = self._style.memory and self._style.history != 0

    def hear(self, number: int, remark: Remark) -> None:
        if not self.advice.hear(number, remark, keeps_reasons=self._style.history == 0):
            news = render("loop/heard", **vars(remark))
            self.history.tell(news, one_line(news, 300))

    def close(self, decision: Decision | None) -> None:
        """A decision has been played, so its question and the reply join the history."""
        self.advice.rejected.clear()
        if decision is None or decision.by == HUMAN:
            return
        if decision.question:
            self.advice.age_hints(self._style.hint_life)
        if self._style.history == 0:
            self.history.messages, self.history.news = [], []
        elif decision.question:
            self.history.close(decision.question, self._as_reply(decision), self._style.history)
            self.memory.exchanges_since_revision += bool(self._style.history)

    def _as_reply(self, decision: Decision) -> str:
        """The reply as it should have been: tidy, so that the model copies no padding or junk."""
        tactics = self._runtime.tactics
        reply: dict[str, Any] = {"reasoning": one_line(decision.reasoning, 160)}
        if self._style.playbook:
            reply["tactic"] = tactics.name
        if self._style.playbook and tactics.playbook.variables:
            reply["variables"] = decision.variables if tactics.remembers else {}
        reply["action"] = decision.worded or decision.action
        return as_json(reply | ({"note": decision.note} if decision.note else {}))
