"""What the user says of a program that is played from outside. It is stored in the save."""

import hashlib
from dataclasses import dataclass
from typing import Any

from kibitz.games.errors import BadGame
from kibitz.games.protocol import GameSpec

EXEC, WINDOW = KINDS = ("exec", "window")


@dataclass(frozen=True)
class ProgramSettings:
    score: str = ""
    """A pattern. Its first group, or else the first number in its match, is the score."""
    score_command: str = ""
    prompt: str = ""
    quiet: float = 0.5
    language: str = "eng"
    repeatable: bool = False
    folder: str = ""

    def __post_init__(self) -> None:
        for text in (self.score, self.prompt):
            pattern(text)
        if self.score_command and not self.score:
            raise BadGame("The score needs a pattern", "--score-command goes with --score.")

    @classmethod
    def of(cls, spec: GameSpec) -> "ProgramSettings":
        if spec.fingerprint not in ("", fingerprint(spec.kind)):
            raise BadGame("That is another game", "The save was not played with it.")
        try:
            return cls(**spec.options)
        except TypeError:
            raise BadGame("The save is damaged", "Its game's settings cannot be read.") from None

    def score_in(self, text: str) -> int | None:
        """The last that the text gives."""
        matches = list(pattern(self.score).finditer(text)) if self.score else []
        for match in reversed(matches):
            said = next(filter(None, match.groups()), match.group(0))
            if number := pattern(r"-?\d{1,3}(?:[,.]\d{3}){1,3}\b|-?\d{1,12}").search(said):
                return int(number.group(0).replace(",", "").replace(".", ""))
        return None


def fingerprint(kind: str) -> str:
    """Nothing tells one release of a program from another, and a resume may name it anew."""
    return hashlib.sha256(kind.encode()).hexdigest()


def pattern(text: str) -> Any:
    """RE2, so that no pattern can hang on a game's text."""
    import re2

    options = re2.Options()
    options.log_errors, options.case_sensitive = False, False
    try:
        return re2.compile(text, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if error.args else ""
        raise BadGame("Bad pattern", f"{text!r} is not a regular expression: {cause}.") from None
