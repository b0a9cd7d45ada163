"""What the scout reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Effect:
    """What one command does, tried on a copy."""

    command: str
    points: int
    leads_to: str | None
    """The name of the other room that it leads to."""
    fatal: bool


@dataclass(frozen=True)
class Probe:
    effects: tuple[Effect, ...]
    """The commands that do something, the best first. Of those that do the same, the first."""
    idle: frozenset[str]
    """Those of the caller's commands that do nothing."""
    steps: int


@dataclass(frozen=True)
class Route:
    commands: tuple[str, ...]
    """From the story's opening. Played in order, they give exactly this score."""
    score: int
    place: str
    won: bool = False

    @property
    def merit(self) -> tuple[int, bool, int]:
        """The better route has the greater."""
        return self.score, self.won, -len(self.commands)


@dataclass(frozen=True)
class Progress:
    steps: int
    """In this search so far."""
    states: int
    rooms: int
    best_score: int


@dataclass(frozen=True)
class Findings:
    steps: int
    best: Route
    """The highest score that any search of this scout has reached."""
    onward: tuple[Route, ...]
    """A few that go on from the caller's line: to more points, then to rooms not on it."""
