"""What one turn came to."""

from dataclasses import dataclass, field

from kibitz.agents.adventure.language.answers import Verdict
from kibitz.agents.adventure.world.scene import Loop


@dataclass
class Outcome:
    command: str
    room: str
    """Where the command was given."""
    verdict: Verdict = Verdict.NOTHING
    points: int = 0
    moved: bool = False
    new: bool = False
    """It found a room, a thing or a deed for the first time."""
    taken: list[str] = field(default_factory=list)
    used: list[str] = field(default_factory=list)
    """The held things that the command named."""
    began: bool = False
    """The story has just started, or started again."""
    loop: Loop | None = None
    """If this turn is the first to show it."""
