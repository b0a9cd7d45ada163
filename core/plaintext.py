"""Making outside text harmless to a terminal, a database and a parser."""

import re
from collections.abc import Collection
from difflib import get_close_matches

_ESCAPES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # colours and cursor movement
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?"  # titles, links, the clipboard
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_STRAIGHT = str.maketrans(
    dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("‘’‚‛", "'")
    | dict.fromkeys("\u00a0\u202f", " ")
    | dict.fromkeys("\u200b\ufeff", "")
)


def plain(text: str) -> str:
    """Without terminal escapes, control characters (but for newline and tab) or half characters."""
    return _ESCAPES.sub("", text)


def straighten(text: str) -> str:
    """With the quotes and spaces of a word processor turned back into those of a keyboard."""
    return text.translate(_STRAIGHT)


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(plain(text).split())
    if limit is None or len(line) <= limit:
        return line
    return line[: limit - 1].rsplit(" ", 1)[0] + "…"


def suggestion(word: str, known: Collection[str]) -> str:
    close = get_close_matches(word, list(known), n=1)
    return f"Did you mean {close[0]}?" if close else f"There are: {', '.join(known)}."
