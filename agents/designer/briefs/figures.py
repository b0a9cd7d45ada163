"""A brief in parts, with each figure in one form: `at least 6`, `3 to 5`, `about 40 percent`."""

import re

from kibitz.core.numbers import in_figures
from kibitz.core.plaintext import straighten
from kibitz.games.levels.targets import Bounds, Target

FIGURE = r"(?:(?:at least|at most|about) )?\d{1,6}(?: to \d{1,6})?(?: percent)?(?![\dx])"
NEGATION = (
    r"no|not|non|neither|without|never|cannot|none|skip|avoid"
    r"|(?:do|does|should|must|ca|wo|is|are|would|need)nt"
)
TYPED = re.compile(
    r"\b(?:[a-z0-9]+(?:_[a-z0-9]+)+|path|walls|enemies|rooms|loops|moves|crates|gold|pits|jumps)"
    r"(?:==|[<>]=?|=)\d{1,6}(?:\.\.\d{1,6})?(?![\d%]|\.\d)"
)
SMALLER_THINGS = (
    "(?:room|chamber|hall|corridor|passage|pillar|pit|gap|hole|chasm|pipe|platform|ladder|rope"
    "|stair|staircase|tower|hill|wall|lake|pond|courtyard|clearing)s?"
)
"""Whose size is not the level's."""
_COMPLAINTS = {"many": "fewer", "much": "less", "few": "more", "little": "more", "long": "shorter"}
_COMPLAINTS |= {"short": "longer", "hard": "easier", "difficult": "easier", "easy": "harder"}
_COMPLAINTS |= {"open": "more walls", "empty": "more walls", "dense": "fewer walls"}
_COMPLAINTS |= {"cramped": "fewer walls", "not enough": "more"}
_SIDE = "left|right|top|bottom|upper|lower|north|south|east|west"
_THING = "player|hero|key|door|exit|entrance|crates|boxes|goals|gold|enemies|coins"
_FRACTIONS = {"3 quarters": 75, "2 thirds": 67, "half": 50, "(?<=least )[a1] third": 34}
_FRACTIONS |= {"[a1] third": 33, "[a1] quarter": 25}
_FRACTIONS |= {"[a1] fifth": 20, "[a1] tenth": 10}
_DECADES = (
    "twenties",
    "thirties",
    "forties",
    "fifties",
    "sixties",
    "seventies",
    "eighties",
    "nineties",
)
_MORE = "more|longer|greater|higher|bigger|wider|farther|further|larger"
_LESS = "less|fewer|shorter|lower|smaller|narrower|closer"
_ABOVE = rf"(?:{_MORE}) than|over|above|exceed(?:s|ing)?|beyond|north of|>"
_BELOW = rf"(?:{_LESS}) than|under|below|<"
_AT_LEAST = "at least|(?:a )?min(?:imum)?(?: of)?|upwards? of|>=|≥"
_AT_MOST = (
    "at most|(?:a )?max(?:imum)?(?: of)?|up to|within|(?:capp?|limit)(?:ed)? (?:at|to|of)|<=|≤"
)
_ABOUT = "about|around|roughly|near(?:ly)?|approx(?:imately)?|close to|something like|circa|~|≈"
_AFTER = {
    "at least": rf"or (?:{_MORE}|over|above|better|up)|at (?:the very )?least|(?:at )?min(?:imum)?",
    "at most": rf"or (?:{_LESS}|under|below)|at (?:the )?(?:very )?most|(?:at )?max(?:imum)?|tops"
    r"|(?:is|are) (?:plenty|enough|the limit)",
    "about": r"or so|or thereabouts|ish|give or take(?: a few| a bit)?|more or less",
}
_SAME_WORDS = {
    r"(?<=\d),(?=\d{3}\b)": "",
    r"(?<![\d.])0?\.(\d)(?!\d)": r"\g<1>0%",
    r"(?<![\d.])0?\.(\d\d)\d*": r"\1%",
    r"\bw/": "with ",
    r" [/|] ": ";",
    r"(?<=[a-z])[-/](?=[a-z])|(?<=\d)-(?=[a-z])|(?<=[a-z])-(?=\d)|[\"()\[\]*_]": " ",
    r"\b([a-z]+(?: [a-z]+)?) ?: ?(?:none|no)\b(?= ?(?:[,.;]|$))": r"no \1",
    r"(?<=[a-z]) ?: ?(?=[\d<>~][^a-z,.;]*(?:[,.;]|$))": " ",
    r"\b(?:any|every)(?:where|thing) (?:but|except)\b|\b(?:outside|away from|out of|far from)"
    rf"(?= the (?:{_SIDE}|middle|cent))": "not in",
    r"\bmedium (?=sized?\b)": "",
    r"\b(?:cant|cannot|not|never) (?:\w+ ){1,3}without\b": "needs",
    r"\badds? up to\b": "total",
    r"\bem\b": "them",
    r"\b(the last|the previous|the first|this|that) one\b": r"\1 level",
    r"\b(?:\w+ )?(?:that |which )?(?:leads?|leading|go|goes|going) nowhere\b": "dead ends",
    r"\b(?:drop|put|place|spawn) me\b": "start me",
    r"\b(?:every|each) one of\b": "all of",
    r"\bgo easy on\b": "few",
    r"\bbefore (?:the )?(?:halfway|midpoint)(?: mark| point)?": "in the first half",
    r"\b(?:after|past) (?:the )?(?:halfway|midpoint)(?: mark| point)?": "in the second half",
    r"\b(?:cap|limit) ((?:\w+ ){1,3})(?:at|to)\b": r"\1at most",
    r"\b((?:jump|leap|hop)\w*) over\b": r"\1",
    r"\bright (?:there|here)\b": "near",
    r"\b(?:the )?same on the (\w+) as (?:on )?the\b": r"symmetric \1",
    r"\bone (?:\w+ )?to (?:the )?(?:other|another)\b": "end to end",
    r"\b\w+ years? old\b": "child",
    r"\bwider than (\w+)(?: tiles| blocks)?": r"more than \1 tiles wide",
    r"%|\bper cent\b": " percent ",
    r"(?<=\d)(?=[a-wyz]{2})|(?=[<>]=?|[≥≤~≈])(?<![<>])|(?<=[=≥≤~≈])|(?<=[<>])(?!=)": " ",
    r"(?<![<>])=+|\b(?:exactly|precisely|just|please|pls|thanks|thank you|maybe|somewhere)\b": " ",
    r"&| \+ ": " and ",
    r"\s+": " ",
    r"\bone(?= ?$| ?[,.:;!?]| (?:with|that|where|for|which)\b)": "level",
    r"\b(?:not (?:a single|one|even one)|no single|zero|nobody|no one)\b": "no",
    r"\b(?:an? |one |only (?:a|one) )?(?:single|lone|solitary)\b": "1",
    r"\bright (?=next|beside|by\b|near|at\b|in\b|on\b|behind|after|before)": "",
}
_SAME_FIGURES = {
    r"\b(\d+) ?(?:x|×|by) ?(\d+)\b": r"\1x\2",
    r"\b(\d+) thousand\b": r"\g<1>000",
    r"\b(\d+) (?:tiles )?(?:on a side|a side|square)\b": r"\1x\1",
    r"\b(\d+) (?:tiles )?in width\b": r"\1 wide",
    r"\b(\d+) (?:tiles )?in height\b": r"\1 high",
    r"\b(?:between |from )?(\d+)(?: percent)? ?(?:-|–|\.\.|to|or) ?(\d+)\b": r"\1 to \2",
    r"\bbetween (\d+)(?: percent)? and (\d+)\b": r"\1 to \2",
    r"\b(\d+) ?(percent )?(?:\+|plus\b|and up\b)": r"at least \1 \2",
    rf"\b({_SIDE})(?: side| edge| wall| corner)? and (?:the )?"
    rf"(?=(?:{_SIDE})\b(?! \w+ (?:is|has)))": r"\1 or ",
    rf"((?:^|[,;:.] |\b(?:put|keep|place|have|\w+ing) )(?:the )?(?:{_THING})) and "
    rf"(?=(?:the )?(?:{_THING})\b)": r"\1 or ",
    r"\bthe 2 (?=gates|f[au]rthest|most distant|ends)": "the ",
    r"\b(safe|flat) and (?=safe|flat)": r"\1 ",
    r"\b(between (?:the )?\w+) and\b": r"\1 to",
    r"\b(player|start|key) and (?:then )?((?:to )?(?:the )?(?:key|door|exit))\b"
    r"(?= *(?:[,.;]|$|should|are))": r"\1 to \2",
    r"\s+": " ",
}
_BETWEEN = re.compile(
    r"[,;:!?]|\.(?!\d)| [-–—]+ |\b(?:and|but|(?<!ing )(?<!ed )with|plus"
    r"|where|that|which|so|while|though|yet)\b|(?=\b(?:then|without|full of|\w+(?:ing|ed) with)\b)"
)


