"""The `kibitz` agent's prompt: playbook, variables, memory and plan, built to stay cached."""

from collections.abc import Iterator

from kibitz.agents.adventure.planning import Planner
from kibitz.agents.adventure.player import DIED, REPLY_TOKENS, Player, Prompt, Situation
from kibitz.agents.adventure.reflection import Reflection, add_to_guide, places
from kibitz.agents.memory import guide
from kibitz.agents.memory.recall import Recalled, memory_room, news_room, recall
from kibitz.agents.models.asker import RETRY_ROOM
from kibitz.agents.models.budget import Budget
from kibitz.agents.options import MIN_CONTEXT
from kibitz.agents.playbook.wording import playbook_prompt
from kibitz.agents.prompts import render
from kibitz.agents.protocol import Seat
from kibitz.saves.turn import Message, Remark

_SINCE = ("history", "since")
_HINTS = ("history", "hints")
_TO_PLAN = ("memory", "to_plan")
_LESSONS = ("memory", "lessons")
"""They join the guide when it is next revised, for a change to it spoils the cache."""
_HINT_LIFE = 40
"""Turns for which a hint is repeated when the history that held it is dropped."""


class Prompted(Player):
    follows_playbook = True
    keeps_memory = True

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        playbook = playbook_prompt(seat.tactics.playbook, remembers=seat.tactics.remembers)
        self._fixed = [self.rules, Message("system", playbook, "playbook")]
        self.reminders: list[tuple[str, str]] = []
        """What episodic recall has for the prompt that is being built, each with why."""
        self.planner = Planner(self.scene, self._vocabulary)
        self._reflection = Reflection(seat, self.scene, self.history, self.planner)

    def hear(self, number: int, remark: Remark) -> None:
        super().hear(number, remark)
        if remark.kind == "hint":
            self.seat.state.append(_HINTS, [number, remark.text], keep=3)

    async def _reflect(self) -> None:
        """Think things over, if there is cause: after several tries, a death or a stall."""
        archive, state = self.wits.archive, self.seat.state
        trial = archive and archive.take_comparison()
        # After a death this waits for the guide's revision, which starts the prompt afresh.
        died = bool(state.get(_TO_PLAN))
        occasion = "" if state.get(DIED) else self.planner.occasion(died=died)
        if not trial and not occasion:
            return
        start, _ = self._start(await self.seat.model.budget())
        if occasion:
            if lesson := await self._reflection.plan(start, occasion):
                state.append(_LESSONS, lesson, keep=guide.MOST_ADDED)
            state.delete(_TO_PLAN)
        if archive and trial:
            await self._reflection.compare(start, trial)
            archive.compared()

    async def _renew(self, now: Situation, budget: Budget) -> bool:
        """After a death, or with the context full: revise the guide and drop the history."""
        state, (start, recalled) = self.seat.state, self._start(budget)
        died = bool(state.get(DIED))
        question = self._ask(now, budget, start)
        if not died and (
            not self.history.messages or budget.spare([*start, question], guide.ROOM) >= 0
        ):
            return False
        remark = await guide.revise_guide(self.seat, start, self.history, recalled, died=died)
        for lesson in state.get(_LESSONS, ()):
            add_to_guide(self.seat, lesson, "kept a lesson")
        for address in (DIED, _LESSONS):
            state.delete(address)
        if died:
            state.set(_TO_PLAN, True)
        # A new guide spoils the cache anyway, so this is the cheap moment to drop the history.
        self.history.forget(self._recap(now, budget))
        why = "after a death" if died else "when the context was full"
        state.set(_SINCE, [now.number, f"older turns were dropped {why}"])
        self.notes.renew()
        self.seat.remark(remark)
        return True

    async def _prompt(self, now: Situation, budget: Budget) -> Prompt:
        start, recalled = self._start(budget)
        question = self._ask(now, budget, start)
        recalled.report(self.seat)
        return Prompt(
            [*start, question],
            question.content,
            (*recalled.reasons, *self.reminders, *self._reasons(now)),
        )

    def _reasons(self, now: Situation) -> Iterator[tuple[str, str]]:
        since = self.seat.state.get(_SINCE)
        if since is None:
            yield "Every turn so far", "the history has not been shortened yet"
        else:
            yield f"Turns from {since[0]} on, and a recap of the few before", since[1]
        tactics = self.seat.tactics
        for name, value in tactics.recalled.items():
            turn = tactics.set_at(name)
            yield f"{name}: {value}", f"set at turn {turn}" if turn else "the playbook's start"
        for name, listed in now.advice:
            yield f"{name}: {', '.join(listed)}", "from the map, the plan or the scout"
        for offer in now.offers.values():
            yield f"The offer to {offer.label}", offer.why
        if way := tactics.advised(now.facts):
            yield f"Advice to change to {way.to}", f"its guard holds: {way.guard}"

    def _start(self, budget: Budget) -> tuple[list[Message], Recalled]:
        room = memory_room(budget, self._fixed, REPLY_TOKENS + RETRY_ROOM)
        recalled = recall(self.notes.for_prompt(), budget, room)
        memory = Message("system", recalled.text, "memory")
        return [*self._fixed, memory, *self.history.messages], recalled

    def _ask(self, now: Situation, budget: Budget, start: list[Message]) -> Message:
        tactics, reminders = (
            self.seat.tactics,
            (budget.clip(line, 70) for line, _ in self.reminders),
        )
        standing = "\n".join(filter(None, [*reminders, self._standing(now, start)]))

        def question(news: str) -> Message:
            return self._question(
                now,
                news,
                standing=standing,
                tactic=tactics.name,
                variables=tactics.recalled,
                advice=tactics.advised(now.facts),
                known=now.advice,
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

    def _recap(self, now: Situation, budget: Budget) -> str:
        hints = self.seat.state.get(_HINTS, ())
        described = self.scene.description[:60] in " ".join(now.seen.text.split())
        return render(
            "adventure/recap",
            lines=self.history.recap(),
            places=places(self.scene, (budget.context - MIN_CONTEXT) // 500),
            plan=render("adventure/planned", plan=self.planner.now, lesson=""),
            hints=[text for turn, text in hints if 0 < now.number - turn < _HINT_LIFE],
            description="" if described else self.scene.description,
        )
