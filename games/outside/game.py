"""What a program in a terminal and one in a window share: a line goes in, and text comes out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from kibitz.games.adventure import endings
from kibitz.games.outside.settings import ProgramSettings, fingerprint
from kibitz.games.protocol import Action, GameInfo, GameSpec, Legal, Observation, Restores, key_for

LONGEST_LINE = 200


class ExternalGame(ABC):
    def __init__(self, spec: GameSpec, title: str, where: str) -> None:
        self.settings = settings = ProgramSettings.of(spec)
        restores = Restores.REPLAY if settings.repeatable else Restores.NEVER
        key, scenery = key_for(f"{spec.kind}-{title}"), {"language": settings.language}
        self.info = GameInfo(key, title, where, None, restores, fingerprint(spec.kind), scenery)
        self._ended = False
        self._seen = Observation("")

    @abstractmethod
    def _answer(self, line: str) -> str:
        """Types the line, and returns what the program says to it."""

    def _observe_text(self, text: str, moves: int, also: str = "") -> Observation:
        """`also` is other text that may have the score."""
        settings, found = self.settings, self.settings.score_in(text)
        # Asked in the middle of a question, it would be taken for the answer.
        if settings.score_command and not self._ended and not text.endswith("?"):
            also = self._answer(settings.score_command)
        found = settings.score_in(also) if found is None else found
        score = self._seen.score * bool(moves) if found is None else found
        outcome = endings.announced(text)
        self._seen = Observation(text, score, moves, done=self._ended, outcome=outcome)
        return self._seen

    def observe(self) -> Observation:
        return self._seen

    def legal(self) -> Legal:
        return Legal(open_ended=True)

    def act(self, actions: Sequence[Action]) -> Observation:
        if len(actions) != 1:
            return self._refuse("It takes one line a turn.")
        line = actions[0].text
        if len(line) > LONGEST_LINE or not line.isprintable():
            return self._refuse(f"A line has up to {LONGEST_LINE} printable characters.")
        return self._play(line)

    def _play(self, line: str) -> Observation:
        return self._observe_text(self._answer(line), self._seen.moves + 1)

    def _refuse(self, why: str) -> Observation:
        return replace(self._seen, text=why, refused=True, outcome="", restarted=False)

    def snapshot(self) -> bytes:
        return b""
