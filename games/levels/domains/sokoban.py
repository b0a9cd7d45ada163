"""Sokoban. Moves are in the usual notation: `lurd`, with capitals for pushes."""

from collections.abc import Iterator
from dataclasses import dataclass

from kibitz.games.levels import native
from kibitz.games.levels.domains.domain import (
    BLANK_FLAW,
    PLAYING,
    WON,
    Domain,
    Metrics,
    Play,
    SolverBudget,
    Trouble,
    Verdict,
)
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.regions import regions

PLAYERS, CRATES, GOALS = "@+", "$*", ".*+"
BARE = {"@": "-", "$": "-", "+": ".", "*": "."}
"""What is left of a tile when the player or the crate leaves it."""
WITH_CRATE = {"-": "$", ".": "*"}


@dataclass
class SokobanPlay(Play):
    def __post_init__(self) -> None:
        self.changes[self.at] = BARE[self.grid.tiles[self.at]]
        self.move_to(self.at)
        self.counts.update(moves=0, pushes=0)
        self._off_goal = self.grid.tiles.count("$")
        self.status = PLAYING if self._off_goal else WON

    def step(self, move: str) -> bool:
        way = move.lower()
        cell = self.ahead(way)
        if cell is None or (tile := self.tile(cell)) == "#":
            return False
        if tile in CRATES:
            beyond = self.grid.beside(cell, way)
            if beyond is None or (ground := self.tile(beyond)) not in WITH_CRATE:
                return False
            self.changes.update({cell: BARE[tile], beyond: WITH_CRATE[ground]})
            self._off_goal += (ground == "-") - (tile == "$")
            self.counts["pushes"] += 1
        self.move_to(cell)
        self.counts["moves"] += 1
        self.status = PLAYING if self._off_goal else WON
        return True


def stuck_crates(grid: Grid) -> list[int]:
    """Those that no pushing would bring to a goal, even with the other crates gone."""
    alive = grid.find(GOALS)
    seen = set(alive)
    for cell in alive:
        for way in "lrud":
            crate = grid.beside(cell, way)
            player = None if crate is None else grid.beside(crate, way)
            if crate is None or player is None or crate in seen:
                continue
            if "#" not in (grid.tiles[crate], grid.tiles[player]):
                seen.add(crate)
                alive.append(crate)
    return [crate for crate in grid.find(CRATES) if crate not in seen]


class Sokoban(Domain):
    name, title, size, floor, single = "sokoban", "Sokoban", (8, 8), "-", PLAYERS
    about = (
        "Sokoban, seen from above. The player pushes crates, one at a time, and can never pull. "
        "It is valid with one player, as many goals as crates, and a way to push every crate "
        "onto a goal."
    )
    tiles = {
        "wall": "#",
        "floor": "-",
        "player": "@",
        "crate": "$",
        "goal": ".",
        "crate_on_goal": "*",
        "player_on_goal": "+",
    }
    targets = {"crates": "how many there are", "min_pushes": "the fewest pushes that solve it"}
    things = {
        "player": PLAYERS,
        "crates": CRATES,
        "goals": GOALS,
        "crates_on_goals": "*",
        "wall_tiles": "#",
    }
    pieces, needed = "@+$*.", "@$."

    def measure(self, grid: Grid, effort: SolverBudget) -> Verdict:
        players, crates, goals = (len(grid.find(each)) for each in (PLAYERS, CRATES, GOALS))
        flaw = abs(players - 1) + abs(crates - goals) + (not crates)
        solved: bool | None = False
        moves, states = "", 0
        if not flaw:
            start = grid.find(PLAYERS)[0]
            solved, moves, states = native.sokoban(
                grid.tiles.encode(), grid.width, start, effort.states, effort.seconds
            )
        metrics: Metrics = {
            "solvable": solved,
            "min_pushes": sum(map(str.isupper, moves)) if solved else None,
            "crates": crates,
            "goals": goals,
            "players": players,
        }
        flaw = flaw + (not solved) if grid.tiles.strip("#") else BLANK_FLAW
        return Verdict(solved, metrics, moves if solved else "", flaw, states)

    def troubles(self, grid: Grid, verdict: Verdict) -> Iterator[Trouble]:
        faults = [*self._faults(grid)]
        yield from faults
        if verdict.valid is not None and not faults:
            crates = grid.find("$")
            why = f"the crates at {grid.describe(crates)} block each other or the player"
            yield Trouble(f"No order of pushes solves it: {why}.", crates)

    def _faults(self, grid: Grid) -> Iterator[Trouble]:
        yield from self.check_count(grid, PLAYERS, "player")
        if crates := grid.find(CRATES):
            yield from self.check_count(grid, GOALS, "goal" + "s" * (len(crates) > 1), len(crates))
        else:
            yield Trouble("It has no crate.")
        if grid.find(GOALS) and (stuck := stuck_crates(grid)):
            words = f"No pushing can bring the crate at {grid.describe(stuck)} to a goal."
            yield Trouble(words, stuck)
        for player in grid.find(PLAYERS)[:1]:
            room = next(set(cells) for cells in regions(grid) if player in cells)
            if apart := [cell for cell in grid.find("$.") if cell not in room]:
                yield Trouble(f"Walls keep the player from {grid.describe(apart)}.", apart)

    def play(self, grid: Grid) -> Play | None:
        return next((SokobanPlay(grid, cell) for cell in grid.find(PLAYERS)), None)

    def usual_targets(self, width: int, height: int) -> dict[str, int]:
        crates = min(max((width - 2) * (height - 2) // 12, 1), 4)
        return {"crates": crates, "min_pushes": crates * min(width, height, 10) // 2}

    def limits(self, metric: str, width: int, height: int) -> tuple[int, int]:
        return 1, min(width * height - 2, 255) if metric == "crates" else 10_000
