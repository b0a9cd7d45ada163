"""Numbers that a person has written in words."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBERS = {word: at for at, word in enumerate(_SMALL.split())}
_NUMBERS |= {word: 20 + 10 * at for at, word in enumerate(_TENS)}
_NUMBERS |= {
    f"{tens} {unit}": _NUMBERS[tens] + _NUMBERS[unit]
    for tens in _TENS
    for unit in _SMALL.split()[1:10]
}
_NUMBERS |= {"a couple of": 2, "a couple": 2, "a pair of": 2, "a trio of": 3, "a hundred": 100}
_NUMBERS |= {"half a dozen": 6, "a dozen": 12, "two dozen": 24}
_NUMBER_WORD = re.compile(rf"\b({'|'.join(sorted(_NUMBERS, key=len, reverse=True))})\b")


def in_figures(text: str) -> str:
    """Of a text in small letters with no hyphens. It counts up to 999."""
    text = _NUMBER_WORD.sub(lambda found: str(_NUMBERS[found[1]]), text)
    text = re.sub(r"\b([1-9]) hundred\b", r"\g<1>00", text)
    return re.sub(r"\b([1-9])00 (?:and )?([1-9][0-9])\b", r"\1\2", text)
