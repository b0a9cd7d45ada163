"""An agent with a playbook, a history and a memory, that reads a game by its text alone."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random
from typing import Any

from kibitz.agents.general.experience import Experience
from kibitz.agents.general.phrases import asks, language_of, starts_afresh, suggested
from kibitz.agents.general.surroundings import TextSurroundings
from kibitz.agents.loop.agent import LoopAgent, Reply, Schema
from kibitz.agents.loop.dialogs import LONGEST, dialog_in
from kibitz.agents.loop.prompter import PromptStyle
from kibitz.agents.loop.questions import Puzzle, Questions
from kibitz.agents.loop.situation import Situation
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import (
    BadReply,
    one_of,
    text_of,
    text_schema,
)
from kibitz.agents.orders.following import Follower
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.prompts import render
from kibitz.agents.protocol import (
    MODEL,
    RULE,
    Decision,
    Runtime,
)
from kibitz.core.plaintext import one_line, straighten
from kibitz.games.protocol import Action, Observation
from kibitz.saves.credit import Chooser
from kibitz.saves.turn import REOPENED, Message, Remark

_LONGEST = 80
_STALL = 8
"""Turns with nothing new, after which the rules hand over to the model."""
_IDEAS, _LISTED, _NOISE = 8, 30, 0.3


class GeneralAgent(LoopAgent[Situation]):
    style = PromptStyle(history=None, hint_life=40, reply_tokens=200)

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._language = language_of(runtime.game.info.scenery.get("language", "eng"))
        rules = render("general/rules", title=runtime.game.info.title, language=self._language)
        self._rules = Message("system", rules, "rules")
        self._known = runtime.state.model(Experience)
        self._around = TextSurroundings(runtime.game, self._known, self._language)
        self._orders = self.orders = Follower(runtime, self._around)
        self._questions = Questions(runtime, self._around)

    async def carry_on(self, number: int, seen: Observation) -> Decision | None:
        scene = self._known.scene
        if len(scene.listed) == 1 and not scene.is_open:
            return Decision((Action(scene.listed[0]),), RULE, "Nothing else can be done.")
        dialog = dialog_in(scene.last) if scene.is_open and self.code_leads else None
        if dialog and not dialog.answers and scene.dialog <= LONGEST:
            for way in filter(self._may, dialog.answer(0, scene.dialog - 1)):
                return Decision((Action(way),), RULE, dialog.why)
        return None

    async def lead(self, number: int, seen: Observation) -> Decision | None:
        """A game that lists its choices, or asks for one, leaves nothing but judgement."""
        known, scene = self._known, self._known.scene
        if not scene.is_open or scene.dialog or asks(scene.last) or scene.stale >= _STALL:
            return None
        if scene.key not in known.ideas and self._questions.is_allowed:
            language = self._language.name if self._language else "the language of the game"
            puzzle = Puzzle(one_line(scene.described, 500), scene.held, language=language)
            ideas = await self._questions.ideas(puzzle)
            kept = [idea for idea in ideas.values() if idea and self._may(str(idea))]
            known.ideas[scene.key] = list(dict.fromkeys(map(str, kept)))
            self._questions.report(ideas, kept)
        decision = self.decide_by_rule(await self.perceive(number, seen), RULE)
        if decision.chooser or decision.action not in known.ideas.get(scene.key, ()):
            return decision
        # An idea that the rules have too is not the model's doing.
        is_own = decision.action not in dict(suggested(scene.described, self._language))
        chooser = Chooser.MODEL if is_own else Chooser.RULE
        return replace(
            decision, by=MODEL, reasoning="The model has thought of it.", chooser=chooser
        )

    async def perceive(self, number: int, seen: Observation) -> Situation:
        self._orders.withhold(number, next(iter(self._known.options(self._language))))
        most = _IDEAS if self._known.scene.is_open else _LISTED
        return self.situation(number, seen, list(self._options())[:most])

    def _options(self) -> dict[str, float]:
        options = self._known.options(self._language)
        return {text: worth for text, worth in options.items() if self._may(text)} or options

    def _may(self, command: str) -> bool:
        is_barred = command in self.advice.rejected or self._orders.forbids(command)
        return not is_barred and not self._would_undo(command)

    def _would_undo(self, command: str) -> bool:
        """A program gives no sign that it has gone back, so the words are all there is to go by."""
        return self.runtime.run.undo_limit.blocks_restart and starts_afresh(command)

    def rules(self, budget: Budget) -> list[Message]:
        return [self._rules]

    def question(self, now: Situation, values: Mapping[str, Any], budget: Budget, room: int) -> str:
        is_open = self._known.scene.is_open
        return render("general/turn", score=now.seen.score, is_open=is_open, **values)

    def fields(self, now: Situation, shared: Schema) -> Schema:
        listed = one_of(now.menu)
        free = {"anyOf": [listed, text_schema(_LONGEST)]}
        return shared | {"action": free if self._known.scene.is_open else listed}

    def ground(self, now: Situation, reply: Reply, judgement: Judgement) -> Decision:
        text = straighten(text_of(reply.get("action"), 10 * _LONGEST)).lstrip("> ")
        listed = {each.lower(): each for each in self._known.scene.listed}
        if text.lower() not in listed:
            if not self._known.scene.is_open:
                raise BadReply(f'"{one_line(text, 40)}" is not on the menu')
            if len(text) > _LONGEST or not any(map(str.isalnum, text)):
                raise BadReply('"action" must be one short command')
        if self._would_undo(text):
            raise BadReply("that could lose what the person watching has played")
        self.advice.check(text := listed.get(text.lower(), text))
        return self._or_the_trees(Decision((Action(text),), MODEL, judgement.reasoning), judgement)

    def choose(self, now: Situation, judgement: Judgement, by: str) -> Decision:
        dice, options = Random(f"{self.runtime.seed}:{now.number}"), self._options()
        best = max(options, key=lambda text: options[text] * (1 + _NOISE * dice.random()))
        why = "It seems the most promising, after all that was tried."
        return self._or_the_trees(Decision((Action(best),), by, why), judgement)

    def _or_the_trees(self, decision: Decision, judgement: Judgement) -> Decision:
        """The tree's first possible action is played in place of the choice."""
        scene = self._known.scene

        def is_possible(action: str) -> bool:
            command = action.partition(" ")[2]
            return self._may(command) and (scene.is_open or command in scene.listed)

        if command := judgement.first(is_possible).partition(" ")[2]:
            return replace(decision, actions=(Action(command),), chooser=Chooser.RULE)
        return decision

    def update(self, number: int, decision: Decision | None, result: Observation) -> None:
        command = decision.action if decision else ""
        self._known.learn(command, result, self.runtime.game.legal())
        self.prompter.history.tell_turn(decision, result)
        scene, died = self._known.scene, result.outcome in ("death", "defeat")
        if command and (died or not scene.stale):
            importance = 0.9 if died or scene.gained else 0.4
            self.prompter.long_term.notice(number, f'"{command}": {result.text}', importance)

    def hear(self, number: int, remark: Remark) -> None:
        if remark.kind == REOPENED:
            self.learn(number, None, replace(self.runtime.game.observe(), restarted=True))
        else:
            super().hear(number, remark)

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        scene = self._known.scene
        tried = self._known.tried.get(scene.key, {})
        return {
            "place": seen.place,
            "text": seen.text,
            "gained": scene.gained,
            "stale_turns": scene.stale,
            "untried": sum(each.lower() not in tried for each in self.suggestions(seen)),
            "asked": scene.last.endswith("?"),
        }

    def suggestions(self, seen: Observation) -> list[str]:
        return list(self._known.options(self._language))

    def words(self) -> list[str]:
        return list(dict.fromkeys(" ".join(self._known.options(self._language)).split()))
