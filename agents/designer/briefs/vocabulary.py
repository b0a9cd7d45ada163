"""The words that a brief can use with no model, and the figures that loose words stand for."""

import re
from functools import cache

from kibitz.games.levels.domains.catalog import DOMAINS
from kibitz.games.levels.domains.domain import Domain
from kibitz.games.levels.metrics import LENGTHS, PER_CENT, meanings
from kibitz.games.levels.targets import Bounds

ROUTE, FLOOR = "route", "floor"
NONE, FEW, A_FEW, SEVERAL, SOME, MANY = "none", "few", "a few", "several", "some", "many"
MORE, LESS = "more", "less"
"""Than the level has now."""
PIECES = ("player", "key", "door", "doors", "goals")

_NOUNS = {
    "crates_on_goals": r"(?:(?:crates?|box(?:es)?) )?"
    r"(?:already |start(?:s|ing)? |(?<=s )|(?<=[ex] ))"
    r"(?:on|in) "
    r"(?:an? |the |their |its )?(?:goal|target)s?",
    "dead_ends": r"dead ?ends?(?: corridors?)?|cul de sacs?|blind alleys?|branch(?:es)?",
    "rooms": r"rooms?|chambers?|caverns?",
    "loops": r"loops?|pillars?",
    "regions": r"regions?",
    "bends": r"bends?",
    "min_pushes": r"push(?:es|ing)?",
    "crates": r"crates?|box(?:es)?",
    "goals": r"goals?|targets?|spots?|destinations?|storage(?: spots?| locations?| area)?",
    "gold": r"gold(?: pieces?| bars?| coins?)?|treasures?|pieces? of gold",
    "ladders": r"ladders?",
    "ropes": r"ropes?",
    "solids": r"solid (?:block|tile|ground)s?|undiggable(?: \w+)?",
    "question_blocks": r"question(?: mark)?(?: blocks?| box(?:es)?)?|(?:coin|item|mystery) blocks?",
    "platforms": r"(?:floating )?(?:brick )?platforms?",
    "pits": r"(?:pit|gap|hole|chasm)s?(?: in the (?:ground|floor))?",
    "pipes": r"pipes?",
    "cannons": r"cannons?",
    "widest_pit": r"(?<=long )jumps?",
    "jumps": r"jump(?:s|ing)?",
    "kills": r"kills|stomps",
    "coins_placed": r"coins?",
    "enemies": r"enem(?:y|ies)|monsters?|guards?|goombas?|koopas?|foes?",
    "bricks": r"bricks?(?: blocks?)?",
    "walls": r"walls?|rock|stone|density",
    FLOOR: r"(?:free )?floor|air|space",
    "player": r"player|hero|spawns?|link|(?<!lode )runner|begins?"
    r"|start(?:s|ing)?(?: point| position| me)?",
    "key": r"key",
    "door": r"door|exit",
    "doors": r"doors?|exits?|entrances?|entry|gates?",
    ROUTE: r"(?:(?:longest|shortest) )?(?:path|route|solution|walk|trip|journey)(?: length)?"
    r"|steps?|moves?|length|distance|diameter|apart|(?:shortest|quickest) (?:way|crossing)",
}
AMOUNTS = {
    A_FEW: r"a few",
    SEVERAL: r"a handful of|several",
    FEW: r"hardly any|barely any|few|little|short",
    MORE: r"more|longer",
    LESS: r"fewer|less|shorter",
    MANY: r"many|much|lots of|a lot of|plenty of|long",
    SOME: r"some",
}
STYLES = {
    "symmetric": r"a?symmetr\w+|(?:mirror|reflect)\w*(?: image| each other)?",
    "enclosed": r"(?:solid |unbroken |outer )?(?:walls? |walled )?"
    r"(?:all (?:the way )?a?round|a?round the)"
    r"(?: the)?(?= outside| edges?| border| perimeter|$)(?: \w+)?"
    r"|(?:solid|walled|wall|closed) (?:border|perimeter)|outer walls?",
    "connected": r"connected",
    "open": r"(?:wide )?open|empty(?= floor| space)",
    "dense": r"dense|cramped",
    "easy": r"easy",
    "medium": r"medium",
    "hard": r"hard|difficult",
    "easier": r"easier",
    "harder": r"harder",
    "flat": r"flat(?: ground| terrain)?",
    "safe": r"safe",
    "wide": r"wide",
    "far": r"far|distant",
    "near": r"next to|beside|close to|close together|near|adjacent",
}
_ROWS = {"top": "top|upper|north(?:ern)?", "bottom": "bottom|lower|south(?:ern)?|ground(?= floor)"}
_COLUMNS = {"left": "left(?: hand)?|west(?:ern)?", "right": "right(?: hand)?|east(?:ern)?"}
_ROW, _COLUMN = "|".join(_ROWS.values()), "|".join(_COLUMNS.values())
PLACE = (
    rf"(?:(?:near|along|close to) )?(?:the )?(?:(?:far|very) )?(?:"
    rf"(?:(?:{_ROW}) ?(?:{_COLUMN})|{_ROW}|{_COLUMN})"
    r"(?: (?:half|corner|side|edge|wall|row|column|border|quadrant|quarter|floor)s?)?"
    r"|(?:first|last|latter|second|final) (?:half|\d{1,3} (?:columns|tiles))|middle|cent(?:re|er)"
    r"|border|perimeter"
    r"|(?:opposite|same) (?:corner|side|wall|edge|end|halve)s?|corners?)"
)
ENDS = r"(?:near|at|towards?|by) the (?:very )?(?:end|start|beginning|finish)"
_FILLER = (
    "a able about across actually again aim all along also altogether always am an another any "
    "anyone anything anywhere are around as at away back be beat been begin begins being best "
    "between binary bit board both build by can carry cheers cluster clustered come comes contain "
    "contains could count course cover covering covers create design do does dotted down dungeon "
    "else end entire even ever every everywhere exist fairly farthest fetching fewest fill "
    "finding fine finish first for force forces from fully furthest game generate get gets "
    "getting give go goes good got grid had has have he hello her here hes hey hi hide his how i "
    "id ideally if ill im in include includes including inner into is ish it its ive joined keep "
    "keeps kind kindly layout leave let lets level levels lie lies like live located lode "
    "loderunner longest love lying made make makes map maps mario may maze me minimum mode mostly "
    "must my need needed needs nice now number of off ok okay on one only onto optimal or other "
    "ought our out over overall people piece pieces place placed plan player players prefer "
    "pretty put puzzle quest quite reach reaching really remain require required requires run "
    "runner save scatter scattered screen separating set shall she shortest shot should sit sits "
    "size sized sokoban solvable solve solved solves solving someone something somewhere sort "
    "split spot spots spread stage stash stashed stay stays still stretch style such super sure "
    "take takes taking than the their them then there theres these they this those through throw "
    "thx tile tiles times to too total try tuck tucked up upon us use very want wanted wants was "
    "way we were what whatsoever when who whole whose will with worth would you your zelda "
)
FILLER = frozenset(_FILLER.split())
"""Words that ask for nothing."""

