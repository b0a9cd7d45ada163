"""Reading the levels in a file's text, and writing levels in any format."""

from collections.abc import Callable, Iterable, Sequence

from kibitz.core import extras
from kibitz.games.errors import BadGame
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.files import slc, xsb
from kibitz.games.levels.files.level import BadLine, Level, check_tiles
from kibitz.games.levels.files.plain import read_plain

FORMATS = {
    "plain": (),
    "vglc": ("mario", "loderunner"),
    **dict.fromkeys(("xsb", "sok", "slc", "rle", "boxoban"), ("sokoban",)),
    "png": (),
}
"""Each with the domains that it is for, if not for all."""


def read_levels(text: str, domain: Domain, origin: str) -> list[Level]:
    """At least one. The format is told from the text."""
    lines = [line.replace("\ufeff", "").rstrip() for line in text.split("\n")]
    read: Callable[[Sequence[str], Domain], Iterable[Level]]
    read = xsb.read_xsb if domain.name == "sokoban" else read_plain
    if domain.name == "sokoban" and slc.is_slc("\n".join(lines)):
        read = slc.read_slc
    tiles = "".join(domain.tiles.values())
    try:
        if levels := list(read(lines, domain)):
            return levels
        for number, line in enumerate(lines, 1):
            if line and line[0] != ";":
                check_tiles(number, line, tiles, domain)
    except BadLine as fault:
        raise BadGame("Bad level file", f"{origin}, {fault}") from None
    raise BadGame("Bad level file", f"{origin} holds no level.")


def format_for(domain: Domain, asked: str | None, suffix: str) -> str:
    """With none asked for, a file's ending decides."""
    name = asked or suffix.lower().removeprefix(".")
    if asked is None and name not in FORMATS:
        return "xsb" if domain.name == "sokoban" else "plain"
    fitting = [each for each, only in FORMATS.items() if not only or domain.name in only]
    if name not in fitting:
        cause = f"A {domain.name} level can be {', '.join(fitting)}, not {name}."
        raise BadGame("No such format", cause)
    return name


def _rows(level: Level, number: int, form: str) -> list[str]:
    title = " ".join(level.title.split())
    if form in ("plain", "vglc"):
        return [*[f"; {title}"] * (form == "plain" and bool(title)), *level.grid.rows]
    rows = xsb.enclosed(level.grid)
    if form == "boxoban":
        return [f"; {number}", *xsb.spaced(rows)]
    if form == "sok":
        return [*xsb.spaced(rows), f"Title: {title or number + 1}"]
    heading = [f"; {title}", ""] * bool(title)
    return heading + ([xsb.run_length(rows)] if form == "rle" else xsb.spaced(rows))


def write_levels(levels: Sequence[Level], domain: Domain, form: str) -> bytes:
    if form == "png":
        extras.need("png", "A picture of a level")
        from kibitz.games.levels.files.picture import picture

        if len(levels) > 1:
            raise BadGame("Which level", f"A picture holds one level, and there are {len(levels)}.")
        return picture(levels[0].grid, domain)
    if form == "slc":
        return slc.write_slc(levels)
    blocks = ("\n".join(_rows(level, at, form)) for at, level in enumerate(levels))
    return ("\n\n".join(blocks) + "\n").encode()
