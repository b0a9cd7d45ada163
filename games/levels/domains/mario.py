"""A platform level in the tiles of Super Mario Bros, judged by the run of an A* player."""

from collections.abc import Iterator

from kibitz.games.levels import native
from kibitz.games.levels.domains.domain import (
    BLANK_FLAW,
    Domain,
    Metrics,
    Play,
    SolverBudget,
    Trouble,
    Verdict,
)
from kibitz.games.levels.domains.physics import OPEN, MarioPlay
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.regions import regions
from kibitz.games.protocol import EDITION

START_COLUMNS, _CASTLE_COLUMNS = 3, 12
_FOR_THE_SOLVER = bytes(code if chr(code) in OPEN else ord("#") for code in range(256))


def _footholds(grid: Grid, columns: int) -> Iterator[int]:
    """The places to stand on in the first columns, the lowest first."""
    for y in reversed(range(grid.height - 1)):
        for cell in range(y * grid.width, y * grid.width + min(columns, grid.width)):
            if grid.tiles[cell] in "-o" and grid.tiles[cell + grid.width] not in OPEN:
                yield cell


def _past_the_castle(grid: Grid, start: int) -> int:
    """If `start` is walled in by a building, the first ground in the open."""
    reach = min(_CASTLE_COLUMNS, grid.width - 1)
    # A search asks this of every level that it tries, and in most a clear row above settles it.
    for cell in range(start, -1, -grid.width):
        if grid.tiles[cell] not in OPEN:
            break
        if not grid.tiles[cell : cell + reach + 1 - start % grid.width].strip(OPEN):
            return start
    parts = [set(cells) for cells in regions(grid, "".join({*grid.tiles} - {*OPEN}))]

    def columns(part: set[int]) -> set[int]:
        return {cell % grid.width for cell in part}

    if max(columns(next(part for part in parts if start in part))) >= reach:
        return start
    # The open passes over a building. A wall from floor to ceiling is an obstacle.
    for part in parts:
        if start % grid.width in (spanned := columns(part)) and max(spanned) >= reach:
            return next((cell for cell in _footholds(grid, reach) if cell in part), start)
    return start


class Mario(Domain):
    name, title, size, largest = "mario", "Mario", (32, 16), ((64, 64), (400, 16))
    wall, floor, side_view = "X", "-", True
    about = (
        "A Mario level, seen from the side. The player starts on the ground at the left and must "
        "reach the right edge. It jumps 4 tiles up, and about 8 across with a run-up. Enemies "
        "walk, and die if landed on. A gap in the bottom row is a pit. It is valid when the "
        "simulated player finishes it. That player hurries, and avoids jumps."
    )
    tiles = {
        "ground": "X",
        "air": "-",
        "brick": "S",
        "question": "?",
        "coin": "o",
        "enemy": "E",
        "pipe_top_left": "<",
        "pipe_top_right": ">",
        "pipe_left": "[",
        "pipe_right": "]",
        "cannon_top": "B",
        "cannon": "b",
        "coin_block": "Q",
    }
    targets = {
        "jumps": "the jumps in the simulated player's run",
        "kills": "the enemies that it lands on",
        "coins": "the coins that it takes",
    }
    things = {
        "enemies": "E",
        "coins_placed": "o",
        "pits": OPEN,
        "pipes": "<",
        "question_blocks": "?Q",
        "bricks": "S",
        "platforms": "XS?Q",
        "cannons": "B",
    }
    pieces, walls = "Eo", "XS?Q<>[]Bb"

    def __init__(self, edition: int = EDITION) -> None:
        self._edition = edition

    def start_of(self, grid: Grid) -> int | None:
        start = next(_footholds(grid, START_COLUMNS), None)
        return start if start is None or self._edition == 1 else _past_the_castle(grid, start)

    def measure(self, grid: Grid, effort: SolverBudget) -> Verdict:
        if (start := self.start_of(grid)) is None:
            nothing: Metrics = {"solvable": False, "jumps": 0, "kills": 0, "coins": 0, "columns": 0}
            return Verdict(False, nothing, flaw=100 if grid.tiles.strip("-") else BLANK_FLAW)
        tiles = grid.tiles.encode().translate(_FOR_THE_SOLVER)
        solved, moves, states = native.mario(
            tiles, grid.width, start, effort.states, effort.seconds
        )
        play = MarioPlay(grid, start)
        play.follow(moves)
        columns = play.at % grid.width + 1
        flaw = 0 if solved else 1 + 10 * (1 - columns / grid.width)
        metrics: Metrics = {"solvable": solved, **play.counts, "columns": columns}
        return Verdict(solved, metrics, moves, flaw, states)

    def troubles(self, grid: Grid, verdict: Verdict) -> Iterator[Trouble]:
        if (start := self.start_of(grid)) is None:
            yield Trouble(f"There is no ground to start on in the first {START_COLUMNS} columns.")
            return
        last = [start, *self.trail(grid, verdict.moves)][-1]
        words = "what follows is too high, too wide or too deadly"
        yield Trouble(f"The player gets no farther than {grid.describe([last])}: {words}.", [last])

    def play(self, grid: Grid) -> Play | None:
        return None if (start := self.start_of(grid)) is None else MarioPlay(grid, start)

    def usual_targets(self, width: int, height: int) -> dict[str, int]:
        return {"jumps": width // 8, "kills": width // 32, "coins": width // 6}