_TELLS = {
    "sokoban": r"sokoban|crates?|box(?:es)?|push(?:es)?",
    "loderunner": r"lode ?runner|ladders?|ropes?|gold",
    "mario": r"mario|platform\w*|jumps?|pipes?|goombas?|koopas?|coins?|pits?",
    "zelda": r"zelda|keys?|dungeons?|enem(?:y|ies)|monsters?",
    "door": r"doors?|entrance|exit",
}
_LOOSE = {
    # The most that is few, and the least that is many, at the domain's usual size.
    "path": (20, 90),
    "player_key": (6, 36),
    "key_door": (6, 36),
    "moves": (18, 70),
    "min_pushes": (5, 24),
    "bends": (4, 30),
    "dead_ends": (3, 16),
    "rooms": (2, 6),
    "loops": (2, 10),
    "walls": (14, 60),
    "enemies": (2, 12),
    "crates": (2, 5),
    "gold": (3, 16),
    "ladders": (8, 32),
    "ropes": (5, 24),
    "bricks": (5, 20),
    "coins": (3, 12),
    "coins_placed": (4, 20),
    "jumps": (2, 7),
    "pits": (1, 4),
    "pipes": (2, 4),
    "widest_pit": (2, 5),
    "relief": (1, 5),
    "binary path": (26, 90),
    "sokoban walls": (47, 66),
    "sokoban dead_ends": (1, 4),
    "sokoban loops": (1, 3),
    "sokoban rooms": (1, 2),
    "loderunner walls": (16, 46),
    "loderunner enemies": (2, 6),
    "mario walls": (12, 26),
    "mario enemies": (2, 8),
}
_MAY_BE_NONE = ("walls", "dead_ends", "loops", "jumps", "relief", "bends")
DIFFICULTY = {
    "binary": ("path", "dead_ends"),
    "door": ("path", "dead_ends"),
    "zelda": ("moves", "enemies"),
    "sokoban": ("min_pushes",),
    "loderunner": ("enemies",),
    "mario": ("enemies", "pits", "jumps"),
}
"""What a hard level has much of."""
USUAL = {
    "zelda": {"enemies": Bounds(least=2), "moves": Bounds(least=12)},
    "sokoban": {"crates": Bounds(least=2), "min_pushes": Bounds(least=5)},
    "loderunner": {"gold": Bounds(least=3)},
}
"""So that a level is worth playing, where a brief leaves these open."""


