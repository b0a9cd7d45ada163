"""Commands of the model's own making: checked against the word list, and withdrawn if they fail."""

from collections.abc import Sequence
from typing import Any

from kibitz.agents.adventure.language import answers, prose
from kibitz.agents.models.replies import BadReply, one_of, text_schema
from kibitz.agents.protocol import Runtime
from kibitz.core.plaintext import one_line, straighten
from kibitz.games.adventure.vocabulary import Vocabulary
from kibitz.games.protocol import Observation
from kibitz.saves.state import Model
from kibitz.saves.totals import Totals
from kibitz.saves.turn import Remark

LENGTH = 80
STRIKES = 4
FIRST_BAN = 25
"""Turns of the menu alone. Each ban lasts twice as long as the one before."""


def as_typed(action: str) -> str:
    return one_line(straighten(action)).lstrip("> ")


class _Record(Model):
    strikes: int = 0
    bans: int = 0
    banned_until: int = 0


class FreeCommands:
    def __init__(self, runtime: Runtime, vocabulary: Vocabulary) -> None:
        self._record = runtime.state.model(_Record, "free_commands", runtime.options.model)
        self._totals, self._remark, self._vocabulary = (
            Totals.of(runtime.state),
            runtime.remark,
            vocabulary,
        )

    @property
    def _next_turn(self) -> int:
        """Its number, had there been no rewind."""
        return self._totals.turns + 1

    @property
    def allowed(self) -> bool:
        return self._next_turn >= self._record.banned_until

    def schema(self, menu: Sequence[str]) -> dict[str, Any]:
        listed = one_of(menu)
        return {"anyOf": [listed, text_schema(LENGTH)]} if self.allowed else listed

    def check(self, action: object, menu: Sequence[str]) -> str:
        if not isinstance(action, str):
            raise BadReply('it has no "action"')
        command = as_typed(action)
        if command.lower() in menu:
            return command.lower()
        if not self.allowed:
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
        self._strike()
        raise BadReply(problem)

    def judge(self, command: str, result: Observation, *, futile: bool) -> None:
        """A free command that the parser takes wipes out one that it did not, or a `futile` one."""
        futile = futile and prose.kind_of(command) != "wait"
        if futile or result.refused or answers.NOT_UNDERSTOOD.search(result.text[:200]):
            self._strike()
        elif self._record.strikes:
            self._record.strikes -= 1

    def _strike(self) -> None:
        record = self._record
        record.strikes += 1
        if record.strikes >= STRIKES:
            record.banned_until = self._next_turn + FIRST_BAN * 2**record.bans
            record.strikes, record.bans = STRIKES // 2, record.bans + 1
            until = f"menu only until turn {record.banned_until}"
            self._remark(Remark("menu", f"The model's own commands keep failing: {until}."))
