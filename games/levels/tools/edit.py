"""Carrying out the calls of one edit."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from random import Random

from kibitz.games.levels.calls import AUTOMATIC, Call
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.requirements import Requirements
from kibitz.games.levels.tools import manual
from kibitz.games.levels.tools.canvas import Canvas
from kibitz.games.levels.tools.domain_tools import DomainTools
from kibitz.games.levels.tools.generators import CARVERS
from kibitz.games.levels.tools.loderunner import LodeRunnerTools
from kibitz.games.levels.tools.mario import MarioTools
from kibitz.games.levels.tools.mazes import BinaryTools, DoorTools, ZeldaTools
from kibitz.games.levels.tools.search import search
from kibitz.games.levels.tools.sokoban import SokobanTools

DOMAIN_TOOLS: dict[str, DomainTools] = {
    "binary": BinaryTools(),
    "door": DoorTools(),
    "zelda": ZeldaTools(),
    "sokoban": SokobanTools(),
    "loderunner": LodeRunnerTools(),
    "mario": MarioTools(),
}


@dataclass
class Edit:
    requirements: Requirements
    grid: Grid
    locked: Set[int]
    spared: Set[int]
    """Made for the brief. Only the manual tools change these."""
    rng: Random
    for_brief: bool = False
    is_affordable: Callable[[Grid], bool] = lambda grid: True
    targeted: set[int] = field(default_factory=set)
    """The cells that its calls named or generated, changed or not."""
    notes: list[str] = field(default_factory=list)

    def make(self, calls: Sequence[Call]) -> None:
        for call in calls:
            if call.tool in AUTOMATIC:
                self._run_automatic(call)
            else:
                self._run_manual(call)

    def _run_manual(self, call: Call) -> None:
        domain = self.requirements.rules
        asked = manual.requested_tiles(call, domain, self.grid)
        if held := [c for c in asked if c in self.locked and self.grid.tiles[c] != asked[c]]:
            self.notes.append(f"Locked, and so left alone: {self.grid.describe(held)}.")
        self.targeted |= asked.keys() - self.locked
        self.grid = manual.apply_call(call, domain, self.grid, self.locked)

    def _run_automatic(self, call: Call) -> None:
        domain, box = self.requirements.rules, call.box(self.grid)
        tunes = call.tool in ("connect", "search")
        protected = (
            self.locked | self.spared | (self.targeted if tunes and self.for_brief else set())
        )
        tools = DOMAIN_TOOLS[domain.name]
        protected |= tools.protected_cells(self.grid) if tunes else set()
        canvas = Canvas(domain, self.grid, box, protected, self.rng)
        if not canvas.cells:
            self.notes.append(f"Every tile in {box} is locked, or was made for the brief.")
        elif call.tool == "search":
            search(canvas, tools, self.requirements, self.is_affordable)
            if canvas.grid == self.grid:
                self.notes.append(f"The search found nothing better in {box}.")
        elif call.tool == "connect":
            grid = self.grid
            if not (domain.measure(grid, tools.effort).valid or domain.evaluate(grid).valid):
                tools.connect(canvas)
        elif call.tool == "platforms":
            tools.platforms(canvas)
        else:
            tools.carve(canvas, CARVERS[call.tool](box.width, box.height, self.rng))
        if not tunes:
            self.targeted |= canvas.free
        self.grid = canvas.grid
