"""The `kibitz` agent: playbook, variables, memory, and a prompt built to stay cached."""

from collections.abc import Iterator

from kibitz.agents.adventure.player import DIED, REPLY_TOKENS, Player, Prompt, Situation
from kibitz.agents.memory import guide
from kibitz.agents.memory.recall import Recalled, memory_room, news_room, recall
from kibitz.agents.models.asker import RETRY_ROOM
from kibitz.agents.models.budget import Budget
from kibitz.agents.prompts import render
from kibitz.agents.protocol import Seat
from kibitz.saves.turn import Message, Remark

_SINCE = ("history", "since")
_HINTS = ("history", "hints")
_HINT_LIFE = 40
"""Turns for which a hint is repeated when the history that held it is dropped."""


class KibitzAgent(Player):
    follows_playbook = True
    keeps_memory = True

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        playbook = render("playbook/playbook", playbook=seat.tactics.playbook)
        self._fixed = [self.rules, Message("system", playbook, "playbook")]

    def hear(self, number: int, remark: Remark) -> None:
        super().hear(number, remark)
        if remark.kind == "hint":
            self.seat.state.append(_HINTS, [number, remark.text], keep=3)

    async def _prompt(self, now: Situation, budget: Budget) -> Prompt:
        start, recalled = self._start(budget)
        question = self._ask(now, budget, start)
        died = bool(self.seat.state.get(DIED))
        full = self.history.messages and budget.spare([*start, question], guide.ROOM) < 0
        if died or full:
            remark = await guide.revise_guide(self.seat, start, self.history, recalled, died=died)
            self.seat.state.delete(DIED)
            # A new guide spoils the cache anyway, so this is the cheap moment to drop the history.
            self.history.forget(self._recap(now))
            why = "after a death" if died else "when the context was full"
            self.seat.state.set(_SINCE, [now.number, f"older turns were dropped {why}"])
            self.notes.renew()
            self.seat.remark(remark)
            start, recalled = self._start(budget)
            question = self._ask(now, budget, start)
        recalled.report(self.seat)
        return Prompt(
            [*start, question], question.content, (*recalled.reasons, *self._reasons(now))
        )

    def _reasons(self, now: Situation) -> Iterator[tuple[str, str]]:
        since = self.seat.state.get(_SINCE)
        if since is None:
            yield "Every turn so far", "the history has not been shortened yet"
        else:
            yield f"Turns from {since[0]} on, and a recap of the few before", since[1]
        tactics = self.seat.tactics
        for name, value in tactics.variables.items():
            turn = self.seat.state.get(("variables", name, "turn"))
            yield f"{name}: {value}", f"set at turn {turn}" if turn else "the playbook's start"
        if way := tactics.advised(now.facts):
            yield f"Advice to change to {way.to}", f"its guard holds: {way.guard}"

    def _start(self, budget: Budget) -> tuple[list[Message], Recalled]:
        room = memory_room(budget, self._fixed, REPLY_TOKENS + RETRY_ROOM)
        recalled = recall(self.notes.for_prompt(), budget, room)
        memory = Message("system", recalled.text, "memory")
        return [*self._fixed, memory, *self.history.messages], recalled

    def _ask(self, now: Situation, budget: Budget, start: list[Message]) -> Message:
        tactics, standing = self.seat.tactics, self._standing(now, start)

        def question(news: str) -> Message:
            return self._question(
                now,
                news,
                standing=standing,
                tactic=tactics.name,
                variables=tactics.variables,
                advice=tactics.advised(now.facts),
            )

        room = news_room(budget)
        asked = question(self.history.news(budget, room))
        if not self.history.messages:
            # With no history left to drop, it is the news that has to give way.
            while (
                room > 20
                and (spare := budget.spare([*start, asked], REPLY_TOKENS + RETRY_ROOM)) < 0
            ):
                room = max(20, room + spare - 10)
                asked = question(self.history.news(budget, room))
        return asked

    def _standing(self, now: Situation, start: list[Message]) -> str:
        """Place, score and what is held, unless the history's last word on them still holds."""
        seen, carried = now.seen, self.scene.carried[:12]
        line = render("adventure/standing", place=seen.place, score=seen.score, carried=carried)
        told = (each.content for each in reversed(start) if f"\n{line[:4]}" in each.content)
        return "" if line in next(told, "") else line

    def _recap(self, now: Situation) -> str:
        hints = self.seat.state.get(_HINTS, ())
        described = self.scene.description[:60] in " ".join(now.seen.text.split())
        return render(
            "adventure/recap",
            lines=self.history.recap(),
            hints=[text for turn, text in hints if 0 < now.number - turn < _HINT_LIFE],
            description="" if described else self.scene.description,
        )
