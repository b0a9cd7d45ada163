"""The known words in a part of a brief: sizes, nouns, figures, amounts, styles and places."""

import re
from functools import cache
from typing import NamedTuple

from kibitz.agents.designer.briefs import vocabulary as words
from kibitz.agents.designer.briefs.figures import FIGURE, NEGATION
from kibitz.agents.designer.briefs.vocabulary import NONE
from kibitz.games.levels.domains.domain import Domain

_WIDEST_PIT = 9
_SIZES = {
    "width": r"(\d+) (?:(?:tiles|columns|cols|cells) )?wide|(\d+) col(?:umn)?s(?: long| across)?"
    r"|width (?:of )?(\d+)",
    "height": r"(\d+) (?:(?:tiles|rows|cells) )?(?:high|tall)|(\d+) rows|height (?:of )?(\d+)",
}


class Token(NamedTuple):
    kind: str
    value: str
    text: str


@cache
def _scanner(domain_name: str, side_view: bool) -> tuple[re.Pattern[str], list[tuple[str, str]]]:
    styles = {
        n: w
        for n, w in words.STYLES.items()
        if domain_name == "mario" or n not in ("flat", "safe", "wide")
    }
    kinds = [
        ("style", "enclosed", styles.pop("enclosed")),
        ("place", "", words.PLACE + f"|{words.ENDS}" * side_view),
        ("figure", "", FIGURE),
        *(("noun", name, each) for name, each in words.nouns(domain_name).items()),
        *(("amount", name, each) for name, each in words.AMOUNTS.items()),
        ("amount", NONE, NEGATION),
        *(("style", name, each) for name, each in styles.items()),
        ("word", "", r"\w+"),
    ]
    pattern = re.compile(rf"\b(?:{'|'.join(f'({each})' for *_, each in kinds)})\b")
    return pattern, [each[:2] for each in kinds]


def tokens_of(part: str, domain: Domain) -> list[Token]:
    pattern, kinds = _scanner(domain.name, domain.side_view)
    return [Token(*kinds[(each.lastindex or 0) - 1], each[0]) for each in pattern.finditer(part)]


def size_in(part: str, domain: Domain) -> tuple[dict[str, int], str]:
    """The level's width and height, if it gives them, and the rest of the part."""
    if found := re.fullmatch(r"(\d{1,6})x(\d{1,6})", part):
        return {"width": int(found[1]), "height": int(found[2])}, ""
    size, nouns = {}, words.nouns(domain.name)
    others = "|".join(
        nouns[name] for name in ("pits", "rooms", "pipes", "platforms") if name in nouns
    )
    patterns = _SIZES | {
        "width": _SIZES["width"] + r"|(\d+) (?:tiles |blocks )?long" * (domain.name == "mario")
    }
    for name, pattern in patterns.items():
        found = re.search(rf"(?<!first )(?<!last )(?<!final )\b(?:{pattern})\b", part)
        if found and not (others and re.search(rf"\b(?:{others})\b", part)):
            number = int(found[found.lastindex or 0][:6])
            if domain.name != "mario" or number > _WIDEST_PIT:
                size[name], part = number, part.replace(found[0], "")
    return size, part
