"""Carrying out the calls of one edit."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from random import Random

from kibitz.games.levels.calls import AUTOMATIC, Call
from kibitz.games.levels.commission import Commission
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.tools import hands
from kibitz.games.levels.tools.caves import CAVES
from kibitz.games.levels.tools.craft import Craft
from kibitz.games.levels.tools.loderunner import LodeRunnerCraft
from kibitz.games.levels.tools.mario import MarioCraft
from kibitz.games.levels.tools.mazes import BinaryCraft, DoorCraft, ZeldaCraft
from kibitz.games.levels.tools.search import search
from kibitz.games.levels.tools.sketch import Sketch
from kibitz.games.levels.tools.sokoban import SokobanCraft

CRAFTS: dict[str, Craft] = {
    "binary": BinaryCraft(),
    "door": DoorCraft(),
    "zelda": ZeldaCraft(),
    "sokoban": SokobanCraft(),
    "loderunner": LodeRunnerCraft(),
    "mario": MarioCraft(),
}


@dataclass
class Edit:
    commission: Commission
    grid: Grid
    locked: Set[int]
    spared: Set[int]
    """Made for the brief. Only the tools that work by hand change these."""
    dice: Random
    for_brief: bool = False
    is_affordable: Callable[[Grid], bool] = lambda grid: True
    aimed_at: set[int] = field(default_factory=set)
    """The cells that its calls named or generated, changed or not."""
    notes: list[str] = field(default_factory=list)

    def make(self, calls: Sequence[Call]) -> None:
        for call in calls:
            if call.tool in AUTOMATIC:
                self._by_machine(call)
            else:
                self._by_hand(call)

    def _by_hand(self, call: Call) -> None:
        domain = self.commission.rules
        asked = hands.strokes(call, domain, self.grid)
        if held := [c for c in asked if c in self.locked and self.grid.tiles[c] != asked[c]]:
            self.notes.append(f"Locked, and so left alone: {self.grid.naming(held)}.")
        self.aimed_at |= asked.keys() - self.locked
        self.grid = hands.drawn(call, domain, self.grid, self.locked)

    def _by_machine(self, call: Call) -> None:
        domain, box = self.commission.rules, call.box(self.grid)
        tunes = call.tool in ("connect", "search")
        barred = self.locked | self.spared | (self.aimed_at if tunes and self.for_brief else set())
        craft = CRAFTS[domain.name]
        barred |= craft.spares(self.grid) if tunes else set()
        sketch = Sketch(domain, self.grid, box, barred, self.dice)
        if not sketch.cells:
            self.notes.append(f"Every tile in {box} is locked, or was made for the brief.")
        elif call.tool == "search":
            search(sketch, craft, self.commission, self.is_affordable)
            if sketch.grid == self.grid:
                self.notes.append(f"The search found nothing better in {box}.")
        elif call.tool == "connect":
            grid = self.grid
            if not (domain.measure(grid, craft.effort).valid or domain.evaluate(grid).valid):
                craft.connect(sketch)
        elif call.tool == "platforms":
            craft.platforms(sketch)
        else:
            craft.furnish(sketch, CAVES[call.tool](box.width, box.height, self.dice))
        if not tunes:
            self.aimed_at |= sketch.free
        self.grid = sketch.grid
