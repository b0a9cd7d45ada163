"""Three simpler agents to compare with.

They get the same rules, the same kind of menu, the same checks and the same retry. They have no
playbook, and their menu takes no account of what has been tried.
"""

from dataclasses import replace

from kibitz.agents.adventure.player import DIED, REPLY_TOKENS, Player, Prompt, Situation
from kibitz.agents.memory import guide
from kibitz.agents.memory.recall import Recalled, memory_room, news_room, recall
from kibitz.agents.models.asker import RETRY_ROOM
from kibitz.agents.models.budget import Budget
from kibitz.agents.protocol import Decision
from kibitz.games.protocol import Observation
from kibitz.saves.turn import Message

WINDOW = 50

_RESERVED = REPLY_TOKENS + RETRY_ROOM
_SINCE_REVISION = ("memory", "exchanges_since_revision")


class WindowAgent(Player):
    """The last 50 messages. Old menus are left out of them."""

    messages_kept = WINDOW

    async def _prompt(self, now: Situation, budget: Budget) -> Prompt:
        return self._with_window([self.rules], self.history.messages, now, budget)

    def _with_window(
        self, fixed: list[Message], window: list[Message], now: Situation, budget: Budget
    ) -> Prompt:
        news = self.history.news(budget, news_room(budget))
        question = self._question(now, news, tactic="")
        while window and budget.spare([*fixed, *window, question], _RESERVED) < 0:
            window = window[2:]
        recalled = ((f"The last {len(window)} messages", "a window that slides"),) if window else ()
        return Prompt([*fixed, *window, question], news, recalled)


class NaiveAgent(WindowAgent):
    """This observation only."""

    messages_kept = 2

    async def _prompt(self, now: Situation, budget: Budget) -> Prompt:
        return self._with_window([self.rules], [], now, budget)

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        self.history.drop_news()
        super().learn(number, decision, result)


class GuideAgent(WindowAgent):
    """The window and memory.md. It revises the guide on death, and as the window turns over."""

    keeps_memory = True

    async def _prompt(self, now: Situation, budget: Budget) -> Prompt:
        state = self.seat.state
        died = bool(state.get(DIED))
        if died or state.get(_SINCE_REVISION, 0) >= WINDOW // 2:
            fixed, recalled = self._fixed(budget)
            start = [*fixed, *self.history.messages]
            remark = await guide.revise_guide(self.seat, start, self.history, recalled, died=died)
            state.delete(DIED)
            state.delete(_SINCE_REVISION)
            self.seat.remark(remark)
        fixed, recalled = self._fixed(budget)
        recalled.report(self.seat)
        prompt = self._with_window(fixed, self.history.messages, now, budget)
        return replace(prompt, recalled=recalled.reasons + prompt.recalled)

    def _fixed(self, budget: Budget) -> tuple[list[Message], Recalled]:
        room = memory_room(budget, [self.rules], _RESERVED)
        recalled = recall(self.seat.notebook.memory, budget, room)
        return [self.rules, Message("system", recalled.text, "memory")], recalled

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        if decision and decision.question:
            self.seat.state.add(_SINCE_REVISION)
        super().learn(number, decision, result)
