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


def unknown_tile(number: int, line: str, allowed: str, domain: Domain) -> BadLine:
    column, tile = next((at, tile) for at, tile in enumerate(line, 1) if tile not in allowed)
    tiles = " ".join(domain.tiles.values())
    return BadLine(number, f"unknown tile {tile!r}. Those of {domain.name} are: {tiles}", column)


def share_of(line: str, tiles: str) -> float:
    return sum(each in tiles for each in line) / len(line) if line else 0


def title_of(line: str) -> str:
    return line.strip().lstrip(";").strip()


def check_size(number: int, domain: Domain, width: int, height: int) -> None:
    if not domain.fits(width, height):
        raise BadLine(number, f"the level is {width}x{height}. The limit is {domain.size_limit}.")