def parts_of(brief: str) -> list[str]:
    """A target that is spelled as for `--target` stays as it is."""
    text = straighten(brief).lower().replace("'", "")
    pieces = re.split(f"({TYPED.pattern})", text)
    return [part for at, each in enumerate(pieces) for part in ([each] if at % 2 else _parts(each))]


def _parts(text: str) -> list[str]:
    for pattern, words in _SAME_WORDS.items():
        text = re.sub(pattern, words, text)
    text = re.sub(r"(?<=\d)\.\d+", "", in_figures(text).replace("or so", "ish"))
    text = re.sub(
        r"\b(\d+)((?: [a-z]+){0,2}),? (?:give or take|±|\+/-|plus or minus) ?(\d+)", _spread, text
    )
    for at, decade in enumerate(_DECADES, 2):
        text = re.sub(rf"\bin the (?:{decade}|{at}0s)\b", f"{at}0 to {at}9", text)
    for words, share in _FRACTIONS.items():
        lead = r"(^|[,;:.] |\b(?:than|least|most|about|over|under|roughly|around|only) )"
        text = re.sub(
            rf"{lead}{words}\b(?! of (?:them|the (?!map|grid|level|tiles|screen)))",
            rf"\g<1>{share} percent",
            text,
        )
    for pattern, words in _SAME_FIGURES.items():
        text = re.sub(pattern, words, text)
    text = re.sub(r"((?:[a-z]+ ){0,3})(\d+x\d+)((?: [a-z]+)?)", _cut_out, text)
    text = re.sub(r"\bno (?:\w+(?: \w+)?, )+(?:\w+(?: \w+)? )?n?or\b", _listed, text)
    parts = (each for part in _BETWEEN.split(text) for each in _compared(_mended(_bounded(part))))
    return [" ".join(part.split()) for part in parts if part.strip()]


