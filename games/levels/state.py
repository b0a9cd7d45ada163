"""The workshop at one moment. It is each observation's `state`, so the screen draws from it."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from kibitz.games.errors import BadGame
from kibitz.games.levels.domains.domain import Metrics, Trouble, Verdict
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.readings import BRIEF, HINT, Part, Reading
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.targets import Targets

KIND = "levels"
BRIEFS_EDITION = 3
KEPT, REJECTED, SET = "kept", "rejected", "set"


class Draft(msgspec.Struct, frozen=True):
    """A level and what was found of it."""

    rows: list[str]
    valid: bool | None
    metrics: Metrics
    solution: str
    flaw: float
    troubles: list[Trouble]
    spared: list[int]
    """The cells that were made for the brief."""

    @classmethod
    def of(cls, grid: Grid, verdict: Verdict, spared: list[int]) -> "Draft":
        flaw, troubles = float(verdict.flaw), list(verdict.troubles)
        return cls(grid.rows, verdict.valid, verdict.metrics, verdict.moves, flaw, troubles, spared)

    def measured(self, requirements: Requirements) -> "Draft":
        """With the metrics of new targets."""
        return replace(self, metrics=requirements.measured(self.grid, self.verdict).metrics)

    @property
    def grid(self) -> Grid:
        return Grid.of(self.rows)

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.valid, self.metrics, self.solution, self.flaw)


class DesignState(msgspec.Struct):
    requirements: Requirements = msgspec.field(name="commission")
    draft: Draft
    says: str
    """What became of the last turn."""
    fate: str = SET
    edited: list[int] = []
    """The cells that the last edit changed, or would have."""
    locked: list[int] = []
    best: Draft | None = None
    """If annealing has left a better level behind."""
    step: int = 0
    """The designer's steps in this round. A round ends when the design is finished."""
    stalled: int = 0
    """Its steps since the best level last got better."""
    changes: int = 0
    finished: bool = False
    scores: list[tuple[int, int]] = []
    """Of the latest edits: the level's after each, and that of what was tried."""
    readings: list[Reading] = []
    given: list[str] = []
    """The targets that came from words or by default. A person has typed the others."""

    @property
    def own_targets(self) -> Targets:
        targets = self.requirements.targets.items()
        return {name: target for name, target in targets if name not in self.given}

    @property
    def is_brief_read(self) -> bool:
        texts = [each.text for each in self.readings if each.source == BRIEF]
        return "".join(texts) == self.requirements.brief

    @property
    def unscored(self) -> list[Part]:
        """Of the brief and the last hint. A note may be advice, and ask for nothing."""
        hints = [each for each in self.readings[-1:] if each.source == HINT]
        briefs = [each for each in self.readings if each.source == BRIEF]
        return [part for each in (*briefs, *hints) for part in each.unscored]

    @property
    def to_draw(self) -> list[Part]:
        """What only a model's own edits can serve."""
        return [part for part in self.unscored if not part.is_aside]

    @property
    def result(self) -> Draft:
        return self.best or self.draft

    @property
    def met(self) -> bool:
        return self.requirements.is_met(self.result.verdict)

    def score_of(self, verdict: Verdict) -> int:
        """100 on target, more than 50 if valid. No level is on target while its brief is unread."""
        loss = self.requirements.loss(verdict)
        if loss < 1 and self.requirements.edition >= BRIEFS_EDITION and not self.is_brief_read:
            return 51
        if loss < 1:
            return min(max(round(100 - 50 * loss), 51), 100 - bool(loss))
        return int(99.99 - 50 * loss)


def design_state_of(state: Mapping[str, Any]) -> DesignState:
    try:
        return msgspec.convert(state, DesignState)
    except msgspec.ValidationError as error:
        raise BadGame("The level's record is damaged", f"{error}.") from None
