"""The small questions that a model is asked while code leads."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kibitz.agents.models.replies import (
    BadReply,
    list_schema,
    object_schema,
    one_of,
    text_of,
    text_schema,
)
from kibitz.agents.orders.commands import Command, parse
from kibitz.agents.orders.grounding import Ungrounded, grounded
from kibitz.agents.orders.surroundings import Words
from kibitz.agents.prompts import conversation
from kibitz.agents.protocol import Runtime
from kibitz.saves.state import Model
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Remark

RATE = 0.25
"""Questions a turn, at most."""
_AT_ONCE = 2
_IDEAS, _USES, _LENGTH = 3, 2, 40


class _Asked(Model):
    questions: int = 0


@dataclass(frozen=True)
class Puzzle:
    """What the model is asked about."""

    text: str
    held: Sequence[str] = ()
    is_obstacle: bool = False
    verbs: Sequence[str] = ()
    """Its ideas begin with one of these, if there are any."""
    language: str = "English"
    tips: Sequence[str] = ()
    """Notes that no order has come of. The model may make more of them where they apply."""


class Questions:
    def __init__(self, runtime: Runtime, words: Words) -> None:
        self._runtime, self._words, self._model = runtime, words, runtime.model.cooled(0.5)
        self._asked = runtime.state.model(_Asked, "asked")

    @property
    def is_allowed(self) -> bool:
        return self._asked.questions + 1 <= _AT_ONCE + RATE * Totals.of(self._runtime.state).turns

    async def ideas(self, puzzle: Puzzle) -> dict[str, Command | None]:
        """Each as the model wrote it, with the game's words for it if there are any."""

        def read(reply: dict[str, Any]) -> list[str]:
            lists = [reply.get("ideas"), reply.get("uses", [])]
            if not all(isinstance(each, list) for each in lists):
                raise BadReply('"ideas" and "uses" must be lists')
            return [text_of(idea, 2 * _LENGTH) for each in lists for idea in (each or [])[:_IDEAS]]

        prompt = conversation("loop/ideas", **vars(puzzle))
        said = await self._model.ask_briefly("ideas", prompt, _schema(puzzle), 110, read)
        self._asked.questions += 1
        return {text: self._grounded(text) for text in said or () if text}

    def _grounded(self, text: str) -> Command | None:
        try:
            return grounded(command, self._words) if (command := parse(text)).verb else None
        except Ungrounded:
            return None

    def report(self, ideas: Mapping[str, Command | None], kept: Sequence[Command]) -> None:
        """Shows the person both what the model said and what has become of it."""
        told = [
            text if str(command) == text.lower() else f"{text} → {command}"
            for text, command in ideas.items()
            if command in kept
        ]
        dropped = [text for text, command in ideas.items() if command not in kept]
        words = f"Ideas: {', '.join(told) or 'none that is new'}."
        words += f" Not used: {', '.join(dropped)}." * bool(dropped)
        self._runtime.remark(Remark("ideas", words))

    async def goal(self, goals: Mapping[str, str], held: Sequence[str]) -> str | None:
        """One of the names, each of which comes with a few words on it."""

        def read(reply: dict[str, Any]) -> str:
            if (name := text_of(reply.get("goal"), 200)) not in goals:
                raise BadReply('"goal" must be one of the places')
            return name

        prompt = conversation("loop/goal", goals=goals, held=held)
        schema = object_schema({"goal": one_of(goals)})
        chosen = await self._model.ask_briefly("goal", prompt, schema, 40, read)
        self._asked.questions += 1
        return chosen


def _schema(puzzle: Puzzle) -> dict[str, Any]:
    """Left free, a small model asks only to look at things, which the rules do anyway."""
    ideas = uses = text_schema(_LENGTH)
    if verbs := [verb for verb in dict.fromkeys(puzzle.verbs) if re.fullmatch("[a-z]+", verb)]:
        pattern = f"^({'|'.join(verbs)})( [a-z0-9 ]{{1,{_LENGTH}}})?$"
        ideas = {"type": "string", "pattern": pattern}
    most = _USES if puzzle.held else 0
    return object_schema({"ideas": list_schema(ideas, _IDEAS), "uses": list_schema(uses, most)})
