"""An agent with a playbook, a history and a memory, that reads a game by its text alone."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random
from typing import Any

from kibitz.agents.general.experience import Experience
from kibitz.agents.general.phrases import language_of, starts_afresh
from kibitz.agents.loop.agent import LoopAgent, Reply, Schema
from kibitz.agents.loop.prompter import PromptStyle
from kibitz.agents.loop.situation import Situation
from kibitz.agents.models.budget import Budget
from kibitz.agents.models.replies import (
    BadReply,
    one_of,
    text_of,
    text_schema,
)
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
_IDEAS, _LISTED, _NOISE = 8, 30, 0.3


class GeneralAgent(LoopAgent[Situation]):
    style = PromptStyle(history=None, hint_life=40, reply_tokens=200)

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._language = language_of(runtime.game.info.scenery.get("language", "eng"))
        rules = render("general/rules", title=runtime.game.info.title, language=self._language)
        self._rules = Message("system", rules, "rules")
        self._known = runtime.state.model(Experience)

    async def carry_on(self, number: int, seen: Observation) -> Decision | None:
        if len((scene := self._known.scene).listed) != 1 or scene.is_open:
            return None
        return Decision((Action(scene.listed[0]),), RULE, "Nothing else can be done.")

    async def perceive(self, number: int, seen: Observation) -> Situation:
        most = _IDEAS if self._known.scene.is_open else _LISTED
        return self.situation(number, seen, list(self._options())[:most])

    def _options(self) -> dict[str, float]:
        options = self._known.options(self._language)
        return {text: worth for text, worth in options.items() if self._may(text)} or options

    def _may(self, command: str) -> bool:
        return command not in self.advice.rejected and not self._would_undo(command)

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
