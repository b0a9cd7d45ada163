"""An agent whose model is a script. It builds its real prompts, and checks the script's replies."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any

from kibitz.agents.models.asker import Connection
from kibitz.agents.models.chat import ModelCard, OnText, Reply, Request
from kibitz.agents.models.replies import as_json
from kibitz.agents.options import MODEL_LEADS, Options
from kibitz.agents.playbook.format import Playbook
from kibitz.agents.runner.loading import OPTIONS, LoadedAgent, load_agent
from kibitz.agents.runner.offline import Offline
from kibitz.games.protocol import Game, GameSpec
from kibitz.saves.memory.text import Memory
from kibitz.saves.state import State
from kibitz.saves.turn import Call

Script = Callable[[str, Mapping[str, Any]], Mapping[str, Any] | None]
"""From a request's purpose and the fields that it asks for, to some of them. None is no answer."""
_NAME = "scripted"
_EMPTY = {"string": "", "array": [], "boolean": False}


def filled(schema: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """With every required field, in the schema's order, which is the order that a model writes."""

    def usual(field: Mapping[str, Any]) -> Any:
        return field["enum"][0] if "enum" in field else _EMPTY.get(field.get("type", ""), {})

    return {
        name: given[name] if name in given else filled(field, {}) or usual(field)
        for name, field in schema.get("properties", {}).items()
        if name in given or name in schema.get("required", ())
    }


class ScriptedModel(Offline):
    """It is its agent's `ChatServer` too."""

    def __init__(self, memory: Memory, script: Script) -> None:
        super().__init__(memory)
        self._script, self._purpose, self._answered = script, "", False
        self.taught: list[Call] = []
        """The requests that the script answered, and the agent accepted."""

    def load_agent(
        self, spec: GameSpec, game: Game, state: State, playbook: Playbook, context: int = 0
    ) -> LoadedAgent:
        """With no aid but `state`: the others act on their own."""
        stored = Options(**state.get(OPTIONS, {}))
        aids = tuple(aid for aid in stored.aids if aid == "state")
        options = replace(stored, model=_NAME, aids=aids, think=False, lead=MODEL_LEADS)
        state.set(OPTIONS, asdict(replace(options, context=context or options.context)))

        async def connect() -> "ScriptedModel":
            return self

        return load_agent(
            spec, game, state, self, playbook, Connection(connect), self, lambda _: None, self
        )

    def began(self, purpose: str, context: int) -> None:
        self._purpose = purpose

    def ended(self, call: Call) -> None:
        if self._answered and call.fate == "used":
            self.taught.append(call)

    async def card(self, model: str) -> ModelCard:
        return ModelCard(model, None, thinks=False, keeps_schemas=True)

    async def chat(self, request: Request, on_text: OnText) -> Reply:
        schema = request.schema or {}
        given = self._script(self._purpose, schema.get("properties", {}))
        self._answered = given is not None
        text = "" if given is None else as_json(filled(schema, given))
        on_text("content", text)
        return Reply(text)

    async def next_tokens(self, request: Request, start: str) -> list[tuple[str, float]]:
        return []

    async def close(self) -> None:
        pass


def reasoning_in(loaded: LoadedAgent, tactic: str = "") -> str:
    """For a choice that came with none. It must not give the choice away."""
    place = loaded.game.observe().place
    where = f"I am at {place}" if place else "It is my turn"
    return f"{where}, and my tactic is {tactic or loaded.tactics.name}.".replace('"', "'")
