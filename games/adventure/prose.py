"""Turning what a story prints into text that is safe and pleasant to show."""

import re

UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
LINE_ENDS = re.compile(r" +$", re.MULTILINE)
GAPS = re.compile(r"\n{3,}")


def tidy(printed: str) -> str:
    """Without the prompt, control characters, or runs of blank lines."""
    text = UNPRINTABLE.sub("", printed).replace("\xa0", " ").rstrip("> \n")
    if " \n" in text:
        text = LINE_ENDS.sub("", text)
    return GAPS.sub("\n\n", text).strip()


def one_line(text: str) -> str:
    return UNPRINTABLE.sub("", " ".join(text.split()))
