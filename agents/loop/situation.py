"""What an agent has before it when it decides."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kibitz.games.protocol import Observation


class Line(NamedTuple):
    """Of a prompt. The inspector shows why it is there."""

    text: str
    why: str


@dataclass
class Situation:
    """A kind of game may add fields of its own."""

    number: int
    seen: Observation
    facts: dict[str, Any]
    """For the playbook's guards."""
    menu: list[str]
    lines: list[Line] = field(default_factory=list)
    """What the question says besides the news and the menu."""
    reasons: list[Line] = field(default_factory=list)
    """What the question's template shows in its own way."""
    cues: list[str] = field(default_factory=list)
    """What to search the long-term memory for."""
    uses_playbook: bool = True
