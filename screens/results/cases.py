"""A case: a moment of a save, with what should happen there. It is stored as JSON."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    name: str
    save: str
    """The path of the save that it came from. The case has a copy of its own."""
    branch: int
    turn: int
    """Play goes on after it."""
    expect: str = ""
    never: str = ""
    turns: int = 10
    seed: int = 0
    """Of its first run, as in a trial. With 0 it has the luck that the save had."""
    game: str = ""
    shipped: str = ""
    """The name of the playbook, if it was a shipped one."""
    format: int = 1
    error: str = ""
    """Why it cannot be read, if it cannot."""

    @property
    def words(self) -> str:
        wants = [f'"{self.expect}"'] * bool(self.expect) + [f'no "{self.never}"'] * bool(self.never)
        within = f"{self.turns} turn{'s' * (self.turns != 1)}"
        return (
            self.error or f"{self.game}, after turn {self.turn}: {' and '.join(wants)} in {within}"
        )


@dataclass(frozen=True)
class Check:
    case: str
    passed: bool
    text: str
    """What happened, in a sentence."""
    model: str = ""
    runs: int = 0
    runs_passed: int = 0
    path: str | None = None
    """The save of a run that failed."""
