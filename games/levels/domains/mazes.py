"""The three domains that are walked: binary, door and zelda."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from kibitz.games.levels import native
from kibitz.games.levels.domains.domain import (
    BLANK_FLAW,
    MISSING,
    WON,
    Domain,
    Metrics,
    Play,
    SolverBudget,
    Trouble,
    Verdict,
)
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.regions import count_regions, regions

_MOST_NAMED = 3


@dataclass
class MazePlay(Play):
    """To the goal. A key must be taken first, and an enemy falls to whoever walks into it."""

    goal: int = -1
    locked: bool = False

    def __post_init__(self) -> None:
        self.counts["moves"] = 0
        self.move_to(self.at)

    def move_to(self, cell: int) -> None:
        super().move_to(cell)
        if cell == self.goal:
            self.status = WON

    def step(self, move: str) -> bool:
        cell = self.ahead(move)
        if cell is None or (tile := self.tile(cell)) == "#" or (tile == "D" and self.locked):
            return False
        if tile in "KE":
            name = "keys" if tile == "K" else "kills"
            self.counts[name] = self.counts.get(name, 0) + 1
            self.changes[cell], self.locked = ".", self.locked and tile != "K"
        self.move_to(cell)
        self.counts["moves"] += 1
        return True


def _route(grid: Grid, start: int, end: int, walls: str = "#") -> str | None:
    if min(start, end) < 0:
        return None
    return native.route(grid.all_but(walls), grid.width, start, end)


def _length(moves: str | None) -> int:
    return MISSING if moves is None else len(moves)


def _cut_off(grid: Grid) -> Iterator[Trouble]:
    main, *others = regions(grid) or [[]]
    if not main:
        yield Trouble("It is all wall.")
    for cells in others[:_MOST_NAMED]:
        size = f"{len(cells)} tile{'s' * (len(cells) > 1)}"
        yield Trouble(f"A region of {size} is cut off, at {grid.box_of(cells)}.", cells)
    if rest := others[_MOST_NAMED:]:
        cells = [cell for region in rest for cell in region]
        where = grid.describe(region[0] for region in rest)
        yield Trouble(f"Also cut off: {where}.", cells)


class _Maze(Domain):
    things: ClassVar[Mapping[str, str]] = {"wall_tiles": "#"}

    def limits(self, metric: str, width: int, height: int) -> tuple[int, int]:
        if metric == "enemies":
            return 0, width * height - 3
        # A shortest path never has all four cells of a square.
        return 1, width * height - (width // 2) * (height // 2) - 1

    def usual_targets(self, width: int, height: int) -> dict[str, int]:
        return {"path": min(2 * (width + height), width * height // 3)}


class Binary(_Maze):
    name, title = "binary", "Maze"
    about = "A maze seen from above. It is valid when all its floor is one connected region."
    tiles = {"wall": "#", "floor": "."}
    targets = {"path": "the moves between the two floor tiles that are farthest apart"}

    def measure(self, grid: Grid, effort: SolverBudget) -> Verdict:
        count = count_regions(grid)
        _, moves = native.longest(grid.all_but("#"), grid.width)
        flaw = count - 1 if count else BLANK_FLAW
        return Verdict(count == 1, {"regions": count, "path": len(moves)}, moves, flaw)

    def troubles(self, grid: Grid, verdict: Verdict) -> Iterator[Trouble]:
        return _cut_off(grid)

    def play(self, grid: Grid) -> Play | None:
        start, moves = native.longest(grid.all_but("#"), grid.width)
        across, down = moves.count("r") - moves.count("l"), moves.count("d") - moves.count("u")
        return None if start < 0 else MazePlay(grid, start, goal=start + down * grid.width + across)


class Door(_Maze):
    name, title = "door", "Maze with doors"
    about = (
        "A maze seen from above. It is valid when all its floor is one connected region, "
        "with exactly two doors, both on the border of the level."
    )
    tiles = {"wall": "#", "floor": ".", "door": "D"}
    targets = {"path": "the fewest moves from door to door"}
    things, pieces, needed = {"doors": "D", "wall_tiles": "#"}, "D", "D"

    def measure(self, grid: Grid, effort: SolverBudget) -> Verdict:
        count, doors = count_regions(grid), grid.find("D")
        moves = _route(grid, doors[0], doors[1]) if len(doors) > 1 else None
        inside = sum(not grid.is_on_border(door) for door in doors)
        flaw = count - 1 + abs(len(doors) - 2) + inside if count else BLANK_FLAW
        metrics: Metrics = {"regions": count, "doors": len(doors), "path": _length(moves)}
        return Verdict(not flaw, metrics, moves or "", flaw)

    def troubles(self, grid: Grid, verdict: Verdict) -> Iterator[Trouble]:
        yield from self.check_count(grid, "D", "doors", 2)
        if inside := [door for door in grid.find("D") if not grid.is_on_border(door)]:
            yield Trouble(f"A door is not on the border, at {grid.describe(inside)}.", inside)
        yield from _cut_off(grid)

    def play(self, grid: Grid) -> Play | None:
        doors = [*grid.find("D"), -1]
        return MazePlay(grid, doors[0], goal=doors[1]) if doors[0] >= 0 else None


class Zelda(_Maze):
    name, title, single = "zelda", "Dungeon", "PKD"
    about = (
        "A dungeon seen from above. The player fetches the key, then goes to the door, which "
        "blocks the way until then. Enemies stand still and can be fought through. It is valid "
        "with exactly one player, one key and one door, all reachable."
    )
    tiles = {"wall": "#", "floor": ".", "player": "P", "key": "K", "door": "D", "enemy": "E"}
    targets = {
        "enemies": "how many there are",
        "player_key": "the fewest moves from the player to the key",
        "key_door": "the fewest moves from the key to the door",
    }
    things = {"player": "P", "key": "K", "door": "D", "enemies": "E", "wall_tiles": "#"}
    pieces, needed = "PKDE", "PKD"

    def measure(self, grid: Grid, effort: SolverBudget) -> Verdict:
        player, key, door = map(grid.tiles.find, "PKD")
        legs = _route(grid, player, key, "#D"), _route(grid, key, door)
        counts = [grid.tiles.count(tile) for tile in "PKDE"]
        metrics: Metrics = {
            "regions": count_regions(grid),
            **dict(zip(("players", "keys", "doors", "enemies"), counts, strict=True)),
            "player_key": _length(legs[0]),
            "key_door": _length(legs[1]),
        }
        flaw = sum(abs(count - 1) for count in counts[:3]) + legs.count(None)
        moves = "" if legs[0] is None else legs[0] + (legs[1] or "")
        return Verdict(not flaw, metrics, moves, flaw if metrics["regions"] else BLANK_FLAW)

    def troubles(self, grid: Grid, verdict: Verdict) -> Iterator[Trouble]:
        for name in ("player", "key", "door"):
            yield from self.check_count(grid, self.tiles[name], name)
        for metric in ("player_key", "key_door"):
            source, target = metric.split("_")
            start, end = (grid.tiles.find(self.tiles[name]) for name in (source, target))
            if verdict.metrics[metric] == MISSING and min(start, end) >= 0:
                why = ": the door is in the way" if _route(grid, start, end) else ""
                to = f"{target} at {grid.describe([end])}"
                origin = f"{source} at {grid.describe([start])}"
                yield Trouble(f"The {to} cannot be reached from the {origin}{why}.", [end])

    def play(self, grid: Grid) -> Play | None:
        if (start := grid.tiles.find("P")) < 0:
            return None
        return MazePlay(grid, start, changes={start: "."}, goal=grid.tiles.find("D"), locked=True)

    def usual_targets(self, width: int, height: int) -> dict[str, int]:
        leg = min(width + height, width * height // 5)
        return {"enemies": width * height // 50, "player_key": leg, "key_door": leg}
