"""Lode Runner, by turns. The moves are `lrud`, `<` and `>` to dig, and `.` to wait."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kibitz.games.levels import native
from kibitz.games.levels.domains.domain import (
    BLANK_FLAW,
    LOST,
    WON,
    Domain,
    Metrics,
    Play,
    SolverBudget,
    Trouble,
    Verdict,
)
from kibitz.games.levels.grid import Grid

HOLE_REACH = 6
"""A hole closes once the runner is more than this many columns or rows away, or waits."""
_HOLDS, _GROUND = "#-", "bB"
_COUNTED = {"gold": "G", "enemies": "E", "ladders": "#", "ropes": "-", "players": "M"}


@dataclass
class LodeRunnerPlay(Play):
    holes: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.changes[self.at] = "."
        self.counts.update({"moves": 0, "gold left": self.grid.tiles.count("G")})
        self._arrive(self.at)

    def _toward(self, cell: int, way: str) -> str:
        other = self.grid.beside(cell, way)
        return "B" if other is None else self.tile(other)

    def _arrive(self, cell: int) -> None:
        while True:
            self.move_to(cell)
            if (tile := self.tile(cell)) in "GE":
                self.changes[cell] = "."
                self.counts["gold left"] -= tile == "G"
            if tile in _HOLDS or self._toward(cell, "d") in "#bB":
                break
            cell += self.grid.width
        y, x = divmod(cell, self.grid.width)
        for hole in [*self.holes]:
            row, column = divmod(hole, self.grid.width)
            if max(abs(row - y), abs(column - x)) > HOLE_REACH:
                self._close(hole)
        if not self.counts["gold left"]:
            self.status = WON

    def _close(self, hole: int) -> None:
        self.holes.remove(hole)
        del self.changes[hole]
        if hole == self.at:
            self.status = LOST

    def _dig(self, way: str) -> bool:
        above = self.ahead(way)
        if above is None or self.tile(above) in _HOLDS + _GROUND or self._toward(above, "d") != "b":
            return False
        self.holes.append(above + self.grid.width)
        self.changes[self.holes[-1]] = "."
        return True

    def step(self, move: str) -> bool:
        if move == ".":
            for hole in [*self.holes]:
                self._close(hole)
        elif move in "<>":
            if not self._dig("l" if move == "<" else "r"):
                return False
        else:
            cell = self.ahead(move)
            if cell is None or self.tile(cell) in _GROUND:
                return False
            if move == "u" and self.tile(self.at) != "#":
                return False
            self._arrive(cell)
        self.counts["moves"] += 1
        return True


def missed_gold(grid: Grid, effort: SolverBudget) -> list[int]:
    start = grid.tiles.find("M")
    missed = native.runner(grid.tiles.encode(), grid.width, start, effort.states, effort.seconds)[3]
    return [cell for cell, why in enumerate(missed) if why]


class LodeRunner(Domain):
    name, title, size = "loderunner", "Lode Runner", (16, 11)
    wall, side_view, single = "b", True, "M"
    about = (
        "Lode Runner, seen from the side. The player runs on bricks, climbs ladders, hangs along "
        "ropes and falls, but cannot jump. It can dig away a brick beside its feet, though not "
        "solid ground. Enemies stand still and can be fought through. It is valid with one player "
        "and some gold, if one run can take all the gold."
    )
    tiles = {
        "brick": "b",
        "air": ".",
        "solid": "B",
        "ladder": "#",
        "rope": "-",
        "gold": "G",
        "enemy": "E",
        "player": "M",
    }
    targets = {
        "gold": "how many pieces there are",
        "enemies": "how many there are",
        "ladders": "how many ladder tiles there are",
        "ropes": "how many rope tiles there are",
    }
    things = {
        "player": "M",
        "gold": "G",
        "enemies": "E",
        "ladders": "#",
        "ropes": "-",
        "whole_ladders": "#",
        "whole_ropes": "-",
        "bricks": "b",
        "solids": "B",
    }
    pieces, needed, walls = "MGE", "MG", _GROUND

    def measure(self, grid: Grid, effort: SolverBudget) -> Verdict:
        counts = {name: grid.tiles.count(tile) for name, tile in _COUNTED.items()}
        metrics: Metrics = {"solvable": False, "reachable_gold": 0, **counts}
        if lacks := (counts["players"] != 1) + (not counts["gold"]):
            flaw = 300 * lacks if grid.tiles.strip(".") else BLANK_FLAW
            return Verdict(False, metrics, flaw=flaw)
        solved, moves, states, missed = native.runner(
            grid.tiles.encode(), grid.width, grid.tiles.find("M"), effort.states, effort.seconds
        )
        metrics |= {"solvable": solved, "reachable_gold": counts["gold"] - missed.count(1)}
        flaw = missed.count(1) + (not solved)
        return Verdict(solved, metrics, moves if solved else "", flaw, states, missed=missed)

    def troubles(self, grid: Grid, verdict: Verdict) -> Iterator[Trouble]:
        yield from self.check_count(grid, "M", "player")
        if "G" not in grid.tiles:
            yield Trouble("It has no gold.")
        lost, pair = ([c for c, why in enumerate(verdict.missed) if why == n] for n in (1, 2))
        if lost:
            how = "has not been reached" if verdict.valid is None else "cannot be reached"
            yield Trouble(f"The gold at {grid.describe(lost)} {how}.", lost)
        elif pair:
            words = f"Of the gold at {grid.describe(pair)}, neither can be reached from the other."
            yield Trouble(words, pair)
        elif verdict.missed:
            gold = grid.find("G")
            each = f"Each piece of gold can be reached ({grid.describe(gold)})"
            but = "no run was found that takes them all: a drop has no way back"
            yield Trouble(f"{each}, but {but}.", gold)

    def play(self, grid: Grid) -> Play | None:
        return next((LodeRunnerPlay(grid, cell) for cell in grid.find("M")), None)

    def usual_targets(self, width: int, height: int) -> dict[str, int]:
        area = width * height
        return {
            "gold": min(max(area // 30, 1), 40),
            "enemies": area // 80,
            "ladders": area // 10,
            "ropes": area // 22,
        }

    def limits(self, metric: str, width: int, height: int) -> tuple[int, int]:
        return (1, min(width * height - 1, 256)) if metric == "gold" else (0, width * height - 2)
