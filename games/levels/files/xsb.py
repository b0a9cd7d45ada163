"""Sokoban's text formats: XSB, SOK and Boxoban. Rows may be ragged, or run-length encoded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.domains.sokoban import PLAYERS
from kibitz.games.levels.files.level import (
    BadLine,
    Level,
    check_tiles,
    checked_grid,
    share_of,
    title_of,
)
from kibitz.games.levels.grid import Grid
from kibitz.games.levels.regions import regions

_SPELLINGS = str.maketrans(" _pPbB", "--@+$*")
_TILES = "#@+$*.-_ pPbB"
_ALLOWED = _TILES + "0123456789|()"
_LONGEST = 20_000
_GROUP = re.compile(r"(\d*)\(([^()]*)\)")
_RUN = re.compile(r"(\d+)(\D)")
_FIELD = re.compile(r"\s*([\w -]{1,20}):\s*(.*)")


def _is_row(line: str, follows_one: bool) -> bool:
    """Or one with a few wrong tiles, which must be reported."""
    bare = line.strip()
    if bare[:1] == "#" and (follows_one or (bare[:3] == "###" and " " not in bare)):
        return True
    if not bare or bare[0] in ";:'\"/" or bare[-1].isdigit():
        return False
    if share_of(line, _TILES) == 1:
        return bare.strip("pPbB") != "" and bare not in (".", "...")
    if "#" not in bare:
        return False
    if share_of(line, _ALLOWED) == 1:
        return not re.search(r"\d ", bare) or bare.count("#") > 1
    if bare[0] in "#*" and bare[-1] in "#*":
        return not re.search(r" [^\W\d_]{3,} | \d+ ", bare)
    marks = bare.replace(" ", "")
    return share_of(marks, "#@+$*.-_") > 0.6 and not re.search(r"[^\W\d_]{3}", bare)


def _expanded(number: int, line: str) -> list[str]:
    room, count = _LONGEST, 1

    def repeat(found: re.Match[str]) -> str:
        nonlocal room
        room -= int(found[1][:7] or 1) * len(found[2])
        if room < 0:
            raise BadLine(number, "the counts make the level too large.")
        return found[2] * int(found[1] or 1)

    while count:
        line, count = _GROUP.subn(lambda g: repeat(g) if g[1] else g[2], line)
    line = _RUN.sub(repeat, line)
    if re.search(r"[\d()]", line):
        raise BadLine(number, "a bracket is not closed, or a count has no tile after it.")
    return [row.rstrip() for row in line.rstrip("|").split("|")]


def grid_of(rows: Sequence[tuple[int, str]], domain: Domain) -> Grid:
    for number, line in rows:
        check_tiles(number, line, _ALLOWED, domain)
    texts = [row for number, line in rows for row in _expanded(number, line)]
    margin = min(len(row) - len(row.lstrip()) for row in texts if row)
    width = max(map(len, texts)) - margin
    texts = [row[margin:].ljust(width).translate(_SPELLINGS) for row in texts]
    rim = texts[0] + texts[-1] + "".join(row[0] + row[-1] for row in texts)
    is_walled = not rim.strip("#") and min(width, len(texts)) >= 3
    if is_walled and not domain.fits(width, len(texts)) and domain.fits(width - 2, len(texts) - 2):
        # The wall that writing puts round an open level of the largest size.
        texts = [row[1:-1] for row in texts[1:-1]]
    return checked_grid(rows[0][0], texts, domain)


def _classified_lines(lines: Sequence[str]) -> Iterator[tuple[int, str, bool]]:
    """Each with whether it is a row. A SOK file's long comments may hold anything."""
    in_comment = is_row = False
    ends = [at for at, line in enumerate(lines) if re.match(r"(?i)\s*comment[-_ ]?end", line)]
    for at, line in enumerate(lines):
        if re.fullmatch(r"(?i)\s*comments?:.*", line) and ends and ends[-1] > at:
            in_comment = line.rstrip().endswith(":")
        in_comment = in_comment and at not in ends
        is_row = not in_comment and _is_row(line, is_row)
        yield at + 1, "" if in_comment else line, is_row


def _is_separator(rows: Sequence[tuple[int, str]]) -> bool:
    return len(rows) == 1 and len({*rows[0][1].strip()}) == 1


def _is_free_text(line: str) -> bool:
    return bool(line) and not _FIELD.fullmatch(line) and not line.startswith("::")


def _has_titles_below(gaps: Sequence[Sequence[str]]) -> bool:
    """`gaps` are the lines before the first level, between levels, and after the last."""
    first, *between, last = gaps
    if not any(map(_is_free_text, last)):
        return False
    lean = 0
    for gap in between:
        paragraphs = sum(is_text for is_text, _ in groupby(gap, _is_free_text))
        if paragraphs == 1:
            lean += _is_free_text(gap[0]) - _is_free_text(gap[-1])
    return lean > 0 or (lean == 0 and not any(map(_is_free_text, first)))


def read_xsb(lines: Sequence[str], domain: Domain) -> list[Level]:
    """A level's title is the `Title:` line that belongs to it, or else the text beside it."""
    levels: list[Level] = []
    gaps: list[list[str]] = [[]]
    above: list[str] = []
    named: set[int] = set()
    for is_level, group in groupby(_classified_lines(lines), lambda each: each[2]):
        block = [(number, line) for number, line, _ in group]
        if is_level:
            if not _is_separator(block):
                levels.append(Level(grid_of(block, domain), " ".join(above), block[0][0]))
                gaps.append([])
                above = []
            continue
        attached, fresh = bool(levels), False
        for _, line in block:
            gaps[-1].append(line)
            field = _FIELD.fullmatch(line)
            if not line:
                attached, fresh = False, True
            elif field and field[1].lower() == "title":
                named.add(len(levels) - attached)
                if attached:
                    levels[-1] = replace(levels[-1], title=field[2])
                else:
                    above, fresh = [field[2]], False
            elif _is_free_text(line):
                above, fresh = [*([] if fresh else above[-1:]), title_of(line)], False
    if levels and _has_titles_below(gaps):
        for at, gap in enumerate(gaps[1:]):
            if at not in named:
                title = next(filter(None, map(title_of, filter(_is_free_text, gap))), "")
                levels[at] = replace(levels[at], title=title)
    return levels


def enclosed(grid: Grid) -> list[str]:
    """The rows, with a wall all round if the player could otherwise walk to the edge."""
    players = set(grid.find(PLAYERS))
    rooms = [cells for cells in regions(grid) if not players or players & set(cells)]
    if not any(grid.is_on_border(cell) for cells in rooms for cell in cells):
        return grid.rows
    edge = "#" * (grid.width + 2)
    return [edge, *(f"#{row}#" for row in grid.rows), edge]


def spaced(rows: Sequence[str]) -> list[str]:
    return [row.replace("-", " ").rstrip() or "-" for row in rows]


def run_length(rows: Sequence[str]) -> str:
    line = "|".join(row.rstrip("-") or "-" for row in rows)
    return re.sub(r"([^|])\1+", lambda run: f"{len(run[0])}{run[1]}", line)