@cache
def nouns(domain_name: str) -> dict[str, str]:
    domain = DOMAINS[domain_name]
    known = {*meanings(domain), *domain.things, FLOOR, *[ROUTE] * (domain_name != "mario")}
    return {name: words for name, words in _NOUNS.items() if name in known}


def domain_of(brief: str) -> str:
    """The one that it names, or else the one whose things it names most. With none, a maze."""
    text = brief.lower()
    named = (
        name
        for name in ("sokoban", "mario", "zelda", "loderunner")
        if name in text.replace(" ", "")
    )
    counts = {name: len({*re.findall(rf"\b(?:{words})\b", text)}) for name, words in _TELLS.items()}
    return next(
        named,
        max(sorted(counts, key="zelda".__ne__), key=counts.__getitem__)
        if any(counts.values())
        else "binary",
    )


def areas_of(place: str, thing: str, width: int) -> list[str]:
    """A door's side is its edge."""
    if columns := re.search(r"(first|last|final) (\d+)", place):
        return [f"{columns[1].replace('final', 'last')}_{max(int(columns[2]), 1)}"]
    if re.fullmatch(ENDS, place):
        return [
            f"{'first' if re.search('start|beginning', place) else 'last'}_{max(width // 3, 1)}"
        ]
    if re.search("border$|perimeter", place) and not re.search(f"{_ROW}|{_COLUMN}", place):
        return ["border"]
    if "opposite" in place:
        if "corner" in place:
            return ["top_left_corner", "bottom_right_corner"]
        return ["left_edge", "right_edge"] if thing == "doors" else ["left", "right"]
    if "same" in place:
        return ["top_edge" if thing == "doors" else "top"]
    if half := re.search("(first|last|latter|second|final) half", place):
        return ["left" if half[1] == "first" else "right"]
    sides = [side for side, words in (_ROWS | _COLUMNS).items() if re.search(words, place)]
    if "corner" in place or not sides:
        rest = ["top"] * (not {*sides} & {*_ROWS}), ["left"] * (not {*sides} & {*_COLUMNS})
        corner = ["corner"] * (thing not in ("crates", "goals"))  # They need more room.
        return ["_".join([*rest[0], *sides, *rest[1], *corner]) if "corner" in place else "middle"]
    is_edge = thing == "doors" and "half" not in place
    is_edge |= thing not in ("crates", "goals") and bool(re.search("edge|row|column|floor", place))
    return ["_".join(sides) + "_edge" * (is_edge and len(sides) == 1)]


def loosely(amount: str, name: str, domain: Domain, width: int, height: int) -> Bounds:
    few, many = _LOOSE.get(f"{domain.name} {name}") or _LOOSE.get(name, (2, 5))
    if name not in (*PER_CENT, "widest_pit", "relief"):
        share = width / domain.size[0] * (1 if domain.name == "mario" else height / domain.size[1])
        share = share**0.5 if name in (*LENGTHS, "min_pushes", "crates") and share > 1 else share
        few, many = max(round(few * share), 1), max(round(many * share), 2)
    if amount in (A_FEW, SEVERAL) and name not in (*LENGTHS, *PER_CENT, "ladders", "ropes"):
        return Bounds(3, 4) if amount == A_FEW else Bounds(4, 6)
    if amount == NONE:
        return Bounds(0, 0)
    if amount in (MANY, MORE):
        return Bounds(least=many)
    if amount in (FEW, A_FEW, SEVERAL, LESS):
        return Bounds(None if name in _MAY_BE_NONE else max(few // 2, 1), few)
    return Bounds(few + 1, max((few + many) // 2, few + 1))
