"""Who "your brother" is, where a persona says so."""

import re

from kibitz.games.village.world import World

_TIES = (
    "brother|sister",
    "husband|wife",
    "father|mother|son|daughter",
    "uncle|aunt|nephew|niece",
    "master|apprentice",
    "cousin",
    "rival",
)
"""Each with the words for both of its ends."""
RELATIVE = re.compile(rf"\byour ({'|'.join(_TIES)})\b", re.IGNORECASE)


def with_names(text: str, world: World, hearer: str) -> str:
    """A relative is named only if just one character fits."""

    def is_tied(who: str, to: str, tie: str) -> bool:
        said = rf"(?i)\b{re.escape(world.names[to])}'s (\w+ )?({tie})\b"
        return bool(re.search(said, world.characters[who].persona))

    def name(found: re.Match[str]) -> str:
        tie = next(each for each in _TIES if re.fullmatch(each, found[1], re.IGNORECASE))
        fitting = [
            who
            for who in world.characters
            if is_tied(who, hearer, found[1]) or is_tied(hearer, who, tie)
        ]
        return world.names[fitting[0]] if len(fitting) == 1 else found[0]

    return RELATIVE.sub(name, text)
