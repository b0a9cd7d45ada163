"""Plain grids, which VGLC's files are too: rows of one length, and a blank line between levels."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.files.level import (
    BadLine,
    Level,
    check_tiles,
    checked_grid,
    share_of,
    title_of,
)
from kibitz.games.levels.grid import Grid

Line = tuple[int, str]
_COMMENT = re.compile(r"\s*(;|//)")
_WORD = re.compile(r"[^\W_]{3}|(^|[ #])\d+\b")


def read_plain(lines: Sequence[str], domain: Domain) -> Iterator[Level]:
    tiles, title = "".join(domain.tiles.values()), ""
    for filled, group in groupby(enumerate(lines, 1), lambda line: bool(line[1])):
        block = [*group] if filled else []
        while block:
            above, rows, block = _split(block, tiles)
            title = title_of(above[-1][1]) if above else title
            if rows:
                yield Level(_grid(rows, tiles, domain), title, rows[0][0])
                title = ""


def _has_tile_symbols(line: str, tiles: str) -> bool:
    has_signs = any(each in tiles and not each.isalnum() for each in line)
    return has_signs and " " not in line.strip() and not _COMMENT.match(line)


def _is_text(line: str, tiles: str, width: int) -> bool:
    """A row with a few wrong tiles is no title: it must be reported."""
    line, strange = line.strip(), "".join(" " if each in tiles else each for each in line.strip())
    if len(line) == width and _has_tile_symbols(line, tiles):
        return False
    if _COMMENT.match(line) or share_of(line, tiles) <= 0.5:
        return True
    if len(line) == width:
        return bool(re.search(r"[^\W_]{3}", strange))
    return line.isalpha() or bool(_WORD.search(strange))


def _split(block: list[Line], tiles: str) -> tuple[list[Line], list[Line], list[Line]]:
    """The text above the first grid, its rows, and what follows."""
    bare = [line.strip() for _, line in block if not _COMMENT.match(line)]
    widths = Counter(len(line) for line in bare if share_of(line, tiles) > 0.5)
    last = len(block[-1][1])
    alike = [*takewhile(lambda each: len(each[1]) == last and " " not in each[1], block[::-1])]
    if not widths and len(alike) > 1 and not _COMMENT.match(alike[0][1]):
        return [], alike[::-1], []  # A grid in another domain's tiles.
    width = max(widths, key=widths.__getitem__, default=0)
    row_starts = (at for at, (_, text) in enumerate(block) if not _is_text(text, tiles, width))
    if (first := next(row_starts, None)) is None:
        return block, [], []
    width = len(block[first][1].strip())

    def ends_it(line: str) -> bool:
        looks_like_a_row = len(line.strip()) == width and " " not in line.strip()
        looks_like_a_row |= _has_tile_symbols(line, tiles)
        return bool(_COMMENT.match(line)) or (_is_text(line, tiles, width) and not looks_like_a_row)

    end = next((at for at in range(first + 1, len(block)) if ends_it(block[at][1])), len(block))
    return block[:first], block[first:end], block[end:]


def _grid(rows: list[Line], tiles: str, domain: Domain) -> Grid:
    indent = min(len(line) - len(line.lstrip()) for _, line in rows)
    texts = [line[indent:] for _, line in rows]
    for (number, _), text in zip(rows, texts, strict=True):
        check_tiles(number, tiles[0] * indent + text, tiles, domain)
    width = Counter(map(len, texts)).most_common(1)[0][0]
    for (number, _), text in zip(rows, texts, strict=True):
        if len(text) != width:
            raise BadLine(number, f"this row has {len(text)} tiles, and the others {width}.")
    return checked_grid(rows[0][0], texts, domain)