def _cut_out(found: re.Match[str]) -> str:
    """A size is a part of its own, unless it is that of something in the level."""
    before = re.search(rf"\b{SMALLER_THINGS} (?:of |at least |at most |about )?$", found[1])
    is_inner = before or re.fullmatch(SMALLER_THINGS, found[3].strip())
    return found[0] if is_inner else f"{found[1]}; {found[2]}; {found[3]}"


def _spread(found: re.Match[str]) -> str:
    middle, slack = int(found[1][:6]), int(found[3][:6])
    return f"{max(middle - slack, 0)} to {middle + slack}{found[2]}"


def _listed(found: re.Match[str]) -> str:
    return found[0].replace(", or", " or").replace(",", " or")


def _mended(part: str) -> str:
    """A complaint asks for the opposite."""
    if re.search(rf"\b(?:{NEGATION})\b(?! enough)", part):
        return part
    complaint = rf"\btoo ({'|'.join(_COMPLAINTS)})\b|\b(not enough)\b"
    return re.sub(complaint, lambda found: _COMPLAINTS[found[1] or found[2]], part)


def _bounded(part: str) -> str:
    """Each figure's sense goes in front of it."""

    def strict(found: re.Match[str]) -> str:
        is_above, number = bool(re.fullmatch(_ABOVE, found[3])), int(found[4])
        if found[1]:
            return f"{found[2]}{'at most' if is_above else 'at least'} {number}"
        return f"at least {number + 1}" if is_above else f"at most {max(number - 1, 0)}"

    part = re.sub(
        rf"(?:\b({NEGATION}|nothing) ((?:[a-z]+ ){{0,6}}?))?"
        rf"(?<!\S)({_ABOVE}|{_BELOW}) (\d{{1,6}})\b",
        strict,
        part,
    )
    for sense, words in (("at least", _AT_LEAST), ("at most", _AT_MOST), ("about", _ABOUT)):
        part = re.sub(rf"(?<!\S)(?:{words}) (?=\d)", f"{sense} ", part)
    for sense, words in _AFTER.items():
        after = rf"(?:(?:at least|at most|about) )?\b(\d+(?: [a-z]+){{0,3}}?) (?:{words})\b(?! \d)"
        part = re.sub(after, rf"{sense} \1", part)
    return part


def _compared(part: str) -> list[str]:
    """One thing is more than another if there is much of it, and little of the other."""
    opposites = {"more open": ("open", "dense"), "denser": ("dense", "open")}
    opposites |= {"longer": ("long", "short"), "shorter": ("short", "long")}
    opposites |= {"more": ("many", "few"), "fewer": ("few", "many")}
    if not (found := re.fullmatch(rf"(.*?)\b({'|'.join(opposites)})\b(.*) than (\D+)", part)):
        return [part]
    first, second = opposites[found[2]]
    return [f"{found[1]}{first}{found[3]}", f"{second} {found[4]}"]


def target_of(figure: str) -> Target:
    first, *second = map(int, re.findall(r"\d+", figure))
    if second:
        return Bounds(*sorted([first, *second]))
    if figure.startswith("at "):
        return Bounds(least=first) if "least" in figure else Bounds(most=first)
    is_loose = figure.startswith("about") or ("percent" in figure and first not in (0, 100))
    return first if is_loose else Bounds(first, first)


def rest_of(whole: int, part: Target) -> Target:
    if isinstance(part, int):
        return max(whole - part, 0)
    return Bounds(
        *(None if end is None else max(whole - end, 0) for end in (part.most, part.least))
    )
