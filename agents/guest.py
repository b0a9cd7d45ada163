"""A package's agent in the runner's seat. The game's own agent keeps the books behind it."""

import json
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from random import Random
from typing import Any

from kibitz.agents import api
from kibitz.agents.models.asker import RETRY_ROOM
from kibitz.agents.models.replies import (
    BadReply,
    object_schema,
    sentence_schema,
    text_of,
    text_schema,
)
from kibitz.agents.options import NO_MODEL
from kibitz.agents.prompts import render
from kibitz.agents.protocol import CONTROL, FALLBACK, HUMAN, MODEL, RULE, Agent, Decision, Seat
from kibitz.core.errors import KibitzError
from kibitz.core.plaintext import one_line
from kibitz.games import plugins
from kibitz.games.protocol import Action, Observation, Peopled
from kibitz.saves.turn import Message, Remark

NOTES, _HINTS = ("guest_notes",), ("guest_hints",)
_REPLY_TOKENS = 160


class Guest(Agent):
    follows_playbook = False

    def __init__(self, seat: Seat, host: Agent) -> None:
        self._seat, self._host, self._name = seat, host, seat.options.agent
        self._agent: api.Agent = plugins.load(plugins.AGENTS, self._name)()
        self._by = CONTROL

    async def decide(self, number: int, seen: Observation) -> Decision:
        seat, game = self._seat, self._seat.game
        if isinstance(game, Peopled) and seen.actor != game.played:
            return await self._host.decide(number, seen)
        if seen.done and (ways := game.legal().actions):
            return Decision(ways[:1], RULE, "The game is over, so it starts again.")
        now = api.Situation(
            number,
            seen,
            self.suggestions(seen),
            seat.notebook.memory.markdown(),
            list(seat.state.get(_HINTS, ())),
            deepcopy(seat.state.get(NOTES, {})),
            Random(f"{seat.seed}:{number}"),
            seat.options.model not in ("", NO_MODEL),
            self._ask,
        )
        self._by = CONTROL
        try:
            choice = await self._agent.choose(now)
        except BadReply as problem:
            self._by = FALLBACK
            choice = api.Choice(now.menu[0], f"Two bad replies ({problem}), so code decided.")
        choice = api.Choice(choice) if isinstance(choice, str) else choice
        try:
            if not isinstance(choice, api.Choice):
                raise TypeError(f"it chose {choice!r}, and not a command")
            seat.state.become(NOTES, json.loads(json.dumps(now.notes)))
        except (TypeError, ValueError) as error:
            raise KibitzError(f"The agent {self._name} is broken", f"{error}.") from None
        seat.state.delete(_HINTS)
        return Decision((Action(one_line(choice.command)),), self._by, choice.reasoning)

    async def _ask(self, prompt: str, commands: Sequence[str] = ()) -> api.Choice:
        if self._seat.options.model in ("", NO_MODEL):
            raise KibitzError(f"The agent {self._name} needs a model", "Give it one with --model.")
        action = {"type": "string", "enum": list(commands)} if commands else text_schema(200)
        schema = object_schema({"reasoning": sentence_schema(200), "action": action})

        def read(reply: dict[str, Any]) -> api.Choice:
            command = text_of(reply.get("action"), 400)
            if command not in commands if commands else not command:
                raise BadReply('"action" must be one of the commands')
            return api.Choice(command, text_of(reply.get("reasoning"), 2000))

        budget = await self._seat.model.budget()
        room = budget.spare([], _REPLY_TOKENS + RETRY_ROOM)
        text = budget.clip(render("general/guest", prompt=prompt, commands=commands), room - 20)
        choice = await self._seat.model.ask_with_retry(
            [Message("user", text, "turn")], lambda: schema, _REPLY_TOKENS, read
        )
        self._by = MODEL
        return choice

    def learn(self, number: int, decision: Decision | None, result: Observation) -> None:
        if decision and not decision.errand:  # The host did not choose it, as with a person's.
            decision = replace(decision, by=HUMAN)
        self._host.learn(number, decision, result)

    def hear(self, number: int, remark: Remark) -> None:
        self._host.hear(number, remark)
        self._seat.state.append(_HINTS, remark.words, keep=10)

    def facts(self, seen: Observation) -> Mapping[str, Any]:
        return self._host.facts(seen)

    def suggestions(self, seen: Observation) -> list[str]:
        return self._host.suggestions(seen)

    def words(self) -> list[str]:
        return self._host.words()
