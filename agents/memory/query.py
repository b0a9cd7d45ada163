"""What a question says about the episode that answers it, and what an episode's text is like."""

import re
from collections.abc import Collection
from dataclasses import dataclass

_COMMON = frozenset(
    re.findall(
        r"\w+",
        "a an the and or of to in on at for with by from as is are was were be been being do does "
        "did has have had what when where who whom which why how would could should will can may "
        "might that this these those it its he she his her they their them him i you we my your "
        "our me about into than then so if not no s t any some kind type",
    )
)
_MOST_WORDS = 24
_MONTHS = "January February March April May June July August September October November December"
_MONTH = re.compile(rf"\b({_MONTHS.replace(' ', '|')})\b(?! (?:I|we)\b)")
_TIME_WORD = re.compile(
    r"(?i)\b(ago|last|next|tomorrow|tonight|recently|weekend|week|month|years?|since|\w+day)\b"
)
_ADDRESS = re.compile(
    r"(?:(?<=,)|(?<=\b[Hh]ey)|(?<=\b[Hh]i)|(?<=\b[Tt]hanks)|(?<=\b[Ww]ow)) [A-Z][a-z]+(?= ?[,.!?-])"
)


def without_address(text: str) -> str:
    """In "Thanks, Mel!" the name says who listens, and nothing of what is said."""
    return _ADDRESS.sub("", text)


def tells_a_time(text: str) -> bool:
    return bool(_TIME_WORD.search(text))


@dataclass(frozen=True)
class Query:
    words: tuple[str, ...]
    speakers: tuple[str, ...]
    """Those that it names, in their order."""
    to_embed: str
    """What is embedded: the question less those names, which would outweigh its meaning."""
    months: tuple[int, ...]
    years: tuple[int, ...]
    days: tuple[int, ...]
    asks_when: bool


def parse_query(question: str, speakers: Collection[str]) -> Query:
    found = {name: re.search(rf"(?i)\b{re.escape(name)}(?:'s)?\b", question) for name in speakers}
    named = sorted((match.start(), name, match[0]) for name, match in found.items() if match)
    to_embed = question
    for _, _, spelling in named:
        to_embed = to_embed.replace(spelling, "")
    words = [word for word in re.findall(r"[^\W_]+", question.lower()) if word not in _COMMON]
    return Query(
        tuple(dict.fromkeys(words))[:_MOST_WORDS],
        tuple(name for _, name, _ in named),
        to_embed if any(map(str.isalnum, to_embed)) else question,
        tuple(_MONTHS.split().index(month) + 1 for month in _MONTH.findall(question)),
        tuple(map(int, re.findall(r"\b(?:19|20)[0-9]{2}\b", question))),
        tuple(map(int, re.findall(r"\b([0-9]{1,2})(?:st|nd|rd|th)?\b", question))),
        bool(re.match(r"(?i)\s*(when|how long)\b", question)),
    )
