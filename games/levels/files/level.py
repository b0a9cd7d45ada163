"""What the readers of level files share."""

from dataclasses import dataclass

from kibitz.core.errors import Failure
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.grid import Grid


@dataclass(frozen=True)
class Level:
    grid: Grid
    title: str = ""
    line: int = 1
    """Where it begins in its file."""


class BadLine(Failure):
    def __init__(self, number: int, cause: str, column: int = 0) -> None:
        super().__init__(f"line {number}{f', column {column}' * bool(column)}: {cause}")


def check_tiles(number: int, line: str, allowed: str, domain: Domain) -> None:
    for column, tile in enumerate(line, 1):
        if tile not in allowed:
            known = f"Those of {domain.name} are: {' '.join(domain.tiles.values())}"
            raise BadLine(number, f"unknown tile {tile!r}. {known}", column)


def share_of(line: str, tiles: str) -> float:
    return sum(each in tiles for each in line) / len(line) if line else 0


def title_of(line: str) -> str:
    return line.strip().lstrip(";").strip()


def checked_grid(number: int, rows: list[str], domain: Domain) -> Grid:
    width, height = len(rows[0]), len(rows)
    if not domain.fits(width, height):
        raise BadLine(number, f"the level is {width}x{height}. The limit is {domain.size_limit}.")
    return Grid.of(rows)
