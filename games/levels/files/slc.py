"""Sokoban collections in XML: `.slc` files."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.files import xsb
from kibitz.games.levels.files.level import BadLine, Level

_COMMENT_OR_LEVEL = re.compile(r"<!--.*?(?:-->|\Z)|(<Level)\b", re.DOTALL)


def is_slc(text: str) -> bool:
    return text.lstrip().startswith(("<?xml", "<SokobanLevels", "<!"))


def read_slc(lines: Sequence[str], domain: Domain) -> list[Level]:
    text = "\n".join(lines)
    blank = text[: len(text) - len(text.lstrip())].count("\n")
    try:
        root = ElementTree.fromstring(text.lstrip())  # Expat fetches nothing, and caps entities.
    except ElementTree.ParseError as error:
        cause = f"the XML is broken: {str(error).partition(':')[0]}."
        raise BadLine(blank + error.position[0], cause, error.position[1] + 1) from None
    starts = (found.start() for found in _COMMENT_OR_LEVEL.finditer(text) if found[1])
    levels, number, at = [], 1, 0
    for level in root.iterfind(".//{*}Level"):
        start = next(starts, at)
        number, at = number + text.count("\n", at, start), start
        rows = [(number, (row.text or "").rstrip() or "-") for row in level.iterfind("{*}L")]
        if not rows:
            raise BadLine(number, "this level has no rows.")
        levels.append(Level(xsb.grid_of(rows, domain), level.get("Id", "").strip(), number))
    if not levels:
        raise BadLine(blank + 1, "this XML has no <Level> of a Sokoban collection.")
    return levels


def write_slc(levels: Sequence[Level]) -> bytes:
    root = ElementTree.Element("SokobanLevels")
    collection = ElementTree.SubElement(root, "LevelCollection")
    for number, level in enumerate(levels, 1):
        rows, title = xsb.enclosed(level.grid), " ".join(level.title.split()) or str(number)
        size = {"Width": str(len(rows[0])), "Height": str(len(rows))}
        entry = ElementTree.SubElement(collection, "Level", {"Id": title, **size})
        for row in xsb.spaced(rows):
            ElementTree.SubElement(entry, "L").text = row
    ElementTree.indent(root)
    data: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return data + b"\n"
