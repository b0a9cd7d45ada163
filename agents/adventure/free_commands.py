"""Commands of the model's own making: checked against the word list, and withdrawn if they fail."""

from collections.abc import Sequence
from typing import Any

from kibitz.agents.adventure import answers, reading
from kibitz.agents.models.replies import BadReply, text_schema
from kibitz.core.plaintext import one_line, straighten
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation
from kibitz.saves.state import State

LENGTH = 80
STRIKES = 4
FIRST_BAN = 25
"""Turns of the menu alone. Each ban lasts twice as long as the one before."""


def as_typed(action: str) -> str:
    return one_line(straighten(action)).lstrip("> ")


class FreeCommands:
    def __init__(self, state: State, vocabulary: Vocabulary, model: str) -> None:
        self._state = state
        self._vocabulary = vocabulary
        self._record = ("free_commands", model)

    def _get(self, key: str) -> int:
        return int(self._state.get((*self._record, key), 0))

    def allowed(self, number: int) -> bool:
        return number >= self._get("banned_until")

    def schema(self, menu: Sequence[str], number: int) -> dict[str, Any]:
        listed = {"type": "string", "enum": list(menu)}
        return {"anyOf": [listed, text_schema(LENGTH)]} if self.allowed(number) else listed

    def check(self, action: object, menu: Sequence[str], number: int) -> str:
        if not isinstance(action, str):
            raise BadReply('it has no "action"')
        command = as_typed(action)
        if command.lower() in menu:
            return command.lower()
        if not self.allowed(number):
            raise BadReply(f'"{one_line(command, 40)}" is not on the menu')
        if not any(map(str.isalnum, command)):
            problem = "the action is empty"
        elif len(command) > LENGTH:
            problem = "the action is too long to be a command"
        elif sum(part.strip() in menu for part in command.lower().split(",")) > 1:
            problem = "the action lists several of the menu's commands"
        elif unknown := self._vocabulary.unknown_words(command):
            problem = f"the game does not know the word {', '.join(map(repr, unknown[:3]))}"
        else:
            return command
        self._strike(number)
        raise BadReply(problem)

    def judge(self, number: int, command: str, result: Observation, *, futile: bool) -> None:
        """A free command that the parser takes wipes out one that it did not, or a `futile` one."""
        futile = futile and reading.kind_of(command) != "wait"
        if futile or result.refused or answers.NOT_UNDERSTOOD.search(result.text[:200]):
            self._strike(number)
        elif self._get("strikes"):
            self._state.add((*self._record, "strikes"), -1)

    def _strike(self, number: int) -> None:
        strikes, bans = self._get("strikes") + 1, self._get("bans")
        if strikes < STRIKES:
            self._state.set((*self._record, "strikes"), strikes)
        else:
            ban = {"bans": bans + 1, "banned_until": number + FIRST_BAN * 2**bans}
            self._state.set(self._record, ban | {"strikes": STRIKES // 2})

    def ban(self) -> int:
        """The turn at which free commands come back."""
        return self._get("banned_until")
