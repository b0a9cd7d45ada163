"""The short way to write a game: keep its state in a dict, and this does the rest."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

import msgspec

from kibitz.core.errors import Failure
from kibitz.games.errors import BadGame
from kibitz.games.protocol import Action, GameInfo, GameSpec, Legal, Observation, Restores, key_for
from kibitz.games.snapshots import pack_snapshot, unpack_snapshot


class Refusal(Failure):
    """Raise it in `play`, with the reason. Whatever the turn had changed is taken back."""


class _Moment(msgspec.Struct):
    turn: int
    state: dict[str, Any]
    seen: Observation


class SimpleGame(ABC):
    """All that changes must be in `state`, as JSON, and all chance must come from `dice`."""

    title = "Untitled"
    release = "1"
    """Change it with the rules. A save of another release is then refused, and not misread."""
    max_score: int | None = None

    def __init__(self, spec: GameSpec) -> None:
        fingerprint = hashlib.sha256(f"{self.title} {self.release}".encode()).hexdigest()
        if spec.fingerprint not in ("", fingerprint):
            raise BadGame("That is another release", f"The save is of another {self.title}.")
        about = self.title, f"release {self.release}", self.max_score
        self.info = GameInfo(key_for(self.title), *about, Restores.SNAPSHOT, fingerprint)
        self.state: dict[str, Any] = {}
        self._seed = spec.seed
        self.dice = Random(f"{spec.seed}:0")
        self._keep(0, self.begin())

    @abstractmethod
    def begin(self) -> Observation: ...

    @abstractmethod
    def play(self, command: str) -> Observation: ...

    def commands(self) -> Sequence[str]:
        """All that can be played now. With none, any text reaches `play`."""
        return ()

    def _keep(self, turn: int, seen: Observation) -> None:
        try:
            self.restore(pack_snapshot(_Moment(turn, self.state, replace(seen, moves=turn))))
        except TypeError as error:
            raise BadGame(f"{self.title} is broken", f"Its state is not JSON: {error}.") from None

    def observe(self) -> Observation:
        return self._moment.seen

    def legal(self) -> Legal:
        if self.observe().done:
            return Legal()
        actions = tuple(map(Action, self.commands()))
        return Legal(actions, open_ended=not actions)

    def act(self, actions: Sequence[Action]) -> Observation:
        turn, legal = self._moment.turn + 1, self.legal()
        self.dice = Random(f"{self._seed}:{turn}")
        try:
            self._keep(turn, self.play(self._command(actions, legal)))
        except Refusal as refusal:
            self.restore(self._snapshot)
            return replace(self.observe(), text=str(refusal) or "No.", refused=True, outcome="")
        return self.observe()

    def _command(self, actions: Sequence[Action], legal: Legal) -> str:
        if len(actions) != 1 or self.observe().done:
            raise Refusal("The game is over." if self.observe().done else "One command a turn.")
        listed, text = {each.text.lower(): each.text for each in legal.actions}, actions[0].text
        if not legal.open_ended and text.lower() not in listed:
            raise Refusal(f"You can: {', '.join(listed.values())}.")
        return listed.get(text.lower(), text)

    def snapshot(self) -> bytes:
        return self._snapshot

    def restore(self, snapshot: bytes) -> None:
        self._moment = unpack_snapshot(snapshot, _Moment)
        self._snapshot, self.state = snapshot, self._moment.state

    def close(self) -> None:  # noqa: B027
        """For a game that holds something open."""
