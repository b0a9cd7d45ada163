"""What all adventure agents share: the menu, the checks on a reply, and the fallback.

They differ only in what they show the model, which is `_prompt`.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, cast

from kibitz.agents.adventure import control, reading
from kibitz.agents.adventure.free_commands import FreeCommands
from kibitz.agents.adventure.menu import PROMISING, Menu, Option, shortlist
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.memory.guide import content_words, is_grounded
from kibitz.agents.memory.history import History
from kibitz.agents.memory.recall import RunNotes
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import BadReply, object_schema, sentence_schema, text_of
from kibitz.agents.options import NO_MODEL
from kibitz.agents.prompts import render
from kibitz.agents.protocol import CONTROL, FALLBACK, HUMAN, MODEL, RULE, Decision, Seat
from kibitz.games.adventure.game import Adventure
from kibitz.games.protocol import Action, Observation
from kibitz.saves.plaintext import one_line
from kibitz.saves.turn import Message, Remark, Transition

REPLY_TOKENS = 256
REASONING_LENGTH = 200
NOTE_LENGTH = 90
DIED = ("memory", "died")
"""Set from a death until the guide has been revised for it."""

_REASONING_KEPT = 160
_REJECTED = ("rejected",)
_SCORE = ("history", "score")


@dataclass(frozen=True)
class Situation:
    number: int
    seen: Observation
    options: list[Option]
    menu: list[str]
    facts: Mapping[str, Any]


@dataclass(frozen=True)
class Prompt:
    sections: list[Message]
    remembered: str
    """The last message, in the form in which the history keeps it."""
    recalled: tuple[tuple[str, str], ...]


class Player(ABC):
    follows_playbook = False
    keeps_memory = False
    messages_kept = 0

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self._vocabulary = cast(Adventure, seat.game).vocabulary
        self.scene = Scene(seat.state, self._vocabulary)
        self.history = History(seat.state)
        self.notes = RunNotes(seat.state, seat.notebook)
        self.free = FreeCommands(seat.state, self._vocabulary, seat.options.model)
        self._menu = Menu(self._vocabulary)
        rules = render("adventure/rules", playbook=self.follows_playbook, notes=self.keeps_memory)
        self.rules = Message("system", rules, "rules")

    @abstractmethod
    async def _prompt(self, now: Situation, budget: Budget) -> Prompt: ...

    def _question(self, now: Situation, news: str, **standing: Any) -> Message:
        return Message(
            "user", render("adventure/turn", news=news, menu=now.menu, **standing), "turn"
        )

    async def decide(self, number: int, seen: Observation) -> Decision:
        now, legal = self._situation(number, seen), self.seat.game.legal()
        if not legal.open_ended:
            why = "The story is over, so it starts again."
            return Decision(legal.actions[:1], RULE, why, self._by_guards(now))
        if self.seat.options.model == NO_MODEL:
            return self._without_model(now, CONTROL)
        prompt = await self._prompt(now, await self.seat.model.budget())
        ban = self.free.ban()
        try:
            decision = await self.seat.model.ask_with_retry(
                prompt.sections,
                lambda: self._schema(now),
                REPLY_TOKENS,
                lambda reply: self._read(reply, now, prompt),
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

    def _situation(self, number: int, seen: Observation) -> Situation:
        options = self._menu.options(self.scene, seen.text, remember=self.follows_playbook)
        if rejected := self.seat.state.get(_REJECTED):
            options = [each for each in options if each.command not in rejected] or options
        if not self.follows_playbook:
            return Situation(number, seen, options, shortlist(options, (), reading.ACTIONS), {})
        tactics = self.seat.tactics
        facts = tactics.facts(number, seen.score) | self._facts(seen, options)
        states = (tactics.playbook.states[name] for name in tactics.choices(facts))
        may = {kind for state in states for kind in state.may or reading.ACTIONS}
        return Situation(
            number, seen, options, shortlist(options, tactics.tactic.prefer, may), facts
        )

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        return self._facts(seen, self._menu.options(self.scene, seen.text))

    def _facts(self, seen: Observation, options: Sequence[Option]) -> dict[str, Any]:
        fresh = [option.kind for option in options if option.cost < PROMISING]
        return self.scene.facts() | {
            "place": seen.place,
            "new_exits": fresh.count("move"),
            "new_things": fresh.count("take"),
            "new_ideas": fresh.count("use") + fresh.count("look"),
        }

    def _by_guards(self, now: Situation) -> Transition | None:
        return self.seat.tactics.by_guards(now.facts) if self.follows_playbook else None

    def _without_model(self, now: Situation, by: str) -> Decision:
        transition, prefer, options = self._by_guards(now), [], now.options
        if self.follows_playbook:
            tactics = self.seat.tactics
            tactic = tactics.playbook.states[transition.target if transition else tactics.name]
            prefer = tactic.prefer
            menu = shortlist(options, prefer, tactic.may or reading.ACTIONS)
        else:
            menu = now.menu
            options = [option._replace(cost=0.9) for option in options]  # A baseline picks blind.
        dice = Random(f"{self.seat.seed}:{now.number}")
        command, why = control.choose(
            [each for each in options if each.command in menu], prefer, dice
        )
        why = why if self.follows_playbook else "Picked from the menu at random."
        return Decision((Action(command),), by, why, transition)

    def _schema(self, now: Situation) -> dict[str, Any]:
        properties = {"reasoning": sentence_schema(REASONING_LENGTH)}
        if self.follows_playbook:
            properties |= self.seat.tactics.schema(now.facts)
        properties["action"] = self.free.schema(now.menu, now.number)
        if self.keeps_memory:
            properties["note"] = sentence_schema(NOTE_LENGTH)
        return object_schema(properties, optional=["note"])

    def _read(self, reply: dict[str, Any], now: Situation, prompt: Prompt) -> Decision:
        reasoning = text_of(reply.get("reasoning"), 2000)
        command = self.free.check(reply.get("action"), now.menu, now.number)
        if reading.normal(command) in self.seat.state.get(_REJECTED, ()):
            raise BadReply(f'the person watching has just rejected "{command}"')
        note = text_of(reply.get("note"), NOTE_LENGTH) if self.keeps_memory else ""
        if note:
            seen = " ".join([now.seen.text, self.scene.description, *self.history.recap(), command])
            note = note if is_grounded(note, content_words(seen)) else ""
        decision = Decision((Action(command),), MODEL, reasoning, note=note)
        if not self.follows_playbook:
            return decision
        tactics = self.seat.tactics
        transition = tactics.read_transition(reply.get("tactic"), reasoning, now.facts)
        name = transition.target if transition else tactics.name
        may = tactics.playbook.states[name].may
        if may and reading.kind_of(command) not in may:
            raise BadReply(f'the tactic {name} allows only {", ".join(may)}, not "{command}"')
        variables = tactics.read_variables(reply.get("variables"))
        return replace(decision, transition=transition, variables=variables)

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        command = decision.action if decision else ""
        self.seat.state.delete(_REJECTED)
        if decision and decision.question:
            self.history.close(decision.question, self._as_reply(decision), self.messages_kept)
        if decision and decision.by == MODEL and command not in decision.offered:
            ban = self.free.ban()
            self.free.judge(number, result)
            if self.free.ban() != ban:
                self._announce_ban()
        if decision and decision.note and not (result.outcome == "death" or result.restarted):
            self.notes.add(decision.note)
        if result.outcome == "death" and self.keeps_memory:
            self.seat.state.set(DIED, True)
        self.scene.learn(command, result)
        self._tell(command, decision.by if decision else "", result)

    def _as_reply(self, decision: Decision) -> str:
        """The reply as it should have been: tidy, so that the model copies no padding or junk."""
        reply: dict[str, Any] = {"reasoning": one_line(decision.reasoning, _REASONING_KEPT)}
        if self.follows_playbook:
            reply |= {"tactic": self.seat.tactics.name, "variables": decision.variables}
        reply["action"] = decision.actions[0].text
        if decision.note:
            reply["note"] = decision.note
        return json.dumps(reply, ensure_ascii=False)

    def _tell(self, command: str, by: str, result: Observation) -> None:
        points = 0 if result.restarted or not by else result.score - self.seat.state.get(_SCORE, 0)
        self.seat.state.set(_SCORE, result.score)
        news = render(
            "adventure/news",
            by=by,
            command=command,
            text=result.text,
            points=points,
            died=result.outcome == "death",
            restarted=result.restarted,
        )
        who = " (typed by the person watching)" if by == HUMAN else ""
        gain = f" ({points:+d} points)" if points else ""
        self.history.tell(news, f"> {command or '(start)'}{who}: {one_line(result.text, 70)}{gain}")

    def hear(self, number: int, remark: Remark) -> None:
        if remark.kind == "rejected":
            self.seat.state.append(_REJECTED, reading.normal(remark.action))
        news = render("adventure/heard", **vars(remark))
        self.history.tell(news, one_line(news, 300))

    def returned(self, decision: Decision, seen: Observation) -> None:
        return

    def stop_search(self) -> None:
        return

    def has_spent_its_budget(self) -> bool:
        return False

    def suggestions(self, seen: Observation) -> list[str]:
        legal = self.seat.game.legal()
        if not legal.open_ended:
            return [action.text for action in legal.actions]
        return [option.command for option in self._menu.options(self.scene, seen.text)]

    def words(self) -> list[str]:
        # The dictionary cuts its words short, so whole ones from the prose come first.
        whole = " ".join([*self.scene.things, *self.scene.carried, *reading.COMPASS]).split()
        return [*whole, *self._vocabulary.words]
