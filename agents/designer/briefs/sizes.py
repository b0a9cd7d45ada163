"""The size that a brief gives its level."""

import re

from kibitz.agents.designer.briefs.figures import SMALLER_THINGS, parts_of
from kibitz.games.levels.domains.domain import Domain

_WIDEST_PIT = 9
_UNIT = "(?:(?:tiles|columns|cols|rows|cells|blocks|squares) )?"
_SIZES = {
    "width": rf"(\d+) {_UNIT}(?:wide|across)|(\d+) col(?:umn)?s(?: long)?|width (?:of )?(\d+)",
    "height": rf"(\d+) {_UNIT}(?:high|tall|down)|(\d+) rows|height (?:of )?(\d+)",
}


def size_in(part: str, domain: Domain) -> tuple[dict[str, int], str]:
    """The width and the height, as far as it gives them, and the rest of the part."""
    if found := re.fullmatch(r"(\d{1,6})x(\d{1,6})", part):
        return {"width": int(found[1]), "height": int(found[2])}, ""
    size, is_mario = {}, domain.name == "mario"
    for name, pattern in _SIZES.items():
        pattern += rf"|(\d+) {_UNIT}(?:long|(?:from )?end to end)" * (is_mario and name == "width")
        found = re.search(rf"(?<!first )(?<!last )(?<!final )\b(?:{pattern})\b", part)
        if found and not re.search(rf"\b(?:{SMALLER_THINGS})\b", part):
            number = int(found[found.lastindex or 0][:6])
            if not is_mario or number > _WIDEST_PIT:
                size[name], part = number, part.replace(found[0], "")
    return size, part


def size_of(brief: str, domain: Domain) -> dict[str, int]:
    return {name: n for part in parts_of(brief) for name, n in size_in(part, domain)[0].items()}
