"""Turning what a story prints into text that is safe and pleasant to show."""

import re

UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
LINE_ENDS = re.compile(r"(?<! ) +$", re.MULTILINE)
GAPS = re.compile(r"\n{3,}")
ASKS_FOR_ENTER = re.compile(
    r"\b(?:press|hit) (?:the )?(?:return|enter)\b[^.!?\n]*\b(?:begin|start|continue|ready)\W*$",
    re.IGNORECASE,
)
PAUSE_NOTICE = re.compile(
    r"^[ \[(]*(?:please )?(?:press|hit) (?:any key|a key|space|the space ?bar|enter|return)"
    r"(?: or enter)?(?: to (?:begin|start|continue))?[.\]) ]*$",
    re.IGNORECASE | re.MULTILINE,
)


def tidy(printed: str) -> str:
    """Without the prompt, control characters, or runs of blank lines."""
    text = UNPRINTABLE.sub("", printed).replace("\xa0", " ").rstrip("> \n")
    if " \n" in text:
        text = LINE_ENDS.sub("", text)
    return GAPS.sub("\n\n", text).strip()


def join_pages(pages: list[str]) -> str:
    """What was printed across pauses, without the notices to press a key."""
    return tidy(PAUSE_NOTICE.sub("", "\n\n".join(map(tidy, pages))))


def asks_for_enter(printed: str) -> bool:
    """Version 3 cannot wait for a key, so its stories pause by asking for an empty line."""
    return bool(ASKS_FOR_ENTER.search(printed[-200:]))
