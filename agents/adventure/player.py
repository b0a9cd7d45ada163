"""What all adventure agents share: the menu, the checks on a reply, and the fallback.

The baselines differ only in what they show the model, which is `_prompt`.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, cast

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.free_commands import FreeCommands
from kibitz.agents.adventure.menu import PROMISING, Option, shortlist
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.prospects import Prospect
from kibitz.agents.adventure.wits import Wits
from kibitz.agents.memory.guide import content_words, is_grounded
from kibitz.agents.memory.history import History
from kibitz.agents.memory.recall import RunNotes
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import BadReply, as_json, object_schema, sentence_schema, text_of
from kibitz.agents.options import NO_MODEL
from kibitz.agents.prompts import render
from kibitz.agents.protocol import (
    CONTROL,
    FALLBACK,
    HUMAN,
    MODEL,
    RULE,
    WALK,
    Agent,
    Decision,
    Seat,
)
from kibitz.core.plaintext import one_line
from kibitz.games.adventure.game import Adventure
from kibitz.games.protocol import Action, Observation
from kibitz.saves.turn import Message, Remark

REPLY_TOKENS = 256
REASONING_LENGTH = 200
NOTE_LENGTH = 90
DIED = ("memory", "died")
"""Set from a death until the guide has been revised for it."""

_REASONING_KEPT = 160
_REJECTED = ("rejected",)
_SCORE = ("history", "score")
_SAME_AGAIN = 4
"""The same command with the same answer, this often in a row, is no plan."""


@dataclass(frozen=True)
class Situation:
    number: int
    seen: Observation
    options: list[Option]
    menu: list[str]
    facts: Mapping[str, Any] = field(default_factory=dict)
    offers: Mapping[str, Prospect] = field(default_factory=dict)
    """The entries of the menu that stand for more than one command."""
    advice: Sequence[tuple[str, Sequence[str]]] = ()


@dataclass(frozen=True)
class Prompt:
    sections: list[Message]
    remembered: str
    """The last message, in the form in which the history keeps it."""
    recalled: tuple[tuple[str, str], ...]


class Player(Agent):
    follows_playbook = False
    keeps_memory = False
    messages_kept = 0

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        game = cast(Adventure, seat.game)
        self._vocabulary, self._housekeeping = game.vocabulary, game.housekeeping
        self.wits = Wits(seat, may_rewind=self.follows_playbook and "rewind" in seat.options.aids)
        self.scene = self.wits.scene
        self.history = History(seat.state)
        self.notes = RunNotes(seat.state, seat.notebook)
        self.free = FreeCommands(seat.state, self._vocabulary, seat.options.model)
        rules = render("adventure/rules", playbook=self.follows_playbook, notes=self.keeps_memory)
        self.rules = Message("system", rules, "rules")

    @abstractmethod
    async def _prompt(self, now: Situation, budget: Budget) -> Prompt: ...

    def _question(self, now: Situation, news: str, **standing: Any) -> Message:
        return Message(
            "user", render("adventure/turn", news=news, menu=now.menu, **standing), "turn"
        )

    async def decide(self, number: int, seen: Observation) -> Decision:
        decision = await self._decide(number, seen)
        spelled = (Action(reading.spelled(a.text, self._vocabulary)) for a in decision.actions)
        return replace(decision, actions=tuple(spelled))

    async def _decide(self, number: int, seen: Observation) -> Decision:
        legal = self.seat.game.legal()
        if not legal.open_ended:
            return Decision(legal.actions[:1], RULE, "The story is over, so it starts again.")
        options = self.wits.menu.plain()
        return await self._choose(
            Situation(number, seen, options, shortlist(options, (), reading.ACTIONS))
        )

    async def _choose(self, now: Situation) -> Decision:
        if self.seat.options.model == NO_MODEL:
            return self._without_model(now, CONTROL)
        return await self._ask_model(now, await self._prompt(now, await self.seat.model.budget()))

    async def _ask_model(self, now: Situation, prompt: Prompt) -> Decision:
        ban = self.free.ban()
        try:
            decision = await self.seat.model.ask_with_retry(
                prompt.sections,
                lambda: self._schema(now),
                REPLY_TOKENS,
                lambda reply: self._read(reply, now),
            )
        except BadReply as problem:
            remark = Remark(
                "fallback", f"Two bad replies ({problem}), so the menu's best was played."
            )
            decision = replace(self._without_model(now, FALLBACK), remarks=(remark,))
        if self.free.ban() != ban:
            self._announce_ban()
        return replace(
            decision, question=prompt.remembered, offered=tuple(now.menu), recalled=prompt.recalled
        )

    def _announce_ban(self) -> None:
        text = f"The model's own commands keep failing: menu only until turn {self.free.ban()}."
        self.seat.remark(Remark("menu", text))

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        return self._facts(seen, self.wits.options())

    def _facts(self, seen: Observation, options: Sequence[Option]) -> dict[str, Any]:
        fresh = [option.kind for option in options if option.worth >= PROMISING]
        return self.scene.facts() | {
            "place": seen.place,
            "new_exits": fresh.count("move"),
            "new_things": fresh.count("take"),
            "new_ideas": fresh.count("use") + fresh.count("look"),
        }

    def _dice(self) -> Random:
        return Random(f"{self.seat.seed}:{self.scene.lore.clock}")

    def _without_model(self, now: Situation, by: str) -> Decision:
        command = self._dice().choice([c for c in now.menu if c not in self._rejected] or now.menu)
        return Decision((Action(command),), by, "Picked from the menu at random.")

    @property
    def _rejected(self) -> Sequence[str]:
        rejected: Sequence[str] = self.seat.state.get(_REJECTED, ())
        return rejected

    def _schema(self, now: Situation) -> dict[str, Any]:
        properties = {"reasoning": sentence_schema(REASONING_LENGTH)}
        if self.follows_playbook:
            properties |= self.seat.tactics.schema(now.facts)
        properties["action"] = self.free.schema(now.menu, self._next_turn)
        if self.keeps_memory:
            properties["note"] = sentence_schema(NOTE_LENGTH)
        return object_schema(properties, optional=["note"])

    def _read(self, reply: dict[str, Any], now: Situation) -> Decision:
        reasoning = text_of(reply.get("reasoning"), 2000)
        decision = self._action(reply.get("action"), reasoning, now)
        if reading.normal(decision.action) in self._rejected:
            raise BadReply(f'the person watching has just rejected "{decision.action}"')
        note = text_of(reply.get("note"), NOTE_LENGTH) if self.keeps_memory else ""
        if note:
            seen = [now.seen.text, self.scene.description, *self.history.recap(), decision.action]
            note = note if is_grounded(note, content_words(" ".join(seen))) else ""
        return replace(decision, note=note)

    def _action(self, action: object, reasoning: str, now: Situation) -> Decision:
        command = self.free.check(action, now.menu, self._next_turn)
        if self.seat.course.stake.in_this_life and "restart" in self._housekeeping.kinds(command):
            raise BadReply("a restart would lose what the person watching has played")
        return Decision((Action(command),), MODEL, reasoning)

    @property
    def _next_turn(self) -> int:
        """Its number, had there been no rewind."""
        played = self.seat.state.get(("totals", "by"), {})
        return int(sum(played.values())) + 1

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        command = decision.action if decision else ""
        self._close_question(decision)
        if decision and decision.note and not (result.outcome == "death" or result.restarted):
            self.notes.add(decision.note)
        if result.outcome == "death" and self.keeps_memory:
            self.seat.state.set(DIED, True)
        lesson = self._learn(number, decision, result)
        own = decision and decision.by == MODEL and not decision.errand
        if decision and own and command not in decision.offered:
            ban, tried = self.free.ban(), self.scene.tries(lesson.room).spent
            futile = self.follows_playbook and self.scene.get("same", 0) >= _SAME_AGAIN
            futile = futile and tried.get(lesson.command, 0) >= _SAME_AGAIN
            self.free.judge(self._next_turn, command, result, futile=futile)
            if self.free.ban() != ban:
                self._announce_ban()
        self._tell(command, decision, result)

    def _learn(self, number: int, decision: Decision | None, result: Observation) -> Lesson:
        return self.wits.observer.learn(decision.action if decision else "", result, None)

    def _close_question(self, decision: Decision | None) -> None:
        self.seat.state.delete(_REJECTED)
        if decision and decision.question:
            self.history.close(decision.question, self._as_reply(decision), self.messages_kept)

    def _as_reply(self, decision: Decision) -> str:
        """The reply as it should have been: tidy, so that the model copies no padding or junk."""
        reply: dict[str, Any] = {"reasoning": one_line(decision.reasoning, _REASONING_KEPT)}
        if self.follows_playbook:
            reply |= {
                "tactic": self.seat.tactics.name,
                "variables": decision.variables if self.seat.tactics.remembers else {},
            }
        reply["action"] = decision.worded or decision.action
        if decision.note:
            reply["note"] = decision.note
        return as_json(reply)

    def _tell(self, command: str, decision: Decision | None, result: Observation) -> None:
        by = decision.by if decision else ""
        points = 0 if result.restarted or not by else result.score - self.seat.state.get(_SCORE, 0)
        self.seat.state.set(_SCORE, result.score)
        who = " (typed by the person watching)" if by == HUMAN else ""
        gain = f" ({points:+d} points)" if points else ""
        brief = f"> {command or '(start)'}{who}: {one_line(result.text, 70)}{gain}"
        if self.wits.errands.now:  # Of a walk, only the end needs telling in full.
            self.history.tell(brief, brief)
            return
        news = render(
            "adventure/news",
            by=WALK if decision and decision.errand else by,
            command=command,
            text=result.text,
            points=points,
            died=result.outcome == "death",
            restarted=result.restarted,
        )
        self.history.tell(news, brief)

    def hear(self, number: int, remark: Remark) -> None:
        if remark.kind == "rejected":
            self.seat.state.append(_REJECTED, reading.normal(remark.action))
        news = render("memory/heard", **vars(remark))
        self.history.tell(news, one_line(news, 300))

    def suggestions(self, seen: Observation) -> list[str]:
        legal = self.seat.game.legal()
        if not legal.open_ended:
            return [action.text for action in legal.actions]
        return [option.command for option in self.wits.options()]

    def words(self) -> list[str]:
        # The dictionary cuts its words short, so whole ones from the prose come first.
        whole = " ".join([*self.scene.things, *self.scene.carried, *reading.COMPASS]).split()
        return [*whole, *self._vocabulary.words]
