"""A package's agent, as the runner needs it. The game's own agent keeps the books behind it."""

import json
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from random import Random
from typing import Any

import msgspec

from kibitz.agents import api
from kibitz.agents.loop.agent import LoopAgent
from kibitz.agents.loop.prompter import PromptStyle
from kibitz.agents.loop.situation import Situation
from kibitz.agents.models.budget import Budget
from kibitz.agents.playbook.judgement import Judgement
from kibitz.agents.prompts import render
from kibitz.agents.protocol import (
    CONTROL,
    HUMAN,
    MODEL,
    RULE,
    Agent,
    Decision,
    Runtime,
)
from kibitz.core.errors import KibitzError
from kibitz.core.plaintext import one_line
from kibitz.games import plugins
from kibitz.games.protocol import Action, MultiActor, Observation
from kibitz.saves.credit import Chooser
from kibitz.saves.state import Model, push
from kibitz.saves.turn import Message, Remark


class _PluginState(Model):
    notes: dict[str, Any] = msgspec.field(default_factory=dict, name="guest_notes")
    hints: list[str] = msgspec.field(default_factory=list, name="guest_hints")


class _Question(LoopAgent[Situation]):
    """One run of the loop, for `api.Situation.ask`."""

    style = PromptStyle(playbook=False, memory=False, hint_life=0, reply_tokens=160)

    def __init__(
        self, runtime: Runtime, prompt: str, commands: Sequence[str], fallback: str
    ) -> None:
        super().__init__(runtime)
        self._prompt, self._commands, self._fallback = prompt, list(commands), fallback

    async def perceive(self, number: int, seen: Observation) -> Situation:
        return Situation(number, seen, {}, self._commands)

    def rules(self, budget: Budget) -> list[Message]:
        return []

    def question(self, now: Situation, values: Mapping[str, Any], budget: Budget, room: int) -> str:
        return budget.clip(render("general/plugin", prompt=self._prompt, commands=now.menu), room)

    def choose(self, now: Situation, judgement: Judgement, by: str) -> Decision:
        return Decision((Action(self._fallback),), by)


class PluginAgent(Agent):
    follows_playbook = False

    def __init__(self, runtime: Runtime, host: Agent) -> None:
        self._runtime, self._host, self._name = runtime, host, runtime.options.agent
        self._agent: api.Agent = plugins.load(plugins.AGENTS, self._name)()
        self._state = runtime.state.model(_PluginState)

    async def decide(self, number: int, seen: Observation) -> Decision:
        runtime, game = self._runtime, self._runtime.game
        if isinstance(game, MultiActor) and seen.actor != game.played:
            return await self._host.decide(number, seen)
        if seen.done and (ways := game.legal().actions):
            return Decision(ways[:1], RULE, "The game is over, so it starts again.")
        menu, answers = self.suggestions(seen), [Decision((), CONTROL)]

        async def ask(prompt: str, commands: Sequence[str] = ()) -> api.Choice:
            if not runtime.options.has_model:
                raise KibitzError(
                    f"The agent {self._name} needs a model", "Give it one with --model."
                )
            question = _Question(runtime, prompt, commands, [*commands, *menu][0])
            answers.append(answer := await question.decide(number, seen))
            return api.Choice(answer.action, answer.reasoning)

        now = api.Situation(
            number,
            seen,
            menu,
            runtime.notebook.memory.markdown(),
            list(self._state.hints),
            deepcopy(self._state.notes),
            Random(f"{runtime.seed}:{number}"),
            runtime.options.has_model,
            ask,
        )
        choice = await self._agent.choose(now)
        choice = api.Choice(choice) if isinstance(choice, str) else choice
        try:
            if not isinstance(choice, api.Choice):
                raise TypeError(f"it chose {choice!r}, and not a command")
            self._state.notes, self._state.hints = json.loads(json.dumps(now.notes)), []
        except (TypeError, ValueError) as error:
            raise KibitzError(f"The agent {self._name} is broken", f"{error}.") from None
        action = Action(one_line(choice.command))
        picked = (each.action for each in answers if each.by == MODEL and len(each.offered) != 1)
        chooser, last = Chooser.MODEL if action.text in picked else Chooser.RULE, answers[-1]
        return Decision((action,), last.by, choice.reasoning, remarks=last.remarks, chooser=chooser)

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        if decision and not decision.follow_up:  # The host did not choose it, as with a person's.
            decision = replace(decision, by=HUMAN, remarks=())
        self._host.learn(number, decision, result)

    def earner(self, decision: Decision) -> Chooser:
        return self._host.earner(decision)

    def hear(self, number: int, remark: Remark) -> None:
        self._host.hear(number, remark)
        push(self._state.hints, remark.words, 10)

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        return self._host.facts(seen)

    def suggestions(self, seen: Observation) -> list[str]:
        return self._host.suggestions(seen)

    def words(self) -> list[str]:
        return self._host.words()
